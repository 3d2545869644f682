package EfaStandIn;

# Running rdmaspec on the stand-in for EFA, under libfabric's real efa provider.

use v5.36;

use Exporter qw(import);
use RdmaSpec qw(:all);
use Test::More;

our @EXPORT_OK = qw(need_libfabric on_stand_in run_on_stand_in suite_is_green @SECOND_HOST);

our @SECOND_HOST = ('--peer', 'server=env EFA_STAND_IN_HOST=1');

my %folders = ('1.22' => built('t/libfabric-1.22'), '2.6' => built('t/libfabric2'));

sub need_libfabric (@versions) {
    plan skip_all => 'needs micromamba, and then `make all-tests`' if grep { !-e "$folders{$_}/libfabric.so.1" } @versions;
    return;
}

# `setup` has `library`, and may have `model` and `program`.
sub on_stand_in ($setup, @arguments) {
    local $ENV{LD_LIBRARY_PATH} = $folders{ $setup->{library} };
    local $ENV{ASAN_OPTIONS}    = join ':', $ENV{ASAN_OPTIONS} // (), 'verify_asan_link_order=0';

    # The others take long to load.
    local $ENV{FI_PROVIDER} = 'efa,shm';
    return command(built('t/efa-stand-in'), '--model', $setup->{model} // 'efa2', $setup->{program} // built('rdmaspec'), @arguments);
}

sub run_on_stand_in ($setup, @arguments) {
    return parse_tap(on_stand_in($setup, qw(run --provider efa), @arguments));
}

# No case fails, and at least so many really pass on each target.
sub suite_is_green ($run, %least) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    my @cases = @{ $run->{cases} };
    like $run->{stdout}, qr/^# efa\b.* firmware stand-in/m, 'the header says that this is a stand-in';
    is_deeply [ @{ $run->{tap_errors} }, map { "$_->{name}: $_->{message}" } grep { !$_->{ok} && !$_->{todo} } @cases ], [],
      'no case fails but for a known defect';
    for my $target (sort keys %least) {
        my $passed = grep { $_->{ok} && !$_->{skip} && !$_->{todo} && $_->{name} =~ /\[target=\Q$target\E[] @]/ } @cases;
        cmp_ok $passed, '>=', $least{$target}, "$target really ran";
    }
    return;
}

1;
