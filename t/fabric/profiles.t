# The software providers' profiles, and the fixtures that users' specs include.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

delete $ENV{FI_PROVIDER};

for my $target ('sockets@lo', 'sockets/127.0.0.1/32') {
    my $run = parse_tap(rdmaspec('run', '--provider', $target, '--match', 'frees its index', root('specs/fabric/addressing.yaml')));
    like $run->{cases}[0]{reason}, qr/lowest free index/, "$target has the profile of sockets";
}

my @named = grep { read_file($_) =~ /^[^#\n]*(?:\b(?:target|prov_name|library) *(?:[=!<>]=?|in\b)|matches\((?:target|\S*prov_name))/m }
  glob root('specs/fabric/*.yaml');
is_deeply \@named, [], 'no spec chooses by provider or version';

sub with_fixtures ($tests, $provider) {
    return run_spec(<<"YAML" . $tests, '--provider', $provider, '--match', "=$provider\[] ]");
rdmaspec: 1
driver: fabric
include: ['@{[ root('specs/fabric/fixtures.yaml') ]}']
use: [lean]
tests:
YAML
}

passes with_fixtures(<<'YAML', 'sockets'), 'each fixture grants what it says';
  - {name: a, use: [alone], steps: [{getname: ep}]}
  - {name: b, use: [pair, reliable, acquainted, with_cq_data], steps: [{assert: client.buf.length == 4KiB}]}
  - {name: c, use: [tagged_pair], steps: [{assert: tagged in client.ep.caps}]}
  - {name: d, use: [rma_pair], steps: [{assert: 'msg in client.ep.caps and remote_read in client.ep.caps and write in client.ep.caps'}]}
  - {name: e, use: [atomic_pair], steps: [{assert: msg in client.ep.caps and client.old.length == client.key.length}]}
YAML

my $truncated = with_fixtures(<<'YAML', 'udp;ofi_rxd')->{cases}[0];
  - name: t
    use: [pair, truncating]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 4}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC}}
YAML
ok $truncated->{todo} && !$truncated->{ok}, "`truncating` brings its known defects to a user's test";

done_testing;
