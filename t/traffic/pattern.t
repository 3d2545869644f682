use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);

# The program prints the TAP.
my $run = command(built('t/pattern_properties'));
print $run->{stdout};
print {*STDERR} $run->{stderr};
exit $run->{exit};
