#!/usr/bin/perl
# Arrays of resources, and one peer's changes to a resource that all have.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

sub on_shm ($keys, @options) {
    return run_spec(<<"YAML" . $keys =~ s/^/    /gmr, qw(--provider shm), @options);
rdmaspec: 2
driver: fabric
fixtures:
  many:
    peers: [client, server]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg], instances: 3}
      buf: {type: mr, length: \$(8 * (index + 1)), instances: \$(len(ep))}
tests:
  - name: t
    use: [many]
YAML
}

passes(on_shm(<<'YAML'), 'items are named by number, and two arrays pair up in order');
matrix: {side: [server]}
steps:
  - connect: [client.ep, server.ep]
  - repeat: $(len(client.ep))
    steps:
      - fill: {memory: client.buf.$i, pattern: $i}
      - recv: {ep: $side.ep.$i, local: server.buf.$i, context: $(i + 10)}
      - send: {ep: client.ep.$i, local: client.buf.$i}
      - {cq_read: server.cq, expect: {len: '$(server.buf[i].length)', op_context: $(i + 10)}}
      - cq_read: client.cq
      - verify: {memory: server.buf.$i, pattern: $i}
  - assert: client.buf.0.length == 8 and side.buf[1 + 1].length == 24
  - traffic: {from: client.ep, to: server.ep, op: send, size: 64, iterations: 5}
    expect: {messages: 15}
YAML

passes(on_shm(<<'YAML'), 'one end meets each of an array');
resources: {server.hub: {type: endpoint, ep_type: rdm, caps: [msg]}}
steps:
  - connect: [client.ep, server.hub]
  - {traffic: {from: client.ep, to: server.hub, op: send, size: 64, iterations: 5}, expect: {messages: 15}}
YAML

passes(run_spec(<<'YAML'), 'create makes an array, and destroy takes all of it');
driver: host
tests:
  - name: t
    steps:
      - {create: {type: tmpdir, instances: 2}, as: dir, expect: {assert: index < 2}}
      - {create: {type: tmpdir}, instances: 3, as: more}
      - assert: len(dir) == 2 and len(more) == 3 and dir[0].path != dir[1].path
      - destroy: more.1
      - destroy: dir
      - exec: [test, '!', -d, $dir.0.path, -a, '!', -d, $dir.1.path, -a, '!', -d, $more.1.path, -a, -d, $more.2.path]
YAML

fails_with(on_shm('steps: [{repeat: 4, steps: [fill: {memory: client.buf.$i, byte: 1}]}]'),
    qr/^spec.yaml:12:\d+: there is no 'client.buf.3'; the array has items 0 to 2/, 'an index past the end fails the case');
fails_with(on_shm('steps: [{create: {type: cq, instances: 3}, as: client.q, expect: {assert: index < 1}}]'),
    qr/^create q.1 on client: index < 1 is false/, 'a failure names the item');

passes(on_shm(<<'YAML'), 'one peer\'s copy can differ');
resources:
  server.buf: {length: 64, instances: 1}
  own: {type: tmpdir}
  client.own: {type: mr, length: 1}
steps:
  - assert: len(server.buf) == 1 and server.buf.0.length == 64 and client.buf.2.length == 24
  - assert: client.own.length == 1 and len(server.own.path) > 0
YAML

done_testing;
