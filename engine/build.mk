# The engine. The guest's first process and its tool are programs of their own.
ENGINE_FOLDERS := $(filter-out engine/vm/init engine/vm/tool,$(patsubst %/,%,$(wildcard engine/*/ engine/*/*/)))
ENGINE_OBJECTS := $(call objects,$(ENGINE_FOLDERS))
ENGINE_LIBS := -lyaml -ljson-c -lpcre2-8 -lm
PROGRAMS += $(BUILD)/rdmaspec

$(BUILD)/rdmaspec: $(ENGINE_OBJECTS)
	@echo "LD $@"
	@$(LINK) -o $@ $(filter %.o,$^) $(ENGINE_LIBS)
