# The suite on correct providers that have no profile and lack different things: see lacking.h.
# A case may fail only where the real provider underneath has a known defect.
# Under `prove --norc FILE :: all`, each runs the whole suite but for its bandwidth tests.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

delete $ENV{FI_PROVIDER};

# What each lacks, the files in which that matters most, and how many of their cases must pass.
my @providers = (
    [
        'msg dgram tagged atomic rma_write secondary order cancel options waits contexts av_extras'
          . ' unregistered max_msg_size=1024 inject_size=0 iov_limit=1 cq_data_size=0',
        [qw(addressing completions messages protection receives rma truncation)], 50
    ],
    [
        'rdm dgram rma_read counters delivery_complete resource_mgmt'
          . ' unregistered max_msg_size=8928 inject_size=8 iov_limit=2 tag_mask=0xffffffff',
        [qw(counters endpoints rma semantics tagged)], 50
    ],
    [ 'msg dgram untagged rich_atomics atomic_count=1', [qw(atomics protection)], 30 ],
);
my $everything = grep { $_ eq 'all' } @ARGV;
my @all_files  = grep { !/bandwidth/ } glob root('specs/fabric/*.yaml');

sub without_target ($case) { return $case->{name} =~ s/\[target=[^] ]+/[/r }

# Those of the failed cases that are no known defect of sockets itself.
sub unexplained ($files, @failed) {
    return [] if !@failed;
    my @names = map { ('--case', $_->{name} =~ s/target=lacking/target=sockets/r) } @failed;
    my $real  = parse_tap(rdmaspec(qw(run --provider sockets), @names, @$files));
    my %known = map { without_target($_) => 1 } grep { $_->{todo} } @{ $real->{cases} };
    return [ map { "$_->{name}: $_->{message}" } grep { !$known{ without_target($_) } || $_->{message} =~ /SIGABRT/ } @failed ];
}

sub lacking ($lacks, @arguments) {
    local @ENV{qw(LD_PRELOAD LACKING)} = (built('t/lacking.so'), $lacks);
    return parse_tap(rdmaspec(qw(run --provider lacking), @arguments));
}

for my $provider (@providers) {
    my ($lacks, $stems, $least) = @$provider;
    my @files = $everything ? @all_files : map { root("specs/fabric/$_.yaml") } @$stems;
    my $run   = lacking($lacks, @files);
    my @cases = @{ $run->{cases} };
    note "without $lacks";
    is_deeply $run->{tap_errors},                             [], 'the TAP is complete' or diag $run->{stderr};
    is_deeply [ grep { $_->{todo} } @cases ],                 [], 'no profile is chosen';
    is_deeply unexplained(\@files, grep { !$_->{ok} } @cases), [], 'nothing fails for what it lacks';
    my $passed = grep { $_->{ok} && !$_->{skip} } @cases;
    cmp_ok $passed, '>=', $least, "$passed of @{[ scalar @cases ]} cases pass, and @{[ scalar grep { !$_->{ok} } @cases ]} fail";
}

my $too_long = write_file('long.yaml', <<"YAML");
rdmaspec: 2
driver: fabric
include: ['@{[ root('specs/fabric/fixtures.yaml') ]}']
tests:
  - {name: t, use: [pair], steps: [{send: {ep: client.ep, local: client.buf}}]}
YAML
fails_with lacking('max_msg_size=1024', $too_long), qr/send on client: crashed with SIGABRT/, 'a breach is caught';

done_testing;
