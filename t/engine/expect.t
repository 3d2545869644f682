#!/usr/bin/perl
# Every kind of expectation, once true and once false.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

sub host_step ($expect, $script = 'printf hello; exit 0') {
    return run_spec(<<"YAML");
driver: host
tests:
  - name: t
    matrix: {kind: [one]}
    steps:
      - exec: [sh, -c, '$script']
        expect: $expect
YAML
}

sub received ($expect) {
    return run_spec(<<"YAML", '--provider', 'shm');
driver: fabric
peers: [client, server]
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [tagged]}
  buf: {type: mr, length: 64, access: [send, recv]}
tests:
  - name: t
    steps:
      - connect: [client.ep, server.ep]
      - trecv: {ep: server.ep, local: server.buf, tag: 0xfffffffffffffffe}
      - tsend: {ep: client.ep, local: client.buf, tag: 0xfffffffffffffffe}
      - cq_read: server.cq
        expect: $expect
YAML
}

# What runs, an expectation that holds, a near one that does not, and the message then.
my @kinds = (
    [ \&host_step, '{stdout: hello}', '{stdout: hell}', q{stdout is 'hello', expected 'hell'} ],
    [ \&host_step, '{exit: 0}',       '{exit: 1}',      'exit is 0, expected 1' ],
    [ \&host_step, '{exit: [3, 0]}',  '{exit: [3, 4]}', 'exit is 0, expected 3 or 4' ],
    [ \&host_step, '{exit: {not: 1}}',      '{exit: {not: 0}}',      'exit is 0, expected not 0' ],
    [ \&host_step, '{exit: {not: [1, 2]}}', '{exit: {not: [1, 0]}}', 'expected not (1 or 0)' ],
    [ \&host_step, '{errno: 0}', '{errno: ENOENT}', 'errno is 0, expected ENOENT' ],
    [ \&host_step, '{stdout: {contains: ell}}', '{stdout: {contains: elk}}', q{contains 'elk'} ],
    [ \&host_step, q({stdout: {matches: '^h.*o$'}}), q({stdout: {matches: '^e'}}), q{matches '^e'} ],
    [ \&host_step, '{stdout: {not: {contains: x}}}', '{stdout: {not: {contains: h}}}', 'not text' ],
    [
        \&host_step,
        '{stdout: {contains: h, matches: o}}',
        '{stdout: {contains: h, matches: x}}',
        q{contains 'h' and text that matches 'x'}
    ],
    [
        \&host_step,
        '{assert: len(result.stdout) == 5}',
        '{assert: len(result.stdout) == 4}',
        q{len(result.stdout) == 4 is false, with result.stdout = 'hello'}
    ],
    [
        \&host_step,
        '[{when: kind != one, exit: 1}, {exit: 0}, {exit: 2}]',
        '[{when: kind == one, exit: 1}, {exit: 0}]',
        'exit is 0, expected 1'
    ],
    [ \&received, '{flags: [tagged, FI_RECV]}', '{flags: [tagged, send]}', 'flags is ' ],
    [ \&received, '{flags: {not: send}}',       '{flags: {not: recv}}',    'expected not recv' ],
    [ \&received, '{flags: {not: none}}',       '{flags: none}',           'expected none' ],
    [ \&received, '{assert: recv in result.flags}', '{assert: send in result.flags}', 'is false' ],
    [ \&received, '{count: 1}', '{count: 0}', 'cq_read on server: count is 1, expected 0' ],
    [ \&received, '{len: 64}',  '{len: 63}',  'cq_read on server: len is 64, expected 63' ],
    [ \&received, '{tag: 0xfffffffffffffffe}', '{tag: 0xffffffffffffffff}', 'tag is ' ],
    [ \&received, '{tag: -2}', '{tag: {not: -2}}', 'expected not 0xfffffffffffffffe' ],
);
for my $kind (@kinds) {
    my ($run, $true, $false, $message) = @$kind;
    passes($run->($true), "$true holds");
    fails_with($run->($false), qr/\Q$message\E/, "$false fails");
}

fails_with(host_step('{stdout: ""}', 'exit 3'), qr/^exec: exit is 3, expected 0$/,
    'exit must be 0 unless it is named');
fails_with(host_step('[{when: kind != one, exit: 3}]', 'exit 3'), qr/exit is 3, expected 0/,
    'the defaults hold when no entry applies');
fails_with(host_step('{stdout: a, stderr: b}'), qr/^exec: stdout .*\nexec: stderr /,
    'each wrong field is reported');

sub steps ($driver, $steps, @options) {
    return run_spec("driver: $driver\ntests:\n  - name: t\n    $steps", @options);
}

fails_with(steps(host => 'steps: [exec: no-such-program]'),
    qr/^exec: errno is ENOENT, expected 0$/, 'errno must be 0 unless it is named');
fails_with(
    steps(host => 'steps: [{exec: no-such-program, expect: {errno: ENOENT, exit: {not: 0}}}]'),
    qr/^exec: exit is missing, expected not 0$/, 'a field that the result lacks fails, even negated');
fails_with(steps(host => 'steps: [{assert: 1 > 2}]'), qr/^assert: 1 > 2 is false$/, 'a false assert');

my $memory = 'resources: {ep: {type: endpoint, ep_type: rdm}, m: {type: mr, length: 64}}';
fails_with(
    steps(fabric => "$memory\n    steps: [cq_read: {cq: cq, within: 0}]", '--provider', 'shm'),
    qr/^cq_read: count is 0, expected 1$/, 'count must be 1 unless it is named');
for my $content ([ 'byte: 1', 'byte: 2' ], [ 'text: abc', 'text: abd' ], [ 'u64: 7', 'u64: 8' ],
    [ 'pattern: 1', 'pattern: 2' ], [ 'pattern: 1', 'pattern: 1, pattern_start: 1' ])
{
    my $filled = "$memory\n    steps: [fill: {memory: m, $content->[0]}, verify: {memory: m, %s}]";
    passes(steps(fabric => sprintf($filled, $content->[0]), '--provider', 'shm'),
        "verify finds $content->[0]");
    fails_with(steps(fabric => sprintf($filled, $content->[1]), '--provider', 'shm'),
        qr/^verify: .*offset \d+/, "verify does not find $content->[1]");
}

done_testing;
