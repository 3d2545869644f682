# What --trace says of libibverbs and librdmacm: real values, and the call that never came back.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use VerbsSuite qw(need_verbs_guest);

need_verbs_guest();

local $ENV{LD_PRELOAD} = built('t/failing_call.so');
my $run = run_spec(<<'YAML', qw(--vm --device rxe0 --trace));
driver: verbs
tests:
  - name: write
    peers: [client, server]
    resources:
      buf: {type: mr, length: 256, access: [local_write, remote_write]}
      qp: {type: qp}
    steps:
      - connect: {ends: [client.qp, server.qp], timeout: 17}
      - post_recv: {qp: server.qp, wr_id: 5}
      - post_send: {qp: client.qp, wr_id: 7, opcode: rdma_write_with_imm, imm_data: 0x1234, local: client.buf, offset: 8,
                    length: 24, remote: server.buf, remote_offset: 16, next: {wr_id: 8, opcode: rdma_write, send_flags: []}}
      - poll_cq: client.cq
      - poll_cq: server.cq
      - {poll_cq: {cq: server.cq, within: 50ms}, expect: {count: 0}}
      - {post_recv: {qp: server.qp, wr_id: 20, next: {wr_id: 21, local: server.buf, num_sge: 40}}, expect: {errno: EINVAL}}
  - name: datagram
    resources:
      buf: {type: mr, access: [local_write]}
      cq: {type: cq, extended: true}
      qp: {type: qp, qp_type: ud, api: wr}
    steps:
      - advance_qp: {qp: qp, qkey: 0x77}
      - post_send: {qp: qp, api: post_send, send_flags: []}
      - post_send: {qp: qp, wr_id: 9, local: buf, offset: 4, length: 12}
      - poll_cq: cq
  - name: events
    resources:
      id: {type: cm_id}
      qp: {type: qp}
    steps:
      - resolve_addr: {id: id, dst_addr: 192.0.2.1, dst_port: 99}
      - get_cm_event: id
      - advance_qp: qp
      - modify_qp: {qp: qp, qp_state: sqd, en_sqd_async_notify: 1}
      - get_async_event: {}
  - name: names of freed objects do not pile up
    steps:
      - repeat: 52
        steps:
          - {create: {type: pd}, as: it}
          - destroy: it
          - {usage_mark: {}, when: i == 11}
      - {usage_growth: {}, expect: {assert: result.heap_bytes < 1KiB}}
  - name: crash
    resources:
      buf: {type: mr, length: 1111, access: [local_write]}
    steps: [{query_port: {}}]
  - name: hang
    timeout: 5s
    resources:
      buf: {type: mr, length: 2222, access: [local_write]}
    steps: [{query_port: {}}]
YAML

is_deeply([ map { $_->{ok} ? 'ok' : 'not ok' } @{ $run->{cases} } ], [ ('ok') x 4, ('not ok') x 2 ], 'only the crash and the hang fail')
  or diag($run->{stdout});

# The lines of each case, without the word `trace` and without the notices that a call is slow.
my %lines = map { /\Aspec: (\w+)/ ? ($1 => [ map { s/^trace:? ?//r } grep { !/ \.\.\.$/ } split /\n/ ]) : () } split /^trace: == /m, $run->{stderr};

sub calls ($case, $start) {
    return grep { index($_, $start) == 0 } @{ $lines{$case} };
}

# One test: a line of the case ends in this text.
sub shows ($case, $text, $name) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return like(join("\n", @{ $lines{$case} }), qr/\Q$text\E$/m, $name);
}

sub made ($case, $start) {
    my ($line) = calls($case, $start);
    my ($members) = $line =~ /\) = \w+\{(.*?)\}/;
    return { $members =~ /(\w+)=(\w+)/g };
}

# A value from one call must be the one that a later call was really given.
my ($source, $target)   = map { made('write', "$_: ibv_reg_mr(") } qw(client server);
my ($sender, $receiver) = map { made('write', "$_: ibv_create_qp_ex(")->{qp_num} } qw(client server);
my $remote_addr = $target->{addr} =~ s/00$/10/r;    # memory begins on a page

like((calls('write', 'client: ibv_modify_qp('))[1], qr/qp_state=IBV_QPS_RTR, .*dest_qp_num=$receiver, .*dgid=<0{20}ffffc0000201>/,
    'the path names the peer and its GID');
like((calls('write', 'client: ibv_modify_qp('))[2],
    qr/attr=\{qp_state=IBV_QPS_RTS, sq_psn=\d+, max_rd_atomic=16, timeout=17, retry_cnt=7, rnr_retry=7\}, attr_mask=IBV_QP_STATE\|/,
    'attributes are those of the mask');
shows('write',
        "client: ibv_post_send(qp, wr=[{wr_id=7, sg_list=[{addr=&buf[8], length=24, lkey=$source->{lkey}}], num_sge=1, "
      . 'opcode=IBV_WR_RDMA_WRITE_WITH_IMM, send_flags=IBV_SEND_SIGNALED, imm_data=0x1234, '
      . "wr.rdma.remote_addr=$remote_addr, wr.rdma.rkey=$target->{rkey}}, {wr_id=8, sg_list=[], opcode=IBV_WR_RDMA_WRITE}], &bad_wr) = 0",
    'a chain, with its entries and the keys that registration gave');
like((calls('write', 'client: ibv_poll_cq('))[-1],
    qr/= 1 -> wc=\[\{wr_id=7, status=IBV_WC_SUCCESS, opcode=IBV_WC_RDMA_WRITE, byte_len=24, qp_num=$sender\b/, "the sender's completion");
like((calls('write', 'server: ibv_poll_cq('))[-2], qr/wr_id=5, .*byte_len=24, imm_data=0x1234, qp_num=$receiver,/, "the receiver's");
like((calls('write', 'server: ibv_post_recv('))[-1], qr/\) = 22 EINVAL -> bad_wr=\w+\{wr_id=21\}$/, 'a refusal names its request');

my ($datagram, $lkey) = (made('datagram', 'ibv_create_qp_ex(')->{qp_num}, made('datagram', 'ibv_reg_mr(')->{lkey});
shows('datagram', "wr.ud.ah=ah#1, wr.ud.remote_qpn=$datagram, wr.ud.remote_qkey=0x77}], &bad_wr) = 0", 'the union follows the transport');
shows('datagram', 'ibv_wr_send(qp=qp{wr_id=9, wr_flags=IBV_SEND_SIGNALED})',  'a builder');
shows('datagram', "ibv_wr_set_sge(qp, lkey=$lkey, addr=&buf[4], length=12)", '... and its data');
shows('datagram', ') = 0 -> cq=cq{wr_id=9, status=IBV_WC_SUCCESS}',          'an extended completion');
shows('datagram', "ibv_wc_read_qp_num(cq) = $datagram",                      '... and what is read from it');

shows('events', 'rdma_resolve_addr(id, src_addr=192.0.2.1:0, dst_addr=192.0.2.1:99, timeout_ms=5000) = 0', 'socket addresses');
shows('events', 'event=event#1{id=id, event=RDMA_CM_EVENT_ADDR_RESOLVED}',                                 'an event of rdma_cm');
shows('events', '-> event={event_type=IBV_EVENT_SQ_DRAINED, element.qp=qp}',                               'an asynchronous event');

my $unfinished = 'ibv_reg_mr(pd, addr=&buf[0], length=%d, access=IBV_ACCESS_LOCAL_WRITE) never returned';
is($lines{crash}[-1], sprintf($unfinished, 1111), 'the trace of a crash ends in the call');
is($lines{hang}[-1],  sprintf($unfinished, 2222), '... and so does that of a hang');

done_testing;
