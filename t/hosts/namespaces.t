#!/usr/bin/perl
# libfabric between network namespaces: addresses, per-peer options, devices and many peers.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Lab       qw(:all);
use PeerSpecs qw(:all);
use RdmaSpec  qw(:all);
use Test::More;

plan skip_all => 'the fabric driver was not built' if !-x built('libexec/rdmaspec-fabric');
local $ENV{RDMASPEC_LOCK} = scratch('lock');

# Interfaces that libfabric lists first, but that lead nowhere: a container bridge with the same
# address on every host, and a network of the host's own.
sub add_decoys ($host, $network) {
    add_interface($host, 'docker0', $network,     '172.17.0.1');
    add_interface($host, 'bmc0',    $network + 1, "10.0.$network.1");
    return;
}
add_host('n1', before => sub { add_decoys('n1', 10) });
add_host('n2', before => sub { add_decoys('n2', 20) });
my @two = peers(client => launch('n1'), server => launch('n2'));
my @rxm = ('--provider', 'tcp;ofi_rxm');

sub targets ($run) {
    return [ map { $_->{name} =~ /target=(\S+?)[ \]]/ } @{ $run->{cases} } ];
}

# Without the cases for an endpoint type that the provider lacks.
sub select_devices ($provider, $transport, @options) {
    return shipped('fabric/device_selection', '--provider', $provider, '--set', "transport=$transport",
        @options);
}

subtest 'traffic takes the network that both hosts are on' => sub {
    my $before = sent_bytes('n2', 'eth0');
    my $run    = run_spec(ping_pong(), @two, map { ('--provider', $_) } qw(tcp udp sockets));
    passes($run, 'on every provider');
    cmp_ok sent_bytes('n2', 'eth0') - $before, '>', @{ $run->{cases} } * 100_000, 'over the wire';
    like $run->{stdout}, qr/^# $_->[0]: host $_->[1], through .*^# tcp on $_->[0]: .*libfabric/ms,
      "the header describes $_->[1]"
      for [qw(client n1)], [qw(server n2)];
    passes(run_spec(ping_pong(), peers(server => launch('n2')), @rxm), 'also from the engine\'s host');
    passes(run_spec(ping_pong(), peers(server => 'env'), @rxm), 'and through a launcher that goes nowhere');
};

subtest 'each peer has its own facts and options' => sub {
    passes(
        run_spec(<<'END', peers(client => launch('n1'), server => launch('n2') . ' env SIDE=far')), 'facts');
driver: host
tests:
  - name: facts
    peers: [client, server]
    steps:
      - assert: hosts == 2 and client.env.SIDE == '' and server.env.SIDE == 'far'
END
    my $absent = run_spec(ping_pong(), @two, '--provider', 'server=tcp@eth9');
    like "$absent->{exit} $absent->{stderr}", qr/^2 .*no provider 'tcp\@eth9' on server/s,
      'a device that one host lacks';
};

subtest 'device selection' => sub {
    my $alone = shipped('fabric/device_selection', '--provider', 'udp');
    is_deeply [ grep { $_->{reason} !~ /needs two hosts/ } @{ $alone->{cases} } ], [], 'skips on one host';

    add_interface($_, 'eth1', 1) for qw(n1 n2);
    for my $choice ([ 'tcp;ofi_rxm', 'rdm' ], [ 'udp;ofi_rxd', 'rdm' ], [ 'udp', 'dgram' ]) {
        my ($provider, $transport) = @$choice;
        my $run = select_devices($provider, $transport, @two, '--match', "=\Q$provider\E@");
        passes($run, "$provider, $transport");
        is_deeply targets($run), [ map { "$provider\@$_,$provider\@$_" } qw(eth0 eth1) ], 'on both pairs';
    }

    # On a shared subnet, Linux sends through the first interface, whichever has the address.
    add_interface('n2', 'eth2', 0, '10.0.0.102');
    my $astray = select_devices('udp;ofi_rxd', 'rdm', @two);
    is_deeply [ map { $_->{ok} ? 'ok' : $_->{message} =~ s/:.*//sr } @{ $astray->{cases} } ],
      [ 'ok', 'ok', 'counter on server' ], 'traffic that takes another device fails the case';
    is targets($astray)->[2], 'udp;ofi_rxd@eth0,udp;ofi_rxd@eth2', 'the host with fewer devices starts again';

    must(inside('n2'), split ' ')
      for 'ip route add 10.0.0.0/24 dev eth2 table 2', 'ip rule add from 10.0.0.102 table 2';
    passes(
        select_devices(
            'udp;ofi_rxd',             'rdm',        @two, '--provider',
            'client=udp;ofi_rxd@eth0', '--provider', 'server=udp;ofi_rxd@eth2'
        ),
        'and passes once it is routed through its own'
    );
};

subtest 'hosts with a router between them' => sub {
    add_host($_) for qw(far router);
    add_interface($_, 'eth1', 5) for qw(far router);
    add_interface('far', 'bmc0', 6);
    must(inside('router'), 'sh', '-c', 'echo 1 >/proc/sys/net/ipv4/ip_forward');
    must(qw(ip -n far link del eth0));
    must(qw(ip -n far route add default via), address('router', 5));
    must(qw(ip -n n1 route add default via),  address('router'));
    passes(run_spec(ping_pong(), peers(client => launch('n1'), server => launch('far')), @rxm),
        'use their default routes');
};

subtest 'eight hosts' => sub {
    my @hosts = map { add_host("host-$_") } qw(sink a b c d e f g);
    my @eight = peers(map { s/host-//r => launch($_) } @hosts);
    my $run   = shipped('fabric/collective', @eight, @rxm);
    passes($run, 'run the incast and all-to-all specs');
    cmp_ok sent_bytes($_, 'eth0'), '>', 2 * 32 * 65_536, "$_ sent its share" for @hosts[ 1 .. 7 ];
};

done_testing;
