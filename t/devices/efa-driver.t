# What the libfabric driver does for the efa provider: its targets, its header and its limits.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use EfaStandIn qw(need_libfabric on_stand_in run_on_stand_in);
use RdmaSpec   qw(:all);
use Test::More;

need_libfabric('1.22', '2.6');
delete @ENV{qw(FI_EFA_USE_DEVICE_RDMA FI_EFA_ENABLE_SHM_TRANSFER)};

my $new = { library => '2.6' };

sub spec ($name, $yaml) { return write_file("$name.yaml", "rdmaspec: 2\ndriver: fabric\n$yaml") }

my $each  = spec(each  => "tests: [{name: t, steps: [{assert: pid > 0}]}]\n");
my $pairs = spec(pairs => "tests: [{name: t, targets: pairs, peers: [a, b], steps: [{assert: a.pid > 0}]}]\n");

sub targets ($setup, $selector, $spec = $each) {
    return join ' ', on_stand_in($setup, qw(list --provider), $selector, $spec)->{stdout} =~ /\[target=(\S+)\]/g;
}
is targets($new,                  'efa'),            'efa efa/efa-direct', 'efa picks both fabrics';
is targets({ library => '1.22' }, 'efa'),            'efa',                'or the one that there is';
is targets($new,                  'efa/efa-direct'), 'efa/efa-direct',     'a fabric can be named';
is targets($new, 'efa@standin1-rdm'), 'efa@standin1-rdm efa/efa-direct@standin1-rdm', 'and so can a device';
is targets($new, 'efa', $pairs) =~ s/\@standin(\d)-rdm/$1/gr,
  'efa0,efa1 efa1,efa0 efa/efa-direct0,efa/efa-direct1 efa/efa-direct1,efa/efa-direct0', 'devices pair up within a fabric';

passes run_on_stand_in($new, spec(fabrics => <<'YAML')), 'each target keeps to its fabric and its limits';
peers: [client, server]
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [msg, rma]}
tests:
  - name: whatever the hints
    steps:
      - assert: (client.ep.fabric_name == 'efa') == (target == 'efa')
      - {getinfo: {ep_type: rdm}, expect: {fabric_name: $client.ep.fabric_name}}
  - name: sends are shorter than RMA on efa-direct, which injects no RMA
    steps:
      - connect: [client.ep, server.ep]
      - traffic: {from: client.ep, to: server.ep, size: [8, 8928, 8929], iterations: 2}
        expect:
          - {when: target == 'efa', dropped_sizes: 0}
          - {dropped_sizes: 1, assert: client.ep.max_send_size == 8928 and client.ep.max_msg_size == 1GiB}
      - traffic: {from: client.ep, to: server.ep, op: write, size: [8, 8929], iterations: 2}
        expect: {messages: 4}
  - name: a program can be started once a domain is open, though efa forbids fork
    steps:
      - exec: ['true']
YAML

# The header must agree with what the device counted.
my $routes = spec(routes => <<'YAML');
peers: [client, server]
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [msg, rma]}
tests:
  - name: t
    matrix: {op: [read, write]}
    steps:
      - connect: [client.ep, server.ep]
      - {counter: {name: tx_bytes}, as: all}
      - {counter: {name: 'rdma_$(op)_bytes'}, as: rdma}
      - traffic: {from: client.ep, to: server.ep, op: $op, size: 8KiB, iterations: 10}
      - counter: {name: tx_bytes}
        expect: {assert: (result.value - all.value >= 80KiB) != route.through_shm}
      - counter: {name: 'rdma_$(op)_bytes'}
        expect:
          - {when: route.through_shm, value: $rdma.value}
          - {when: op == read, assert: (result.value > rdma.value) == route.device_read}
          - {assert: (result.value > rdma.value) == route.device_write}
YAML
for my $row (
    [ efa2 => {},                                  qr/RMA uses the device's RDMA; shm is off$/m ],
    [ efa2 => { FI_EFA_USE_DEVICE_RDMA => 0 },     qr/RMA is emulated by sends/ ],
    [ efa1 => { FI_EFA_USE_DEVICE_RDMA => 1 },     qr/reads use the device's RDMA, writes are emulated/ ],
    [ efa0 => {},                                  qr/RMA is emulated by sends/ ],
    [ efa2 => { FI_EFA_ENABLE_SHM_TRANSFER => 1 }, qr/same-host traffic goes through shm/ ],
  )
{
    my ($model, $variables, $header) = @$row;
    local @ENV{ keys %$variables } = values %$variables;
    for my $library ('1.22', '2.6') {
        my $run = run_on_stand_in({ library => $library, model => $model }, '--match', 'target=efa ', $routes);
        like $run->{stdout}, qr/^# efa: .*device 0x$model, firmware stand-in.*$header/m, "$library on $model, @{[ %$variables ]}";
        passes $run, 'and the counters agree';
    }
}

my ($interface) = run_on_stand_in($new, $each)->{stdout} =~ /, interface (\d+\.\d+)/;
my $doctor = on_stand_in($new, 'doctor')->{stdout};
like $doctor, qr{provider efa/efa-direct: endpoints rdm;}, 'doctor lists the fabrics apart';
is !!($doctor =~ /problem +at interface .* emulates RMA/), !!($interface =~ /^1\.1[0-7]$/), 'and warns of an old interface';
{
    local $ENV{FI_EFA_ENABLE_SHM_TRANSFER} = 1;
    like on_stand_in($new, 'doctor')->{stdout}, qr/problem +efa hands same-host traffic to shm/, 'and of shm';
}

done_testing;
