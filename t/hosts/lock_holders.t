#!/usr/bin/perl
# A case that waits for the `serial` lock says who holds it.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Await    qw(eventually contents marked_processes);
use Fcntl    qw(:flock);
use RdmaSpec qw(:all);
use Test::More;

sub on ($host) { return 'env RDMASPEC_LOCK=' . scratch("lock-$host") }

# Its cases wait for the file `release`.
sub start_run ($name, $serial, $host, @options) {
    my $spec = write_file("$name.yaml", <<"END");
rdmaspec: 2
driver: host
tests:
  - name: holds
    serial: $serial
    timeout: 10min
    peers: [server]
    matrix: {n: [1, 2]}
    steps: [exec: [sh, -c, 'touch $name.began; until test -e release; do sleep 0.1; done']]
END
    local $ENV{TEST_MARK} = "$$-$name";
    return start(split(' ', on($host)), built('rdmaspec'), 'run', @options, $spec);
}

sub holder ($name, @more) {
    my $job = start_run($name, @more);
    eventually(sub { -e scratch("$name.began") }) or BAIL_OUT("$name never began");
    return $job;
}

sub notice ($job) {
    return eventually(sub { contents($job->{stderr_path}) =~ /\A(.*)\n/ && $1 }, 60);
}

my $user    = getpwuid $>;
my $waiting = 'rdmaspec: waiting for the serial lock';
my $alone   = holder('alone',  'true',  'own', '-j2');
my $near    = holder('near',   'true',  'a');
my $casual  = holder('casual', 'false', 'b');
my $far     = holder('far',    'true',  'c', '--peer', 'server=' . on('d'));
my ($agent) = marked_processes("$$-far", qr/rdmaspec-agent/);

open my $gate, '>', scratch('lock-e.gate') or die "$!\n";    ## no critic (RequireBriefOpen)
flock $gate, LOCK_EX or die "$!\n";
kill STOP => $casual->{pid};

my @waiters = (
    start_run('w1', 'false', 'a', '-j2'),
    start_run('w2', 'true',  'b'),
    start_run('w3', 'true',  'f', '--peer', 'server=' . on('d')),
    start_run('w4', 'false', 'e'),
);
is notice($waiters[0]), "$waiting, held by pid $near->{pid} (rdmaspec, user $user) for 'near: holds [n=1]'",
  'it names the process and its case';
is notice($waiters[1]), "$waiting, held by pid $casual->{pid} (rdmaspec, user $user, stopped) for 'casual: holds [n=1]'",
  'also an ordinary case, and that its run is stopped';
my $held = "$waiting of server, held by pid $agent (rdmaspec-agent, user $user) for 'far: holds [n=1]'";
like notice($waiters[2]), qr/^\Q$held\E, run by pid $far->{pid} on \S+$/, 'on a distant host, also whose run that is';
like notice($waiters[3]), qr/^$waiting, held by pid $$ \([^,]+, user \Q$user\E\)$/, 'and a holder that is no run';

kill CONT => $casual->{pid};
close $gate;
write_file('release', '');
passes(parse_tap(finish($_)), 'then all go on') for @waiters, $alone, $near, $casual, $far;
is scalar(() = contents($waiters[0]{stderr_path}) =~ /\[n=1\]/g), 1, 'jobs that wait together say it once';
is contents($alone->{stderr_path}), '', "a run's wait for its own case is not worth a word";

done_testing;
