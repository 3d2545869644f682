#!/usr/bin/perl
# The options of run and list, and wrong calls.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

write_file('suite/a.yaml', <<'YAML');
rdmaspec: 1
driver: host
steps: [assert: true]
tests:
  - {name: plain, matrix: {n: [1, 2]}}
  - {name: red, tags: [red]}
  - {name: both, tags: [red, blue]}
  - {name: long, tags: [slow, red]}
YAML
write_file('suite/deeper/b.yml', "rdmaspec: 1\ndriver: host\ntests: [{name: t, steps: [assert: true]}]");
write_file('suite/notes.txt',    'not a spec');

sub listed (@options) {
    my $run = rdmaspec('list', @options);
    return $run->{exit} ? "exit $run->{exit}" : join ', ', split /\n/, $run->{stdout};
}

my $usual = 'a: plain [n=1], a: plain [n=2], a: red, a: both, b: t';
is(listed('suite'),                                $usual,            'a folder, in order, less slow tests');
is(listed('suite', 'suite/a.yaml'),                $usual,            'a file counts once');
is(listed('suite', '--tags', 'blue,none'),         'a: both',         '--tags takes any');
is(listed('suite', '--tags', 'red'),               'a: red, a: both', 'another tag does not bring a slow test');
is(listed('suite', '--tags', 'slow'),              'a: long',         'naming slow does');
is(listed('suite', '--case', 'a: long'),           'a: long',         'and so does --case');
is(listed('suite', '--case', 'a: plain [n=2]'),    'a: plain [n=2]',  '--case takes one case');
is(listed('suite', '--case', 'a: plain'),          'a: plain [n=1], a: plain [n=2]', 'or a test');
is(listed('suite', '--match', 'n=1|^b'),           'a: plain [n=1], b: t',           '--match');
is(listed('suite', '--tags=red', '--exclude-tags=blue'), 'a: red',                   '--exclude-tags');
is(join(' / ', map { listed('suite', "--shard=$_/3") } 1 .. 3),
    'a: plain [n=1], a: both / a: plain [n=2], b: t / a: red', '--shard');
is(rdmaspec('run', 'suite', '--match', 'nothing')->{stdout},
    "TAP version 13\n1..0 # SKIP no case is selected\n", 'nothing selected is a skip with a reason');
{
    local $ENV{RDMASPEC_OPTS} = q{--match 'plain \[' --set "n=5"};
    is(listed('suite'),                 'a: plain [n=5]', 'RDMASPEC_OPTS');
    is(listed('suite', '--set', 'n=6'), 'a: plain [n=6]', 'comes before the command line');
}
is(listed('suite/deeper', '--suite', 'suite', '--set', 'n=1'), 'b: t', '--suite widens what may be named');

write_file("$_/same.yaml", read_file(scratch('suite/deeper/b.yml'))) for qw(x y);
is(listed('x', 'y'), 'same: t, y/same.yaml: t', 'files with one stem still give unique names');

write_file('lib/own.yaml',   "rdmaspec: 2\nfixtures: {own: {matrix: {from: [lib]}}}");
write_file('user/user.yaml', "rdmaspec: 2\ninclude: [own.yaml, verbs/fixtures.yaml]\ntests: [{name: t, driver: host, use: own, steps: [assert: true]}]");
is(listed('user'),                         'exit 2',             'an include that is not beside its spec');
is(listed('user', '--include-dir', 'lib'), 'user: t [from=lib]', 'is found under --include-dir, or among the shipped specs');

write_file('fabric.yaml', "rdmaspec: 1\ndriver: fabric\nsteps: [assert: true]\n"
      . 'tests: [{name: each}, {name: first, targets: first}]');
is(listed('fabric.yaml', '--provider', 'udp', '--provider', 'shm') =~ s/fabric: |target=//gr,
    'each [udp], each [udp;ofi_rxd], each [shm], first [udp]', '--provider picks layered providers too');
is(listed('fabric.yaml', '--provider', 'udp;ofi_rxd', '--match', 'each'),
    'fabric: each [target=udp;ofi_rxd]', 'a full name picks one');

for my $call (
    [ [],                                                   'missing command' ],
    [ ['rnu'],                                              q{did you mean 'run'?} ],
    [ ['run'],                                              'name a spec file' ],
    [ [qw(run absent.yaml)],                                'absent.yaml: No such file' ],
    [ [qw(run suite --bogus)],                              '--bogus' ],
    [ [qw(run suite --seed)],                               '--seed' ],
    [ [qw(run suite -j0)],                                  'from 1 to 256' ],
    [ [qw(run suite --shard 0/2)],                          'I from 1 to N' ],
    [ [qw(run suite --timeout-scale fast)],                 q{not 'fast'} ],
    [ [ qw(run suite --match), '(' ],                       'bad regex' ],
    [ [qw(run suite --set size=1)],                         q{no test has an axis 'size'} ],
    [ [qw(run suite --case nothing)],                       q{no case is named 'nothing'} ],
    [ [ qw(run suite --case), 'a: plain [n=3]' ],           'no case is named' ],
    [ [qw(run suite --peer sever=env)],                     q{no test has a peer 'sever'} ],
    [ [qw(run suite --known absent.yaml)],                  'cannot read absent.yaml' ],
    [ [qw(run fabric.yaml --provider shm --provider nope)], q{there is no provider 'nope'} ],
  )
{
    my $run = rdmaspec(@{ $call->[0] });
    like("$run->{exit}|$run->{stdout}|$run->{stderr}", qr/\A2\|\|.*\Q$call->[1]\E/s, "@{ $call->[0] }: $call->[1]");
}
mkdir scratch('empty');
is(listed('empty'), 'exit 2', 'a folder with no spec is an error');

my $full = command('sh', '-c', '"$0" run suite >/dev/full', built('rdmaspec'));
like("$full->{exit} $full->{stderr}", qr/^2 .*cannot write the TAP/, 'TAP that cannot be written is an error');

my $seeded = run_spec(<<'YAML', '--seed', 77, '--set', 'm=new');
driver: host
tests: [{name: t, matrix: {n: {random: [1, 1G], count: 1}, m: [old]}, steps: [assert: false]}]
YAML
is(parse_tap(command('sh', '-c', $seeded->{cases}[0]{yaml}{rerun}))->{cases}[0]{name},
    $seeded->{cases}[0]{name}, 'a rerun carries the seed and --set');

write_file('suite/failing.yaml', "rdmaspec: 1\ndriver: host\ntests: [{name: t, steps: [assert: false]}]");
my ($among_many) = grep { !$_->{ok} } @{ parse_tap(rdmaspec(qw(run suite --set n=3)))->{cases} };
is(command('sh', '-c', $among_many->{yaml}{rerun})->{exit}, 1, 'and works though its file lacks that axis');

my $summed = run_spec(<<'YAML', '--summary');
driver: host
tests:
  - name: t
    matrix: {n: [1, 2, 3, 4, 5]}
    skip: [{when: n > 3, reason: too large}]
    known: [{when: n == 3, fails: is false, reason: a bug}]
    steps: [assert: n == 1]
YAML
is($summed->{stderr} =~ s/ in [\d.]+ s$//mr, <<'TEXT', 'the summary groups skips by reason');
Skipped:
      2  too large
Known issues:
      1  a bug
Failed:
  spec: t [n=2]
      assert: n == 1 is false
1 passed, 1 failed, 2 skipped, 1 with known issues
TEXT

sub on_terminal (%env) {
    local @ENV{ 'TERM', 'NO_COLOR', keys %env } = ('xterm', '', values %env);
    return command('script', '-qec', built('rdmaspec') . ' run spec.yaml >/dev/null', '/dev/null')->{stdout};
}
like(on_terminal(), qr/\r1 of 5 cases.*\e\[1;31m1 passed/s, 'a terminal gets progress and a summary');
like(on_terminal(NO_COLOR => 1), qr/\n1 passed, 1 failed/, 'NO_COLOR is honoured');

my $traced = run_spec("driver: fabric\ntests: [{name: t, resources: {m: {type: mr, length: 77}}}]",
    '--provider', 'shm', '--trace');
passes($traced, '--trace leaves the TAP alone');
like($traced->{stderr}, qr/^trace: fi_mr_reg\w*\(.*77.*\) = 0/m, 'and shows arguments and results');
my $polled = run_spec(<<'YAML', qw(--provider shm --trace -j2))->{stderr};
driver: fabric
resources: {ep: {type: endpoint, ep_type: rdm}}
tests: [{name: t, steps: [{repeat: 2, steps: [{cq_read: {cq: cq, within: 20ms}, expect: {count: 0, errno: [0, EAGAIN]}}]}]}]
YAML
is(scalar(() = $polled =~ /^trace\[[12]\]: fi_cq_read\(cq, &buf, count=1\)/mg), 2, 'an empty poll shows once in each step, under its job');
is(scalar(() = $polled =~ /fi_cq_read\(.*count=0\)/g), 1, 'and the driving of progress once in the case');

my $kept = run_spec("driver: host\ntests: [{name: t, steps: [exec: [sh, -c, 'echo why >&2; exit 1']]}]",
    '--artifacts', 'kept/here');
is(read_file($kept->{cases}[0]{yaml}{artifacts}[0]), "why\n", '--artifacts keeps the output that the block points to');

done_testing;
