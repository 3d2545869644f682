#!/usr/bin/perl
# `needs`, and what profiles say of the targets that choose them.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

sub verdicts ($run) {
    return join ', ', map { $_->{skip} ? "skip ($_->{reason})" : $_->{todo} ? "known ($_->{reason})" : $_->{ok} ? 'pass' : 'fail' } @{ $run->{cases} };
}

sub profile ($file, $keys, $driver = 'host') {
    write_file($file, "rdmaspec: 2\nprofile:\n  name: $file\n  driver: $driver\n" . $keys =~ s/^/  /gmr);
    return ('--profile', $file);
}

my $needs = <<'YAML';
rdmaspec: 2
driver: fabric
matrix: {kind: [reliable, connectionless]}
steps: [assert: features.connectionless]
tests:
  - {name: named, needs: [$kind]}
  - {name: conditional, needs: [{feature: reliable, when: kind == reliable}]}
YAML
my @udp = qw(--provider udp --match target=udp\s);
like(verdicts(run_spec($needs, @udp)), qr/^(skip \(the target lacks reliable: [^)]+\), pass), \1$/, 'a case skips, naming what its target lacks');
is(verdicts(run_spec($needs, @udp, '--strict')), 'fail, pass, fail, pass', 'or fails, under --strict');
is(verdicts(run_spec($needs, @udp, profile('udp.yaml', "when: info.prov_name == 'udp'\nfeatures: {reliable: true}", 'fabric'))),
    'pass, pass, pass, pass', 'a profile can correct a feature');
like(run_spec($needs =~ s/feature: reliable/feature: relaible/r)->{stderr}, qr/^spec.yaml:7:\d+: .*no feature 'relaible'; did you mean/, 'a misspelt feature is an error');
passes(run_spec("driver: fabric\nresources: {features: {type: tmpdir}}\ntests: [{name: t, steps: [destroy: \$features]}]", @udp[ 0, 1 ]),
    'a resource may still be called features');

my $reads    = "rdmaspec: 2\ndriver: host\ntests: [{name: t, matrix: {n: [1, 2, 3]}, steps: [assert: profile.limit == n]}]";
my @defaults = profile('defaults.yaml', 'values: {limit: 1}');
my @chosen   = profile('chosen.yaml',   "when: platform == 'linux'\nvalues: {limit: \$(hosts + 1)}");
my @other    = profile('other.yaml',    "when: platform == 'plan9'\nvalues: {limit: 3}");
is(verdicts(run_spec($reads, @defaults, @other)), 'pass, fail, fail', 'a profile with no `when` gives the defaults');
my $run = run_spec($reads, @chosen, @defaults, @other);
is(verdicts($run), 'fail, pass, fail', 'one that the facts choose overrides them');
is_deeply([ $run->{stdout} =~ /^# profile of the host: (.*)/mg ], ['chosen.yaml'], 'and the header names it');
is(verdicts(run_spec("$reads\nenv: {A: b}", @chosen)), 'fail, pass, fail', 'also where the facts are asked anew');
like(run_spec($reads, @other)->{cases}[0]{message}, qr/no profile of this target has 'limit'/, 'a value without a default is a failure');
like(run_spec($reads =~ s/limit/limti/r, @defaults)->{stderr}, qr/^spec.yaml:3:\d+: .*'limti'; did you mean 'limit'/, 'and a misspelt one an error');

my $failing = <<'YAML';
rdmaspec: 2
driver: host
tests:
  - {name: 'one [a]', matrix: {n: [1, 2]}, steps: [exec: [sh, -c, exit $n]]}
  - {name: two, steps: [exec: [sh, -c, 'touch ran; exit 1']]}
YAML
my $known = <<'YAML';
known:
  - {test: 'spec: * [a]', when: n == 1, fails: exit is \d, reason: first, predicted: a.c}
  - {test: [two], run: false, reason: panics, seen: '1.0'}
YAML
my @lab = profile('lab.yaml', "when: hosts == 1\n$known");
is(verdicts(run_spec($failing, @lab)), 'known (first (predicted from source)), fail, skip (not run, for a known issue: panics)', 'known issues');
ok(!-e scratch('ran'), '`run: false` runs nothing');
is(verdicts(run_spec($failing, @lab, '--no-known')), 'fail, fail, fail', '--no-known sets them all aside');
is(verdicts(run_spec($failing, profile('far.yaml', "when: hosts == 2\n$known"))), 'fail, fail, fail', 'a profile that is not chosen excuses nothing');
write_file('known.yaml', "rdmaspec: 1\n" . $known =~ s/, (?:predicted|seen): [^}]+//gr);
is(verdicts(run_spec($failing, '--known', 'known.yaml')), 'known (first), fail, skip (not run, for a known issue: panics)', 'a --known file takes the same entries');

write_file("team/$_", read_file(scratch($_))) for qw(spec.yaml lab.yaml);
$run = parse_tap(rdmaspec(qw(run team)));
like(verdicts($run),                                                      qr/^known .*fail, skip/, 'a profile among the specs counts');
like(verdicts(parse_tap(command('sh', '-c', $run->{cases}[0]{yaml}{rerun}))), qr/^known [^,]*$/,       'and in a rerun');

for my $fault (
    [ 'when: platfrom == 1',                                     q{did you mean 'platform'} ],
    [ 'features: {rc: true}',                                    q{no feature 'rc'} ],
    [ 'known: [{fails: x, reason: r, seen: a}]',                 q{needs 'test'} ],
    [ 'known: [{test: two, fails: x, reason: r}]',               q{needs 'seen'} ],
    [ 'known: [{test: [two, tow], fails: x, reason: r, seen: a}]', 'matches no test' ],
    [ 'known: [{test: two, when: n == 1, fails: x, reason: r, seen: a}]', q{unknown word 'n'} ],
    [ 'known: [{test: two, run: maybe, reason: r, seen: a}]',    'must be true or false' ],
  )
{
    $run = run_spec($failing, profile('bad.yaml', $fault->[0]));
    like("$run->{exit} $run->{stderr}", qr/\A2 bad.yaml:5:\d+: .*\Q$fault->[1]\E/, "refused: $fault->[0]");
}
like(run_spec($failing, '--profile', 'spec.yaml')->{stderr}, qr/has no 'profile'/, 'a file that is no profile is refused');

done_testing;
