.PHONY: run test bench

# No sanitizer: a preloaded library comes before the sanitizer's own.
COMPILE_PRELOAD = $(filter-out -fsanitize%,$(COMPILE)) -shared -fPIC

# The TAP goes to a file, so that the summary is what is left on the screen.
run: all
	@$(BUILD)/rdmaspec run --summary -j$(JOBS) --tags quick specs >$(BUILD)/quick.tap; \
	status=$$?; echo "Every case is in $(BUILD)/quick.tap"; exit $$status

test: all-tests
	RDMASPEC_BUILD=$(BUILD) prove -j$(JOBS) --timer t

# One at a time, and on to the end even if one misses its target.
bench: all-tests
	@status=0; for bench in $(sort $(wildcard t/bench/*.bench)); do \
		echo "== $$bench"; RDMASPEC_BUILD=$(BUILD) $$bench || status=1; \
	done; exit $$status

TEST_PACKAGES += git time bsdutils clang-format clang-tidy shellcheck libperl-critic-perl

.PHONY: lint
lint: $(AFTER_DEPS)
	@.ci/lint $(PROJECT_CFLAGS)
