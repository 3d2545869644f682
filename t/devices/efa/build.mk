ifeq ($(call have_library,libibverbs libefa libfabric),yes)
EFA_STAND_IN := $(BUILD)/t/efa-stand-in
TEST_PROGRAMS += $(EFA_STAND_IN) $(EFA_STAND_IN).so $(BUILD)/t/efa-contract

$(EFA_STAND_IN): $(call objects,t/devices/efa/device) $(BUILD)/engine/base/alloc.o
	@echo "LD $@"
	@$(LINK) -o $@ $^

$(EFA_STAND_IN).so: $(wildcard t/devices/efa/*.h t/devices/efa/library/*)
	@mkdir -p $(@D)
	@echo "CC t/devices/efa/library"
	@$(COMPILE_PRELOAD) -fvisibility=hidden -o $@ $(filter %.c,$^) -ldl

# The stand-in takes the place of libefa's function only when it is preloaded.
$(BUILD)/t/efa-contract: t/devices/efa/contract.c t/devices/efa/efadv.h
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(filter-out -fsanitize%,$(COMPILE)) -o $@ $< $(shell $(PKG_CONFIG) --libs libefa libibverbs)

# conda-forge's 1.22, which unlike its 2.6 has headers.
# t/fabric/build.mk has the rule that installs it, but is read after this file.
LIBFABRIC1_FOLDER := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rdmaspec/libfabric-1.22/lib

$(BUILD)/t/libfabric-1.22: | $(LIBFABRIC1_FOLDER)/libfabric.so.1
	@mkdir -p $(@D)
	@ln -sfn $(LIBFABRIC1_FOLDER) $@

.PHONY: efa-suite
efa-suite: all-tests
	@status=0; for test in t/devices/efa-suite-*.t; do \
		RDMASPEC_BUILD=$(BUILD) perl $$test whole || status=1; \
	done; exit $$status

ifneq ($(shell command -v micromamba),)
TEST_PROGRAMS += $(BUILD)/t/libfabric-1.22
endif
endif
