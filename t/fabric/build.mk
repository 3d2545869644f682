ifeq ($(call have_library,libfabric),yes)
TEST_PROGRAMS += $(BUILD)/t/demanding.so $(BUILD)/t/lacking.so $(BUILD)/t/read_statistic

$(BUILD)/t/demanding.so: t/fabric/demanding.c t/mutants/fabric_tables.h
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE_PRELOAD) -o $@ $< -ldl

$(BUILD)/t/lacking.so: $(wildcard t/fabric/lacking*.[ch]) t/mutants/fabric_tables.h
	@mkdir -p $(@D)
	@echo "CC $@"
	@$(COMPILE_PRELOAD) -o $@ $(filter %.c,$^) -ldl

$(BUILD)/t/read_statistic: $(BUILD)/t/fabric/read_statistic.o $(BUILD)/drivers/fabric/device/device.o \
		$(BUILD)/engine/base/alloc.o
	@echo "LD $@"
	@$(LINK) -o $@ $^

# conda-forge's libfabric 2, kept outside the build folder so that `make clean` does not cost a download.
LIBFABRIC2_VERSION := 2.6
LIBFABRIC_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rdmaspec
LIBFABRIC2_CACHE := $(LIBFABRIC_CACHE)/libfabric-$(LIBFABRIC2_VERSION)

.PHONY: libfabric2
libfabric2: $(BUILD)/t/libfabric2

$(BUILD)/t/libfabric2: | $(LIBFABRIC2_CACHE)/lib/libfabric.so.1
	@mkdir -p $(@D)
	@ln -sfn $(LIBFABRIC2_CACHE)/lib $@

$(LIBFABRIC_CACHE)/libfabric-%/lib/libfabric.so.1:
	micromamba create --yes --quiet --prefix $(LIBFABRIC_CACHE)/libfabric-$* --override-channels \
		--channel conda-forge libfabric=$*

# The releases between the two that `prove t` runs.
LIBFABRIC_RELEASES ?= 1.22 2.1

.PHONY: libfabric-releases
libfabric-releases: all-tests $(LIBFABRIC_RELEASES:%=$(LIBFABRIC_CACHE)/libfabric-%/lib/libfabric.so.1)
	@status=0; for release in $(LIBFABRIC_RELEASES); do \
		RDMASPEC_BUILD=$(BUILD) prove --norc t/fabric/libfabric2.t :: \
			$$release $(LIBFABRIC_CACHE)/libfabric-$$release/lib || status=1; \
	done; exit $$status

ifneq ($(shell command -v micromamba),)
TEST_PROGRAMS += $(BUILD)/t/libfabric2
endif
endif
