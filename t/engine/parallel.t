#!/usr/bin/perl
# -j and `serial`.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use POSIX qw(mkfifo);
use Turns qw(:all);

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

# The first case ends last: it waits for the one that fills the window, and then a little more.
my $many = <<'YAML';
driver: host
timeout: 5min
tests:
  - name: t
    matrix: {n: {range: [1, 2500]}}
    steps:
      - {exec: [sh, -c, 'until test -e full; do sleep 0.05; done; sleep 0.5'], when: n == 1}
      - {exec: [touch, full], when: n == 1024}
      - assert: n % 500 != 0
YAML
my @outputs = map { run_spec($many, "-j$_")->{stdout} =~ s/^  duration_ms.*\n//gmr } 5, 1;
like($outputs[1], qr/^not ok 2500 /m, 'a run longer than the window of outcomes');
ok($outputs[0] eq $outputs[1], 'gives the same TAP under any -j');

# Each case notes its start, and the end of its teardown. Both last long enough to be intruded on.
passes(run_spec(<<'YAML', '-j2'), 'serial cases among others');
driver: host
tests:
  - name: t
    matrix: {kind: [plain1, serial1, plain2, serial2, serial3, plain3]}
    serial: $(matches(kind, 'serial'))
    steps:
      - exec:
          argv: [sh, -c, 'echo +$kind >>turns; sleep 0.2']
          undo: [sh, -c, 'sleep 0.2; echo -$kind >>turns']
YAML
my (%running, @crowded);
for my $event (split ' ', read_file(scratch('turns'))) {
    my ($sign, $case) = unpack 'aa*', $event;
    $sign eq '+' ? ($running{$case} = 1) : delete $running{$case};
    push @crowded, join ' and ', sort keys %running if keys %running > 1 && grep { /serial/ } keys %running;
}
is_deeply(\@crowded, [], 'run alone among threads, until they are torn down');

my @pairs   = ([ 1, 1, 'waits' ], [ 1, 0, 'waits' ], [ 0, 1, 'waits' ], [ 0, 0, 'runs' ]);
my @holders = map { holder(host => $_, serial => $pairs[$_][0]) } keys @pairs;
my @others  = map { contender(host => $_, serial => $pairs[$_][1]) } keys @pairs;
for my $row (keys @pairs) {
    my ($held, $wanted) = map { $_ ? 'a serial' : 'an ordinary' } @{ $pairs[$row] };
    is(fate($others[$row]), $pairs[$row][2], "beside $held case of another run, $wanted one $pairs[$row][2]");
}
push @others, contender(host => 2);
is(fate($others[-1]), 'waits', 'an ordinary case does not overtake a serial one that waits');
subtest 'each then gets its turn' => sub { passes($_, 'a run passes') for release(@holders, @others) };

done_testing;
