#!/usr/bin/perl
# rdmaspec diff --pool.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use TapText  qw(:all);
use Test::More;

my $NAME = 's: t [target=a]';

# Each side is a list of runs, and each run a list of cases.
sub pooled ($old, $new, @options) {
    state $serial = 0;
    my @folders = map { $_ . ++$serial } qw(old new);
    for my $side (0, 1) {
        my $runs = ($old, $new)[$side];
        tap_file("$folders[$side]/$_.tap", @{ $runs->[$_] }) for keys @$runs;
    }
    my $run = rdmaspec(qw(diff --pool), @options, @folders);
    return "$run->{exit} $run->{stdout}$run->{stderr}";
}

sub placed ($handoff, @rates) {
    my $later = 0;
    my $case  = measured($NAME, map { [ 8192, $_, 1 ] } @rates);
    return [ $case =~ s/(size: 8192)/"$1\n      handoff_ns: $handoff" . ($later++ ? "\n      again: true" : '')/ger ];
}

my ($pass, $fail, $skip) = map { [$_] } passed($NAME), failed($NAME, 'wrong'), skipped($NAME, 'lacking');
like pooled([ ($pass) x 3 ], [$pass]), qr/^0 Cases: 1 in both runs, 0 only in the old/, 'the sides may have unequal numbers of runs';
like pooled([$pass], $_), qr/^1 New failures: 1\n.*wrong/s, 'one failure among reruns counts'
  for [ $fail, $pass, $skip ], [ $pass, $skip, $fail ];
like pooled([ $fail, $pass, $skip ], [$fail]), qr/^1 New failures: 1/, 'one pass among the old runs is enough for that';
like pooled([$pass], [ $pass, $skip ]), qr/^1 Passed, now skipped: 1/, 'and so does one skip';
like pooled([$pass], [ $pass, [ passed("$NAME # TODO defect") ] ], '--fail-on=stale'), qr/^1 /, 'and a stale entry';
like pooled([ [ @$pass, passed('s: u') ] ], [ $pass, [ passed('s: u') ] ]), qr/^0 Cases: 2 in both/, 'a rerun may be of some cases';

my @strict = '--fail-on=slower,not-compared';
my ($near, $far) = (placed(50, 100, 101, 99), placed(240, 40, 41, 39));
like pooled([$near], [$far], @strict), qr/^1 Not compared/, 'runs on unlike machines settle nothing';
like pooled([$near], [ $far, $near ], @strict), qr/^0 Cases/, 'until a rerun is like the other side';
like pooled([ $near, $far ], [ placed(240, 28, 29, 27) ], @strict), qr/^1 Slower.*40 -> 28 /s, 'which can show a loss too';

my @apart = (placed(50, 100, 100, 100), placed(50, 88, 88, 88));
like pooled([ (@apart) x 2 ], [ placed(50, 74, 74, 74) ], @strict), qr/^1 Slower.*94 -> 74 /s, 'more runs make the median surer';
like pooled([ placed(50, (100, 88) x 6) ], [ placed(50, 74, 74, 74) ], @strict), qr/^1 Not compared/, 'more passes of one run do not';
like pooled([ (@apart) x 2 ], [ placed(50, 81, 81, 81) ], @strict), qr/^1 Not compared/, 'the range between runs is part of the spread';

my $single = sub (@items) { return [ measured($NAME, map { [ @$_, 1 ] } @items) ] };
like pooled([ map { $single->([ 8, $_ ]) } 100, 101, 90 ], [ $single->([ 8, 30 ]) ], @strict), qr/100 -> 30 /, 'single figures give their median';
like pooled([ ($single->([ 8, 100 ], [ 8, 10 ])) x 2 ], [ $single->([ 8, 100 ], [ 8, 5 ]) ], @strict), qr/^1 Slower[^\n]*: 1\n.* 10 -> 5 /s,
  'what a case measures twice stays apart';
like pooled([ $single->([ 8, 100 ]), $single->([ 16, 100 ]) ], [ $single->([ 16, 50 ]) ], @strict), qr/^1 Slower.*size 16/s,
  'a size that only a later run has is kept';

done_testing;
