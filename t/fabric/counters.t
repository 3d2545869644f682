# `counter` reads the device behind the target's domain.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

my %files = (
    'infiniband/rdmap0s31/ports/1/hw_counters/tx_bytes' => 5_000_000_000,
    'infiniband/rdmap0s31/ports/2/hw_counters/tx_bytes' => 7,
    'infiniband/rdmap0s32/ports/1/hw_counters/tx_bytes' => 11,
    'infiniband/old-efa/hw_counters/tx_bytes'           => 13,
    'infiniband/old-efa/ports/1/state'                  => 4,
    'infiniband/mlx5_0/ports/1/counters/port_xmit_data' => 17,
    'cxi/cxi0/device/telemetry/hni_sts_tx_ok_octets'    => '23@1700000000.5',
    'net/eth7/statistics/tx_bytes'                      => 19,
);
write_file("class/$_", "$files{$_}\n") for keys %files;

sub statistic ($domain, $name) {
    my $run = command(built('t/read_statistic'), scratch('class'), $domain, $name);
    return $run->{exit} == 0 ? $run->{stdout} =~ s/\n//r : 'absent';
}

is statistic("rdmap0s31$_", 'tx_bytes'), 5_000_000_007, "EFA's $_ domain sums the device's ports"
  for qw(-rdm -dgrm);
is statistic('rdmap0s32-rdm', 'tx_bytes'),       11,       'another device has its own count';
is statistic('old-efa-rdm',   'tx_bytes'),       13,       "a counter may be the whole device's";
is statistic('mlx5_0-dgram',  'port_xmit_data'), 17,       'standard port counters are read too';
is statistic('eth7',          'tx_bytes'),       19,       'an interface gives its statistics';
is statistic('cxi0', 'hni_sts_tx_ok_octets'), 23, "Slingshot's telemetry is read without its time";
is statistic('eth7',          'sent_pkts'),      'absent', 'a counter that the device lacks is absent';
is statistic('rdmap0s3*',     'tx_bytes'),       'absent', 'a name is never a pattern';

my $spec = <<'YAML';
driver: fabric
peers: [client, server]
resources:
  ep: {type: endpoint, caps: [msg]}
tests:
  - name: the counter rises
    steps:
      - connect: [client.ep, server.ep]
      - {counter: {name: [sent_pkts, tx_bytes]}, as: before}
      - traffic: {from: client.ep, to: server.ep, op: send, size: 10000, iterations: 10}
      - {counter: {name: tx_bytes}, expect: {assert: result.value >= before.value + 100000}}
YAML
passes run_spec($spec, '--provider', 'sockets'), 'traffic on loopback shows in its statistics';
ok run_spec($spec, '--provider', 'shm')->{cases}[0]{skip}, 'shm has no device, so the case skips';

done_testing;
