#!/usr/bin/perl
# Expressions: examples of each rule, and seeded random ones against Perl's arithmetic.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use Math::BigInt;

srand($ENV{RDMASPEC_TEST_SEED} // 1);

sub quoted ($text) { return "'" . $text =~ s/'/''/gr . "'" }

# Each condition must hold, and its negation must fail.
sub all_hold ($name, $header, @conditions) {
    my $tests = join '', map {
        my $condition = $conditions[ $_ / 2 ];
        "  - {name: t$_, steps: [assert: " . quoted($_ % 2 ? "not ($condition)" : $condition) . "]}\n"
    } 0 .. 2 * $#conditions + 1;

    # A failure that is known keeps its agent, which saves starting hundreds.
    my $run = run_spec("$header\nknown: [{fails: is false, reason: r}]\ntests:\n$tests",
        '--provider', 'shm');
    my @cases = @{ $run->{cases} };
    my @wrong = grep { !$cases[ 2 * $_ ]{ok} || ($cases[ 2 * $_ + 1 ]{message} // '') !~ /is false/ }
      0 .. $#conditions;
    return is_deeply([ @conditions[@wrong] ], [], $name) || diag $run->{stderr};
}

all_hold('the rules', <<'YAML', split /\n/, <<'CONDITIONS');
driver: fabric
env: {SET: '12'}
resources: {ep: {type: endpoint, ep_type: rdm}}
matrix:
  op: [writedata]
  kind: [FI_EP_RDM]
  access: [[send, recv]]
  empty: {subsets: [read], max: 0}
  size: [4KiB]
  wait: [200ms]
  flag: [no]
  v: {variants: {small: 8}}
YAML
1 + 2 * 3 == 7 and (1 + 2) * 3 == 9 and 7 - 2 - 1 == 4
1 | 2 ^ 3 & 4 == 3 and 1 << 2 + 1 == 8
true or false and false
not 1 == 2 and not not true
0xffffffffffffffff == (1 << 64) - 1 and 0xffffffffffffffff != -1 and 0xffffffffffffffff > 0
4K == 4KiB and 1M == 1024KiB and 1GiB == 0x40000000 and 1.5MiB == 1536K
7 / 2 == 3 and 7.0 / 2 == 3.5 and 7 % 4 == 3
1s == 1000ms and 1min > 59s and wait * 2 == 400ms and 1000us == 1ms
size == 4096 and size >= 4K and size != '4096' and $size == $(4 * 1K)
min(3, size, 2) == 2 and max([1, size]) == 4096 and len('abc') == 3 and len(access) == 2
op == writedata and op != write and write not in op and op in [read, writedata]
kind == rdm and kind == RDM and kind != dgram
send in access and FI_RECV in access and read not in access and access == [recv, send]
empty == none and empty == [] and read not in empty and not empty
not flag and flag == false
v == small and v == 8 and v < 9
target == 'shm' and target != 'sh' and 'sh' in target and target in ['tcp', 'shm']
matches(target, '^s.m$') and not matches(target, '^hm')
capture('took 12.5 us', '(\S+) us') > 12
'it''s' == "it's"
library >= '1.9' and library < '100' and library > 0.99 and kernel > '2.6.9'
env.SET == 12 and env.SET and env.NOT_SET == '' and not env.NOT_SET
hosts == 1 and have('sh') and not have('no-such-program')
EINVAL == 22 and FI_ETRUNC == 265
ep.tx_size > 0 and rma in info.caps and info.caps & rma == rma
true or 1 / (hosts - 1) == 0
CONDITIONS

# Levels bind more tightly upwards, as the manual lists them.
my @operators = (
    [ '|',  1, sub { $_[0] | $_[1] } ],
    [ '^',  2, sub { $_[0] ^ $_[1] } ],
    [ '&',  3, sub { $_[0] & $_[1] } ],
    [ '<<', 4, sub { $_[1] < 0 || $_[1] > 64 ? undef : $_[0] * 2**$_[1] } ],
    [ '>>', 4, sub { $_[1] < 0 || $_[1] > 64 ? undef : $_[0] / 2**$_[1] } ],
    [ '+',  5, sub { $_[0] + $_[1] } ],
    [ '-',  5, sub { $_[0] - $_[1] } ],
    [ '*',  6, sub { $_[0] * $_[1] } ],
    [ '/',  6, sub { $_[1] == 0 ? undef : scalar $_[0]->copy->btdiv($_[1]) } ],
    [ '%',  6, sub { $_[1] == 0 ? undef : $_[0]->copy->btmod($_[1]) } ],
);
my $largest = Math::BigInt->new(2)**64 - 1;

sub pick (@choices) { return $choices[ rand @choices ] }

# Gives the text, with only the parentheses that it needs, its value and its level.
sub random_expression ($depth) {
    if (!$depth || rand() < 0.2) {
        my $value = pick(Math::BigInt->new(int rand 9), Math::BigInt->new(int rand 1e9), $largest);
        return ("-$value", -$value, 7) if $value < 9 && rand() < 0.3;
        return (pick("$value", $value->as_hex), $value, 7);
    }
    my ($symbol, $level, $apply)       = @{ pick(@operators) };
    my ($left,   $a,     $left_level)  = random_expression($depth - 1);
    my ($right,  $b,     $right_level) = random_expression($depth - 1);
    my $value = $apply->($a, $b);
    return random_expression($depth) if !defined $value || abs($value) > $largest;
    $left  = "($left)"  if $left_level < $level;
    $right = "($right)" if $right_level <= $level;
    return (join(pick(' ', ''), $left, $symbol, $right), $value, $level);
}

all_hold('random arithmetic', 'driver: host',
    map { my ($text, $value) = random_expression(4); "$text == $value" } 1 .. 150);

sub random_logic ($depth) {
    if (!$depth) {
        my ($a, $b) = (int rand 3, int rand 3);
        my %holds = ('<' => $a < $b, '<=' => $a <= $b, '==' => $a == $b, '!=' => $a != $b,
            '>' => $a > $b, '>=' => $a >= $b);
        my $symbol = pick(sort keys %holds);
        return ("$a $symbol $b", $holds{$symbol}, 3);
    }
    my ($left,  $a, $left_level)  = random_logic(int rand $depth);
    my ($right, $b, $right_level) = random_logic($depth - 1);
    my $form = int rand 3;
    return ("$left or $right", $a || $b, 0) if $form == 0;
    return ('not ' . ($right_level < 2 ? "($right)" : $right), !$b, 2) if $form == 2;
    return (($left_level ? $left : "($left)") . ' and ' . ($right_level ? $right : "($right)"),
        $a && $b, 1);
}

all_hold('random logic', 'driver: host',
    map { my ($text, $holds) = random_logic(4); "($text) == " . ($holds ? 'true' : 'false') } 1 .. 80);

my @tokens = (qw{( ) [ ] and or not in == < << + - * / % & | 1 0 0x 1.5 1s 4K n min len $ . ' é}, ',');
my $soup   = join '', map {
    "  - {name: t$_, steps: [assert: " . quoted(join ' ', map { pick(@tokens) } 0 .. rand 7) . "]}\n"
} 1 .. 190;
write_file('soup.yaml', "rdmaspec: 1\ndriver: host\nmatrix: {n: [0, a]}\ntests:\n$soup");
my $checked = rdmaspec('check', 'soup.yaml');
is($checked->{exit}, 2, 'random tokens are refused');
is_deeply([ grep { !/^soup\.yaml:\d+:\d+: \S/ } split /\n/, $checked->{stderr} ], [], 'each with its place');

done_testing;
