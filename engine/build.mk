# The engine. The guest's first process and its tool are programs of their own.
ENGINE_FOLDERS := $(filter-out engine/vm/init engine/vm/tool,$(patsubst %/,%,$(wildcard engine/*/ engine/*/*/)))
ENGINE_OBJECTS := $(call objects,$(ENGINE_FOLDERS)) $(BUILD)/descriptions.o
ENGINE_LIBS := -lyaml -ljson-c -lpcre2-8 -lm
PROGRAMS += $(BUILD)/rdmaspec

$(BUILD)/rdmaspec: $(ENGINE_OBJECTS)
	@echo "LD $@"
	@$(LINK) -o $@ $(filter %.o,$^) $(ENGINE_LIBS)

# Changes when a library is installed or removed, so that the engine follows.
$(BUILD)/drivers.list: FORCE
	@mkdir -p $(@D)
	@echo '$(DRIVERS)' | cmp -s - $@ || echo '$(DRIVERS)' >$@
.PHONY: FORCE

$(BUILD)/descriptions/%.json: $(LIBEXEC)/rdmaspec-%
	@mkdir -p $(@D)
	@$< --describe >$@

$(BUILD)/descriptions.c: $(DRIVERS:%=$(BUILD)/descriptions/%.json) $(BUILD)/drivers.list
	@{ echo 'const char *const embedded_descriptions[] = {'; \
	for driver in $(DRIVERS); do \
		echo "\"$$driver\","; \
		sed 's/[\\"?]/\\&/g; s/.*/"&"/' $(BUILD)/descriptions/$$driver.json; echo ,; \
	done; echo '0};'; } >$@

$(BUILD)/descriptions.o: $(BUILD)/descriptions.c
	@$(COMPILE) -c -o $@ $<
