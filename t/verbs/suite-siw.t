use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use VerbsSuite qw(suite_passes_on_siw);

suite_passes_on_siw();
