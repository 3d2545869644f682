use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use VerbsSuite qw(suite_passes_on);

suite_passes_on('6.1');
