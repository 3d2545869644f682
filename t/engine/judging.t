#!/usr/bin/perl
# A run that judged nothing is not green: --no-known, --require, --bisect, and empty selections.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

write_file('suite/a.yaml', <<'YAML');
rdmaspec: 2
driver: host
tests:
  - {name: passes, tags: [red], matrix: {n: [1, 2]}, steps: [assert: true]}
  - {name: skips, skip: [{when: true, reason: r}], steps: [assert: true]}
  - {name: known, known: [{fails: is false, reason: r}], steps: [assert: false]}
YAML
write_file('suite/b.yaml', "rdmaspec: 2\ndriver: fabric\ntests: [{name: t, tags: [blue, slow], steps: [assert: true]}]");
write_file('suite/c.yaml', "rdmaspec: 2\nfixtures: {f: {}}");
write_file('broken.yaml',  "rdmaspec: 2\ntest: []");
write_file('garbled.yaml', "rdmaspec: 2\ndriver: host\ntests: [{name: t, steps: [assert: \"capture(platform, 'zz') == 1\"]}]");
write_file('far.yaml',     "rdmaspec: 2\ndriver: host\npeers: [a]\ntests: [{name: t, steps: [assert: true]}]");

sub run_a (@options) { return parse_tap(rdmaspec('run', @options, 'suite/a.yaml')) }

is(run_a()->{exit}, 0, 'a known issue fails nothing');
fails_with(my $bare = run_a(qw(--no-known --match known)), qr/is false/, 'but under --no-known');
like($bare->{cases}[0]{yaml}{rerun}, qr/--no-known/, 'as in its rerun');

my ($enough, $short) = map { run_a('--require', $_) } 2, 3;
is_deeply([ $enough->{exit}, $enough->{cases}[-1]{ok}, @{ $enough->{tap_errors} } ], [ 0, !!1 ], '--require is met by real passes');
is_deeply(
    [ $short->{exit}, @{ $short->{cases}[-1] }{qw(ok name message)}, @{ $short->{tap_errors} } ],
    [ 1, !!0, 'rdmaspec: --require 3', '2 passed, expected at least 3; 1 skipped, and 1 had known issues' ],
    'and not by skips or known issues'
);
fails_with(run_a(qw(--require 1 --match nothing)), qr/^0 passed/, 'nor by an empty run');
is(rdmaspec(qw(run --require 1 --suite suite suite/c.yaml))->{exit}, 0, 'a file of fixtures in a suite needs none');

for my $call (
    [ 0,   'suite/a.yaml', '--match', 'passes|skips' ],
    [ 1,   'suite/a.yaml' ],
    [ 1,   'garbled.yaml' ],
    [ 125, 'suite/a.yaml', '--match', 'skips' ],
    [ 125, 'suite/a.yaml', '--match', 'nothing' ],
    [ 125, 'suite/a.yaml', '--match', 'passes', '--require', 3 ],
    [ 125, 'suite/a.yaml', 'broken.yaml' ],
    [ 125, 'suite/a.yaml', '--case', 'a: none' ],
    [ 125, 'suite/b.yaml', '--tags', 'slow', '--provider', 'none' ],
    [ 125, 'far.yaml', '--peer', 'a=false' ],
    [ 125, 'absent.yaml' ],
    [ 125, '--no-such-option' ],
  )
{
    my ($status, @words) = @$call;
    is(rdmaspec('run', @words, '--bisect')->{exit}, $status, "--bisect gives $status for @words");
}

# The defect comes in the fifth commit. The program is absent from two, which can only be skipped.
write_file('bisect.yaml', <<'YAML');
rdmaspec: 2
driver: host
tests:
  - name: the answer is right
    skip: [{when: not have('./answer'), reason: it was not built}]
    known: [{fails: stdout is '41', reason: off by one}]
    steps: [{exec: ./answer, expect: {stdout: '42'}}]
YAML
my $bisection = command('sh', '-ec', <<'SH', built('rdmaspec'));
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
git init -q history && cd history
for answer in 42 42 - 42 41 41 - 41 41; do
    rm -f answer
    [ $answer = - ] || { printf '#!/bin/sh\nprintf %s\n' $answer >answer && chmod +x answer; }
    git add -A && git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m "commit $((n += 1))"
done
git bisect start HEAD HEAD~8 >&2
git bisect run "$0" run --bisect ../bisect.yaml >&2
git log -1 --format=%s refs/bisect/bad
SH
is($bisection->{stdout}, "commit 5\n", 'git bisect run finds the commit') or diag $bisection->{stderr};

sub said (@options) {
    my $run = run_a(@options);
    return "$run->{exit} $run->{stderr}";
}
is(said('--tags', 'red,rde'),                "0 rdmaspec: warning: --tags: no test has the tag 'rde'\n",    'a tag that selects nothing warns');
is(said(qw(--match passes --match zz)),      "0 rdmaspec: warning: --match: 'zz' selects no case\n",        'so does a pattern');
is(said(qw(--tags red --exclude-tags red)),  "0 rdmaspec: warning: these options together select no case\n", 'and options that cancel out');
like(run_a(qw(--match passes --match zz))->{stdout}, qr/^# rdmaspec: warning: --match/m,                    'in the TAP too');
is(said('--suite', 'suite', @$_), '0 ', "the suite has @$_") for [qw(--tags blue)], [qw(--match ^b:)], [qw(--match target=shm)];
is(said(qw(--suite suite --tags bleu)),           "2 rdmaspec: --tags: no test has the tag 'bleu'\n",     'a tag that the suite lacks is an error');
is(said(qw(--suite suite --match target=smh)),    "2 rdmaspec: --match: 'target=smh' selects no case\n",  'and so is such a pattern');

my ($core) = read_file('/proc/self/status') =~ /^Cpus_allowed_list:\s*(\d+)/m;
my %jobs = map { $_ => command('taskset', '-c', $core, built('rdmaspec'), 'run', "-j$_", 'suite/a.yaml')->{stderr} } 4, 5;
like("$jobs{4}|$jobs{5}", qr/\A\|rdmaspec: warning: -j 5 is far above the 1 core here/, 'a -j far above the cores warns');

done_testing;
