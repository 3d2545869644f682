# The driver honours the modes that only hardware needs. A shim makes real providers insist on them.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

my $shim = built('t/demanding.so');

sub demanding ($tests) {
    return run_spec(<<"YAML" . $tests, '--provider', 'sockets');
driver: fabric
env: {LD_PRELOAD: '$shim'}
peers: [client, server]
matrix:
  ep_type: [rdm, msg]
fixtures:
  region:
    resources:
      buf: {type: mr, length: 4KiB, access: [send, recv, read, write, remote_read, remote_write]}
  endpoint:
    resources:
      ep: {type: endpoint, ep_type: \$ep_type, caps: [msg, rma]}
  exchange:
    steps:
      - connect: [client.ep, server.ep]
      - assert: endpoint in client.ep.mr_mode and context2 in client.ep.mode
      - assert: len(server.buf.raw_key) == 32 and server.buf.key == 0xffffffffffffffff
      - fill: {memory: client.buf, pattern: 1}
      - recv: {ep: server.ep, local: server.buf, length: 100, context: 7}
      - send: {ep: client.ep, local: client.buf, length: 100}
      - {cq_read: server.cq, expect: {op_context: 7}}
      - write: {ep: client.ep, local: client.buf, offset: 100, remote: server.buf, remote_offset: 100}
      - {cq_read: {cq: client.cq, count: 2}, expect: {count: 2}}
      - verify: {memory: server.buf, pattern: 1, within: 5s}
tests:
YAML
}

passes demanding(<<'YAML'), 'single steps and traffic meet every demand';
  - {name: endpoint first, use: [endpoint, region, exchange]}
  - {name: region first, use: [region, endpoint, exchange]}
  - name: an endpoint destroyed before its region
    use: [region, endpoint, exchange]
    steps: [{destroy: client.ep}]
  - name: traffic
    use: [endpoint]
    matrix:
      op: [send, write, read]
    steps:
      - connect: [client.ep, server.ep]
      - traffic: {from: client.ep, to: server.ep, op: $op, size: 8KiB, iterations: 20, inject: false}
YAML

fails_with demanding(<<'YAML'), qr/send on client: crashed with SIGABRT/, 'the shim does catch a breach';
  - name: a buffer outside its region
    use: [endpoint, region]
    steps:
      - connect: [client.ep, server.ep]
      - send: {ep: client.ep, local: client.buf, length: 4097}
YAML

sub counted ($flags) {
    return demanding(<<"YAML");
  - name: a region with a counter
    use: [endpoint, region, exchange]
    resources:
      ep: {caps: [msg, rma, rma_event]}
      server.hits: {type: cntr}
      server.watched: {type: mr, length: 4KiB, access: [remote_write], cntr: hits, $flags}
    steps:
      - write: {ep: client.ep, local: client.buf, remote: server.watched}
      - {cntr_read: {cntr: server.hits, threshold: 1}, expect: {value: 1}}
YAML
}
passes counted(''), 'a region with a counter is flagged, bound and then enabled';
fails_with counted('flags: []'), qr/watched on server: crashed with SIGABRT/, 'which the shim insists on';

my $narrow = demanding(<<'YAML');
  - name: fewer modes offered
    resources:
      ep: {type: endpoint, ep_type: $ep_type, mr_mode: [local]}
YAML
is scalar(grep { $_->{skip} && $_->{reason} =~ /fi_getinfo/ } @{ $narrow->{cases} }), 2,
  "a spec's own mr_mode is what reaches the provider";

passes run_spec(<<'YAML', '--provider', 'sockets'), 'sockets and the driver agree on modes that are forced on';
driver: fabric
peers: [client, server]
tests:
  - name: forced
    matrix:
      bits: [[local, allocated], [virt_addr], [prov_key]]
    resources:
      ep: {type: endpoint, caps: [msg, rma], force_mode: [context, context2, async_iov], force_mr_mode: $bits}
    steps:
      - connect: [client.ep, server.ep]
      - assert: async_iov in client.ep.mode
      - traffic: {from: client.ep, to: server.ep, op: send, size: [8, 512], iterations: 5}
      - traffic: {from: client.ep, to: server.ep, op: write, size: [8, 512], iterations: 5}
YAML

done_testing;
