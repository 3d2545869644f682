#!/usr/bin/perl
# A check that checks nothing is a located error in format 2, and a warning in format 1.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

sub spec ($format, $keys, $driver) {
    return "rdmaspec: $format\ndriver: $driver\ntests:\n  - name: t\n" . $keys =~ s/^/    /gmr;
}

# Writes the spec without its `§`, and gives the place of that.
sub write_marked ($marked) {
    my ($before) = $marked =~ /\A(.*?)§/s or die "no mark in $marked\n";
    write_file('spec.yaml', $marked =~ s/§//r);
    return sprintf 'spec.yaml:%d:%d:', 1 + ($before =~ tr/\n//), 1 + length $before =~ s/\A.*\n//sr;
}

sub found_by_check ($keys, $cause, $driver = 'host', @options) {
    my $place = write_marked(spec(2, $keys, $driver));
    my $error = rdmaspec('check', @options, 'spec.yaml');
    write_marked(spec(1, $keys, $driver));
    my $warning = rdmaspec('check', @options, 'spec.yaml');
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return like(
        "$error->{exit} $error->{stderr}$warning->{exit} $warning->{stderr}",
        qr/\A2 \Q$place\E (?!warning)([^\n]*\Q$cause\E[^\n]*)\n0 (?:.*\n)?\Q$place\E warning: \1\n\z/,
        $keys =~ s/.*?([^\n]*§[^\n]*).*/$1/sr
    );
}

# In format 1 the case keeps its verdict, which is never a failure here.
sub found_by_run ($keys, $cause) {
    my $place = write_marked(spec(2, $keys, 'host'));
    my $new   = parse_tap(rdmaspec(qw(run spec.yaml)));
    write_marked(spec(1, $keys, 'host'));
    my $old = rdmaspec(qw(run spec.yaml));
    return subtest $keys =~ s/.*?([^\n]*§[^\n]*).*/$1/sr => sub {
        fails_with($new, qr/^\Q$place\E .*\Q$cause\E/m, 'fails in format 2');
        like("$old->{exit} $old->{stderr}", qr/\A0 \Q$place\E warning: .*\Q$cause\E.*\n\z/, 'warns once in format 1');
        like($old->{stdout},                qr/^# \Q$place\E warning: /m,                   'in the TAP too');
    };
}

sub sound ($keys, $name, $driver = 'host', @options) {
    write_file('spec.yaml', spec(2, $keys, $driver));
    my $run = rdmaspec('check', @options, 'spec.yaml');
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return is("$run->{exit} $run->{stderr}", '0 ', $name);
}

my $axes = "matrix: {op: [read, write], size: [1, 4KiB]}\n";
my $pass = 'steps: [assert: true]';
my $dead = 'holds in no case';

found_by_check("${axes}steps: [{assert: false, when: §$_}]", $dead)
  for q{op == 'raed'}, 'size == 4000', 'op == kill', '"op == [read, write]"', 'false', 'size > 1 and size < 1KiB',
  q{op == 'raed' and hosts == 1};
found_by_check("${axes}exclude: [op == read]\nsteps: [{assert: false, when: §op == read}]",                      $dead);
found_by_check("${axes}steps: [{repeat: 1, when: op == read, steps: [{assert: false, when: §op == write}]}]",    $dead);
found_by_check("${axes}steps: [{exec: x, expect: [{when: size > 0, exit: 1}, {when: §size > 64, exit: 2}]}]",    $dead);
found_by_check("${axes}skip: [{when: §size == 2, reason: r}]\n$pass",                                            $dead);
found_by_check("${axes}known: [{when: §size == 2, fails: exit is 2, reason: r}]\n$pass",                         $dead);
found_by_check("matrix: {n: {random: [1, 100], count: 2}}\nsteps: [{assert: false, when: §n > 100}]",            $dead);
found_by_check("${axes}steps: [{assert: false, when: §size == 2}]", $dead, 'host', '--set', 'size=2');
found_by_check("${axes}exclude: [op == read, §op == write]\n$pass", 'removes every case');
found_by_check('steps: [{repeat: §0, steps: [assert: false]}]',     'never run');
sound("${axes}steps: [{assert: true, when: size == 1}]", 'a condition is judged before --set', 'host', '--set', 'size=2');
sound("${axes}exclude: [size == 1]\n$pass",              'and so is exclude',                  'host', '--set', 'size=1');
sound("${axes}steps: [{assert: true, when: hosts > 99 and size == 1}]",            'one on facts is never dead');
sound('steps: [{exec: x, as: r, expect: [{when: result.exit == 999}]}, {assert: true, when: r.exit > 999}]', 'nor one on results');
sound('steps: [{repeat: 2, as: n, steps: [{assert: true, when: i == 1 and n == 1}]}]', 'nor one on a round');
sound("matrix: {n: {random: [1, 1G], count: 1}}\nsteps: [{assert: true, when: n == 77}]", 'nor one that another seed could meet');
sound("matrix: {a: {range: [1, 2000]}, b: {range: [1, 2000]}}\nsteps: [{assert: true, when: a == 1500 and b == 1234}]",
    'one case among millions is enough');

write_file('shared.yaml', <<'YAML');
rdmaspec: 2
driver: host
fixtures:
  large: {steps: [{assert: true, when: size > 1MiB}]}
skip: [{when: size == 2, reason: r}]
tests:
  - {name: a, use: [large], matrix: {size: [1]}, steps: [&step {assert: true, when: size == 3}]}
  - {name: b, matrix: {size: [2, 3]}, steps: [*step]}
YAML
is(rdmaspec(qw(check shared.yaml))->{stderr}, '', 'what a fixture holds, or any test of the file meets, is alive');

found_by_check("steps:\n  - exec: x\n    expect:\n      - exit: 0\n      - §stdout: a", 'is never judged');
found_by_check('steps: [{exec: x, expect: {assert: §[]}}]',                             'asserts nothing');
found_by_check("${axes}steps: [assert: $_]", 'stands alone as a condition')
  for 'size == 1 or §2', 'size > 0 and not §0', '§2', 'size == 1 or §-1', '"size == 1 or §[2, 3]"';
sound("${axes}steps: [assert: size & 1 or size, assert: 1]", 'a number that varies, and a whole 1, are conditions');
found_by_check(qq{steps: [{exec: x, expect: {assert: "capture(result.stdout, '(.*)') >= §'1.17'"}}]}, 'as a decimal');
found_by_check("matrix: {v: ['1.9']}\nsteps: [assert: v < §'1.17']",                                  'as a decimal');
found_by_check(q{steps: [{exec: x, expect: {stdout: §{matches: 'a|'}}}]},                             'matches any text');
found_by_check(q{steps: [assert: "§matches(target, '.*')"]},                                          'matches any text');
sound(q{steps: [{exec: x, expect: {stdout: {matches: '^$'}, stderr: {matches: .}}}, assert: kernel >= '1.17']},
    'regexes that choose, and a real version');
passes(run_spec(spec(2, q{steps: [assert: "version(capture('v=1.9', 'v=(.*)')) < '1.17'"]}, 'host')), 'version() compares by parts');

found_by_run("env: {X: '$_'}\nsteps: [assert: §env.X]", 'counts as true') for qw(0 false);
found_by_run(qq{steps: [{exec: [echo, 0], expect: {assert: "§capture(result.stdout, '(.*)')"}}]}, 'counts as true');
found_by_run('steps: [{exec: [echo, FAIL], expect: {stdout: §{not: FAIL}}}]',                     'ends with a newline');
found_by_run('steps: [{exec: [echo, fine], expect: {stdout: §{not: [FAIL, BAD]}}}]',              'ends with a newline');
found_by_run(q{steps: [{exec: [echo, go], as: r}, {assert: false, when: r.stdout == §'go'}]},     'ends with a newline');
found_by_run(q{steps: [{exec: [echo], expect: {assert: §env.UNSET in result.stdout}}]},           'any text contains it');
passes(run_spec(spec(2, <<'YAML', 'host')), 'text that can differ may be compared');
env: {X: 'yes'}
steps:
  - {exec: [echo, a], expect: {stdout: {not: "b\n"}, stderr: {not: b}, assert: env.X and not env.UNSET}}
  - {exec: [echo, a], expect: {stdout: {not: ''}}}
YAML

# It is a zombie, or gone, once it has ended.
my $await = q{exec: [sh, -c, 'while grep -qs "^State:.[^Z]" /proc/$p.pid/status; do :; done']};
found_by_run("resources:\n  p: §{type: process, argv: [sh, -c, 'exit 7']}\nsteps: [$await]",        'exited with 7');
found_by_run("steps:\n  - §{create: {type: process, argv: [sh, -c, 'kill \$\$\$\$']}, as: p}\n  - $await\n  - destroy: p", 'died of SIGTERM');
passes(run_spec(spec(2, <<"YAML", 'host')), 'an end that a step judged or caused is no mistake');
resources:
  p: {type: process, argv: [sleep, 100]}
  judged: {type: process, argv: [sh, -c, 'exit 7']}
  running: {type: process, argv: [sleep, 100]}
steps: [process_signal: p, $await, {process_wait: judged, expect: {exit: 7}}]
YAML

found_by_check("known: [{fails: §'$_', reason: r}]\n$pass", 'matches any failure') for 'flags is send||recv', '.', '\w+: ';
found_by_check("known: [{fails: §timed out, reason: r, timeout: 1s}]\nsteps: [exec: x, assert: false]", 'names no step');
found_by_check("peers: [a]\nknown: [{fails: §'a: timed', reason: r, timeout: 1s}]\nsteps: [exec: x, exec: y]", 'names no step');
sound("known: [{fails: 'exec: timed out', reason: r, timeout: 1s}]\nsteps: [exec: x, assert: false]", 'a hang that names its step');
found_by_run("known: [{fails: §'$_', reason: r}]\nsteps: [exec: [sh, -c, 'exit 139']]", 'only a part of a number')
  for 'exit is 1', '9, expected 0';
ok(run_spec(spec(2, "known: [{fails: exit is (1|139), reason: r}]\nsteps: [exec: [sh, -c, 'exit 139']]", 'host'))->{cases}[0]{todo},
    'the whole number is excused');

my $pair = <<'YAML';
peers: [client, server]
resources: {ep: {type: endpoint, ep_type: rdm, caps: [msg]}, buf: {type: mr, length: 64}}
YAML
found_by_check("${pair}steps: [{cq_read: server.cq, expect: {flags: §$_}}]", 'names no flag', 'fabric') for '[]', '[none]', '{contains: none}';
found_by_check("${pair}matrix: {f: {subsets: [recv]}}\nsteps: [{cq_read: server.cq, expect: {flags: §\$f}}]", 'names no flag', 'fabric');
found_by_check("${pair}steps: [{cq_read: server.cq, expect: {assert: §none in result.flags}}]",               'names no flag', 'fabric');
found_by_check("${pair}steps: [$_]", 'never reaches the library', 'fabric')
  for 'send: {ep: client.ep, §tag: 2}', 'tsend: {ep: client.ep, §data: 2}', 'send: {ep: client.ep, §remote: server.buf}',
  'recv: {ep: client.ep, §dest: server.ep}', 'atomic: {ep: client.ep, §result: buf}';
found_by_check("${pair}matrix: {op: [send, inject]}\nsteps: [\$op: {ep: client.ep, §tag: 2}]", 'never reaches', 'fabric');
found_by_check("resources: {qp: {type: qp}}\nsteps: [post_send: {qp: qp, §swap: 2}]",          'never reaches', 'verbs');
sound("${pair}matrix: {op: [send, tsend]}\nsteps: [\$op: {ep: client.ep, tag: 2}]", 'one operation of an axis is enough', 'fabric');
sound("matrix: {op: [send, atomic_cmp_and_swp]}\nresources: {qp: {type: qp}}\nsteps: [post_send: {qp: qp, opcode: \$op, swap: 2}]",
    'and so is one opcode', 'verbs');

my $counts = $pair . <<'YAML';
matrix: {sent: [1, 4]}
steps:
  - connect: [client.ep, server.ep]
  - repeat: $sent
    steps: [recv: {ep: server.ep, local: server.buf}, send: {ep: client.ep, local: client.buf}]
  - cq_read: {cq: server.cq, count: 4, within: 1s}
YAML
my ($old, $new) = map { run_spec(spec($_, $counts, 'fabric'), qw(--provider shm)) } 1, 2;
is_deeply([ map { $_->{message} } @{ $new->{cases} } ], [ 'cq_read on server: count is 1, expected 4', '' ], 'format 2 must get what it reads');
is_deeply([ map { $_->{message} } @{ $old->{cases} } ], [ '', 'cq_read on server: count is 4, expected 1' ], 'format 1 keeps its meaning');
like($old->{stderr}, qr/\Aspec.yaml:12:9: warning: 'count' asks for another number.*\n\z/, 'and warns');
write_file('spec.yaml', spec(1, "steps: [{poll_cq: {num_entries: 2}}, {poll_cq: {num_entries: 2}, expect: {count: 2}}]", 'verbs'));
like(rdmaspec(qw(check spec.yaml))->{stderr}, qr/\Aspec.yaml:5:13: warning: 'num_entries'.*\n\z/, 'unless expect names count');

for my $formats ([ 1, 2, 'warning: 2' ], [ 2, 1, '2' ]) {
    my ($included, $including, $said) = @$formats;
    write_file('lib.yaml',  "fixtures: {f: {steps: [assert: 1 == 1 or 2]}}\nrdmaspec: $included\n");
    write_file('spec.yaml', "rdmaspec: $including\ninclude: lib.yaml\ntests: [{name: t, driver: host, use: f}]\n");
    like(rdmaspec(qw(check spec.yaml))->{stderr}, qr/\Alib.yaml:1:42: $said stands/, "a step of format $included follows its own file");
}

for my $steps ('assert: 2', 'assert: env.X') {
    write_file('spec.yaml', spec(1, "env: {X: '0'}\nsteps: [$steps]", 'host'));
    is(join(' ', map { rdmaspec('run', @$_, 'spec.yaml')->{exit} } [], ['--fatal-warnings']), '0 2', "--fatal-warnings, for $steps");
}

write_file('spec.yaml', spec(2, $pass, 'host'));
for my $selector ('', 'test: t, ', 'test: "*", ') {
    write_file("known$_.yaml", "rdmaspec: $_\nknown: [{${selector}fails: 'a|', reason: r}]\n") for 1, 2;
    like(join('', map { "$_->{exit} $_->{stderr}" } map { rdmaspec(qw(check spec.yaml --known), "known$_.yaml") } 1, 2),
        qr/\A0 known1.yaml:2:\d+: warning: .*any failure.*\n2 known2.yaml:2:\d+: 'a\|' matches any failure.*\n\z/, "a --known file too: {$selector}");
}

my $shipped = rdmaspec(qw(check --fatal-warnings), root('specs'));
is("$shipped->{exit} $shipped->{stderr}", '0 ', 'the shipped specs have no such mistake');

done_testing;
