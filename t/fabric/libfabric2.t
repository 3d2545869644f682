# The shipped specs on libfabric 2, which make installs from conda-forge where micromamba is present.
# `make libfabric-releases` gives it another release, and that one's folder.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

my ($release, $library) = @ARGV == 2 && -d $ARGV[1] ? @ARGV : ('2.6', built('t/libfabric2'));
plan skip_all => 'needs micromamba, and then `make libfabric2`' if !-e "$library/libfabric.so.1";

local $ENV{LD_LIBRARY_PATH} = $library;
my $run = parse_tap(rdmaspec('run', '-j2', root('specs/fabric')));

like $run->{stdout}, qr/^# shm: .*libfabric \Q$release\E\b/m, "the library in use is $release";
is_deeply $run->{tap_errors}, [], 'the TAP is complete';
is_deeply [ map { "$_->{name}: $_->{message}" } grep { !$_->{ok} && !$_->{todo} } @{ $run->{cases} } ], [],
  'no case fails but for a known defect';

my @passing = grep { $_->{ok} && $_->{todo} && $_->{reason} !~ /^now and then/ } @{ $run->{cases} };
cmp_ok scalar @passing, '<=', 5, 'hardly any known defect is absent' or diag map { "$_->{name}\n" } @passing;

for my $provider (qw(shm sockets tcp tcp;ofi_rxm udp;ofi_rxd)) {
    my $passed = grep { $_->{ok} && !$_->{skip} && $_->{name} =~ /\[target=\Q$provider\E[] ]/ } @{ $run->{cases} };
    cmp_ok $passed, '>', 200, "$provider really ran";
}

done_testing;
