#!/usr/bin/perl
# -j and `serial`.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use POSIX qw(mkfifo);

# These runs wait for each other, but need not wait for the rest of the suite.
local $ENV{RDMASPEC_LOCK} = scratch('lock');

mkfifo(scratch('meeting'), oct 600) or die "mkfifo: $!\n";
my $meeting = <<'YAML';
driver: host
tests:
  - {name: reader, steps: [{exec: [cat, meeting], expect: {stdout: hi}}]}
  - {name: writer, steps: [exec: [sh, -c, 'printf hi >meeting']]}
YAML
passes(run_spec($meeting, '-j2'), 'two cases run at the same time');
fails_with(run_spec("timeout: 200ms\n$meeting"), qr/timed out/, 'which they do not without -j');

my $many = <<'YAML';
driver: host
tests:
  - {name: t, matrix: {n: {range: [1, 2500]}}, steps: [assert: n % 500 != 0]}
YAML
my @outputs = map { run_spec($many, "-j$_")->{stdout} =~ s/^  duration_ms.*\n//gmr } 1, 5;
like($outputs[0], qr/^not ok 2500 /m, 'a run longer than the window of outcomes');
ok($outputs[0] eq $outputs[1], 'gives the same TAP under any -j');

# Each case leaves a mark while it runs, and a serial one looks for the others' twenty times.
write_file('turns.yaml', <<'YAML');
rdmaspec: 1
driver: host
tests:
  - name: t
    matrix: {n: {range: [1, 24]}}
    serial: $(n % 6 == 0 and env.ALONE == 'yes')
    steps:
      - exec: {argv: [touch, running/$pid], undo: [rm, running/$pid]}
      - repeat: 20
        steps:
          - {exec: [ls, running], as: seen}
          - {assert: "matches(seen.stdout, '^\\d+\\n$')", when: n % 6 == 0}
YAML
mkdir scratch('running');

sub two_runs ($alone) {
    local $ENV{ALONE} = $alone;
    return map { parse_tap(finish($_)) } map { start(built('rdmaspec'), 'run', '-j2', 'turns.yaml') } 1, 2;
}
passes($_, 'a serial case runs alone, among threads and among runs') for two_runs('yes');

done_testing;
