package GuestKernel;

# The guest's default kernel, for tests that lay it out anew or damage a copy of a module.

use v5.36;

use Exporter qw(import);
use RdmaSpec qw(:all);
use Test::More;

our @EXPORT_OK = qw(lack_verbs need_guest cached_kernel kernel_modules);

my $folder;

# Ends the test file: as a skip, or in CI, which must not pass without real verbs, as a failure.
sub lack_verbs ($why) {
    die "$why\n" if $ENV{RDMASPEC_NEED_VERBS};
    return plan skip_all => $why;
}

sub need_guest () {
    lack_verbs('the guest needs an x86-64 host') if !-x built('libexec/rdmaspec-guest');
    lack_verbs('the guest needs the package qemu-system-x86')
      if command('qemu-system-x86_64', '--version')->{exit};
    my $prepared = command(built('libexec/rdmaspec-prepare-kernel'), '');
    chomp($folder = $prepared->{stdout});
    lack_verbs($folder) if $folder =~ /needs Debian's apt-get|no mirror of Debian/;
    die "$folder\n" if $prepared->{exit};
    return;
}

sub cached_kernel () { return read_file("$folder/kernel") }

# Maps each module's name to its bytes.
sub kernel_modules () {
    my $unpacked = command('cpio', '-idu', '-F', "$folder/modules.cpio");
    die "$unpacked->{stderr}\n" if $unpacked->{exit};
    opendir my $modules, scratch('modules') or die "modules: $!\n";
    return map { /^\d+-(.*)/ ? ($1 => read_file(scratch("modules/$_"))) : () } readdir $modules;
}

1;
