# Traffic must notice each thing that a library can get wrong. The faults go into the real one.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec      qw(:all);
use SoundProvider qw(sound_provider);
use Test::More;

my $shim  = built('t/traffic_faults.so');
my $sound = sound_provider();

# Each row: the fault, the step's arguments, and what the failure must say.
my $differs  = qr/message 3 differs at offset 4096: byte is 0x00, .*; 1 of 8192 bytes differ/;
my @reliable = (
    (map { [ corrupt => "op: $_, size: 8KiB", $differs ] } qw(send write writedata read)),
    (map { [ corrupt => "op: $_, size: 8KiB, mode: pingpong", $differs ] } qw(send write writedata)),
    (map { [ corrupt => "op: $_, size: 1", qr/message 3/ ] } qw(send write writedata read)),
    [ shorten => 'op: send, size: 8KiB', qr/message 3: length is 8191, expected 8192/ ],
    [ shorten => 'op: send, size: 8KiB, verify: false', qr/message 3: length is 8191/ ],
    (map { [ shorten => "op: $_, size: 8KiB", qr/message 3 differs at offset 8191/ ] } qw(write writedata read)),
    (map { [ lengthen => "op: $_, size: 8KiB", qr/message 3 \(8192 bytes\) overran/ ] } qw(write writedata read)),
    (map { [ spill => "op: send, size: $_", qr/message 3 \($_ bytes\) overran/ ] } 8, 64, 32_768),
    [ drop        => 'op: send, size: 64',      qr/message 4 arrived in place of message 3/ ],
    [ drop        => 'op: write, size: 64',     qr/message 3 \(64 bytes\) never arrived/ ],
    [ drop        => 'op: writedata, size: 64', qr/message 3 \(64 bytes\) never arrived/ ],
    [ drop        => 'op: send, size: 64, mode: pingpong', qr/never arrived/ ],
    [ repeat      => 'op: send, size: 64',      qr/message 3 arrived twice/ ],
    [ repeat      => 'op: writedata, size: 64', qr/message 3 arrived twice/ ],
    [ swap        => 'op: send, size: 64',      qr/message 4 arrived in place of message 3/ ],
    [ narrow_data => 'op: writedata, size: 64', qr/immediate data is 0x\w{1,8}, expected 0x\w{9,}/ ],
    [ corrupt     => 'op: send, size: 8KiB, duration: 1min', $differs ],
    [ corrupt     => 'op: send, size: 8KiB, rounds: 2',      $differs ],
    [ refuse      => 'op: write, size: 8KiB',   qr/errno is (FI_)?EIO/ ],
    [ lose_completion   => 'op: read, size: 64', qr/read 3 \(64 bytes\) never completed$/ ],
    [ repeat_completion => 'op: read, size: 64', qr/read 3 \(64 bytes\) completed twice/ ],
    [ wrong_context     => 'op: read, size: 64', qr/a request that this step did not post/ ],
);

my @unreliable = (
    [ corrupt => 'size: 64',                 qr/message 3 differs at offset 32/ ],
    [ corrupt => 'size: 8',                  qr/message 3 differs at offset 4/ ],
    [ corrupt => 'size: 64, mode: pingpong', qr/message 3 differs at offset 32/ ],
    [ shorten => 'size: 64',                 qr/message 3: length is 63, expected 64/ ],
    [ repeat  => 'size: 64',                 qr/message 3 arrived twice/ ],
);

sub test_text ($name, $env, $endpoint, @steps) {
    my $steps = join '', map { "      - $_\n" } @steps;
    return <<"YAML" . $steps;
  - name: '$name'
    env: {LD_PRELOAD: '$shim', ASAN_OPTIONS: 'verify_asan_link_order=0:detect_leaks=0', $env}
    resources:
      ep: {type: endpoint, $endpoint}
    steps:
      - connect: [a.ep, b.ep]
YAML
}

sub run_tests ($provider, @tests) {
    return run_spec(join('', "driver: fabric\npeers: [a, b]\ntests:\n", @tests),
        '--provider', $provider, '--match', "target=$provider]", '-j', 4);
}

sub check_faults ($provider, $endpoint, @rows) {
    my $run = run_tests(
        $provider,
        map {
            test_text("$_->[0], $_->[1]", "TRAFFIC_FAULT: $_->[0], TRAFFIC_FAULT_AT: 3",
                $endpoint, "traffic: {from: a.ep, to: b.ep, iterations: 10, within: 500ms, $_->[1]}")
        } @rows
    );
    my @cases = @{ $run->{cases} };
    is(scalar @cases, scalar @rows, "$provider runs every fault") or diag @$run{qw(stdout stderr)};
    like($cases[$_]{ok} ? 'passed' : $cases[$_]{message}, $rows[$_][2], $cases[$_]{name})
      for 0 .. $#cases;
    return;
}

my $rdm   = 'ep_type: rdm, caps: [msg, rma], msg_order: [sas]';
my $dgram = 'ep_type: dgram, caps: [msg]';
my $step  = 'traffic: {from: a.ep, to: b.ep';

passes(
    run_tests(
        $sound,
        test_text(
            'no fault', 'TRAFFIC_FAULT: none',
            $rdm,       map { "$step, op: $_, size: [1, 64, 8KiB]}" } qw(send write writedata read)
        )
    ),
    'the shim alone does no harm'
);
check_faults($sound, $rdm,   @reliable);
check_faults(
    $sound, 'ep_type: rdm, caps: [tagged]',
    [ corrupt   => 'op: tsend, size: 64', qr/message 3 differs at offset 32/ ],
    [ mistag    => 'op: tsend, size: 64', qr/message 3 \(64 bytes\) never arrived/ ],
    [ wrong_tag => 'op: tsend, size: 64', qr/receive 3 \(64 bytes\) completed with tag 0x\w+, expected/ ],
);
check_faults('udp',  $dgram, @unreliable);

# On a connection, a message that finds no receive holds up all that follows it.
fails_with(
    run_tests(
        'tcp',
        test_text(
            'blocked', 'TRAFFIC_FAULT: none', 'ep_type: msg, caps: [msg, rma]',
            '{create: {type: mr, length: 32KiB}, peer: a, as: unwanted}',
            'send: {ep: a.ep, local: a.unwanted}', 'cq_read: a.cq',
            "$step, op: read, size: 64, iterations: 1, within: 300ms}"
        )
    ),
    qr/read 0 \(64 bytes\) never completed; a TCP socket holds \d{5} unread bytes/,
    "a stall tells what the target's library has left unread"
);

sub lossy ($name, $env, @arguments) {
    return test_text($name, $env, $dgram,
        map { "{$step, lost_after: 200ms, size: 64, $_->[0]}, expect: {$_->[1]}}" } @arguments);
}

my $drop = 'TRAFFIC_FAULT: drop, TRAFFIC_FAULT_AT';
passes(
    run_tests(
        'udp',
        lossy('stream', "$drop: 3, TRAFFIC_FAULT_EVERY: 10",
            [ 'iterations: 30, window: 16', 'lost: 3, messages: 27, bytes: 1728' ]),
        lossy('unverified', "$drop: 3", [ 'iterations: 30, verify: false', 'lost: 1, messages: 29' ]),
        lossy('warm-up', "$drop: 3", [ 'iterations: 30, warmup: 5', 'lost: 0, messages: 30' ]),

        # Each end drops its fourth: ping 3, and then pong 4.
        lossy('ping-pong', "$drop: 3", [ 'iterations: 10, mode: pingpong', 'lost: 2, messages: 8' ]),
        lossy('reordered', 'TRAFFIC_FAULT: swap, TRAFFIC_FAULT_AT: 3',
            [ 'iterations: 30', 'lost: 0, messages: 30' ]),
    ),
    'lost datagrams are counted'
);
like(
    run_tests('udp', lossy('twice', "$drop: 3", ([ 'iterations: 10', 'lost: 1' ]) x 2))->{cases}[0]{reason},
    qr/cannot cancel the receives that lost messages left/,
    'receives that stay posted are not mistaken for a defect in the next step'
);
fails_with(
    run_tests('udp', lossy('silence', "$drop: 0, TRAFFIC_FAULT_EVERY: 1",
            [ 'iterations: 1000, mode: pingpong, within: 500ms', '' ])),
    qr/nothing arrives any more/,
    'a link that loses everything fails, and soon'
);

done_testing;
