# What the host types and operations do when things go wrong. specs/host shows them going right.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";

use AgentClient qw(is_running);
use Await       qw(contents eventually);
use RdmaSpec    qw(:all);
use Test::More;

my $agent = AgentClient->begun;

sub teardown () {
    my $failures = $agent->teardown;
    $agent->begin;
    return $failures;
}

subtest 'undo' => sub {
    $agent->step(exec => argv => ['true'], undo => [ qw(sh -c), 'echo stuck >&2; exit 2' ]);
    is_deeply teardown(), ['destroy the undo of exec: sh exited with 2: stuck'], 'that fails is reported';
    $agent->step(exec => argv => ['true'], undo => ['no-such-program']);
    like teardown()->[0], qr/cannot run no-such-program/, 'as is one that cannot run';
    $agent->step(exec => argv => ['false'], undo => [ qw(sh -c), 'touch tried; false' ]);
    is_deeply teardown(), [], 'it may fail after a command that failed';
    ok -e scratch('tried'), 'but it is tried';
    $agent->step(exec => argv => ['no-such-program'], undo => [qw(touch needless)]);
    teardown();
    ok !-e scratch('needless'), 'unless the command never started';

    my $folder = $agent->fields(tmpdir => 'folder')->{path};
    $agent->step(exec => argv => [ touch => "$folder/file" ], undo => [ rm => "$folder/file" ]);
    is_deeply teardown(), [], 'it runs while earlier resources still exist';
};

subtest 'output' => sub {
    my $flood = $agent->result(exec => argv => [ qw(sh -c), 'yes | head -c 20000000; printf end >&2' ]);
    is_deeply [ @$flood{qw(exit stdout stderr)} ], [ 0, undef, 'end' ], 'too much is absent, not cut';
    is $agent->result(exec => argv => [ printf => 'a\0b' ])->{stdout}, 'a\x00b', 'a NUL hides nothing';
    like $agent->output, qr/a\\x00b\z/, "it is kept for a failed case's report";
    is_deeply $agent->events, [], "but is not taken for the library's";

    $agent->create(process => 'chatty', argv => [ qw(sh -c), 'yes | head -c 1000000; touch said' ]);
    ok eventually(sub { -e scratch('said') }, 30), 'a process does not block while no step reads it';
    like $agent->step(process_line => process => 'chatty', matches => '(')->{misuse},
      qr/not a regex/, 'a broken regex is refused';
    teardown();
};

subtest 'a crash of a process' => sub {
    my @crash = (argv => [ qw(sh -c), 'kill -SEGV $$' ]);
    $agent->create(process => 'app', @crash);
    $agent->step(process_line => process => 'app');
    is_deeply teardown(), ['destroy app: it died of SIGSEGV'], 'fails the case if no step judged it';
    $agent->create(process => 'app', @crash);
    is $agent->result(process_wait => process => 'app')->{signal}, 'segv', 'a step can judge it';
    is_deeply teardown(), [], 'and then teardown does not';
};

subtest 'an exec that is cancelled' => sub {
    my @argv = (qw(sh -c), 'trap "" TERM; echo $$ >pid; exec sleep 600');
    $agent->post(call => 'step', op => 'exec', args => { argv => \@argv });
    my $pid = 0 + eventually(sub { contents(scratch('pid')) });
    ok $agent->ask(call => 'cancel')->{cancelled}, 'ends at once';
    ok !is_running($pid),                          'with its program';
};

like $agent->step(exec => argv => [])->{misuse}, qr/argv is an empty list/, 'exec needs a program';

done_testing;
