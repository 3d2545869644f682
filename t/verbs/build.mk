ifneq ($(filter verbs,$(DRIVERS)),)
TEST_PROGRAMS += $(BUILD)/t/slow_drain.so

# No sanitizer: it is loaded before the sanitizer's own library.
$(BUILD)/t/slow_drain.so: t/verbs/slow_drain.c t/mutants/verbs.h
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(filter-out -fsanitize%,$(CFLAGS)) -shared -fPIC -o $@ $< -ldl
endif
