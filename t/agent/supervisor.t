# The supervisor: what it reports, what it survives, and that it leaves nothing behind.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";

use AgentClient qw(is_running files_in);
use Await       qw(eventually contents);
use POSIX       qw(mkfifo);
use RdmaSpec    qw(:all);
use Test::More;

my $serial = 0;

sub probe (%options) {
    return AgentClient->begun(program => built('t/agent/rdmaspec-agent'), driver => 'probe', %options);
}

# An agent in the middle of a case, with one of everything that could be left behind.
sub untidy () {
    my $agent = probe();
    my $log   = scratch('undone-' . ++$serial);
    my $stubborn =
      $agent->fields(process => 'stubborn', argv => [ qw(sh -c), 'trap "" TERM; echo; exec sleep 600' ]);
    $agent->step(process_line => process => 'stubborn');
    $agent->create(tmpdir => 'folder');
    $agent->step(exec => argv => ['true'], undo => [ qw(sh -c), "echo $_ >>\$LOG" ], env => { LOG => $log })
      for qw(first second);
    my $daemon = $agent->result(exec => argv => [ qw(sh -c), 'setsid sleep 600 >/dev/null 2>&1 & echo $!' ]);
    my $shared = "/dev/shm/$agent->{worker}:0:0";
    command('touch', $shared);
    my @pids = ($agent->{worker}, $stubborn->{pid}, $daemon->{stdout} + 0);
    is scalar(grep { is_running($_) } @pids), 3, 'three processes run';
    return { agent => $agent, log => $log, shared => $shared, pids => \@pids };
}

sub is_tidy ($case) {
    is_deeply [ grep { is_running($_) } @{ $case->{pids} } ], [], 'no process is left';
    is_deeply files_in($case->{agent}{tmp}),                  [], 'no temporary folder';
    ok !unlink($case->{shared}), 'no shared memory';
    is contents($case->{log}), "second\nfirst\n", 'and each undo ran once, newest first';
    return;
}

my %endings = (
    'stop'             => sub ($agent) { ok $agent->ask(agent => 'stop')->{stopped}, 'it answers' },
    'stop with kill'   => sub ($agent) { $agent->ask(agent => 'stop', kill => \1) },
    'the end of input' => sub ($agent) { is $agent->end, 0, 'it exits' },
    'a closed pipe'    => sub ($agent) { close $agent->{from}; $agent->await_exit },
    'stop when paused' => sub ($agent) { $agent->ask(agent => $_) for qw(pause stop) },
    'stop during a step' => sub ($agent) {
        $agent->post(call => 'step', op => 'linger');
        $agent->ask(agent => 'stop');
    },
    'a crash' => sub ($agent) {
        kill SEGV => $agent->{worker};
        is $agent->receive->{event}, 'exit', 'is reported';
        $agent->post(call => 'teardown', stages => ['quiesce']);
        $agent->post(agent => 'pause');
        ok defined $agent->output, 'and requests that crossed the report get no reply';
    },
    'teardown, then stop' => sub ($agent) { $agent->teardown; $agent->ask(agent => 'stop') },
);
for my $signal (qw(TERM HUP INT)) {
    $endings{"SIG$signal"} = sub ($agent) { kill $signal => $agent->{pid}; $agent->await_exit };
}
for my $name (sort keys %endings) {
    subtest "after $name" => sub {
        my $case = untidy();
        $endings{$name}->($case->{agent});
        is_tidy($case);
    };
}

subtest 'teardown alone' => sub {
    my $case = untidy();
    is_deeply $case->{agent}->teardown, [], 'succeeds';
    is_deeply [ grep { is_running($_) } @{ $case->{pids} } ], [ $case->{agent}{worker} ],
      'and ends every process but the worker';
    is_deeply [ glob "$case->{agent}{tmp}/*/*" ], [], 'and empties the scratch folder';
};

subtest 'SIGKILL of the supervisor' => sub {
    my $agent = probe();
    my $child = $agent->fields(process => 'child', argv => [qw(sleep 600)]);
    $agent->ask(agent => 'pause');
    kill KILL => $agent->{pid};
    ok eventually(sub { !is_running($agent->{worker}) && !is_running($child->{pid}) }, 20),
      'takes the worker and its children along';
};

subtest 'a worker' => sub {
    my $agent = probe();
    is $agent->result(exec => argv => [ qw(sh -c), 'ls /proc/$$/fd; ulimit -c; echo $IPATH_NO_BACKTRACE' ])->{stdout},
      "0\n1\n2\n0\n1\n", 'passes on no descriptor, and leaves no core or backtrace file';
    kill KILL => $agent->{worker};
    is_deeply $agent->receive, { event => 'exit', signal => 'SIGKILL' }, 'names its signal';
    ok $agent->start('probe')->{pid}, 'and can be replaced';
};

subtest 'pause and resume' => sub {
    my $agent = probe();
    is_deeply $agent->ask(agent => 'pause'), {}, "pause $_" for 1, 2;
    like contents("/proc/$agent->{worker}/stat"), qr/\) T /, 'the worker has really stopped';
    $agent->post(call => 'step', op => 'echo', args => { label => 'x' x 1_000_000 });
    ok defined $agent->output, 'more than a pipe holds does not block the supervisor';
    is_deeply $agent->ask(agent => 'resume'), {}, 'resume';
    is $agent->receive->{result}{label}, 'x' x 7, 'and the request is carried out';
};

subtest 'output' => sub {
    my $agent = probe();
    $agent->step(print => text => "warning\n");
    is_deeply $agent->events, [], 'standard error is only captured';
    $agent->step(print => text => 'ok 1', times => 100_000, stdout => \1);
    is_deeply $agent->events, [ { event => 'stdout', text => 'ok 1' x 50 } ],
      'standard output is reported once, before the reply';
    $agent->step(print => text => 'last');
    is_deeply $agent->events, [], 'and not again';
    $agent->ask(agent => 'stop');
    is $agent->output, 'ok 1' x 16_383 . 'last', 'the last 64 KiB outlast the worker';
    $agent->post(agent => 'clear');
    is $agent->output, '', 'until they are cleared';
};

subtest 'malformed input' => sub {
    my $agent = AgentClient->new;
    my @lines = (
        'junk',                          '',
        '[]',                            '{',
        "\xff\xfe\x00\x01",              '{"agent":',
        '{"agent":7}',                   '{"agent":"dance"}',
        '{"agent":"start"}',             '{"agent":"start","driver":"../../bin/sh"}',
        '{"call":null}',                 '{"call":"step"}',
        '{"call":"step","op":"exec","args":[]}', '{"call":"step","op":"exec","ends":[1]}',
        '{"call":"create","type":"tmpdir"}',     '{"call":"destroy","name":3}',
        '{"call":"teardown","stages":[null]}',   '{"call":"have"}',
        '[' x 100_000,                   'x' x 3_000_000,
    );
    for my $state ('with no worker', 'with no case', 'in a case') {
        my @accepted = grep { $agent->write_bytes("$_\n"); !$agent->receive->{misuse} } @lines;
        is_deeply \@accepted, [], "each line is refused $state";
        $state eq 'with no worker' ? $agent->start('host') : $agent->begin;
    }
    is $agent->result(exec => argv => ['true'])->{exit}, 0, 'and the agent still works';
    $agent->ask(agent => 'stop');
    like $agent->start('missing')->{misuse}, qr/missing driver is not installed/, 'an absent driver';
    is command(built('libexec/rdmaspec-agent'), '--nonsense')->{exit}, 2, 'a wrong option';
};

subtest '--watch-kernel' => sub {
    my $path = scratch('kmsg');
    mkfifo($path, oct 600) or die "$path: $!\n";
    open my $log, '+<', $path or die "$path: $!\n";    ## no critic (RequireBriefOpen)
    my $agent  = probe(args => ["--watch-kernel=$path"]);
    my $events = sub (@messages) {
        syswrite $log, join '', map { "4,1,2,-;$_\n SUBSYSTEM=net\n" } @messages;
        $agent->step('echo');
        return $agent->events;
    };
    is_deeply $events->('rdma_rxe: WARNING: no BUG: here', 'infiniband rxe0: set active'), [],
      "a driver's messages are not trouble";
    for my $opening (
        'WARNING: CPU: 0 PID: 1 at rxe_pool.c:2',
        'WARNING: possible circular locking dependency detected',
        'BUG: kernel NULL pointer dereference',
        'refcount_t: underflow; use-after-free.',
        'Oops: 0002 [#1]',
      )
    {
        is_deeply [ map { [ @$_{qw(event concerns text)} ] } @{ $events->('before', $opening, 'Call Trace:') } ],
          [ [ 'kernel', 'host', "$opening\nCall Trace:" ] ], $opening;
    }
    is command(built('libexec/rdmaspec-agent'), '--watch-kernel=/nowhere')->{exit}, 2,
      'a log that cannot be read is an error';
};

done_testing;
