#!/usr/bin/perl
# Axes, exclusion and pairwise combination, with seeded random matrices against brute force.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use List::Util qw(any uniq);

srand($ENV{RDMASPEC_TEST_SEED} // 1);

sub listed ($keys, @options) {
    write_file('m.yaml', "rdmaspec: 1\ndriver: host\ntests: [{name: t, steps: [assert: true], $keys}]");
    my $run = rdmaspec('list', @options, 'm.yaml');
    diag $run->{stderr} if $run->{exit};
    return map { /^m: t \[(.*)\]$/ ? $1 : "unexpected: $_" } split /\n/, $run->{stdout};
}

sub values_of ($form, @options) {
    return join ' ', map { s/^x=//r } listed("matrix: {x: $form}", @options);
}

is(values_of('[rc, 4KiB, [a, b], []]'), 'rc 4KiB a|b none',                   'a list');
is(values_of('{subsets: [a, b, c]}'),   'none a b c a|b a|c b|c a|b|c',       'subsets');
is(values_of('{subsets: [a, b, c], min: 1, max: 2}'), 'a b c a|b a|c b|c',    'subsets by size');
is(values_of('{range: [0, 12], step: 4}'),            '0 4 8 12',             'a range');
is(values_of('{range: [-1, 1]}'),                     '-1 0 1',               'step is 1 by default');
is(values_of('{range: [1K, 8KiB], times: 2}'),        '1024 2048 4096 8192',  'powers');
is(values_of('{range: [$(1K - 1), $(1 << 10)]}'),     '1023 1024',            'bounds with arithmetic');
is(values_of('{variants: {b: {k: 1}, a: [2]}}'),      'b a',                  'variants');
is(values_of(q{['a b', "it's", '#1', '']}), q{'a b' 'it''s' \x231 ''},        'awkward values');
is(values_of('{range: [0xfffffffffffffffe, 0xffffffffffffffff]}'),
    '18446744073709551614 18446744073709551615', 'all 64 bits');
is(join(',', listed('matrix: {a: [1, 2], b: [x, y]}, exclude: [a == 2 and b == x]')),
    'a=1 b=x,a=1 b=y,a=2 b=y', 'the last axis changes fastest, and exclude drops cases');

# Case names are a promise, so these must not change.
my $random = '{random: [1, 1MiB], count: 3}';
is(values_of($random), '183034 378077 944060', 'the default seed is fixed');
isnt(values_of($random, '--seed', 2), values_of($random), '--seed changes the values');
for my $size (1, 2, 5, 64, 1000) {
    is_deeply([ sort { $a <=> $b } split ' ', values_of("{random: [3, ${\ ($size + 2)}], count: $size}") ],
        [ 3 .. $size + 2 ], "$size random values are distinct and in range");
}

is(values_of('[a, b]',              '--set', 'x=b'),   'b',   '--set picks a value');
is(values_of('{range: [1, 3]}',     '--set', 'x=99'),  '99',  'or gives a new one');
is(values_of('{subsets: [a, b]}',   '--set', 'x=a|b'), 'a|b', 'as names print it');
is(values_of(q{['a b', c]}, '--set', q{x='a b'}), q{'a b'},   'quotes and all');
passes(run_spec(<<'YAML', '--set', 'f=a|b', '--set', 'v=big', '--set', 'n=7'), 'with its meaning');
driver: host
tests:
  - name: t
    matrix: {f: {subsets: [a, b, c]}, v: {variants: {small: {k: 1}, big: {k: 2}}}, n: [1]}
    steps: [assert: a in f and b in f and c not in f and v.k == 2 and v != small and n + 1 == 8]
YAML

sub every_case (@sizes) {
    my @cases = ([]);
    for my $size (@sizes) {
        @cases = map { my $case = $_; map { [ @$case, $_ ] } 0 .. $size - 1 } @cases;
    }
    return @cases;
}

sub pairs_in (@cases) {
    my %pairs;
    for my $case (@cases) {
        for my $i (0 .. $#$case) { $pairs{"a$_=$case->[$_] a$i=$case->[$i]"} = 1 for 0 .. $i - 1 }
    }
    return [ sort keys %pairs ];
}

for my $round (1 .. 25) {
    my @sizes = map { 1 + int rand 4 } 0 .. 1 + rand 5;

    # Each rule forbids one combination of two or three axes.
    my @rules = map { +{ map { my $axis = int rand @sizes; ($axis => int rand $sizes[$axis]) } 0 .. 1 + rand 2 } }
      1 .. rand 7;
    my @allowed = grep {
        my $case = $_;
        !any { my $rule = $_; !any { $case->[$_] != $rule->{$_} } keys %$rule } @rules
    } every_case(@sizes);
    my $keys = sprintf 'matrix: {%s}, exclude: [%s]',
      join(', ', map { "a$_: {range: [0, ${\ ($sizes[$_] - 1)}]}" } 0 .. $#sizes),
      join(', ', map { my $rule = $_; join ' and ', map { "a$_ == $rule->{$_}" } sort keys %$rule } @rules);
    my @all        = map { [/=(\d+)/g] } listed($keys);
    my @pairwise   = map { [/=(\d+)/g] } listed("$keys, combine: pairwise");
    my %is_allowed = map { ("@$_" => 1) } @allowed;

    is_deeply(\@all, \@allowed, "matrix $round: all gives exactly the allowed cases") or diag $keys;
    is_deeply(pairs_in(@pairwise), pairs_in(@allowed), 'pairwise covers every allowed pair') or diag $keys;
    is(scalar(grep { $is_allowed{$_} } uniq map { "@$_" } @pairwise),
        scalar @pairwise, 'with distinct, allowed cases');
}

cmp_ok(scalar listed('combine: pairwise, matrix: {' . join(', ', map { "a$_: [1, 2, 3]" } 1 .. 20) . '}'),
    '<=', 40, 'pairwise makes a few dozen cases of 3 ** 20');

done_testing;
