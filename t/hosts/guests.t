#!/usr/bin/perl
# Verbs between two guests that share nothing but a private link. It needs no root.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Await       qw(survivors);
use GuestKernel qw(need_guest);
use RdmaSpec    qw(:all);
use Test::More;

plan skip_all => 'the verbs driver was not built' if !-x built('libexec/rdmaspec-verbs');
need_guest();
local $ENV{TEST_MARK} = $$;
local $ENV{PATH}      = built('libexec') . ":$ENV{PATH}:/usr/sbin:/sbin";

# The server has two devices, and the client one.
my @guests = (
    '--peer',          'client=rdmaspec-guest --link a.sock --to b.sock --address 192.0.2.1',
    '--peer',          'server=rdmaspec-guest --link b.sock --to a.sock --address 192.0.2.2,192.0.2.3',
    '--timeout-scale', 4,
);

my $selection = root('specs/verbs/device_selection.yaml');
my $pairs     = parse_tap(rdmaspec('run', @guests, $selection));
passes($pairs, 'traffic leaves through the chosen devices');
is_deeply [ map { $_->{name} =~ /\[target=(.*)\]/ } @{ $pairs->{cases} } ],
  [ map { ("$_ transport=rc", "$_ transport=ud") } 'rxe0,rxe0', 'rxe0,rxe1' ], 'for each pair';
like $pairs->{stdout}, qr/^# rxe0 on client: .*^# rxe1 on server: /ms, 'the header has both hosts';

my $own = run_spec(<<'END', @guests, qw(--device server=rxe1 --gid-index client=0 --gid-index server=0));
driver: verbs
peers: [client, server]
resources:
  qp: {type: qp, qp_type: rc}
tests:
  - name: the options count
    steps:
      - assert: client.target == 'rxe0' and server.target == 'rxe1'
      - connect: [client.qp, server.qp]
      - traffic: {from: client.qp, to: server.qp, op: write, size: 64KiB, iterations: 4}
END
passes($own, 'a device and a GID for each peer');
like $own->{stdout}, qr/^# rxe1 on server: .*GID 0/m, 'which the header shows';

is_deeply survivors($$), [], 'both guests have ended';

done_testing;
