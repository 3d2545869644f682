.PHONY: run test long-test bench long-bench

# No sanitizer: a preloaded library comes before the sanitizer's own.
COMPILE_PRELOAD = $(filter-out -fsanitize%,$(COMPILE)) -shared -fPIC

# The TAP goes to a file, so that the summary is what is left on the screen.
run: all
	@$(BUILD)/rdmaspec run --summary -j$(JOBS) --tags quick specs >$(BUILD)/quick.tap; \
	status=$$?; echo "Every case is in $(BUILD)/quick.tap"; exit $$status

# These repeat a suite on another kernel, library or device, or boot many guests.
LONG_TESTS := t/devices/efa-suite-1.22.t t/explore/defects.t t/fabric/libfabric2.t \
	t/guest/faults.t t/guest/kernels.t t/guest/setup.t t/hosts/guests.t t/hosts/kernel_guest.t \
	t/rdma-core/newest.t t/reproducer/verbs.t t/traffic/guest.t t/verbs/gids.t \
	t/verbs/suite-6.1.t t/verbs/unseen.t
SHORT_TESTS := $(filter-out $(LONG_TESTS),$(sort $(wildcard t/*/*.t))) t/specs/

test: all-tests
	@RDMASPEC_BUILD=$(BUILD) prove -j$(JOBS) --timer $(SHORT_TESTS)

long-test: all-tests
	RDMASPEC_BUILD=$(BUILD) prove -j$(JOBS) --timer $(LONG_TESTS)

# The speed of the engine, of traffic against its peers, and of the suites.
SPEED_BENCHES := $(patsubst %,t/bench/%.bench,engine fabric_bandwidth fabric_latency suites verbs_bandwidth)

bench: BENCHES := $(SPEED_BENCHES)
long-bench: BENCHES := $(filter-out $(SPEED_BENCHES),$(sort $(wildcard t/bench/*.bench)))

# One at a time, and on to the end even if one misses its target.
bench long-bench: all-tests
	@status=0; for bench in $(BENCHES); do \
		echo "== $$bench"; RDMASPEC_BUILD=$(BUILD) $$bench || status=1; \
	done; exit $$status

TEST_PACKAGES += git time bsdutils clang-format clang-tidy shellcheck libperl-critic-perl

.PHONY: lint
lint: $(AFTER_DEPS)
	@.ci/lint $(PROJECT_CFLAGS)
