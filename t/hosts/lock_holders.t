#!/usr/bin/perl
# A case that waits for the `serial` lock says who holds it.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Await    qw(contents marked_processes);
use Fcntl    qw(:flock);
use RdmaSpec qw(:all);
use Test::More;
use Turns qw(:all);

my $user    = getpwuid $>;
my $waiting = 'rdmaspec: waiting for the serial lock';
my $another = "{name: another, steps: [exec: ['true']]}";
my $slow    = '{name: slow, serial: true, steps: [exec: [sleep, 2.5]]}';

my $alone   = contender(host => 'own', serial => 1, before => $slow, options => ['-j2']);
my $near    = holder(host => 'a', serial => 1);
my $casual  = holder(host => 'b');
my $far     = holder(host => 'c', server => 'd', serial => 1, peers => '[server]');
my ($agent) = marked_processes($far->{mark}, qr/rdmaspec-agent/);

open my $gate, '>', lock_path('e') . '.gate' or die "$!\n";    ## no critic (RequireBriefOpen)
flock $gate, LOCK_EX or die "$!\n";
kill STOP => $casual->{pid};

my @waiters = (
    contender(host => 'a', before => $another, options => ['-j2']),
    contender(host => 'b', serial => 1),
    contender(host => 'f', server => 'd', serial => 1),
    contender(host => 'e'),
);
fate($_) for @waiters;
is notice($waiters[0]), "$waiting, held by pid $near->{pid} (rdmaspec, user $user) for '$near->{name}: holds'",
  'it names the process and its case';
is notice($waiters[1]),
  "$waiting, held by pid $casual->{pid} (rdmaspec, user $user, stopped) for '$casual->{name}: holds'",
  'also an ordinary case, and that its run is stopped';
my $held = "$waiting of server, held by pid $agent (rdmaspec-agent, user $user) for '$far->{name}: holds'";
like notice($waiters[2]), qr/^\Q$held\E, run by pid $far->{pid} on \S+$/, 'on a distant host, also whose run that is';
like notice($waiters[3]), qr/^$waiting, held by pid $$ \([^,]+, user \Q$user\E\)$/, 'and a holder that is no run';

kill CONT => $casual->{pid};
close $gate;
passes($_, 'then all go on') for release(@waiters, $alone, $near, $casual, $far);
is scalar(() = contents($waiters[0]{stderr_path}) =~ /$waiting/g), 1, 'jobs that wait together say it once';
is notice($alone), '', "a run's wait for its own case is not worth a word";

done_testing;
