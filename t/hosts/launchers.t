#!/usr/bin/perl
# Launchers that misbehave. These are scripts on this host, so they need no root.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Await     qw(eventually contents marked_processes survivors);
use PeerSpecs qw(:all);
use POSIX     qw(uname);
use RdmaSpec  qw(:all);
use Test::More;

local $ENV{RDMASPEC_LOCK} = scratch('lock');
my $here  = (uname)[1];
my $three = on_hosts(3, client => $here, server => $here);

# It notes each start, and marks all that it runs.
sub launcher ($script) {
    unlink scratch('starts');
    write_file('launch', "export TEST_MARK=$$\necho \$\$ >>starts\n$script\n");
    return ('--peer', 'server=sh launch');
}

sub starts () { return scalar split /\n/, contents(scratch('starts')) }

sub refused ($name, $script, $message, @options) {
    return subtest $name => sub {
        my $run = run_spec($three, launcher($script), @options);
        fails_with($run, $message, 'every case fails with the cause');
        is scalar @{ $run->{cases} }, 3, 'none is left out';
        is starts(),                  1, 'it is tried once';
        is_deeply survivors($$), [], 'nothing is left running';
    };
}

passes(run_spec($three, launcher('exec "$@"')), 'a launcher that works');
is starts(), 1, 'is started once for the run';
passes(run_spec($three, launcher(q{echo Welcome; echo '{"motd":1}'; echo Hi >&2; printf '$ '; exec "$@"})),
    'a banner is passed over, even JSON or an unfinished line');

refused(
    'one that fails',
    'echo no such node >&2; exit 3',
    qr/start on server: the launcher \(sh launch\) exited with status 3: no such node/
);
refused('one that only prints a banner', 'echo Closed for maintenance', qr/Closed for maintenance/);
refused('one that keeps its input',      'exec "$@" </dev/null',        qr/must pass its input on/);
refused('one that hangs', 'echo queued >&2; sleep 1000', qr/does not answer: queued/, '--timeout-scale', 0.1);
refused(
    'a prompt on standard error',
    q{printf 'Password: ' >&2; sleep 1000},
    qr/asks for a password.*Password:/
);
refused(
    'a prompt on standard output',
    q{printf 'Enter passphrase for key: '; sleep 1000},
    qr/asks for a password/
);
refused(
    'one that echoes',
    'exec 3>&1; while read -r line; do echo "$line" >&3; echo "$line"; done | "$@"',
    qr/echoes its input/
);
refused(
    'one that starts two agents',
    qq{"@{[ built('rdmaspec') ]}" agent </dev/null; exec "\$@"},
    qr/more than one agent/
);
refused(
    'no rdmaspec at the far end',
    'exec "$@"',        qr{/no/where.*not found.*--remote-program}s,
    '--remote-program', 'server=/no/where'
);

chmod 0755, write_file('older', qq{#!/bin/sh\necho '{"rdmaspec":"0.0.1"}'\nexec cat >/dev/null\n});
refused(
    'another version',
    'exec "$@"',        qr/far end is rdmaspec 0\.0\.1, but this is rdmaspec \d/,
    '--remote-program', scratch('older')
);

subtest 'one that dies in the middle of a case' => sub {
    my $kill = sub ($job) { kill KILL => marked_processes($$, qr/^cat /) };
    my $run  = interrupt_case($$, $kill, launcher('cat | "$@"; echo connection lost >&2; exit 255'));
    my ($hit, $next) = @{ $run->{cases} };
    is_deeply $run->{tap_errors}, [], 'the TAP is complete';
    like $hit->{message}, qr/^exec on server: the launcher .* status 255: .*connection lost/s,
      'the case fails, with its step and the last words';
    ok $next->{ok}, 'the next case starts it again';
    is_deeply survivors($$), [], 'nothing is left running';
};

subtest 'the engine is killed' => sub {
    interrupt_case($$, sub ($job) { kill KILL => $job->{pid} }, launcher('exec "$@"'));
    is_deeply survivors($$), [], 'nothing is left running';
};

done_testing;
