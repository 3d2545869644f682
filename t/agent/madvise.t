# The operation madvise, on the memory of a libfabric region.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

plan skip_all => 'the fabric driver is not built' if !-x built('libexec/rdmaspec-fabric');

sub run_steps ($steps) {
    return run_spec(<<"YAML", qw(--provider shm));
driver: fabric
resources:
  buf: {type: mr, length: 192KiB}
  folder: {type: tmpdir}
tests:
  - {name: advice, steps: [$steps]}
YAML
}

passes(run_steps(<<'YAML' =~ s/\n/,/gr), 'dontneed discards the pages that it names, and no others');
{fill: {memory: buf, pattern: 1}}
{madvise: {memory: buf, advice: dontneed, offset: 64KiB, length: 64KiB}}
{verify: {memory: buf, length: 64KiB, pattern: 1}}
{verify: {memory: buf, offset: 64KiB, length: 64KiB, byte: 0}}
{verify: {memory: buf, offset: 128KiB, pattern: 1, pattern_start: 128KiB}}
YAML

for my $range ('offset: 1, length: 64KiB', 'length: 100', 'length: 256KiB', 'offset: 192KiB') {
    fails_with(run_steps("{madvise: {memory: buf, advice: dontneed, $range}}"), qr/are not whole \d+-byte pages of buf/, $range);
}
fails_with(run_steps('{madvise: {memory: folder, advice: dontneed}}'), qr/folder has no ordinary host memory/, 'no memory');

done_testing;
