# The XRC specs on the stand-in in xrc/. What passes here has not passed on a device.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use VerbsSuite qw(need_verbs_guest);

need_verbs_guest();

local $ENV{LD_PRELOAD} = built('t/devices/xrc.so');
my @specs = map { root("specs/verbs/$_.yaml") } qw(xrc relaxed_ordering);
my @guest = qw(--vm --device rxe0);

my $run = parse_tap(rdmaspec('run', @guest, qw(--match xrc), @specs));
passes($run, 'every case of XRC passes, with and without relaxed ordering');
cmp_ok(scalar @{ $run->{cases} }, '>=', 30, '... and none is missing');
like($run->{stdout}, qr/^# rxe0: .*firmware XRC stand-in,/m, 'the header says that it is a stand-in');

$run = parse_tap(rdmaspec(qw(run --vm --device client=rxe0 --device server=rxe1 --trace --match xrc.op=writedata), $specs[1]));
passes($run, 'XRC traffic crosses the link between two devices');
like($run->{stderr}, qr/ibv_reg_mr_iova2\(.*IBV_ACCESS_RELAXED_ORDERING/, '... from relaxed-ordering regions');
like($run->{stderr}, qr/ibv_post_send\(.*remote_srqn=[1-9]/,              '... to an SRQ that it names');

passes(run_spec(<<'YAML', @guest), 'the stand-in refuses what is forbidden, and the driver respects a shared half');
driver: verbs
resources:
  sender: {type: qp, qp_type: xrc_send}
  receiver: {type: qp, qp_type: xrc_recv}
tests:
  - name: forbidden
    resources:
      shared: {type: srq, srq_type: xrc}
    steps:
      - {create: {type: xrcd, oflags: []}, expect: &invalid {errno: EINVAL}}
      - {create: {type: qp, srq: shared}, expect: *invalid}
      - {post_send: {qp: sender}, expect: *invalid}
      - {modify_qp: {qp: sender, qp_state: init, attr_mask: [state, port, pkey_index]}, expect: *invalid}
      - {modify_qp: {qp: receiver, qp_state: init, attr_mask: [state, port, pkey_index, access_flags, qkey]}, expect: *invalid}
      - {modify_qp: {qp: receiver, qp_state: err}, expect: *invalid}
      - connect: [sender, receiver]
      - {post_send: {qp: sender, opcode: rdma_read, send_flags: [inline]}, expect: *invalid}
      - {post_send: {qp: sender, opcode: tso}, expect: *invalid}
      - {post_send: {qp: receiver}, expect: *invalid}
      - {post_recv: {qp: receiver}, expect: *invalid}
      - {post_recv: {qp: sender}, expect: *invalid}
  - name: an opened half goes on from where the other handle left it
    resources:
      opened: {type: qp, qp_type: xrc_recv, qp_num: $receiver.qp_num}
    steps:
      - {query_qp: opened, expect: {qp_state: reset}}
      - advance_qp: {qp: receiver, qp_state: rtr, dest_qp_num: 1234}
      - advance_qp: opened
      - {query_qp: receiver, expect: {qp_state: rts, dest_qp_num: 1234}}
  - name: a half that another handle has reset is torn down as it is
    resources:
      opened: {type: qp, qp_type: xrc_recv, qp_num: $receiver.qp_num}
    steps:
      - advance_qp: receiver
      - advance_qp: {qp: opened, qp_state: reset}
YAML

# The defects of one run do not hide each other. Each test must fail as its own defect makes it.
my %failures = (
    'sticky_srq private_domains' => {
        'each request of a chain.*api=wr' => qr/poll_cq on (client|server): count is/,
        'the SRQs of every process'       => qr/status is rem_inv_rd_req_err/,
    },
    'any_domain srq_as_qp_num last_byte_lost' => {
        'an SRQ of another domain'   => qr/status is success/,
        'opened from another domain' => qr/create: errno is 0/,
        'needs no sending half'      => qr/qp_num is \d+, expected/,
        'round trips.*transport=xrc' => qr/length is 511, expected 512/,
    },
);
for my $defects (sort keys %failures) {
    my @tests = sort keys %{ $failures{$defects} };
    local $ENV{RDMASPEC_XRC_DEFECTS} = $defects;
    $run = parse_tap(rdmaspec('run', @guest, '--match', join('|', @tests), @specs));
    for my $test (@tests) {
        my ($case) = grep { $_->{name} =~ $test && !$_->{ok} && !$_->{todo} } @{ $run->{cases} };
        like($case->{message}, $failures{$defects}{$test}, "$defects: $test");
    }
}

done_testing;
