#!/usr/bin/perl
# Default resources are made in steps of their own: evaluating an expression makes nothing.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

plan skip_all => 'libfabric is not installed' if !-e built('libexec/rdmaspec-fabric');

# Each test, and the steps that the trace shows of it.
my %tests = (
    'in an argument'     => [ 'steps: [create: {type: mr, length: $(domain.mr_key_size + 1)}]', 'create domain, create' ],
    'in a resource'      => [ 'resources: {m: {type: mr, length: $(domain.mr_key_size + 1)}}',  'create domain, create m' ],
    'in a condition'     => [ 'steps: [{exec: ["true"], when: domain.mr_key_size >= 0}]',       'create domain, exec' ],
    'in an expectation'  => [ 'steps: [{exec: ["true"], expect: {assert: domain.mr_key_size >= result.exit}}]', 'exec, create domain' ],
    'in a loop'          => [ 'steps: [{repeat: $(domain.mr_key_size * 0 + 2), steps: [exec: ["true"]]}]',      'create domain, exec, exec' ],
    'in until'           => [ 'steps: [{repeat: 9, until: domain.mr_key_size >= 0, steps: [exec: ["true"]]}]',  'exec, create domain' ],
    'in a skip'          => [ 'skip: [{when: domain.mr_key_size < 0, reason: r}], steps: [exec: ["true"]]',     'create domain, exec' ],
    'by destroy'         => [ 'steps: [destroy: cq]',                                           'create cq, destroy' ],
    'once for each peer' => [ 'peers: [a, b], steps: [assert: b.domain.mr_key_size == a.domain.mr_key_size + b.domain.mr_key_size * 0]', 'b: create domain, a: create domain' ],
    'not where it is not read' => [ 'steps: [{exec: ["true"], when: true or domain.mr_key_size >= 0}]', 'exec' ],
    'not for a known issue' => [ 'known: [{when: domain.mr_key_size >= 0, fails: x, reason: r}], steps: [exec: ["true"]]', 'exec' ],
);

my $yaml = join '', "driver: fabric\ntests:\n", map { "- {name: $_, $tests{$_}[0]}\n" } sort keys %tests;
my $run  = run_spec($yaml, qw(--provider shm --trace));
passes $run, 'the cases pass';
my (undef, %trace_of) = split /^trace: == spec: (.*) \[.*\n/m, $run->{stderr};
for my $name (sort keys %tests) {
    my @steps = map { s/^:? ?//r =~ s/-- //r } $trace_of{$name} =~ /^trace(.*-- .*) \(spec\.yaml:\d+\)$/mg;
    is join(', ', @steps), $tests{$name}[1], "a default is made $name" =~ s/is made not/is not made/r;
}

done_testing;
