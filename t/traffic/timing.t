# What a traffic step times: each size by itself, rounds, and a run of a set duration.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use List::Util    qw(any);
use RdmaSpec      qw(:all);
use SoundProvider qw(sound_provider);
use Test::More;

my $provider = sound_provider();

sub run_fabric ($yaml, @options) {
    return run_spec(<<"YAML" . $yaml, '--provider', $provider, '--match', "target=$provider\\b(?!;)", @options);
driver: fabric
peers: [a, b]
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [msg, rma, tagged]}
steps:
  - connect: [a.ep, b.ep]
YAML
}

sub measurements ($arguments, @options) {
    my $run = run_fabric("tests: [{name: t, steps: [traffic: {from: a.ep, to: b.ep, $arguments}]}]\n", @options);
    return @{ $run->{cases}[0]{yaml}{measurements} // die $run->{stdout} };
}

my $every_shape = <<'YAML';
matrix:
  op: [send, tsend, write, writedata, read]
  mode: [stream, pingpong]
  checked: [true, false]
tests:
  - name: rounds
    steps:
      - traffic: {from: a.ep, to: b.ep, op: $op, mode: $mode, verify: $checked, size: [1, 9000], iterations: 5, warmup: 3, rounds: 3}
        expect: {messages: 30, bytes: $(15 * 9001), assert: result.spread >= 0}
  - name: duration
    steps:
      - traffic: {from: a.ep, to: b.ep, op: $op, mode: $mode, verify: $checked, size: [1, 9000], iterations: 1, warmup: 3, duration: 10ms}
        expect:
          assert: [result.seconds >= 10ms, result.bytes == result.messages / 2 * 9001 + result.messages % 2]
      # It has left nothing behind.
      - traffic: {from: a.ep, to: b.ep, op: $op, size: 5, iterations: 3}
YAML
passes run_fabric($every_shape),                    'every shape counts just what it times';
passes run_fabric($every_shape, qw(--peer b=env)), 'also between hosts';

passes run_fabric(<<'YAML'), 'a duration ends where ends share a queue, and with empty messages';
matrix:
  op: [send, write, writedata]
  checked: [true, false]
tests:
  - name: shared
    matrix: {mode: [stream, pingpong]}
    steps:
      - traffic: {from: [a.ep, a.ep, b.ep], to: [b.ep, b.ep, a.ep], op: $op, mode: $mode, verify: $checked, size: 64, duration: 10ms}
      - traffic: {from: a.ep, to: b.ep, size: 100, iterations: 3}
  - name: empty
    steps:
      - traffic: {from: a.ep, to: b.ep, op: $op, verify: $checked, size: 0, duration: 10ms}
YAML

passes run_spec(<<'YAML', '--provider', 'udp', '--match', 'target=udp '), 'datagrams have both';
driver: fabric
peers: [a, b]
resources:
  ep: {type: endpoint, ep_type: dgram}
tests:
  - name: t
    matrix: {mode: [stream, pingpong]}
    steps:
      - connect: [a.ep, b.ep]
      - {traffic: {from: a.ep, to: b.ep, mode: $mode, size: [8, 16], iterations: 3, rounds: 2}, expect: {messages: 12}}
      - {traffic: {from: a.ep, to: b.ep, mode: $mode, size: 8, window: 8, duration: 10ms}, expect: {assert: result.seconds >= 10ms}}
YAML

# The usual deadline is then 1.5s.
passes run_fabric(<<'YAML', qw(--timeout-scale 0.05)), 'a duration is added to the deadline, and is not scaled';
tests:
  - name: t
    steps: [{traffic: {from: a.ep, to: b.ep, duration: 1600ms, within: 10min}, expect: {assert: result.seconds >= 1600ms}}]
YAML

# Completions that are read in a batch once made a size look as if it took no time.
my $sweep = 'size: [8, 16, 32], iterations: 5, inject: false';
passes run_fabric(<<"YAML"), 'a size waits for the one before, unless the window is meant to hold several';
tests:
  - name: t
    steps:
      - {traffic: {from: a.ep, to: b.ep, $sweep}, expect: {assert: result.max_outstanding <= 5}}
      - {traffic: {from: a.ep, to: b.ep, $sweep, window: 8}, expect: {max_outstanding: 8, assert: result.mb_per_s > 0}}
YAML
is_deeply [ map { $_->{mb_per_s} > 0 } measurements($sweep) ], [ 1, 1, 1 ], 'so each has a rate';
is_deeply [ map { [ @$_{qw(size messages seconds mb_per_s)} ] } measurements("$sweep, window: 8") ],
  [ map { [ $_, 5, undef, undef ] } 8, 16, 32 ], 'and sizes that overlap have none';
is_deeply [ map { [ @$_{qw(size messages rounds)}, $_->{mb_per_s} > 0 ] } measurements("$sweep, window: 8, rounds: 3") ],
  [ map { [ $_, 15, 3, 1 ] } 8, 16, 32 ], 'unless there are rounds';
is_deeply [ map { [ @$_{qw(op first_size size)} ] } measurements('op: tsend, size: [8, 16], duration: 1ms') ],
  [ [ 'tsend', 8, 16 ] ], 'a duration has one measurement';

# On a busy machine an end may not be heard in time, and then gives no figure.
ok((any { (measurements('size: 8, iterations: 5, rounds: 1'))[0]{handoff_ns} } 1 .. 50), 'with rounds, the distance between the peers is timed');
my ($timed) = measurements('size: 8, iterations: 5, rounds: 1');
cmp_ok $timed->{$_}, '>', 100, "and so is a fixed piece of work, in $_" for qw(work_ns to_work_ns);
is_deeply [ @{ (measurements('size: 8, iterations: 5'))[0] }{qw(work_ns to_work_ns handoff_ns)} ], [ (undef) x 3 ], 'but not without';
my $tried = run_fabric("tests: [{name: t, steps: [traffic: {from: a.ep, to: b.ep, size: 8, trial: true}, traffic: {from: a.ep, to: b.ep, size: 9}]}]\n");
is_deeply [ map { $_->{size} } @{ $tried->{cases}[0]{yaml}{measurements} } ], [9], 'a trial has none';

subtest 'the perf suite' => sub {
    my @suite = (qw(--provider shm --set op=write --match), 'message rate', root('specs/fabric/perf.yaml'));
    is_deeply [ grep { !$_->{skip} } @{ parse_tap(rdmaspec('run', @suite))->{cases} } ], [], 'does not run unasked';
    my $run = parse_tap(rdmaspec(qw(run --tags perf), @suite));
    passes $run, 'runs by its tag';
    is_deeply [ map { [ @$_{qw(size rounds)}, $_->{messages_per_s} > 0, defined $_->{spread} ] } @{ $run->{cases}[0]{yaml}{measurements} } ],
      [ (map { [ $_, 3, 1, 1 ] } 8, 32, 128, 512) x 15 ], 'with a rate and a spread for each size, in 15 passes';
    is scalar(grep { $_->{again} } @{ $run->{cases}[0]{yaml}{measurements} }), 56, 'of which all but the first say so';
};

# The preload delays transfer 4, the first of the second timed round, by a second.
local @ENV{qw(LD_PRELOAD ASAN_OPTIONS)}        = (built('t/traffic_faults.so'), 'verify_asan_link_order=0:detect_leaks=0');
local @ENV{qw(TRAFFIC_FAULT TRAFFIC_FAULT_AT)} = ('delay', 4);
my ($slowed) = measurements('size: 8KiB, iterations: 2, rounds: 3');
cmp_ok $slowed->{seconds}, '>=', 1,                                           'one slow round counts in the time';
cmp_ok $slowed->{spread},   '>', 1,                                           'and in the spread of so few';
cmp_ok $slowed->{mb_per_s}, '>', $slowed->{bytes} / 1e6 / $slowed->{seconds}, 'but the rate is the median';
($slowed) = measurements('size: 8KiB, iterations: 2, rounds: 5');
cmp_ok $slowed->{spread} * $slowed->{bytes} / 5e6 / $slowed->{mb_per_s}, '<', 0.9, 'of more rounds, the spread leaves it out';

done_testing;
