#!/usr/bin/perl
# `serial` holds on every host of a case. Here a host is a launcher with lock files of its own.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Fcntl    qw(:flock);
use RdmaSpec qw(:all);
use Test::More;
use Turns qw(:all);

# Each row has the fate of the second run while the first is in its case. A run is its own host, its
# server's if that is another, and whether it is serial.
my @rows = (
    [ 'runs from two hosts take turns on a third',      'waits', 'a c serial', 'b c serial' ],
    [ 'an ordinary case keeps out of the way',          'waits', 'a c serial', 'b c' ],
    [ 'and a serial one waits for it',                  'waits', 'a c',        'b c serial' ],
    [ 'ordinary cases share a host',                    'runs',  'a c',        'b c' ],
    [ "a run on the server's host waits too",           'waits', 'a c serial', 'c' ],
    [ "and so does one on the engine's",                'waits', 'a c serial', 'a' ],
    [ 'a launcher that stays on the host holds it',     'waits', 'a a serial', 'a' ],
    [ 'with no host in common, serial cases run at once', 'runs', 'a b serial', 'c d serial' ],
);

sub in_lab ($lab, $run) {
    my ($host, $server) = map { "$lab$_" } $run =~ /\b(\w)\b/g;
    return (host => $host, server => $server, serial => scalar $run =~ /serial/);
}

my @holders = map { holder(in_lab($_, $rows[$_][2])) } keys @rows;
my @others  = map { contender(in_lab($_, $rows[$_][3])) } keys @rows;

my $on_server = '{name: first, serial: true, peers: [server], steps: [assert: pid > 0]}';
push @holders, holder(host => 'x', server => 'y', before => $on_server, peers => '[client]');
push @others,  contender(host => 'y', serial => 1);
push @rows,    [ 'a host is free again once the case on it is over', 'runs' ];

# Both hosts are busy until each run has begun to queue for one.
my @busy = map { busy_room($_) } qw(p q);
push @others, contender(host => 'p', server => 'q', serial => 1), contender(host => 'q', server => 'p', serial => 1);
push @rows, map { [ "the $_ of two runs that cross queues", 'waits' ] } qw(first second);

sub busy_room ($host) {
    open my $room, '>', lock_path($host) . '.room' or die "$!\n";
    flock $room, LOCK_SH or die "$!\n";
    return $room;
}

is fate($others[$_]), $rows[$_][1], $rows[$_][0] for keys @rows;
close $_ for @busy;
subtest 'then each gets its turn, with no deadlock' => sub { passes($_, 'a run passes') for release(@holders, @others) };

my $lockless = contender(host => 'z', server => 'no/such/folder', serial => 1);
write_file("$lockless->{name}.released", '');
fails_with(parse_tap(finish($lockless)), qr/on server: cannot open the locks/, 'a host without locks fails a serial case');

done_testing;
