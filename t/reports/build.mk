TEST_PROGRAMS += $(BUILD)/t/explain_cases

$(BUILD)/t/explain_cases: $(BUILD)/t/reports/explain_cases.o \
		$(call objects,engine/report/explain) $(BASE_OBJECTS)
	@echo "LD $@"
	@$(LINK) -o $@ $^ -ljson-c -lm

TEST_PACKAGES += chromium libxml-libxml-perl python3-jsonschema python3-yaml man-db
