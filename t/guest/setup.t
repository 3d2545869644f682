#!/usr/bin/perl
# --vm-setup, and launchers inside the guest.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use GuestKernel qw(need_guest);
use RdmaSpec    qw(:all);
use Test::More;

need_guest();

# Soft-RoCE sits on a VLAN's parent, and has a GID for the VLAN's address. The kernel asks for 8021q itself.
write_file('a setup', <<'END');
set -e
modprobe bonding max_bonds=0
ip link add member0 type veth peer name member1
for end in 0 1; do
    ip address flush dev veth$end
    ip link add link veth$end name vlan$end type vlan id 7
    ip address add 198.51.100.$((end + 1))/24 dev vlan$end
    ip link set vlan$end up

    ip link add bond$end type bond mode active-backup miimon 100
    ip link set member$end master bond$end
    ip address add 203.0.113.$((end + 1))/24 dev bond$end
    ip link set bond$end up
    rdma link add bonded$end type rxe netdev bond$end
done
sleep 1000 &
END

write_file('note-sent', 'echo $1 $(cat /sys/class/net/$1/statistics/tx_bytes) >>sent');

my $verbs = <<'END';
driver: verbs
tests:
  - name: data crosses
    targets: pairs
    peers: [client, server]
    resources:
      qp: {type: qp, qp_type: rc}
    steps:
      - assert: server.env.LAUNCHED == 'yes' and server.env.RDMASPEC_GUEST == '1'
      - connect: [client.qp, server.qp]
      - {traffic: {from: client.qp, to: server.qp, op: send, size: 4000, iterations: 25}, expect: {messages: 25}}
      - exec: {argv: [sh, note-sent, $client.port.netdev]}
END
my @devices = map { ('--device', $_) } qw(client=rxe0 server=rxe1 client=bonded0 server=bonded1);
passes run_spec($verbs, '--vm', '--vm-setup', 'a setup', '--peer', 'server=env LAUNCHED=yes', @devices),
  "data moves on the script's devices, to a peer that a launcher has started in the guest";
my %sent = split ' ', read_file(scratch('sent'));
cmp_ok $sent{$_} // 0, '>=', 100_000, "it went through $_" for qw(vlan0 bond0);

subtest 'a launcher leads to a namespace that each boot makes anew' => sub {
    chmod 0755, write_file('apart', <<'END');
#!/bin/bash -e
[[ $RDMASPEC_GUEST ]]
ip netns add apart
ip link add near type veth peer name far netns apart
END
    my $run = run_spec(<<'END', qw(--vm --vm-setup apart --peer), 'b=PATH=$PATH:/usr/sbin ip netns exec apart');
driver: host
peers: [a, b]
timeout: 1min
tests:
  - name: panics
    steps: [{exec: {argv: [sh, -c, 'echo c >/proc/sysrq-trigger']}, peer: b}]
  - name: each has its interface
    serial: true
    steps:
      - {exec: {argv: [test, -e, /sys/class/net/near]}, peer: a}
      - {exec: {argv: [test, -e, /sys/class/net/far]}, peer: b}
END
    is_deeply [ map { 0 + $_->{ok} } @{ $run->{cases} } ], [ 0, 1 ], 'the case after a panic has it'
      or diag @$run{qw(stdout stderr)};
    like $run->{cases}[0]{message},     qr/on b: the guest's kernel panicked: .*sysrq/, 'the panic is quoted';
    like $run->{cases}[0]{yaml}{rerun}, qr/--vm-setup apart/,                           'rerun has the script';
};

fails_with run_spec($verbs, '--vm', '--peer', 'server=no-such-launcher'),
  qr/no-such-launcher: not found\n.*inside the guest/, 'a launcher that fails is quoted';

sub refused ($message, @options) {
    my $run = rdmaspec('run', @options, 'spec.yaml');
    return like "$run->{exit} $run->{stdout}$run->{stderr}", qr/^2 rdmaspec: $message/, "@options is a wrong call";
}

write_file('fails', "echo first\nmodprobe no_such_module\nexit 7\n");
refused qr/the setup script fails exited with status 7:\nfirst\n.*no_such_module/, qw(--vm --vm-setup fails);
refused qr/cannot read the setup script absent: No such file/,                     qw(--vm --vm-setup absent);
refused qr/cannot read the setup script \.: it is not a regular file/,             qw(--vm --vm-setup .);
refused qr/--vm-setup needs --vm/,                                                 qw(--vm-setup fails);

done_testing;
