ifeq ($(call have_library,libfabric),yes)
TEST_PROGRAMS += $(BUILD)/t/demanding.so $(BUILD)/t/read_statistic

$(BUILD)/t/demanding.so: t/fabric/demanding.c t/mutants/fabric_tables.h
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE_PRELOAD) -o $@ $< -ldl

$(BUILD)/t/read_statistic: $(BUILD)/t/fabric/read_statistic.o $(BUILD)/drivers/fabric/device/device.o \
		$(BUILD)/engine/base/alloc.o
	@echo "LD $@"
	@$(LINK) -o $@ $^

# conda-forge's libfabric 2, kept outside the build folder so that `make clean` does not cost a download.
LIBFABRIC2_VERSION := 2.6
LIBFABRIC2_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rdmaspec/libfabric-$(LIBFABRIC2_VERSION)

.PHONY: libfabric2
libfabric2: $(BUILD)/t/libfabric2

$(BUILD)/t/libfabric2: | $(LIBFABRIC2_CACHE)/lib/libfabric.so.1
	@mkdir -p $(@D)
	@ln -sfn $(LIBFABRIC2_CACHE)/lib $@

$(LIBFABRIC2_CACHE)/lib/libfabric.so.1:
	micromamba create --yes --quiet --prefix $(LIBFABRIC2_CACHE) --override-channels \
		--channel conda-forge libfabric=$(LIBFABRIC2_VERSION)

ifneq ($(shell command -v micromamba),)
TEST_PROGRAMS += $(BUILD)/t/libfabric2
endif
endif
