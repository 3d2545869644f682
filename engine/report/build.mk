# One TAP file for each spec, as Jenkins wants them. docs/jenkins.md describes it.
SPECS ?= specs
TAP_DIR ?= $(BUILD)/tap

# Only the default folder is ours to empty.
.PHONY: tap
tap: all
	@$(if $(filter $(BUILD)/tap,$(TAP_DIR)),rm -rf $(BUILD)/tap)
	@engine/report/tap/write-tap $(BUILD)/rdmaspec $(JOBS) '$(TAP_DIR)' $(SPECS)
