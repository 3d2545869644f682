#!/usr/bin/perl
# The shape of the TAP, and seeded random bytes through TAP::Parser.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use Encode     qw(decode encode);
use List::Util qw(uniq);

srand($ENV{RDMASPEC_TEST_SEED} // 1);

my $example = run_spec(<<'YAML');
driver: host
tests:
  - name: small is fine
    matrix: {n: [1, 2]}
    peers: [client]
    steps:
      - exec: [test, $n, -lt, 2]
YAML
is($example->{stdout} =~ s/duration_ms: \d+$/duration_ms: N/mr =~ s/"\S*rdmaspec run/"rdmaspec run/r,
    <<'TAP', 'the plan, the cases, a block for a failure, and its explanation');
TAP version 13
1..2
ok 1 - spec: small is fine [n=1]
not ok 2 - spec: small is fine [n=2]
  ---
  message: "exec on client: exit is 1, expected 0"
  at: "spec.yaml:7"
  rerun: "rdmaspec run --case 'spec: small is fine [n=2]' spec.yaml"
  duration_ms: N
  ...
# spec: small is fine: 1 of 2 failed, exactly when: n == 2
TAP
is($example->{stderr}, '', 'with no terminal, standard error is empty');
like(parse_tap(rdmaspec('run', '--timing', 'spec.yaml'))->{cases}[0]{yaml}{duration_ms},
    qr/^\d+$/, '--timing gives a pass its block');

my @pieces = (
    '#', ' # SKIP ', '# TODO', '\\', '"', "'", ': ', "\n", "\r", "\t", "\e[0m", "\x7f", ' ', 'a', '[', ']',
    "\nok 9 - x\n", "\nBail out!\n", "\n  ...\n", map { encode('UTF-8', chr) } 0xe9, 0x85, 0x2028, 0x1f600,
);
my @invalid = ("\xff", "\xc3", "\x80", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80");

sub random_text (@from) { return join '', 'x', (map { $from[ rand @from ] } 0 .. rand 8), 'x' }

sub yaml_string ($bytes) {
    return '"' . join('', map { sprintf '\\U%08x', ord } split //, decode('UTF-8', $bytes)) . '"';
}

my @tests = map { { name => "$_" . random_text(@pieces), value => random_text(@pieces), output => random_text(@pieces, @invalid) } } 0 .. 119;
my $spec = "driver: host\ntests:\n";
for my $i (0 .. $#tests) {
    my ($name, $value) = map { yaml_string($tests[$i]{$_}) } qw(name value);
    my $rule = ('', "skip: [{when: true, reason: $value}],", "known: [{fails: ., reason: $value}],")[ $i % 3 ];
    write_file("output$i", $tests[$i]{output});
    $spec .= "  - {name: $name, matrix: {v: [$value]}, $rule"
      . " steps: [{exec: [cat, output$i], expect: {stdout: ''}}]}\n";
}
my $run   = run_spec($spec);
my @cases = @{ $run->{cases} };

is_deeply($run->{tap_errors}, [], 'hostile text leaves the TAP valid');
is(
    join('', map { $_->{skip} ? 's' : $_->{todo} ? 't' : $_->{ok} ? 'p' : 'f' } @cases),
    'fst' x 40, 'and changes no verdict');
ok(eval { decode('UTF-8', "$run->{stdout}", Encode::FB_CROAK) !~ /[^\n\P{Cc}]|[\x{2028}\x{2029}]/ },
    'it is UTF-8 with no control characters');
is_deeply([ grep { /#/ } map { $_->{name} } @cases ], [], 'no name has a #');
is(scalar(uniq map { $_->{name} } @cases), scalar @tests, 'names stay unique');
is_deeply([ map { $_->{name} } @cases ], [ split /\n/, rdmaspec('list', 'spec.yaml')->{stdout} ],
    'list gives the same names');

my @failed = grep { !$cases[$_]{ok} } 0 .. $#cases;
is_deeply([ map { $cases[$_]{message} } @failed ],
    [ map { "exec: stdout is '$tests[$_]{output}', expected ''" } @failed ], 'messages come back byte for byte');
for my $case (@cases[ @failed[ 0 .. 5 ] ]) {
    is_deeply([ map { $_->{name} } @{ parse_tap(command('sh', '-c', $case->{yaml}{rerun}))->{cases} } ],
        [ $case->{name} ], 'a rerun finds just its case');
}

my $flood = run_spec(<<'YAML');
driver: host
tests: [{name: t, steps: [exec: [perl, -e, 'print STDERR "\xff" x 100000, "the end"; exit 1']]}]
YAML
fails_with($flood, qr/exit is 1/, 'a flood of output');
like($flood->{cases}[0]{yaml}{output}, qr/the end$/, 'keeps its end');
is_deeply([ grep { length >= 30_000 } split /\n/, $flood->{stdout} ], [], 'in a line that prove can read');

done_testing;
