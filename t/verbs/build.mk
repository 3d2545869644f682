ifneq ($(filter verbs,$(DRIVERS)),)
VERBS_PRELOADS := $(BUILD)/t/slow_drain.so $(BUILD)/t/failing_call.so $(BUILD)/t/more_pkeys.so
TEST_PROGRAMS += $(VERBS_PRELOADS)

$(VERBS_PRELOADS): $(BUILD)/t/%.so: t/verbs/%.c t/mutants/verbs.h
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE_PRELOAD) -o $@ $< -ldl
endif
