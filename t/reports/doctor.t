#!/usr/bin/perl
# rdmaspec doctor. A copy of the program finds whichever workers the test puts beside it.

use v5.36;

use File::Copy qw(cp);
use FindBin;
use lib "$FindBin::Bin/../lib";
use GuestKernel qw(need_guest);
use RdmaSpec    qw(:all);
use Test::More;

my $mend = qr/\n +to mend it: /;

my $run = rdmaspec('doctor');
is $run->{exit}, 0, 'it runs';
like $run->{stdout},   qr/^  ok .*\btcp\b/m,                  'it finds providers';
unlike $run->{stdout}, qr/^  problem .*\n(?! +to mend it)/m, 'every problem has its command';
like command('sh', '-c', 'ulimit -l 64 && exec "$0" doctor', built('rdmaspec'))->{stdout},
  qr/problem .*(memlock|locked).*$mend.*(ulimit|memlock)/i, 'a low memlock limit';
like command('env', 'FI_PROVIDER=absent', built('rdmaspec'), 'doctor')->{stdout}, qr/problem .*(provider|FI_PROVIDER).*$mend/, 'a missing provider';

$run = command('env', 'PATH=' . scratch(), built('rdmaspec'), 'doctor');
like $run->{stdout}, qr/qemu\S+ is missing.*${mend}sudo apt-get install qemu-system-x86$/m, 'no QEMU';
like $run->{stdout}, qr/heaptrack is missing.*${mend}sudo apt-get install heaptrack$/m,     'no heaptrack';

chmod 0755, write_file('copy/libexec/rdmaspec-fabric', qq(#!/bin/sh\necho junk\necho '{"found":"something"}'\nkill -SEGV \$\$\n));
cp(built('rdmaspec'), scratch('copy/rdmaspec')) or die "cp: $!\n";
write_file("copy/libexec/rdmaspec-$_.json", read_file(built("libexec/rdmaspec-$_.json"))) for qw(fabric host);
write_file('copy/libexec/rdmaspec-verbs.json', command(built('drivers/verbs/unbuilt'), '--describe')->{stdout});
$run = command(scratch('copy/rdmaspec'), 'doctor');
like $run->{stdout}, qr/The verbs driver\n  problem  not built$mend.*libibverbs-dev/, 'a driver that was not built';
like $run->{stdout}, qr/ok +something\n  problem .*crashed: Segmentation fault\nThe host/, 'a driver that crashes';
is $run->{exit}, 1, 'which fails the command';

subtest 'in a guest' => sub {
    need_guest();
    # Without the fabric driver, which is slow to look around under emulation.
    unlink scratch('copy/libexec/rdmaspec-fabric.json');
    cp(built("libexec/$_"), scratch("copy/libexec/$_")) or die "cp: $!\n" for qw(rdmaspec-verbs rdmaspec-verbs.json);
    my $doctor = 'copy/rdmaspec doctor';
    my ($well, $down, $none) = split /^---\n/m, command(built('libexec/rdmaspec-guest'), 'sh', '-c', <<~"END")->{stdout};
        $doctor; echo ---
        ip link set veth0 down; $doctor; echo ---
        rdma link delete rxe0; rdma link delete rxe1; $doctor
        END
    like $well, qr/^  ok +rxe0: active.*GID/m,                         'a working device';
    like $down, qr/rxe0 is down${mend}sudo ip link set veth0 up$/m, 'a port that is down';
    like $none, qr/no verbs device$mend.*--vm/,                       'no device';
};

done_testing;
