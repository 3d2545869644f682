# A driver that exercises the agent's own machinery. A supervisor looks for workers beside itself.
TEST_PROGRAMS += $(addprefix $(BUILD)/t/agent/,rdmaspec-agent rdmaspec-probe)

$(BUILD)/t/agent/rdmaspec-agent: $(LIBEXEC)/rdmaspec-agent
	@mkdir -p $(@D)
	@cp -f $< $@

$(eval $(call worker_program,$(BUILD)/t/agent/rdmaspec-probe,$(BUILD)/t/agent/probe.o))

# One that the engine can use, with RDMASPEC_DRIVERS.
ACTOR := $(BUILD)/t/agent/drivers/rdmaspec-actor
TEST_PROGRAMS += $(ACTOR).json
$(eval $(call worker_program,$(ACTOR),$(BUILD)/t/agent/actor.o))
$(ACTOR).json: $(ACTOR)
	@$< --describe >$@

TEST_PROGRAMS += $(UNBUILT_WORKERS)

# Faults to inject into the real libraries. They take no CFLAGS, so that no sanitizer is in them.
TEST_PROGRAMS += $(if $(call have_library,libfabric),$(BUILD)/t/agent/fabric_faults.so)
TEST_PROGRAMS += $(if $(call have_library,libibverbs),$(BUILD)/t/agent/verbs_faults.so)

$(BUILD)/t/agent/%_faults.so: t/agent/%_faults.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) -g -shared -fPIC -o $@ $< -ldl
