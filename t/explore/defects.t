#!/usr/bin/perl
# Two defects are injected into libfabric: one needs another call before it, and one a long history.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

plan skip_all => 'needs libfabric' if !-e built('libexec/rdmaspec-fabric');
delete $ENV{FI_PROVIDER};

sub on_shm (@arguments) { return parse_tap(rdmaspec(@arguments, qw(--provider shm --timeout-scale 2))) }

sub with_defects (@arguments) {
    local @ENV{qw(LD_PRELOAD RDMASPEC_MUTANT)} = (built('t/mutants/fabric.so'), 'send:after=read write:nth=20');
    return on_shm(@arguments);
}

# The default seed meets each defect within so many. A change to the model deals other programs.
my $run = with_defects(qw(explore fabric --programs 24));
is scalar @{ $run->{cases} }, 2, 'they are two findings' or diag $run->{stdout};

my @specs = map { read_file($_) } glob scratch('findings/*');
note map { /(avoid: .*\n)/ } @specs;
ok scalar(grep { /avoid: .*\bread\b.*, / } @specs), 'one has a read before another action';
ok scalar(grep { /avoid: .*=\d+x/ } @specs),        'and the other a count';
for my $spec (@specs) {
    my @steps = $spec =~ /^ +- (?!\{?(?:when|op_context|local|remote|name):)/mg;
    cmp_ok scalar @steps, '<=', 25, 'in few steps';
}
fails_with with_defects(qw(run findings)), qr/./, 'their specs fail with the defects';
passes on_shm(qw(run findings)), 'and pass without them';

done_testing;
