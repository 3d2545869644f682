# What takes a kernel of our own: real loss, the memlock limit, huge pages, and the modes that
# libfabric's verbs provider needs.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

my $rc_pair = <<'YAML';
driver: verbs
peers: [a, b]
resources:
  qp: {type: qp, qp_type: rc}
steps:
  - connect: [a.qp, b.qp]
YAML

passes(run_spec(<<'YAML', qw(--vm --device a=rxe0 --device b=rxe1)), 'verbs under loss, and through an SRQ');
driver: verbs
peers: [a, b]
timeout: 2min
tests:
  - name: losses are counted, and the next step starts afresh
    matrix:
      kind:
        variants:
          ud_send: {transport: ud, op: send, mode: stream, size: 100}
          ud_pingpong: {transport: ud, op: send, mode: pingpong, size: 100}
          uc_send: {transport: uc, op: send, mode: stream, size: 100}
          uc_write: {transport: uc, op: write, mode: stream, size: 100}
          uc_writedata: {transport: uc, op: writedata, mode: stream, size: 100}
    resources:
      qp: {type: qp, qp_type: $kind.transport}
    steps:
      - connect: [a.qp, b.qp]
      # Every other packet is dropped.
      - exec:
          argv: [tc, qdisc, replace, dev, veth0, root, netem, loss, gemodel, 100%, 100%]
          undo: [tc, qdisc, del, dev, veth0, root]
      - traffic: &traffic
          {from: a.qp, to: b.qp, op: $kind.op, mode: $kind.mode, size: $kind.size, iterations: 4, lost_after: 1s}
        expect: {assert: result.lost > 0 and result.lost + result.messages == 4}
      - exec: {argv: [tc, qdisc, replace, dev, veth0, root, netem]}
      - traffic: *traffic
        expect: {lost: 0, messages: 4}
  - name: two links take receives from one queue
    matrix:
      op: [send, writedata]
    resources:
      a.one: {type: qp}
      a.two: {type: qp}
      b.srq: {type: srq, max_wr: 15}
      b.one: {type: qp, srq: srq}
      b.two: {type: qp, srq: srq}
    steps:
      - connect: [a.one, b.one]
      - connect: [a.two, b.two]
      - traffic: {from: [a.one, a.two], to: [b.one, b.two], op: $op, size: [1, 2000], iterations: 20}
        expect: {messages: 80}
YAML

write_file('memlock.yaml', $rc_pair . <<'YAML');
rdmaspec: 1
tests:
  - name: shrinks
    steps:
      - traffic: {from: a.qp, to: b.qp, op: write, size: 64KiB, iterations: 12, window: 12}
        expect: {max_outstanding: 7}
  - name: skips
    steps:
      - traffic: {from: a.qp, to: b.qp, op: write, size: 1MiB}
YAML
my $memlock = parse_tap(
    command(
        built('libexec/rdmaspec-guest'), built('rdmaspec'), qw(run memlock.yaml --device rxe0),
        '--peer', 'b=prlimit --memlock=524288 setpriv --bounding-set -ipc_lock'
    )
);
my ($shrunk, $skipped) = @{ $memlock->{cases} };
ok($shrunk->{ok} && !$shrunk->{skip}, "the window shrinks to the other end's memlock limit")
  or diag @$memlock{qw(stdout stderr)};
like($skipped->{reason}, qr/exceeds the memlock limit/, 'one message beyond it is a skip that says so');

my $huge = run_spec($rc_pair . <<'YAML', qw(--vm --device rxe0 -j 1));
tests:
  - name: absent
    steps:
      - traffic: &traffic {from: a.qp, to: b.qp, op: write, iterations: 5, memory: [host, hugepage]}
  - name: present
    steps:
      - exec: {argv: [sh, -c, echo 1 >/proc/sys/vm/nr_hugepages]}
      - traffic: *traffic
YAML
my ($absent, $present) = @{ $huge->{cases} };
like($absent->{reason}, qr/traffic on b: hugepage memory: too few are free/, 'absent huge pages are a skip');
ok($present->{ok} && !$present->{skip}, 'huge pages carry traffic') or diag @$huge{qw(stdout stderr)};

passes(run_spec(<<'YAML', qw(--vm --provider verbs --match), 'target=verbs( |])'), "the verbs provider's modes are honoured");
driver: fabric
peers: [a, b]
timeout: 2min
tests:
  - name: datagrams have a prefix
    resources:
      ep: {type: endpoint, ep_type: dgram, caps: [msg]}
    steps:
      - assert: a.ep.msg_prefix_size > 0
      - connect: [a.ep, b.ep]
      - traffic: {from: a.ep, to: b.ep, size: [0, 1, 900], iterations: 5, mode: pingpong}
        expect: {lost: 0}
  - name: immediate data takes a receive
    resources:
      ep: {type: endpoint, ep_type: msg, caps: [msg, rma], cq_data_size: 4}
    steps:
      - assert: rx_cq_data in a.ep.mode
      - connect: [a.ep, b.ep]
      - traffic: {from: a.ep, to: b.ep, op: writedata, size: [1, 5000], iterations: 5}
YAML

done_testing;
