ifneq ($(filter verbs,$(DRIVERS)),)
TEST_PROGRAMS += $(BUILD)/t/slow_drain.so

$(BUILD)/t/slow_drain.so: t/verbs/slow_drain.c t/mutants/verbs.h
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE_PRELOAD) -o $@ $< -ldl
endif
