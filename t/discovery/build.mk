ifeq ($(call have_library,libibverbs libfabric),yes)
TEST_PROGRAMS += $(BUILD)/t/refusing.so

$(BUILD)/t/refusing.so: t/discovery/refusing.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE_PRELOAD) -o $@ $< -ldl
endif
