#!/usr/bin/perl
# shm's sender spins on a lock that its receiver holds while making progress.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

plan skip_all => 'needs libfabric' if !-e built('libexec/rdmaspec-fabric');
delete $ENV{FI_PROVIDER};

passes run_spec(<<'YAML', qw(--provider shm)), 'a peer that is paused as a message arrives does not block its sender';
rdmaspec: 2
driver: fabric
peers: [client, server]
timeout: 2min
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [msg]}
  buf: {type: mr, length: 4MiB}
tests:
  - name: t
    steps:
      - connect: [client.ep, server.ep]
      - repeat: 200
        steps:
          - recv: {ep: server.ep, local: server.buf}
          - recv: {ep: server.ep, local: server.buf}
          - send: {ep: client.ep, local: client.buf}
          - pause: server
          - send: {ep: client.ep, local: client.buf, length: 8}
          - resume: server
          - cq_read: {cq: server.cq, count: 2}
          - cq_read: {cq: client.cq, count: 2}
YAML

done_testing;
