#!/usr/bin/perl
# The search for the condition that separates failures from passes.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use List::Util qw(any pairkeys pairs shuffle);
use RdmaSpec   qw(:all);
use Test::More;

sub subsets (@flags) {
    return map {
        my $bits = $_;
        'f' . (join('|', @flags[ grep { $bits >> $_ & 1 } 0 .. $#flags ]) || 'none')
    } 0 .. 2**@flags - 1;
}

my @axes = (
    target => [qw(tshm ttcp;ofi_rxm)],
    op     => [qw(wread wwrite wsend)],
    size   => [ map { 'n' . 4**$_ } 0 .. 8 ],
    access => [ subsets(qw(local remote atomic)) ],
);

# Every combination, as {axis => value}, with each value's kind letter in front.
sub cases_of (@axes) {
    my @cases = ({});
    for my $axis (pairs @axes) {
        @cases = map {
            my $case = $_;
            map { +{ %$case, $axis->key => $_ } } @{ $axis->value }
        } @cases;
    }
    return @cases;
}

sub unmarked ($case) { return { map { $_ => substr $case->{$_}, 1 } keys %$case } }

sub explainer ($input, @names) {
    my $run = command('sh', '-c', 'exec "$@" <"$0"', write_file('cases', $input),
        built('t/explain_cases'), @names);
    die "the explainer failed: $run->{stderr}\n" if $run->{exit};
    return split /\n/, $run->{stdout};
}

# `failure` gives a case's message, or nothing.
sub explain_cases ($names, $cases, $failure) {
    my @lines = map { join("\t", @$_{@$names}, $failure->(unmarked($_)) || '') . "\n" } @$cases;
    return explainer(join('', @lines, "\n"), @$names);
}

sub explain_grid ($axes, $failure) {
    return explain_cases([ pairkeys @$axes ], [ cases_of(@$axes) ], $failure);
}

# A condition as a Perl function: a second reading of the language, for checking the first.
sub compiled ($condition) {
    my $list = sub ($items) { join ',', map { s/^'|'$//gr =~ s/(.+)/'$1'/r } split /, /, $items };
    for ($condition) {
        s/len\((\w+)\)/flag_count(\$c->{$1})/g;
        s/(\w+) (not )?in \[(.*?)\]/($2 ? '!' : '') . "among(\$c->{$1}," . $list->($3) . ')'/ge;
        s/(\w+) (not )?in (\w+)/($2 ? '!' : '') . "among('$1',split '[|]',\$c->{$3})"/ge;
        s/(\w+) ([=!])= ('.*?'|\w+)/($2 eq '!' ? '!' : '') . "among(\$c->{$1}," . $list->($3) . ')'/ge;
        s/(\w+) ([<>]=)/\$c->{$1} $2/g;
    }
    return eval "sub (\$c) { ($condition) ? 'wrong' : '' }" || die "$condition: $@\n";    ## no critic (StringyEval)
}
sub among ($value, @items) { return any { $_ eq $value } @items }
sub flag_count ($label)    { return $label eq 'none' ? 0 : 1 + $label =~ tr/|// }

sub comparisons ($condition) { return 1 + (() = $condition =~ / (?:and|or) /g) }

for my $condition (
    'op == read',
    'op != send',
    'op == read and size >= 4096',
    'size >= 16 and size <= 4096',
    'size == 1',
    'size in [4, 1024]',
    'remote not in access',
    "target == 'tcp;ofi_rxm' and remote in access and local not in access",
    'len(access) == 0',
    'local not in access and (remote in access or atomic in access)',
    '(op == read and size >= 4096) or (op == send and size <= 4)',
  )
{
    my $failure = compiled($condition);
    my $count   = grep { $failure->(unmarked($_)) } cases_of(@axes);
    my ($line)  = explain_grid(\@axes, $failure);
    my $words   = sub ($text) { join ' ', sort $text =~ /[^ ()]+/g };
    is $words->($line), $words->("$count of 432 failed, exactly when: $condition"), $condition;
}

my @small = (op => [qw(wread wwrite)], size => [qw(n1 n4KiB n0x2000)]);
is_deeply [ explain_grid(\@small, sub ($) { '' }) ], [], 'passes need no explanation';
is_deeply [ explain_grid(\@small, sub ($) { 'wrong' }) ], ['6 of 6 failed, all in the same way'],
  'there is no condition when all fail';
is_deeply [ explain_grid(\@small, sub ($c) { $c->{size} ne '1' && "offset $c->{size} differs" }) ],
  ['4 of 6 failed, exactly when: size >= 4KiB'],
  'messages that differ in a number are one kind, and numbers keep their spelling';
is_deeply [ explain_grid(\@small, sub ($c) { $c->{op} eq 'read' ? 'hung' : $c->{size} eq '1' && 'crashed' }) ],
  [
    '3 of 6 failed with "hung", exactly when: op == read',
    '1 of 6 failed with "crashed", exactly when: op == write and size == 1'
  ],
  'different messages are explained apart';
is_deeply [ explain_grid([ n => [ map { "n$_" } 0 .. 20 ] ], sub ($c) { $c->{n} > 9 && chr 87 + $c->{n} }) ],
  ['11 of 21 failed in more than 6 ways, exactly when: n >= 10'], 'many messages are explained together';
is_deeply [ explain_grid([ text => [ "tit's", 'tb' ] ], sub ($c) { $c->{text} ne 'b' && 'wrong' }) ],
  ["1 of 2 failed, exactly when: text == 'it''s'"], 'text is quoted';
is_deeply [ explain_grid([ n => [qw(n-1 n0 n0xffffffffffffffff n5)] ], sub ($c) { $c->{n} !~ /^-|^0$/ && 'wrong' }) ],
  ['2 of 4 failed, exactly when: n >= 5'], 'numbers are ordered over all 64 bits';
is_deeply [ explain_grid([ name => [ map { "wv$_" } 1 .. 100 ] ], sub ($c) { $c->{name} eq 'v90' && 'wrong' }) ],
  ['1 of 100 failed, exactly when: name == v90'], 'an axis may have many words';

my $no_rule = qr/^\d+ of \d+ failed, and no short rule was found for them$/;
like((explain_grid([ shape => [qw(oa ob)] ], sub ($c) { $c->{shape} eq 'a' && 'wrong' }))[0],
    $no_rule, 'values that no expression names give no rule');
like((explain_grid([ n => [qw(n4096 n4KiB n1)] ], sub ($c) { $c->{n} eq '4KiB' && 'wrong' }))[0],
    $no_rule, 'two spellings of a number cannot be told apart');
srand 1;
like((explain_grid(\@axes, sub ($) { rand() < 0.3 && 'wrong' }))[0], $no_rule, 'noise has no rule');

subtest 'random rules, on whole and thinned matrices' => sub {
    my @comparisons = (
        "target == 'shm'", 'op == read', 'op != write', 'op == send', 'size >= 64', 'size <= 1024',
        'size >= 16384',   'size == 16', map { ("$_ in access", "$_ not in access") } qw(local remote atomic)
    );
    my @all = cases_of(@axes);
    my ($tried, $found, $no_longer, $untrue) = (0) x 4;
    for my $round (1 .. 120) {
        my $condition = join ' or ', map { '(' . join(' and ', (shuffle @comparisons)[ 0 .. rand 2 ]) . ')' } 0 .. rand 2;
        my $failure   = compiled($condition);
        my @cases     = $round % 2 ? @all : grep { rand() < 0.2 } @all;
        my ($line)    = explain_cases([ pairkeys @axes ], \@cases, $failure);
        next if !$line || $line =~ /all in the same way/;
        $tried++;
        my ($answer) = $line =~ /exactly when: (.*)/ or next;
        my $holds = compiled($answer);
        $found++;
        $no_longer++ if comparisons($answer) <= comparisons($condition);
        $untrue++    if any { $holds->($_) ne $failure->($_) } map { unmarked($_) } @cases;
    }
    cmp_ok $tried, '>', 90, 'most rules split the cases';
    is $untrue,    0,      '"exactly" is true of every case';
    is $found,     $tried, 'a rule is always found';
    is $no_longer, $tried, 'and is never longer than the one behind the failures';
};

subtest 'more cases than the sample holds' => sub {
    my $many = sub ($failure) {
        my @lines = map { ("wread\tn$_\t" . $failure->($_) . "\n", "wwrite\tn$_\t\n") } 1 .. 100_000;
        return (explainer(join('', @lines, "\n"), qw(op size)))[0];
    };
    is $many->(sub ($size) { $size >= 77_777 ? 'wrong' : '' }),
      '22224 of 200000 failed, exactly when: op == read and size >= 77777', 'the threshold is exact';
    is $many->(sub ($size) { $size != 54_321 ? 'wrong' : '' }) =~ tr/()//dr =~ s/(size \S+ \d+) or (size \S+ \d+)/join ' or ', sort $1, $2/er,
      '99999 of 200000 failed, exactly when: op == read and size <= 54320 or size >= 54322',
      'one pass among the failures is not overlooked';
    local $ENV{TMPDIR} = scratch('absent');
    like $many->(sub ($size) { $size == 1 ? 'wrong' : '' }), qr/^1 of 200000 failed; .* needs a temporary file/,
      'nothing is claimed when cases were lost';
};

done_testing;
