# The profiler's exact figures, and what it leaves behind. specs/host/profiler.yaml has the rest.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";

use AgentClient qw(files_in is_running);
use Await       qw(eventually);
use RdmaSpec    qw(:all);
use Test::More;

my $allocator = built('t/host/allocator');

sub is_recording ($pid) {
    return scalar grep { (readlink($_) // '') =~ /heaptrack.*\.raw/ } glob "/proc/$pid/fd/*";
}

sub start_allocator ($agent, @args) {
    my $pid = $agent->fields(process => 'app', argv => [ $allocator, @args ])->{pid};
    $agent->step(process_line => process => 'app');
    return $pid;
}

sub allocate ($agent) {
    $agent->step(process_signal => process => 'app', signal => 'usr1');
    return $agent->result(process_line => process => 'app')->{line};
}

{
    my $agent   = AgentClient->begun;
    my $outcome = $agent->step(profiler_attach => pid => start_allocator($agent));
    plan skip_all => $outcome->{result}{message}
      if $outcome->{unsupported} || $outcome->{result}{message} =~ /is not installed/;
}

subtest 'a report' => sub {
    my $kept  = scratch('artifacts/case');
    my $agent = AgentClient->begun(settings => { artifacts => $kept });
    my @app   = (profiler => 'heap', pid => start_allocator($agent));
    $agent->create(profiler => 'heap', dir => scratch(q(a "folder's" name, 100%/below)));
    $agent->step(profiler_attach => @app);
    allocate($agent);
    my $early = $agent->result(profiler_report => @app);
    is_deeply [ @$early{qw(leaked_bytes peak_bytes allocations)} ], [ 10_000, 60_000, 11 ],
      'is exact, and up to date while still attached';
    allocate($agent);
    $agent->step(profiler_detach => @app);
    allocate($agent);
    my $table = $agent->result(profiler_report => @app, weight => 'leaked')->{text};
    like $table, qr/\(all\)\n +20000 +20000 +20  leak_blocks\b.* < main/,
      'covers the time until the detach, heaviest first';
    like $agent->result(profiler_report => @app, format => 'flamegraph')->{text},
      qr/<title>borrow_block\b[^<]*\(50,000 bytes/, 'as does the flame graph';
    is_deeply $agent->teardown, [], 'teardown succeeds';
    is_deeply files_in($kept), [ map { "heaptrack.$app[-1].$_" } qw(data svg txt) ],
      'and keeps the profile and the reports as artifacts';
    like command('heaptrack_print', "$kept/heaptrack.$app[-1].data")->{stdout}, qr/leak_blocks/,
      "which heaptrack's own viewer reads";
};

subtest 'a process that is nearly always inside malloc' => sub {
    my $agent = AgentClient->begun;
    my $pid   = start_allocator($agent, 'busy');
    is_deeply [ map { $agent->result("profiler_$_", pid => $pid)->{errno} } (qw(attach detach)) x 3 ],
      [ ('success') x 6 ], 'can be attached and detached';
    is allocate($agent), 'done', 'and goes on';
};

subtest 'a process that has exited' => sub {
    my $agent = AgentClient->begun;
    my $pid   = start_allocator($agent);
    $agent->step(profiler_attach => pid => $pid);
    $agent->step(process_signal  => process => 'app');
    ok eventually(sub { !is_running($pid) }), 'is a zombie';
    is $agent->result(profiler_attach => pid => $pid)->{errno}, 'esrch',   'which cannot be attached';
    is $agent->result(profiler_detach => pid => $pid)->{errno}, 'success', 'but can be detached';
    like $agent->result(profiler_report => pid => $pid, format => 'flamegraph')->{text}, qr/<svg/,
      'and reported on';
};

my %endings = (
    teardown  => sub ($agent) { $agent->teardown },
    'a crash' => sub ($agent) { kill KILL => $agent->{worker}; $agent->receive; $agent->end },
);
for my $name (sort keys %endings) {
    subtest "an outside process, after $name" => sub {
        my ($owner, $agent) = (AgentClient->begun, AgentClient->begun);
        my $pid = start_allocator($owner);
        $agent->step(profiler_attach => pid => $pid);
        ok is_recording($pid), 'was recording';
        $endings{$name}->($agent);
        ok !is_recording($pid), 'has stopped';
        is allocate($owner), 'done', 'and goes on';
    };
}

subtest 'where ptrace is not allowed' => sub {
    my $agent = AgentClient->begun;
    like $agent->step(profiler_attach => pid => start_allocator($agent, 'traced'))->{unsupported},
      qr/ptrace is not allowed/, 'attaching skips';
};

subtest 'the shipped specs' => sub {
    my @run = ('run', root('specs/host/profiler.yaml'));
    passes parse_tap(rdmaspec(@run, '--match', 'by=client', '--peer', 'client=env')),
      'profile a peer behind a launcher';
    my %skips = (RDMASPEC_MINIMAL => qr/minimal installation/, PATH => qr/heaptrack is not installed/);
    for my $variable (sort keys %skips) {
        local $ENV{$variable} = '/nowhere';
        like parse_tap(rdmaspec(@run, '--match', 'attaching names'))->{cases}[0]{reason},
          $skips{$variable}, "skip with a reason, by $variable";
    }
};

subtest '--artifacts' => sub {
    my $run = run_spec(<<~'EOF', '--artifacts', 'kept');
        driver: host
        peers: [client]
        tests:
          - name: a leak check that fails
            steps:
              - profiler_attach: {pid: $client.pid}
              - exec: [sh, -c, 'echo last words >&2; false']
        EOF
    fails_with $run, qr/exit is 1/, 'a case fails while attached';
    my @files = map { m{^/} ? $_ : scratch($_) } @{ $run->{cases}[0]{yaml}{artifacts} };
    ok scalar(grep { /heaptrack\.\d+\.data$/ && -s } @files), 'its TAP block points to the profile';
    ok scalar(grep { read_file($_) =~ /last words/ } @files),  'and to what was printed';
};

done_testing;
