#!/usr/bin/perl
# Fixtures, includes, names, loops and `$`.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

write_file('lib/base.yaml', <<'YAML');
rdmaspec: 1
fixtures:
  base:
    env: {FROM: base, BASE: b}
    peers: [left, right]
    steps: [exec: [sh, -c, 'echo base >>log']]
YAML
write_file('lib/more.yaml', <<'YAML');
rdmaspec: 1
include: [base.yaml]
fixtures:
  one: {use: [base], matrix: {n: [1, 2], m: [5]}, steps: [exec: [sh, -c, 'echo one >>log']]}
  two: {use: [base], timeout: 1us, steps: [exec: [sh, -c, 'echo two >>log']]}
YAML
my $merged = run_spec(<<'YAML');
include: [lib/more.yaml, lib/base.yaml]
driver: host
env: {FROM: file, FILE: f}
steps: [exec: [sh, -c, 'echo file >>log']]
tests:
  - name: t
    use: [one, two]
    matrix: {n: [3]}
    timeout: 30s
    peers: [only]
    steps:
      - exec: [sh, -c, 'echo test $$FROM $$FILE $$BASE $env.FROM $only.hosts >>log']
YAML
passes($merged, 'file, fixtures and test combine');
is(read_file(scratch('log')), "file\nbase\none\ntwo\ntest base f b base 1\n", 'in that order, each once');
is($merged->{cases}[0]{name}, 'spec: t [n=3 m=5]', 'a later axis replaces an earlier one');
is(rdmaspec('run', 'lib/base.yaml')->{stdout},
    "TAP version 13\n1..0 # SKIP there are only fixtures\n", 'a file of fixtures needs no tests');

passes(run_spec(<<'YAML'), 'names, loops and values');
driver: host
tests:
  - name: anchors and merges
    steps:
      - &greet {exec: [printf, hi], expect: {stdout: hi}}
      - {<<: *greet, exec: [printf, ho], expect: {stdout: ho}}
      - *greet

  - name: scalars stay as written
    matrix: {word: [no, on, 6.10, 010, null, ~]}
    steps:
      - exec: [printf, '%s', $word]
        expect: {assert: "result.stdout in ['no', 'on', '6.10', '010', 'null', '~']"}

  - name: dollars
    matrix:
      n: [4KiB]
      v: {variants: {big: {size: $(n * 2), tag: x}}}
    steps:
      - exec: [printf, '%s|', $n, $(n + 1), a$(n / 1KiB)b, $$n, $n.txt, $v.size, $v.tag$, $v]
        expect: {stdout: '4KiB|4097|a4b|$$n|4KiB.txt|8192|x$|big|'}
      - assert: v == big and v.size == 8KiB

  - name: an operation as an axis
    matrix: {op: [exec]}
    steps:
      - {$op: {argv: [printf, a]}, expect: {stdout: a}}

  - name: each peer has its own resources and process
    peers: [initiator, target]
    matrix: {side: [initiator, target]}
    resources:
      dir: {type: tmpdir}
      target.extra: {type: tmpdir}
    steps:
      - assert: initiator.dir.path != target.dir.path and initiator.pid != target.pid
      - assert: extra.path == target.extra.path and target == 'host'
      - exec: [sh, -c, 'printf "%s %s" $$PPID $dir.path']
        peer: $side
        expect: {stdout: $side.pid $side.dir.path}
      - {assert: side.pid == target.pid, when: side == target}
      - {assert: side.pid == initiator.pid, when: side != target}

  - name: loops
    resources: {dir: {type: tmpdir}}
    steps:
      - repeat: 5
        as: row
        until: i == 1
        steps:
          - repeat: 3
            steps: [exec: [sh, -c, 'printf $row$i, >>$dir.path/log']]
      - {repeat: 0, steps: [assert: false]}
      - {exec: [cat, $dir.path/log], expect: {stdout: '00,01,02,10,11,12,'}}

  - name: create and destroy as steps
    steps:
      - {create: {type: tmpdir}, as: dir, expect: {path: {matches: ^/}}}
      - exec: [test, -d, $dir.path]
      - destroy: dir
      - destroy: dir
      - {exec: [test, -d, $dir.path], expect: {exit: 1}}
YAML

passes(run_spec(<<'YAML', '--provider', 'shm'), 'a resource with no type amends the earlier one');
driver: fabric
resources: {a: {type: mr, length: 8}, b: {type: mr, length: 8}}
tests:
  - name: t
    resources: {a: {access: [send]}, b: {type: mr, length: 16}}
    steps: [assert: a.length == 8 and b.length == 16]
YAML

fails_with(run_spec(<<'YAML'), qr/^spec\.yaml:5:\d+: unknown name 'ran'/, 'a step that did not run has no result');
driver: host
tests:
  - name: t
    steps: [{exec: "true", as: ran, when: platform == 'none'},
            {assert: ran.exit == 0}]
YAML

my $workers = run_spec(<<'YAML');
driver: host
tests:
  - name: t
    matrix:
      step: {variants: {a: {v: 1, ok: 0}, b: {v: 1, ok: 0}, c: {v: 2, ok: 1}, d: {v: 2, ok: 0}}}
    env: {V: $step.v}
    steps: [exec: [sh, -c, 'echo $pid >>pids; exit $step.ok']]
YAML
my @pids = split ' ', read_file(scratch('pids'));
is($pids[1], $pids[0], 'an agent serves many cases');
isnt($pids[2], $pids[1], 'it is replaced when env changes');
isnt($pids[3], $pids[2], 'and after a failure');

my $skips = run_spec(<<'YAML');
driver: host
tests:
  - name: a step can skip on an earlier result
    matrix: {word: [stay, go]}
    steps:
      - {exec: [printf, $word], as: said}
      - repeat: 2
        steps: [{skip: it said $said.stdout, when: said.stdout == 'go'}]
      - assert: false
YAML
is_deeply([ map { $_->{skip} ? $_->{reason} : $_->{message} } @{ $skips->{cases} } ],
    [ 'assert: false is false', 'it said go' ], 'skip as a step ends the case, with its reason');

done_testing;
