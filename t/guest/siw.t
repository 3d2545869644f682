#!/usr/bin/perl
# Software iWARP in the guest, built from Debian's kernel source.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use GuestKernel qw(need_guest);
use RdmaSpec    qw(:all);
use Test::More;

need_guest();

my $spec = <<'END';
driver: verbs
tests:
  - name: data arrives
    peers: [client, server]
    resources:
      qp: {type: qp, qp_type: rc}
    steps:
      - assert: (device.transport_type == iwarp) == (device.name in ['siw0', 'siw1'])
      - connect: [client.qp, server.qp]
      - {traffic: {from: client.qp, to: server.qp, op: read, size: 4097, iterations: 5}, expect: {messages: 5}}
END

sub runs_on ($targets, @options) {
    my $run = run_spec($spec, '--vm', @options);
    passes $run, "data moves with --vm @options";
    return is join(' ', sort map { $_->{name} =~ /target=(\w+)/ } @{ $run->{cases} }), $targets, "on $targets";
}

runs_on 'siw0',      qw(--device siw0);
runs_on 'rxe0 siw1', qw(--device rxe0 --device siw1);
runs_on 'rxe0 rxe1';

is command(built('libexec/rdmaspec-guest'), qw(--siw ls /sys/class/infiniband))->{stdout}, "siw0\nsiw1\n",
  'asked for alone, it takes the place of Soft-RoCE';

local $ENV{XDG_CACHE_HOME} = scratch('a cache');
my $refused = rdmaspec(qw(run --vm --device siw0 spec.yaml));
like "$refused->{exit} $refused->{stderr}", qr/^2 .*cannot build siw under .*XDG_CACHE_HOME/s,
  'a cache in which make cannot work is refused before anything is fetched';

done_testing;
