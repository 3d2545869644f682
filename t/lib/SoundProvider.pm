package SoundProvider;

# A libfabric provider for tests that are about rdmaspec's traffic, and so need one without defects.

use v5.36;

use Exporter qw(import);
use RdmaSpec qw(:all);

our @EXPORT_OK = qw(sound_provider);

# shm is the fastest. Between these versions it gives a write with CQ data the wrong flags, as its profile says.
sub sound_provider () {
    my $run = run_spec(<<'END', qw(--provider shm));
driver: fabric
tests: [{name: shm has the defect, steps: [assert: library > '1.22' and library < '2.6']}]
END
    return $run->{exit} == 0 ? 'tcp' : 'shm';
}

1;
