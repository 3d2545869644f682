#!/usr/bin/perl
# A stall fails no good case. Each run is stopped in a wait for longer than that wait may last, and
# what it waits for comes only afterwards. The stalls overlap, so the file takes as long as one.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Await    qw(eventually marked_processes survivors);
use List::Util qw(max);
use RdmaSpec qw(:all);
use Test::More;
use Time::HiRes qw(sleep time);

local $ENV{RDMASPEC_LOCK}    = scratch('lock');
local $ENV{RDMASPEC_DRIVERS} = built('t/agent/drivers');

my $LIMIT = '4s';
my $STALL = 16;      # a lease lasts for 15 s
my @runs;

my %victims = (
    'the engine' => sub ($run) { $run->{job}{pid} },
    'a worker'   => sub ($run) { marked_processes($run->{mark}, qr/--serve/) },
    'the job'    => sub ($run) { marked_processes($run->{mark}) },
);

# One by one, as on a busy machine, so that each is for a moment waiting for the next.
sub signal_each ($signal, @pids) {
    for my $pid (@pids) {
        kill $signal => $pid;
        sleep 0.03;
    }
    return;
}

# In the spec and the options, READY and RELEASE stand for this run's files.
sub stall ($name, $victim, $test, %more) {
    my $number = @runs;
    my $run    = { %more, name => "$name, with $victim stopped", mark => "$$-$number", number => $number };
    my ($spec, @options) = map { s/(READY|RELEASE)/\L$1\E$number/gr }
      "rdmaspec: 1\ndriver: actor\ntimeout: 5min\ntests:\n  - name: t\n" . $test =~ s/^/    /gmr, @{ $more{options} // [] };
    local $ENV{TEST_MARK} = $run->{mark};
    $run->{job} = start(built('rdmaspec'), 'run', @options, write_file("spec$number.yaml", $spec));
    eventually(sub { -e scratch("ready$number") }) or BAIL_OUT("$name never began: " . finish($run->{job})->{stdout});
    $more{before}->($run) if $more{before};
    kill STOP => $run->{job}{pid} if $victim eq 'the job';
    $run->{stopped} = [ $victims{$victim}->($run) ];
    signal_each(STOP => reverse @{ $run->{stopped} });
    $run->{until} = time + $STALL;
    return push @runs, $run;
}

my $files   = 'ready: READY, release: RELEASE';
my $await   = "await: {$files, within: 10min}";
my $script  = 'touch READY; until test -e RELEASE; do sleep 0.2; done';
my $program = "[sh, -c, '$script']";

for my $victim ('the engine', 'the job') {
    stall("a case's deadline", $victim, "timeout: $LIMIT\nsteps: [$await]");
    stall('teardown', $victim, "timeout: $LIMIT\nsteps: [exec: {argv: ['true'], undo: $program}]");
    stall('a launcher that is starting', $victim, "peers: [far]\nsteps: [assert: true]",
        options => [ '--timeout-scale', 0.2, '--peer', "far=$script; exec" ]);
    stall('a distant peer', $victim, "peers: [far]\nsteps: [$await]", options => [ '--peer', 'far=env' ]);
    stall("a wait for another end's note", $victim,
        "peers: [a, b]\nsteps: [relay: {from: a.role, to: b.role, $files, within: $LIMIT}]");
    stall('the step of a known hang that is cured', $victim,
        "known: [{fails: '^await: timed out', reason: r, timeout: $LIMIT}]\nsteps: [$await]",
        verdict => qr/^ok .* # TODO r$/m);
}
for my $victim ('a worker', 'the job') {
    stall("a wait that $_", $victim, "steps: [await: {$files, within: $LIMIT, polling: @{[ 0 + /polls/ ]}}]")
      for qw(polls sleeps);
    stall('a wait for a program', $victim,
        "resources: {p: {type: process, argv: $program}}\nsteps: [process_wait: {process: p, within: $LIMIT}]");
}
stall('a step before a known hang', $_, <<"YAML", verdict => qr/# TODO r\n  ---\n  message: "exec: timed out after 200ms"/)
known: [{fails: '^exec: timed out', reason: r, timeout: 200ms}]
steps: [$await, exec: [sleep, 1000]]
YAML
  for sort keys %victims;
stall('a wait in vain', 'the job', 'steps: [await: {ready: READY, release: never, within: 2s}]',
    verdict => qr/^not ok .*await: errno is ETIMEDOUT/ms);

# A worker that has mapped the other's board is past the set-up.
stall('traffic', 'the job', <<"YAML", options => [qw(--provider shm)], before => \&await_traffic);
driver: fabric
peers: [a, b]
resources: {ep: {type: endpoint, ep_type: rdm, caps: [msg]}}
steps:
  - connect: [a.ep, b.ep]
  - exec: [touch, READY]
  - traffic: {from: a.ep, to: b.ep, op: send, size: 1MiB, iterations: 5000, within: $LIMIT}
YAML

sub await_traffic ($run) {
    my @workers = $victims{'a worker'}->($run);
    return eventually(sub { 2 == grep { Await::contents("/proc/$_/maps") =~ /rdmaspec-traffic/ } @workers }, 20);
}

for my $run (@runs) {
    sleep max($run->{until} - time, 0);
    signal_each(CONT => @{ $run->{stopped} });
    write_file("release$run->{number}", '');
}
for my $run (@runs) {
    my $result = parse_tap(finish($run->{job}));
    $run->{verdict} ? like($result->{stdout}, $run->{verdict}, $run->{name}) : passes($result, $run->{name});
}
is_deeply [ map { @{ survivors($_->{mark}) } } @runs ], [], 'nothing is left running';

done_testing;
