# A driver that exercises the agent's own machinery. A supervisor looks for workers beside itself.
TEST_PROGRAMS += $(addprefix $(BUILD)/t/agent/,rdmaspec-agent rdmaspec-probe)

$(BUILD)/t/agent/rdmaspec-agent: $(LIBEXEC)/rdmaspec-agent
	@mkdir -p $(@D)
	@cp -f $< $@

$(BUILD)/t/agent/rdmaspec-probe: $(BUILD)/t/agent/probe.o $(WORKER_OBJECTS)
	@echo "LD $@"
	@$(LINK) -o $@ $^ $(WORKER_LIBS)
