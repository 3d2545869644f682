# Without CFLAGS: the tests count its allocations, which a sanitizer or inlining would change.
TEST_PROGRAMS += $(BUILD)/t/host/allocator

$(BUILD)/t/host/allocator: t/host/allocator.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) -g -o $@ $<
