# The stand-in for EFA itself, as libibverbs shows it.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

local $ENV{TMPDIR}       = scratch();
local $ENV{ASAN_OPTIONS} = join ':', $ENV{ASAN_OPTIONS} // (), 'verify_asan_link_order=0';

sub stand_in (@arguments) { return command(built('t/efa-stand-in'), @arguments) }

my $contract = parse_tap(stand_in(qw(timeout 120), built('t/efa-contract')));
is_deeply [ $contract->{exit}, @{ $contract->{tap_errors} } ], [0], 'every check runs' or diag $contract->{stderr};
ok $_->{ok}, $_->{name} for @{ $contract->{cases} };

is stand_in(qw(sh -c), 'exit 7')->{exit},                           7,   "its status is the command's";
is stand_in(qw(sh -c), 'kill -TERM $PPID; exec sleep 600')->{exit}, 143, 'a signal reaches the command';
is stand_in('no-such-program')->{exit},                             127, 'a missing command is an error';
is stand_in(qw(--model efa9 true))->{exit},                         2,   'so is an unknown model';
is_deeply [ glob scratch('efa-stand-in-*') ], [], 'nothing is left behind';

my $spec = write_file('datagrams.yaml', <<'YAML');
rdmaspec: 2
driver: verbs
peers: [client, server]
resources:
  qp: {type: qp, qp_type: ud}
tests:
  - name: t
    steps:
      - connect: [client.qp, server.qp]
      - {counter: {name: tx_bytes}, as: before}
      - traffic: {from: client.qp, to: server.qp, size: [1, 4096, 1MiB], iterations: 10}
        expect: {messages: 20, dropped_sizes: 1}
      - {counter: {name: tx_bytes}, expect: {value: $(before.value + 40970)}}
YAML
my $run = parse_tap(stand_in(built('rdmaspec'), 'run', $spec));
passes $run, 'the verbs driver sends datagrams on it, up to their limit';
like $run->{stdout}, qr/^# standin1: .*firmware stand-in/m, 'and the header says what it is';

# No software device can be made to fail in these ways.
local $ENV{LD_PRELOAD} = built('t/refusing.so');
for my $function (qw(ibv_open_device ibv_query_port)) {
    local $ENV{REFUSED_CALL} = $function;
    for my $named ([], [qw(--device standin1)]) {
        fails_with parse_tap(stand_in(built('rdmaspec'), 'run', @$named, $spec)), qr/$function: Operation not permitted/,
          "a device that fails $function stays in the run (@$named)";
    }
    like stand_in(built('rdmaspec'), 'doctor')->{stdout}, qr/problem +standin0 .*: Operation not permitted/, 'doctor says why';
}

done_testing;
