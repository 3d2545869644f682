# A worker that is no longer needed exits by itself, so that its library can write coverage counts.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";

use RdmaSpec qw(:all);
use Test::More;

# The loader logs each destructor that it calls. A new `env` replaces the worker.
passes run_spec(<<"YAML"), 'two workers in turn';
rdmaspec: 2
driver: host
tests:
  - name: t
    matrix: {worker: [replaced, last]}
    env: {LD_DEBUG: files, LD_DEBUG_OUTPUT: '@{[ scratch() ]}/\$worker'}
    steps: [{assert: pid > 0}]
YAML

for my $worker (qw(replaced last)) {
    my $log = join '', map { read_file($_) } glob scratch("$worker.*");
    ok $log =~ /calling fini: .*libjson-c/, "the $worker one runs its exit handlers";
}

done_testing;
