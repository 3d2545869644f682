ifeq ($(call have_library,libibverbs),yes)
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
LIBFABRIC1_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rdmaspec/libfabric-1.22

$(BUILD)/t/libfabric-1.22: | $(LIBFABRIC1_CACHE)/lib/libfabric.so.1
	@mkdir -p $(@D)
	@ln -sfn $(LIBFABRIC1_CACHE)/lib $@

$(LIBFABRIC1_CACHE)/lib/libfabric.so.1:
	micromamba create --yes --quiet --prefix $(LIBFABRIC1_CACHE) --override-channels \
		--channel conda-forge libfabric=1.22

ifneq ($(shell command -v micromamba),)
TEST_PROGRAMS += $(BUILD)/t/libfabric-1.22
endif
endif
