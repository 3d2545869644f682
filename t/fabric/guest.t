# libfabric's verbs providers on Soft-RoCE, which need modes that the software providers do not:
# FI_MR_LOCAL, FI_MR_PROV_KEY, FI_MR_VIRT_ADDR, FI_RX_CQ_DATA and FI_MSG_PREFIX.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use GuestKernel qw(need_guest);
use RdmaSpec    qw(:all);
use Test::More;

need_guest();

# Emulation is slow, so one test stands for each area. Each with the target that must pass it.
my %tests = (
    'a message arrives whole'                => [ 'verbs', 'verbs;ofi_rxm' ],
    'a tagged message arrives whole'         => ['verbs;ofi_rxm'],
    'a datagram arrives whole.*plain'        => ['verbs'],
    'a read has its data.*op=read]'          => [ 'verbs', 'verbs;ofi_rxm' ],
    'a long write with CQ data'              => [ 'verbs', 'verbs;ofi_rxm' ],
    'a comparison uses all 64 bits'          => ['verbs;ofi_rxm'],
    'a request and its acceptance carry'     => ['verbs'],
    'a region may be registered before'      => [ 'verbs', 'verbs;ofi_rxm' ],
);
my @files = map { root("specs/fabric/$_.yaml") } qw(messages tagged datagrams rma atomics connections regions);
my $match = '^(?!.*ofi_rxd).*(' . join('|', sort keys %tests) . ')';
my $run   = parse_tap(rdmaspec(qw(run --vm --timeout-scale 4 --provider verbs --match), $match, @files));

is_deeply $run->{tap_errors}, [], 'the TAP is complete' or diag $run->{stderr};
is_deeply [ map { "$_->{name}: $_->{message}" } grep { !$_->{ok} && !$_->{todo} } @{ $run->{cases} } ], [],
  'no case fails but for a known defect';

my @passed = map { $_->{name} } grep { $_->{ok} && !$_->{skip} } @{ $run->{cases} };
for my $test (sort keys %tests) {
    for my $target (@{ $tests{$test} }) {
        ok scalar(grep { /$test/ && /\[target=\Q$target\E[] ]/ } @passed), "$target: $test";
    }
}

done_testing;
