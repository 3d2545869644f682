# The shipped specs on the stand-in for EFA, with the default build under libfabric 2.6.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use EfaStandIn qw(need_libfabric check_suite);
use Test::More;

need_libfabric('2.6');
check_suite({ library => '2.6' }, scalar(grep { $_ eq 'whole' } @ARGV), 'efa', 'efa/efa-direct');

done_testing;
