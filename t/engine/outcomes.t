#!/usr/bin/perl
# Skips, known issues, deadlines and exit statuses.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

sub verdicts ($run) {
    return join ', ', "exit $run->{exit}", @{ $run->{tap_errors} }, map {
        join ' ', $_->{ok} ? 'ok' : 'not ok',
          $_->{skip} ? "SKIP $_->{reason}" : $_->{todo} ? "TODO $_->{reason}" : ()
    } @{ $run->{cases} };
}

sub test ($keys, @options) {
    return run_spec("driver: host\ntests:\n  - name: t\n" . $keys =~ s/^/    /gmr, @options);
}

is(verdicts(test(<<'YAML')), 'exit 1, ok, not ok TODO bug 1, not ok, ok TODO bug 3, not ok', 'known');
matrix: {code: [0, 1, 2, 3, 4]}
known:
  - {when: 'code in [1, 2]', fails: exit is 1, reason: bug $code}
  - {when: code == 3, fails: '.', reason: bug $code}
steps:
  - {exec: [sh, -c, exit $code], when: code != 3}
YAML

my $two_failures = 'steps: [{exec: "true", expect: {stdout: a, stderr: b}}]';
is(verdicts(test("known: [{fails: $_ is, reason: r}]\n$two_failures")),
    'exit 1, not ok', "a known issue must match every failure, not only $_")
  for qw(stdout stderr);
my $excused = test("known: [{fails: std(out|err) is, reason: r, url: 'x:1'}]\n$two_failures");
is(verdicts($excused), 'exit 0, not ok TODO r', 'and then the run succeeds');
is($excused->{cases}[0]{yaml}{url}, 'x:1', 'with its url in the block');
is(verdicts(test(<<'YAML')), 'exit 1, not ok', 'no known issue excuses a fault of the spec');
known: [{fails: '.', reason: r}]
steps:
  - {exec: "true", as: ran}
  - assert: 1 / ran.exit == 0
YAML

is(verdicts(test("known: [{fails: regex, reason: r}]\n" . <<'YAML')), 'exit 1, not ok', 'nor one that only a worker finds');
resources: {p: {type: process, argv: [sleep, 1000]}}
steps: [process_line: {process: p, matches: '('}]
YAML

# Whether two cases with this known issue, whose programs exit so, had one worker.
sub share_a_worker ($fails, $exit) {
    unlink scratch('pids');
    test("matrix: {n: [1, 2]}\nknown: [{fails: $fails, reason: r}]\n"
          . "steps: [exec: [sh, -c, 'echo \$pid >>pids; exit $exit']]");
    my @pids = split ' ', read_file(scratch('pids'));
    die "expected two cases\n" if @pids != 2;
    return $pids[0] == $pids[1];
}
ok(share_a_worker('exit is 1', $_), "a worker outlasts a known issue, with exit $_") for 0, 1;
ok(!share_a_worker('exit is 1', 2), 'but not another failure');
ok(!share_a_worker($_, 0), "nor a known crash ($_), which may have damaged it unseen") for qw(crashed SIGSEGV);

# It would end by itself, so a deadline that comes far too late lets the case pass.
my $hang = 'steps: [exec: [sleep, 5]]';
my $slow = 'steps: [exec: [sleep, 0.5]]';
fails_with(test("timeout: 100ms\n$hang"), qr/^exec: timed out after 100ms$/, 'a deadline');
passes(test("timeout: 4s\n$slow"), 'which does not come early');
fails_with(test("timeout: 25ms\n$hang", '--timeout-scale', 4), qr/after 100ms$/, '--timeout-scale');
passes(test("timeout: 100ms\n$slow", '--timeout-scale', 300), 'really gives that time');
is(verdicts(test("known: [{fails: '^exec: timed out', reason: r, timeout: 100ms}]\n$slow", '--timeout-scale', 200)),
    'exit 0, ok TODO r', 'also to a known hang');
is(verdicts(test("known: [{fails: after 100ms, reason: r, timeout: 100ms}]\n$hang")),
    'exit 0, not ok TODO r', 'a known hang gets its shorter deadline');
is(verdicts(test(<<'YAML')), 'exit 0, not ok TODO r', 'which starts at its step, however slow the earlier ones were');
peers: [a, b]
timeout: 10s
known: [{fails: '^exec on b: timed out after 100ms', reason: r, timeout: 100ms}]
steps: [{exec: [sleep, 0.2], peer: a}, {exec: [sleep, 1000], peer: b}]
YAML
my $hang_elsewhere = "known: [{fails: '^verify: timed out', reason: r, timeout: 1ms}]";
is(verdicts(test("$hang_elsewhere\nsteps: [exec: [sleep, 0.1]]")),
    'exit 0, ok TODO r', 'which does not cut short a slow step that is not that hang');
my $hang_on_a = "peers: [a, b]\nknown: [{fails: '^exec on a: timed out', reason: r, timeout: 2s}]";
is(verdicts(test("$hang_on_a\nsteps: [@{[ join ', ', ('exec: [sleep, 0.3]') x 8 ]}]")),
    'exit 0, ok TODO r', 'each step that it names gets all of it');
is(verdicts(test("$hang_on_a\nsteps: [{repeat: 1, steps: [exec: ['true'], {exec: [sleep, 2.2], peer: b}]}]")),
    'exit 0, ok TODO r', 'and in a loop, it does not end another step');
fails_with(test("timeout: 100ms\n$hang_elsewhere\n$hang"), qr/^exec: timed out after 100ms$/, 'nor excuse another hang');
fails_with(
    test("timeout: 500ms\nsteps: [{repeat: 0xffffffffffffffff, steps: [assert: i >= 0]}]"),
    qr/^repeat: timed out/, 'a loop that asks no agent still has its deadline');

is(verdicts(test(<<'YAML')), 'exit 1, ok SKIP not 1, not ok, ok SKIP made', 'skips');
matrix: {n: [1, 2, 3]}
skip:
  - {when: n == 1, reason: not $n}
  - {when: n == 3 and len(dir.path) > 0, reason: made}
resources: {dir: {type: tmpdir}}
steps: [assert: false]
YAML
is(verdicts(test(<<'YAML')), 'exit 0, ok SKIP r', 'a skip that needs no resource makes none');
skip: [{when: not have('no-such-program') and have('sh'), reason: r}]
resources: {p: {type: process, argv: [no-such-program]}}
YAML

my $marker = scratch('marker');
test(qq{steps: [exec: {argv: ["true"], undo: [touch, $marker]}, assert: false, exec: [touch, ${marker}2]]});
ok(-e $marker,       'teardown runs after a failure');
ok(!-e "${marker}2", 'the steps after it do not');

# The supervisor would run that undo anyway, but only teardown can report its failure.
fails_with(test('steps: [exec: {argv: ["true"], undo: ["false"]}, assert: false]'),
    qr/is false\nteardown: /, 'and is judged');
fails_with(test('steps: [exec: {argv: ["true"], undo: ["false"]}]'), qr/^teardown: /,
    'a failed teardown fails the case');

sub lacking ($expect, @options) {
    return run_spec(<<"YAML", '--provider', 'shm', @options);
driver: fabric
tests: [{name: t, steps: [{create: {type: endpoint, ep_type: dgram}, expect: $expect}]}]
YAML
}
like(verdicts(lacking('{}')), qr/^exit 0, ok SKIP create: fi_getinfo/, 'what a provider lacks skips');
fails_with(lacking('{}', '--strict'), qr/fi_getinfo/, 'but fails under --strict');
passes(lacking('{errno: ENODATA}'), 'a spec can expect it');
fails_with(lacking('{errno: EINVAL}'), qr/errno is ENODATA, expected EINVAL/,
    'it is no skip where another error was expected');

{
    local $ENV{FI_PROVIDER} = 'no-such-provider';
    my $spec = "driver: fabric\ntests: [{name: t, matrix: {n: [1, 2]}, steps: [assert: n > 0]}]";
    like(verdicts(run_spec($spec)), qr/^exit 0, ok SKIP [^,]*provider/, 'no target is one skip');
    is(verdicts(run_spec($spec, '--strict')), 'exit 1, not ok', 'or under --strict one failure');
}

sub with_known_file ($entry, @options) {
    write_file('known.yml', "rdmaspec: 1\nknown:\n  - $entry\n");
    return test("matrix: {n: [1, 2]}\nsteps: [assert: n == 1]", '--known', 'known.yml', @options);
}
for my $selector ('test: t, ', 'test: "spec: t", ', '') {
    is(verdicts(with_known_file("{${selector}when: n == 2, fails: is false, reason: r}")),
        'exit 0, ok, not ok TODO r', "--known with {$selector}");
}
for my $wrong ('test: other', 'test: "sibling: t"', 'when: size == 2', 'test: t, when: size == 2') {
    my $run = with_known_file("{$wrong, fails: is false, reason: r}");
    is($run->{exit}, 2, "--known with {$wrong} is an error");
    like($run->{stderr}, qr/^known\.yml:3:\d+: .*(matches no test|unknown word)/, 'with its place');
}
write_file('suite/other.yaml', "rdmaspec: 1\ndriver: host\ntests: [{name: other, steps: [assert: true]}]");
is(verdicts(with_known_file('{test: other, fails: x, reason: r}', '--suite', 'suite')),
    'exit 1, ok, not ok', 'unless the test is elsewhere in the --suite');

done_testing;
