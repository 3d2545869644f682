#!/usr/bin/perl
# Real reports in a real /dev/kmsg: rdmaspec runs inside a guest, as it would on a host of a lab.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use GuestKernel qw(need_guest kernel_modules);
use RdmaSpec    qw(:all);
use Test::More;

need_guest();
local $ENV{PATH} = "$ENV{PATH}:/usr/sbin:/sbin";
delete local $ENV{RDMASPEC_KERNEL_LOG};

# Copies of a module that warn as they load, of a conversion that printk does not know.
my %modules = kernel_modules();
my $warns   = $modules{sch_netem} =~ s/~Module signature appended~\n\z//r =~ s/netem: version/netem: %ysion /r;
write_file('net.ko',  $warns);
write_file('rdma.ko', $warns =~ s/sch_netem/rdma_flaw/gr);

# printk warns of that only once, unless it is told to forget.
write_file('load', <<'END');
rmmod sch_netem 2>/dev/null
rmmod rdma_flaw 2>/dev/null
echo 1 >/sys/kernel/debug/clear_warn_once
exec insmod "$1.ko"
END

# The strangers are older than the run. Each loads its module when a case asks, and then answers.
write_file('lab', <<"END");
mount -t debugfs none /sys/kernel/debug
sh load rdma
for module in net rdma; do
    mkfifo /run/ask-\$module /run/done-\$module
    (read -r _ </run/ask-\$module && exec sh load \$module 3>/run/done-\$module) &
done
@{[ built('rdmaspec') ]} run lab.yaml >root.tap
cp lab.yaml /dev/shm
setpriv --reuid=65534 env TMPDIR=/dev/shm @{[ built('rdmaspec') ]} run --match quiet /dev/shm/lab.yaml >user.tap
END
write_file('lab.yaml', <<'END');
rdmaspec: 2
driver: host
peers: [a, b]
timeout: 5min
tests:
  - {name: quiet, steps: [exec: ['true']]}
  - {name: noise, steps: [exec: [sh, -c, 'echo >/run/ask-net; cat /run/done-net']]}
  - {name: driver, steps: [exec: [sh, -c, 'echo >/run/ask-rdma; cat /run/done-rdma']]}
  - {name: own, steps: [exec: [sh, load, net]]}
  - {name: after, steps: [exec: ['true']]}
END

my $guest = command(built('libexec/rdmaspec-guest'), 'sh', 'lab');
my $run   = parse_tap({ stdout => read_file(scratch('root.tap')) });
my %case  = map { $_->{name} =~ /: (\w+)/ => $_ } @{ $run->{cases} };

is_deeply [ @{ $run->{tap_errors} }, sort grep { !$case{$_}{ok} } keys %case ], [qw(driver own)],
  "a warning fails a case if it is an RDMA module's, or its own program's"
  or diag @$guest{qw(stdout stderr)}, $run->{stdout};
like $case{driver}{message}, qr/\A\w+ on \w: the kernel complained: WARNING: .*Call Trace.*\[rdma_flaw\]/s, 'it is quoted';
is scalar(() = $case{$_}{message} =~ /complained/g), 1, "once for both peers of '$_'" for qw(driver own);
is_deeply [ $run->{stdout} =~ /^(.*)\n# the kernel complained about something else: WARNING: .*vsprintf/mg ],
  ['ok 2 - lab: noise'], "a stranger's warning in another module is only shown";
like read_file(scratch('user.tap')), qr{^# the kernel is not watched.*/dev/kmsg: }m,
  'a user who may not read the log is told';

done_testing;
