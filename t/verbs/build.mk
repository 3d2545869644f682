ifneq ($(filter verbs,$(DRIVERS)),)
VERBS_PRELOADS := $(BUILD)/t/slow_drain.so $(BUILD)/t/failing_call.so $(BUILD)/t/more_pkeys.so
TEST_PROGRAMS += $(VERBS_PRELOADS)

$(VERBS_PRELOADS): $(BUILD)/t/%.so: t/verbs/%.c t/mutants/verbs.h
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE_PRELOAD) -o $@ $< -ldl

TEST_PROGRAMS += $(BUILD)/t/unseen.so

$(BUILD)/t/unseen.so: $(wildcard t/verbs/unseen/*.[ch]) t/mutants/verbs.h
	@mkdir -p $(@D)
	@echo "CC $@"
	@$(COMPILE_PRELOAD) -o $@ $(filter %.c,$^) -ldl

# Every verbs spec on every device of t/verbs/unseen. The test alone runs a part.
.PHONY: unseen
unseen: all-tests
	RDMASPEC_BUILD=$(BUILD) RDMASPEC_UNSEEN_ALL=1 prove -v t/verbs/unseen.t
endif
