#!/usr/bin/perl
# `serial` holds on every host of a case. Here a host is a launcher with lock files of its own.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

sub on ($host) { return 'env RDMASPEC_LOCK=' . scratch("lock-$host") }

# Each case marks its server's host as in use for a moment. A serial one insists on being alone.
sub spec ($name, $serial) {
    my $alone = $serial ? qq{test "\$\$(echo busy-*)" = busy-$name} : 'true';
    return write_file("$name.yaml", <<"END");
rdmaspec: 1
driver: host
tests:
  - name: $name
    serial: @{[ $serial ? 'true' : 'false' ]}
    matrix: {n: {range: [1, 15]}}
    peers: [client, server]
    steps:
      - exec: {argv: [sh, -c, 'touch busy-$name; sleep 0.03; $alone; s=\$\$?; rm busy-$name; exit \$\$s']}
        peer: server
END
}

sub start_run ($engine_host, $server_host, $spec) {
    return start(split(' ', on($engine_host)),
        'timeout', 100, built('rdmaspec'), 'run', '--peer', 'server=' . on($server_host), $spec);
}

sub all_pass ($name, @jobs) {
    return subtest $name => sub { passes(parse_tap(finish($_)), 'a run passes') for @jobs };
}

my ($one, $other, $casual) = (spec('one', 1), spec('other', 1), spec('casual', 0));

all_pass('runs from two hosts take turns on a third', start_run('a', 'c', $one), start_run('b', 'c', $other));
all_pass('an ordinary case keeps out of the way', start_run('a', 'c', $one), start_run('b', 'c', $casual));
all_pass('runs that cross do not deadlock',       start_run('a', 'b', $one), start_run('b', 'a', $other));
all_pass('nor does a launcher that stays on the host', start_run('a', 'a', $one));

my @apart = map { parse_tap(finish($_)) } start_run('a', 'b', $one), start_run('c', 'd', $other);
ok + (grep { $_->{exit} == 1 } @apart), 'with no host in common they do overlap, and the check sees it';

fails_with(
    parse_tap(finish(start_run('a', 'no/such/folder', $one))),
    qr/on server: cannot open the locks/,
    'a host without locks fails a serial case'
);

done_testing;
