# The shipped soak specs catch leaks that are injected into the real libraries.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";

use RdmaSpec qw(:all);
use Test::More;

# Lets the shim load before ASan's runtime.
local $ENV{ASAN_OPTIONS} = join ':', $ENV{ASAN_OPTIONS} // (), 'verify_asan_link_order=0';

# The soak of regions, as shipped but for the fault.
sub soak ($driver, $fault, @options) {
    my $shim = built("t/agent/${driver}_faults.so");
    my $env  = $fault ? qq(env: {LD_PRELOAD: "$shim", FAULT: $fault}\n) : '';
    return run_spec($env . read_file(root("specs/$driver/soak.yaml")), '--match', 'object=mr', @options);
}

fails_with run_spec("driver: host\ntests: [{name: t, steps: [{usage_growth: {}}]}]"),
  qr/no usage_mark has run/, 'growth needs a mark';

SKIP: {
    skip 'libfabric is not installed', 4 if !-e built('libexec/rdmaspec-fabric');
    my @shm = qw(--provider shm);
    passes soak(fabric => 'none', @shm), 'with no fault the soak passes';
    fails_with soak(fabric => 'leak_heap',       @shm), qr/heap_bytes/,   'one byte a cycle is caught';
    fails_with soak(fabric => 'leak_mapping',    @shm), qr/mapped_bytes/, 'a mapping is caught';
    fails_with soak(fabric => 'leak_descriptor', @shm), qr/descriptors is 200, expected 0/,
      'a descriptor is caught';
}

SKIP: {
    skip 'libibverbs is not installed', 2 if !-e built('libexec/rdmaspec-verbs');
    my @where = (glob '/sys/class/infiniband/*')[0] ? () : '--vm';
    my $run   = soak(verbs => 'leak_region', @where);
    fails_with $run, qr/rdma_objects is 40, expected 0/, 'a region is caught in the kernel';
    fails_with $run, qr/pinned_bytes is 655360, expected 0/, 'and in its pinned pages';
}

done_testing;
