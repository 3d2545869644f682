# A GID that cannot carry traffic is blamed on the host's network, in a run and by doctor.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use VerbsSuite qw(need_verbs_guest);

need_verbs_guest();

write_file('cm.yaml', <<'YAML');
rdmaspec: 1
driver: verbs
tests:
  - name: connects
    peers: [client, server]
    resources:
      qp: {type: qp}
    steps:
      - connect: {ends: [client.qp, server.qp], via: rdma_cm}
YAML

my ($program, $worker) = (built('rdmaspec'), built('libexec/rdmaspec-verbs'));

write_file('vlan.sh', "modprobe 8021q\n");

# The kernel updates its table some time after an address has changed.
my $guest = command(built('libexec/rdmaspec-guest'), qw(--setup vlan.sh sh -c), <<"SH");
gids() { cat /sys/class/infiniband/rxe0/ports/1/gids/[0-3]; }
run() { echo "== \$1"; shift; $program run --device rxe0 "\$@" cm.yaml 2>&1; echo "exit \$?"; }
doctor() { echo "== \$1"; $worker --doctor; }

run beyond --gid-index 99999
echo '== elsewhere'; unshare -n $program run --device rxe0 cm.yaml

echo 1 >/proc/sys/net/ipv6/conf/veth0/disable_ipv6
run off --gid-index 0
doctor 'doctor off'

ip address flush dev veth0
while gids | grep -q c000:0201; do :; done
run gone --gid-index 1
run none
doctor 'doctor none'

echo 1 >/proc/sys/net/ipv6/conf/veth0/addr_gen_mode
echo 0 >/proc/sys/net/ipv6/conf/veth0/disable_ipv6
ip address add fe80::1234/64 dev veth0
until gids | grep -q :1234; do :; done
run absent --gid-index 0
run second

ip link add link veth0 name vlan7 type vlan id 7
ip address add 198.51.100.1/24 dev vlan7
until gids | grep -q c633:6401; do :; done
doctor 'doctor vlan'

ip link set veth0 down
until grep -q DOWN /sys/class/infiniband/rxe0/ports/1/state; do :; done
run down
doctor 'doctor down'
SH
my (undef, %said) = split /^== (.*)\n/m, $guest->{stdout};

sub refused ($name, $pattern, $description) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return like($said{$name}, qr/$pattern.*^exit [12]$/ms, $description);
}

refused(beyond => qr/rxe0 has no GID 99999: its table ends at 1023/, 'an index beyond the table');
like($said{elsewhere}, qr/^ok 1 .* # SKIP .*rdma_cm needs an IP address/m, 'an address in another namespace is not ours');

my $off = qr/ fe80:\S+, and veth0 has IPv6 turned off/;
refused(off => qr/GID 0 of rxe0 is unusable: it is$off/, 'IPv6 is off');
like($said{'doctor off'}, qr/"rxe0: active, driver rxe, GID 1 .*\n.*"rxe0: GID 0 is unusable: it is$off/,
    '... which doctor notes beside the GID that works');

refused(gone => qr/rxe0 has no GID 1: that entry is empty/, 'an address that has gone');
refused(none => qr/rxe0 has no usable GID: GID 0 is$off/,   'no GID is usable');
like($said{'doctor none'}, qr/"problem":"rxe0 has no usable GID: GID 0 is$off","remedy":"sudo ip address add \S+ dev veth0"/,
    '... which is a problem to doctor');

refused(absent => qr/GID 0 of rxe0 is unusable: .* veth0 does not have that address/, 'an address that the host never had');
like($said{second}, qr/ GID 1, .*^ok 1 - [^#]*^exit 0$/ms, '... which the default passes over');

like($said{'doctor vlan'}, qr/"rxe0: active, driver rxe, GID 1 .*GID 2 is unusable: it is ::ffff:198.51.100.1, and vlan7 is down/s,
    'so it does over the address of a VLAN that is down');

refused(down => qr/rxe0 is not active/, 'an interface that is down');
like($said{'doctor down'}, qr/"problem":"rxe0 is down","remedy":"sudo ip link set veth0 up"/, '... which doctor names');

done_testing;
