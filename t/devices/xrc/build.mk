ifneq ($(filter verbs,$(DRIVERS)),)
TEST_PROGRAMS += $(BUILD)/t/devices/xrc.so

$(BUILD)/t/devices/xrc.so: $(wildcard t/devices/xrc/*.[ch])
	@mkdir -p $(@D)
	@echo "CC $@"
	@$(COMPILE_PRELOAD) $(VERBS_CFLAGS) -fvisibility=hidden -o $@ $(filter %.c,$^) -ldl
endif
