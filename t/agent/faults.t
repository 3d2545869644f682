# A fault inside the real libfabric costs one case, names its step, and leaves nothing behind.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";

use AgentClient qw(files_in);
use Await       qw(eventually contents survivors);
use RdmaSpec    qw(:all);
use Test::More;

my $shim = built('t/agent/fabric_faults.so');
plan skip_all => 'libfabric is not installed' if !-e built('libexec/rdmaspec-fabric');

mkdir scratch('tmp');
local $ENV{TMPDIR}    = scratch('tmp');
local $ENV{TEST_MARK} = my $mark = "faults-$$";

# Under ASan, a crash must still be a signal, and the shim must be allowed to load first.
local $ENV{ASAN_OPTIONS} = join ':', $ENV{ASAN_OPTIONS} // (), 'handle_segv=0', 'verify_asan_link_order=0';

# The fault strikes in the second of three cases. Each notes its workers, and its files in /dev/shm.
sub spec ($fault, $timeout = '30s') {
    unlink map { scratch($_) } qw(shm undone hanging);
    return <<~"EOF";
        rdmaspec: 1
        driver: fabric
        env: {LD_PRELOAD: "$shim", FAULT: $fault, FAULT_FLAG: hanging}
        tests:
          - name: a message arrives
            matrix: {length: [12, 13, 14]}
            timeout: $timeout
            peers: [client, server]
            resources:
              ep: {type: endpoint, ep_type: rdm, caps: [msg]}
              buf: {type: mr, length: 64, access: [send, recv]}
              folder: {type: tmpdir}
              bystander: {type: process, argv: [sleep, 600]}
            steps:
              - exec:
                  argv: [sh, -c, 'ls /dev/shm/\$client.pid:* /dev/shm/\$server.pid:* >>shm']
                  undo: [sh, -c, 'echo \$length >>undone']
              - connect: [client.ep, server.ep]
              - recv: {ep: server.ep, local: server.buf}
              - send: {ep: client.ep, local: client.buf, length: \$length}
              - cq_read: server.cq
                expect: {len: \$length}
        EOF
}

sub left_nothing (@undone) {
    is_deeply survivors($mark), [], 'no process is left';
    my @shared = split ' ', contents(scratch('shm'));
    cmp_ok scalar @shared, '>=', 2, 'the provider had files in /dev/shm';
    is_deeply [ grep { -e } @shared ],    [], 'and they are gone';
    is_deeply files_in(scratch('tmp')),   [], 'no temporary folder is left';
    is_deeply [ glob scratch('{*.btr,core*}') ], [], 'no backtrace or core file';
    is_deeply [ split ' ', contents(scratch('undone')) ], \@undone, 'each undo ran once';
    return;
}

my %messages = (
    crash => qr/^send on client: crashed with SIGSEGV/,
    exit  => qr/^send on client: exited/,
    hang  => qr/^send on client: timed out/,
    junk  => qr/^send on client: .*standard output.*forged/,
);
for my $fault (sort keys %messages) {
    subtest $fault => sub {
        my $run = run_spec(spec($fault, $fault eq 'hang' ? '5s' : '30s'), '--provider', 'shm');
        is_deeply [ $run->{exit}, @{ $run->{tap_errors} } ], [1], 'the run fails, in valid TAP';
        is_deeply [ map { $_->{ok} && !$_->{skip} ? 'ok' : 'not ok' } @{ $run->{cases} } ],
          [ 'ok', 'not ok', 'ok' ], 'it costs one case'
          or diag $run->{stdout};
        like $run->{cases}[1]{message}, $messages{$fault}, 'which names its step';
        like $run->{stdout}, qr/the provider's last words/, 'and shows what the library printed';
        left_nothing(12, 13, 14);
    };
}

sub start_hanging (@launcher) {
    write_file('spec.yaml', spec('hang', '10min'));
    my $job = start(@launcher, built('rdmaspec'), qw(run --provider shm spec.yaml));
    ok eventually(sub { -e scratch('hanging') }), 'the library hangs';
    return $job;
}

subtest 'Ctrl-C' => sub {
    # A terminal signals the whole foreground process group.
    my $job = start_hanging('setsid');
    kill INT => -$job->{pid};
    my $run = parse_tap(finish($job));
    isnt $run->{exit}, 0, 'the run fails';
    is_deeply [ $run->{tap_errors}, map { 0 + $_->{ok} } @{ $run->{cases} } ], [ [], 1, 0, 0 ],
      'and its plan is complete';
    left_nothing(12, 13);
};

for my $signal (qw(TERM KILL)) {
    subtest "SIG$signal of the engine" => sub {
        my $job = start_hanging();
        kill $signal => $job->{pid};
        finish($job);
        left_nothing(12, 13);
    };
}

subtest 'a closed pipe' => sub {
    write_file('spec.yaml', spec('none') =~ s/\[12, 13, 14\]/{range: [1, 64]}, round: {range: [1, 10000]}/r);
    my $run = command(qw(sh -c), 'timeout 100 "$0" run --provider shm spec.yaml | grep -m1 ^ok', built('rdmaspec'));
    like $run->{stdout}, qr/^ok 1/, 'the reader leaves after one case';
    is_deeply survivors($mark), [], 'the agents end';
    my @undone = split ' ', contents(scratch('undone'));
    cmp_ok scalar @undone, '<', 200, 'the run did not go on';
    left_nothing(@undone);
};

subtest 'kill, pause and resume' => sub {
    my $yaml = spec('none') =~ s/\[12, 13, 14\]/[1, 2]/r . <<~'EOF' =~ s/^/      /gmr;
        - pause: server
        - exec: [grep, -q, 'State:.T', /proc/$server.pid/status]
        - resume: server
        - verify: {memory: server.buf, byte: 0}
        - {pause: server, when: length == 2}
        - {kill: server, when: length == 1}
        - {exec: [test, '!', -e, /proc/$server.pid], when: length == 1}
        EOF
    passes run_spec($yaml, '--provider', 'shm'), 'a case may end with a peer killed or paused';
    left_nothing(1, 2);
};

for my $fault (qw(crash hang)) {
    subtest "the trace of a $fault" => sub {
        my $run   = run_spec(spec($fault, $fault eq 'hang' ? '5s' : '30s'), qw(--provider shm --set length=13 --trace));
        my @lines = split /\n/, $run->{stderr};
        my $call  = qr/trace client: fi_send\(ep, buf=&buf\[0\], len=13, .*\)/;
        like $lines[-1], qr/^$call never returned$/,                        'ends in the call, with its arguments';
        like $lines[-2], qr/^trace: !! send on client: (?:crashed|timed out)/, 'after the failure';
        like $run->{stderr}, qr/^trace client: -- send \(spec.yaml:\d+\)\n(?:.*\n)*?$call \.\.\.\n(?:.*\n)*?trace: -- teardown$/m,
          'and it also shows the call in its place';
    };
}

done_testing;
