#!/usr/bin/perl
# Variables, random numbers, macros and timed loops.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use List::Util qw(uniq);

sub run_steps ($keys, @options) {
    return run_spec("rdmaspec: 2\ndriver: host\ntests:\n  - name: t\n" . $keys =~ s/^/    /gmr, @options);
}

passes(run_steps(<<'YAML'), 'a variable keeps its value until a later let');
peers: [a, b]
resources: {dir: {type: tmpdir}}
steps:
  - let: {sum: 0, pair: [x, {y: $(sum + 5)}], side: b}
  - repeat: 5
    steps: [{let: {sum: $(sum + i)}, when: i != 1}]
  - let: {pair: $pair.1}
  - {assert: false, when: sum != 9}
  - assert: pair.y == 5 and side.dir.path == b.dir.path
YAML

sub draws (@options) {
    my $run = run_steps(<<'YAML', @options);
matrix: {n: [1, 2]}
resources: {dir: {type: tmpdir}}
steps:
  - repeat: 40
    steps:
      - let:
          pair: >-
            $(random(-1, 1)),$(random(-1,
            1))
      - exec: [sh, -c, 'echo $pair >>$dir.path/log']
  - exec: [sh, -c, 'cat $dir.path/log; false']
YAML
    return map { [ (split /\n/, $_->{yaml}{output})[ -40 .. -1 ] ] } @{ $run->{cases} };
}
my ($first, $second) = draws();
is(join(' ', sort(uniq(@$first, @$second))), '-1,-1 -1,0 -1,1 0,-1 0,0 0,1 1,-1 1,0 1,1', 'random() draws anew, from the one bound to the other');
isnt("@$first", "@$second", 'for each case');
is_deeply([ draws(qw(--set n=2)) ], [$second], 'and the same for a case that runs alone');
isnt("@{ (draws(qw(--seed 2)))[0] }", "@$first", 'but not under another seed');

write_file('lib/macros.yaml', <<'YAML');
rdmaspec: 2
macros:
  says:
    args: {word: ~, status: 0, label: said_$word}
    steps:
      - {exec: [sh, -c, 'printf $word; exit $status'], as: $label}
  twice:
    args: [first, side]
    steps:
      - call: {macro: says, word: $first, label: last}
      - call: {macro: says, word: again, status: $(len(first) - 2), label: last}
      - {create: {type: tmpdir}, as: $side.dir}
      - assert: len(side.dir.path) > 0
YAML
my $calls = <<'YAML';
rdmaspec: 2
driver: host
include: [lib/macros.yaml]
macros:
  nothing: {steps: [assert: true]}
tests:
  - name: t
    peers: [a, b]
    matrix: {word: [ab]}
    steps:
      - call: nothing
      - call: {macro: says, word: hello}
      - call: {macro: twice, first: $word, side: b}
      - {call: {macro: says, word: never, status: 1}, when: hosts > 1}
      - assert: said_hello.stdout == 'hello' and last.stdout == 'again' and len(b.dir.path) > 0
YAML
passes(run_spec($calls), 'macros take arguments and defaults, call others, and leave their names');
my ($failed) = @{ run_spec($calls, qw(--set word=abc))->{cases} };
is_deeply(
    [ @{ $failed->{yaml} }{qw(message at detail)} ],
    [ 'exec on a: exit is 1, expected 0', 'lib/macros.yaml:6', 'in says, called at lib/macros.yaml:11; in twice, called at spec.yaml:13' ],
    'a failure names the step and each call'
);
like(run_spec($calls =~ s/side: b/side: c/r)->{stderr}, qr/^lib\/macros.yaml:12:\d+: unknown peer 'c'.*\(in twice, called at spec.yaml:13\)$/m, 'and so does check');
like(run_spec($calls =~ s/word: hello/word: hello, status: \$status/r)->{stderr}, qr/^spec.yaml:12:\d+: unknown name 'status'/, 'arguments exist only inside');

sub chain ($depth, $calls_in_each) {
    my $macros = join '', map { "  m$_: {steps: [" . join(', ', ('call: m' . ($_ + 1)) x $calls_in_each) . "]}\n" } 1 .. $depth - 1;
    return run_spec("driver: host\ntests: [{name: t, steps: [call: m1]}]\nmacros:\n$macros  m$depth: {steps: [assert: true]}");
}
passes(chain(64, 1), 'macros nest 64 deep');
like(chain(65, 1)->{stderr}, qr/nested more than 64 deep/, 'and no deeper');
like(chain(60, 2)->{stderr}, qr/\Aspec.yaml:2:\d+: .*more than 100,000 steps\n\z/, 'nor can they multiply without end');

my $waits = <<'YAML';
steps:
  - {repeat: forever, within: %s, until: %s, steps: [let: {last: $i}]}
  - assert: last == 3
YAML
passes(run_steps(sprintf $waits, '10min', 'i == 3'), 'a wait ends when its condition holds');
fails_with(run_steps(sprintf $waits, '50ms', 'last < 0'), qr/^repeat: 'until' never held within 50ms: last < 0 is false, with last = \d+$/, 'and fails if it never does');
fails_with(run_steps(sprintf $waits =~ s/forever/2/r, '10min', 'i == 3'), qr/never held/, 'also when its rounds run out');
passes(run_steps(<<'YAML'), 'a loop of a duration takes that long, or ends with its rounds');
steps:
  - {exec: [cat, /proc/uptime], as: before}
  - {repeat: forever, duration: 300ms, steps: [exec: 'true']}
  - {exec: [cat, /proc/uptime], as: after}
  - assert: capture(after.stdout, '^\S+') - capture(before.stdout, '^\S+') >= 0.28
  - {repeat: 2, duration: 10min, steps: [let: {last: $i}]}
  - assert: last == 1
YAML
my $long = 'steps: [{repeat: forever, duration: 2s, steps: [assert: true]}]';
passes(run_steps($long, qw(--timeout-scale 0.05)), 'it is added to the usual deadline');
fails_with(run_steps("timeout: 100ms\n$long"), qr/^repeat: timed out after 100ms/, 'but not to a test\'s own');

done_testing;
