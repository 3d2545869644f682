# What needs a newer library, such as FLUSH and ibv_reg_mr_ex, with the driver built against conda-forge's rdma-core.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use VerbsSuite qw(need_verbs_guest);

my $drivers = built('t/rdma-core/libexec');
plan skip_all => 'needs micromamba, and then `make newest-rdma-core`' if !-x "$drivers/rdmaspec-verbs";
need_verbs_guest();

sub run_on ($kernel, $stems, @options) {
    return parse_tap(rdmaspec('run', "--vm=$kernel", qw(--device rxe0), @options, map { root("specs/verbs/$_.yaml") } @$stems));
}

ok(read_file("$drivers/rdmaspec-verbs.json") eq read_file(built('libexec/rdmaspec-verbs.json')),
    'both builds take the same specs');

my $run = run_on('6.12', ['flush'], qw(--match wrong.key));
if ($run->{stdout} =~ /libibverbs (\d+)/ && $1 < 45) {
    like($run->{cases}[0]{reason}, qr/lacks flush/, 'with a library that has no FLUSH, its tests skip');
}
else {
    passes($run, "the system's library has FLUSH too");
}

local $ENV{RDMASPEC_DRIVERS} = $drivers;
$run = run_on('6.12', [qw(flush atomic_write)]);
like($run->{stdout}, qr/^# rxe0: .* libibverbs 65\./m, 'the library is found in its own prefix');
passes($run, 'FLUSH and atomic writes pass');

passes(run_on('6.12', [qw(mr_extended pages cm_sync)], '--match', 'way=extended]|extended reg|too late|can be destroyed'),
    'ibv_reg_mr_ex works, and the defects of older libraries are gone');

$run = parse_tap(rdmaspec(qw(run --vm=6.12 --device client=rxe0 --device server=rxe1 --match), '^wire_.*: a flush', root('specs/verbs')));
ok($run->{exit} == 0 && 2 == grep({ !$_->{skip} } @{ $run->{cases} }), 'on the wire, FLUSH fails only where a defect is known') or diag($run->{stdout});

$run = run_on('newest', ['mr_on_demand']);
is($run->{exit}, 0, 'on-demand paging fails only where a defect is known') or diag($run->{stdout}, $run->{stderr});
cmp_ok(scalar(grep { $_->{ok} && !$_->{skip} } @{ $run->{cases} }), '>=', 12, '... and really runs');

local $ENV{LD_PRELOAD} = built('t/pinning.so');
fails_with(run_on('newest', ['mr_on_demand'], qw(--match discarded)), qr/^verify on \w+: \w+ differs/,
    'a device that pins the pages fails every test that discards them');

done_testing;
