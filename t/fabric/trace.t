# What --trace shows of libfabric's calls: their real values, by the spec's names.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

delete @ENV{qw(FI_PROVIDER RDMASPEC_INTERFACES)};

my $trace;

sub traced ($name, $tests) {
    my $run = run_spec("driver: fabric\npeers: [client, server]\ntests:\n$tests", qw(--provider sockets --trace -j 1));
    passes $run, $name;
    $trace = $run->{stderr} =~ s/\A.*?^(?=trace: == spec)//msr;
    return;
}

sub calls ($peer, $function) { return $trace =~ /^trace $peer: ($function\(.*)$/mg }

# One test: one of the peer's calls of the function holds all of the pieces, in order.
sub shows ($peer, $function, $name, @pieces) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    my $pattern = join '.*', map { quotemeta } @pieces;
    return like join("\n", calls($peer, $function)), qr/$pattern/, $name;
}

traced 'transfers', <<'YAML';
  - name: t
    resources:
      cq: {type: cq, size: 37}
      ep: {type: endpoint, ep_type: rdm, caps: [msg, tagged, rma, atomic, trigger], tx_size: 19}
      buf: {type: mr, length: 256, access: [send, recv, write, remote_write], requested_key: 0xbeef}
      client.gate: {type: cntr}
    steps:
      - connect: [client.ep, server.ep]
      - trecv: {ep: server.ep, local: server.buf, offset: 32, tag: 0x1200, ignore: 0xff, context: 7}
      - tsend: {ep: client.ep, local: client.buf, offset: 16, length: 48, tag: 0x12cd}
      - cq_read: server.cq
      - recv: {ep: server.ep, local: server.buf, length: 8, context: 9}
      - inject: {ep: client.ep, local: client.buf, length: 20}
      - {cq_read: server.cq, expect: {errno: ETRUNC}}
      - writemsg:
          ep: client.ep
          iov: [{local: client.buf, length: 3}, {local: client.buf, offset: 100, length: 5}]
          rma_iov: [{remote: server.buf, remote_offset: 64, length: 8}]
          flags: [delivery_complete]
      - atomic: {ep: client.ep, local: client.buf, remote: server.buf, count: 2, datatype: int32, op: bxor}
      - {cq_read: {cq: client.cq, count: 3}, expect: {count: 3}}
      - sendmsg: {ep: client.ep, flags: [trigger], cntr: client.gate, threshold: 4, context: 5}
      - cntr_set: {cntr: client.gate, value: 4}
      - {cq_read: client.cq, expect: {op_context: 5}}
      - {cntr_read: {cntr: client.gate, threshold: 5, within: 20ms}, expect: {value: 4}}
YAML
shows 'client', 'fi_getinfo', 'the hints', 'caps=FI_MSG|FI_RMA|FI_TAGGED|FI_ATOMIC|FI_TRIGGER', 'tx_attr={size=19}',
  'type=FI_EP_RDM', 'prov_name="sockets"', ') = 0';
shows 'client', 'fi_endpoint', 'the chosen fi_info', 'src_addr=127.0.0.1:0', 'domain_attr={name="lo"';
shows 'client', 'fi_cq_open',  'attributes',         'attr={size=37, format=FI_CQ_FORMAT_TAGGED';
shows 'server', 'fi_mr_reg', 'a registration', 'buf=&buf[0], len=256, access=FI_WRITE|FI_RECV|FI_SEND|FI_REMOTE_WRITE',
  'requested_key=0xbeef';
shows 'server', 'fi_mr_key', 'the key', '(mr=buf) = 0xbeef';
my ($address) = map { /addr=(127\.0\.0\.1:\d+)/ } calls('server', 'fi_getname');
shows 'client', 'fi_av_insert', "the peer's address", "addr=$address, count=1", 'fi_addr=[0]';
shows 'client', 'fi_tsend', "a transfer's buffer and length",
  'buf=&buf[16], len=48, desc=buf.desc, dest_addr=0, tag=0x12cd, context=context#1) = 0';
shows 'server', 'fi_cq_read', 'the completion', '= 1 ', '[{op_context=context#7', 'FI_TAGGED', 'len=48', 'tag=0x12cd}]';
shows 'server', 'fi_cq_readerr', 'an error entry', 'op_context=context#9', 'olen=12, err=FI_ETRUNC';
shows 'client', 'fi_writemsg', 'local and remote segments',
  'msg_iov=[{iov_base=&buf[0], iov_len=3}, {iov_base=&buf[100], iov_len=5}]',
  'rma_iov=[{addr=0x40, len=8, key=0xbeef}]', 'flags=FI_DELIVERY_COMPLETE';
shows 'client', 'fi_atomic',  "an atomic's kind", 'count=2', 'key=0xbeef, datatype=FI_INT32, op=FI_BXOR';
shows 'client', 'fi_sendmsg', 'a trigger',        'context#5{', 'cntr=gate', 'threshold=4}';
is_deeply [ calls('client', 'fi_cntr_read') ], ['fi_cntr_read(cntr=gate) = 4'], 'a counter that is polled shows once';

traced 'a connection', <<'YAML';
  - name: t
    resources:
      cq: {type: cq, format: msg}
      link: {type: endpoint, ep_type: msg}
      buf: {type: mr, length: 8}
    steps:
      - connect: [client.link, server.link]
      - recv: {ep: server.link, local: server.buf}
      - recv: {ep: server.link, local: server.buf}
      - send: {ep: client.link, local: client.buf, length: 1}
      - send: {ep: client.link, local: client.buf, length: 2}
      - {cq_read: {cq: server.cq, count: 2}, expect: {count: 2}}
      - {cq_read: {cq: client.cq, count: 2}, expect: {count: 2}}
      - traffic: {from: client.link, to: server.link, op: write, size: 100, iterations: 2}
YAML
shows 'server', 'fi_eq_read',  'a connection request',    'event=FI_CONNREQ', 'info=request#1{';
shows 'server', 'fi_endpoint', 'the endpoint made of it', 'info=request#1{',  '-> ep=link';
shows 'client', 'fi_eq_read',  'an endpoint that is reopened keeps its name', 'event=FI_CONNECTED, buf={fid=link}';
is_deeply [ join('', calls('server', 'fi_cq_read')) =~ /\{op_context=context#(\d), flags=FI_MSG\|FI_RECV, len=(\d)\}/g ],
  [ 1, 1, 2, 2 ], "completions are in their queue's own format";
shows 'client', 'fi_write', "traffic's calls", 'len=100, desc=link.traffic.desc';

traced 'two cases on one worker', <<'YAML';
  - {name: t, matrix: {round: [1, 2]}, resources: {client.ep: {type: endpoint, caps: [tagged]}}}
YAML
is scalar(() = calls('client', 'fi_getinfo')), 2, 'each case asks fi_getinfo once, however many defaults it needs';

passes parse_tap(rdmaspec(qw(run --trace --provider sockets --match), 'objects|traffic|one by one', root('specs/fabric/soak.yaml'))),
  'the names in a trace do not count as leaks';

done_testing;
