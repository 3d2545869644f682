#!/usr/bin/perl
# The planner finishes, refuses or can be interrupted, however hard `exclude` makes it.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use Await    qw(eventually);
use RdmaSpec qw(:all);
use Test::More;
use List::Util qw(sum);

my @axes = map { "a$_" } 0 .. 9;
my $sum  = join ' + ', @axes;

sub spec ($combine, $axes, $exclude) {
    my $matrix = join ', ', map { "$_: [1, 2, 3, 4, 5]" } @$axes;
    return write_file('spec.yaml',
        "rdmaspec: 2\ndriver: host\ntests:\n  - {name: t, combine: $combine, steps: [assert: true], matrix: {$matrix},\n     exclude: ['$exclude']}\n");
}

spec('pairwise', \@axes, "$sum > 16");
my @rows = map { [/=(\d)/g] } split /\n/, rdmaspec(qw(list spec.yaml))->{stdout};
my %pairs;
for my $row (@rows) {
    for my $i (0 .. 9) { $pairs{"$i $row->[$i] $_ $row->[$_]"} = 1 for 0 .. $i - 1 }
}
is(scalar(grep { sum(@$_) > 16 } @rows), 0, 'a limit on a sum of ten axes holds in every case');

# Beside eight ones, two values may add up to 8: all but three of their 25 pairs.
is(scalar keys %pairs, 45 * 22, 'and every pair that it allows is there');

spec('pairwise', \@axes, "($sum) / 17 > 0");
my $refused = rdmaspec(qw(check spec.yaml));
like("$refused->{exit} $refused->{stderr}", qr/\A2 spec.yaml:5:16: 'exclude' leaves too few cases/, 'what cannot be finished is refused');

spec('pairwise', \@axes, "($sum) * hosts > 16");
fails_with(parse_tap(rdmaspec(qw(run spec.yaml))), qr/'exclude' leaves too few cases/, 'also when only the facts make it so');

# Counting these takes a long while, and would end with a list of one case.
spec('all', \@axes, join ' + ', ($sum) x 8, '0 > 80');
my $job = start(built('rdmaspec'), qw(list spec.yaml));
eventually(sub { hex((read_file("/proc/$job->{pid}/status") =~ /^SigCgt:\s*\w*(\w{4})$/m)[0]) & 1 << 14 });
kill TERM => $job->{pid};
is_deeply([ @{ finish($job) }{qw(exit stdout)} ], [ 128 + 15, '' ], 'SIGTERM ends a long count');

done_testing;
