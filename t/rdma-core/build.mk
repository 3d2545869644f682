# The verbs driver once more, against conda-forge's rdma-core. RDMASPEC_DRIVERS selects it.
RDMA_CORE_VERSION := 65
RDMA_CORE_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rdmaspec/rdma-core-$(RDMA_CORE_VERSION)

.PHONY: newest-rdma-core
newest-rdma-core: all-tests | $(RDMA_CORE_CACHE)/lib/libibverbs.so.1
	+@PKG_CONFIG_PATH=$(RDMA_CORE_CACHE)/lib/pkgconfig $(SUBMAKE) BUILD=$(BUILD)/t/rdma-core \
		WORKER_OBJECTS='$(WORKER_OBJECTS)' $(BUILD)/t/rdma-core/libexec/rdmaspec-verbs.json

$(RDMA_CORE_CACHE)/lib/libibverbs.so.1:
	micromamba create --yes --quiet --prefix $(RDMA_CORE_CACHE) --override-channels \
		--channel conda-forge rdma-core=$(RDMA_CORE_VERSION)

ifneq ($(shell command -v micromamba),)
long-test: newest-rdma-core
endif

ifneq ($(filter verbs,$(DRIVERS)),)
TEST_PROGRAMS += $(BUILD)/t/pinning.so

$(BUILD)/t/pinning.so: t/rdma-core/pinning.c t/mutants/verbs.h
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE_PRELOAD) -o $@ $< -ldl
endif
