# What the driver says that a provider can do, and leaving progress to a spec's own steps.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

delete $ENV{FI_PROVIDER};

# From fi_udp(7), fi_shm(7) and fi_sockets(7).
my %features = (
    udp     => 'dgram connectionless untagged !reliable !rdm !msg !tagged !rma_read !rma_write !atomic !cq_data',
    shm     => 'rdm reliable connectionless tagged rma_read rma_write atomic multi_recv !msg !dgram !trigger',
    sockets => 'rdm msg dgram cq_data source rma_event trigger fence resource_mgmt delivery_complete',
);
for my $provider (sort keys %features) {
    my $steps = join ', ', map { s/^(!?)(\w+)/{assert: @{[ $1 ? 'not ' : '' ]}features.$2}/r } split ' ', $features{$provider};
    my $run   = run_spec("driver: fabric\ntests: [{name: t, steps: [$steps]}]\n", '--provider', $provider, '--match', "=$provider]");
    passes $run, "the features of $provider";
}

passes run_spec(<<'YAML', '--provider', 'sockets', '--provider', 'tcp', '--match', '=(sockets|tcp)]'), 'polling';
driver: fabric
peers: [client, server]
tests:
  - name: nothing lands while the target's queues are left alone
    resources:
      ep: {type: endpoint, ep_type: msg, caps: [msg], data_progress: manual}
      buf: {type: mr, length: 64}
    steps:
      - connect: [client.ep, server.ep]
      - fill: {memory: client.buf, pattern: 1}
      - recv: {ep: server.ep, local: server.buf}
      - {polling: false, peer: server}
      - send: {ep: client.ep, local: client.buf}
      - {cq_read: {cq: client.cq, within: 50ms}, expect: {count: [0, 1]}}
      - {cq_read: {cq: client.cq, within: 50ms}, expect: {count: [0, 1]}}
      - verify: {memory: server.buf, byte: 0}
      - {polling: true, peer: server}
      - verify: {memory: server.buf, pattern: 1, within: 5s}
YAML

done_testing;
