package EfaStandIn;

# Running rdmaspec on the stand-in for EFA, under libfabric's real efa provider.

use v5.36;

use Exporter qw(import);
use RdmaSpec qw(:all);
use Test::More;

our @EXPORT_OK = qw(need_libfabric on_stand_in run_on_stand_in check_suite);

my %folders = ('1.22' => built('t/libfabric-1.22'), '2.6' => built('t/libfabric2'));

sub need_libfabric (@versions) {
    plan skip_all => 'needs micromamba, and then `make all-tests`' if grep { !-e "$folders{$_}/libfabric.so.1" } @versions;
    return;
}

# `setup` has a `library`, or a `program` that finds its own; and may have a `model`.
sub on_stand_in ($setup, @arguments) {
    local $ENV{LD_LIBRARY_PATH} = $setup->{program} ? '' : $folders{ $setup->{library} };
    local $ENV{ASAN_OPTIONS}    = join ':', $ENV{ASAN_OPTIONS} // (), 'verify_asan_link_order=0';

    # The others take long to load.
    local $ENV{FI_PROVIDER} = 'efa,shm';
    return command(built('t/efa-stand-in'), '--model', $setup->{model} // 'efa2', $setup->{program} // built('rdmaspec'), @arguments);
}

sub run_on_stand_in ($setup, @arguments) {
    return parse_tap(on_stand_in($setup, qw(run --provider efa), @arguments));
}

# No case fails, and at least so many really pass on each target.
sub is_green ($name, $run, %least) {
    my @cases = @{ $run->{cases} };
    return subtest $name => sub {
        like $run->{stdout}, qr/^# efa\b.* firmware stand-in/m, 'the header says that this is a stand-in';
        is_deeply [ @{ $run->{tap_errors} }, map { "$_->{name}: $_->{message}" } grep { !$_->{ok} && !$_->{todo} } @cases ], [],
          'no case fails but for a known defect' or diag map { "$_->{name}: $_->{message}\n" } grep { !$_->{ok} && !$_->{todo} } @cases;
        for my $target (sort keys %least) {
            my %count = map { $_ => 0 } qw(pass known skip);
            $count{ $_->{skip} ? 'skip' : $_->{ok} ? 'pass' : 'known' }++ for grep { $_->{name} =~ /\[target=\Q$target\E[] @]/ } @cases;
            cmp_ok $count{pass}, '>=', $least{$target}, "$target: $count{pass} pass, $count{known} known, $count{skip} skip";
        }
    };
}

# The shipped specs on these targets. Unless `whole`, the streams of RMA are a sample.
sub check_suite ($setup, $whole, @targets) {
    my $rma      = root('specs/fabric/rma_bandwidth.yaml');
    my @others   = grep { $_ ne $rma } glob root('specs/fabric/*.yaml');
    my @sample   = $whole ? () : ('--exclude-tags', 'memory', '--match', '^(?!.*multiple).*delivery_complete');
    my @far      = ('--peer', 'server=env EFA_STAND_IN_HOST=1');
    my $emulated = { %$setup, model => 'efa0' };
    my $each     = sub ($count) { return map { $_ => $count } @targets };

    is_green 'all but the streams of RMA', run_on_stand_in($setup, '-j2', @others), $each->(200), efa => 320;
    is_green 'the streams of RMA', run_on_stand_in($setup, '-j2', @sample, $rma), $each->($whole ? 100 : 50);
    is_green 'device selection', run_on_stand_in($setup, @far, root('specs/fabric/device_selection.yaml')), $each->(2), efa => 4;
    is_green 'RMA that is emulated, between two hosts',
      run_on_stand_in($emulated, '-j2', @far, '--exclude-tags', 'memory', '--match', $whole ? '.' : 'left to the caller.*=manual', $rma),
      efa => $whole ? 100 : 6;
    is_green 'protection where RMA is emulated', run_on_stand_in($emulated, '-j2', root('specs/fabric/protection.yaml')) if $whole;
    return;
}

1;
