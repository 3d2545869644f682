#!/usr/bin/perl
# Real warnings, oopses, panics and hangs of the guest's kernel, under --vm.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Await       qw(eventually marked_processes survivors);
use GuestKernel qw(need_guest kernel_modules);
use RdmaSpec    qw(:all);
use Test::More;

need_guest();
local $ENV{TEST_MARK} = $$;
local $ENV{PATH}      = "$ENV{PATH}:/usr/sbin:/sbin";

# Copies of a module that the guest can do without, each with a bug. A signature would not match.
my %modules = kernel_modules();
my $netem   = $modules{sch_netem} =~ s/~Module signature appended~\n\z//r;

# printk warns of a conversion that it does not know.
write_file('warns.ko', $netem =~ s/netem: version/netem: %ysion /r);

# Each function begins with endbr64, which becomes an invalid instruction in the first to run.
my ($size, $offset) = map { hex }
  command('objdump', '-h', 'warns.ko')->{stdout} =~ /\.init\.text +(\w+) +\w+ +\w+ +(\w+)/;
substr($netem, $offset, $size) =~ s/\xf3\x0f\x1e\xfa/\x0f\x0b\x90\x90/ or die "no endbr64\n";
write_file('oopses.ko', $netem);

write_file('hang', <<'END');
echo -1 >/proc/sys/kernel/sched_rt_runtime_us
chrt -f -p 99 $$
for cpu in $(seq 1 $(($(nproc) - 1))); do taskset -c $cpu sh -c 'while :; do :; done' & done
taskset -c 0 sh -c 'while :; do :; done'
END

sub shell_test ($name, $script, $timeout = '60s') {
    return "  - {name: $name, timeout: $timeout, steps: [exec: {argv: [sh, -c, '$script']}]}\n";
}

sub everything ($case) {
    return join "\n", map { ref ? @$_ : $_ } values %{ $case->{yaml} // {} };
}

my $inside = 'test -d /sys/class/infiniband/rxe1';
my $run    = run_spec(
    join('',
        "driver: host\ntests:\n",
        shell_test('first',         "$inside && touch /dev/shm/first"),
        shell_test('warning',       'rmmod sch_netem && insmod warns.ko'),
        shell_test('after warning', 'test -e /dev/shm/first'),
        shell_test('oops',          'rmmod sch_netem && insmod oopses.ko'),
        shell_test('after oops',    "$inside && test ! -e /dev/shm/first"),
        shell_test('panic',         'echo c >/proc/sysrq-trigger'),
        shell_test('after panic',   $inside),
        shell_test('slow',          'sleep 1000', '1s'),
        shell_test('after slow',    $inside),
        shell_test('hang',          'sh hang', '5s'),
        shell_test('after hang',    $inside)),
    '--vm', '-j1'
);
my %case = map { $_->{name} =~ /: ([\w ]*\w)/ => $_ } @{ $run->{cases} };

is_deeply $run->{tap_errors}, [], 'the TAP is complete';
is $run->{exit}, 1, 'the run fails';
is_deeply [ sort grep { !$case{$_}{ok} } keys %case ], [qw(hang oops panic slow warning)],
  'each fault costs its own case and no other'
  or diag $run->{stdout}, $run->{stderr};
like everything($case{warning}), qr/WARNING: .*vsprintf.*Call Trace/s,     'a warning is quoted';
like everything($case{oops}),    qr/invalid opcode.*sch_netem/s,           'an oops is quoted';
like everything($case{panic}),   qr/panicked.*sysrq triggered crash/s,     'a panic is quoted';
like everything($case{hang}),    qr/the guest hung.*RIP/s,                 'a hang shows where';
like $case{slow}{message},       qr/timed out/,                            'a slow case times out';
unlike everything($case{slow}), qr/the guest/, 'and the guest is not blamed';
is_deeply survivors($$), [], 'nothing is left running';

subtest 'QEMU ends with the engine' => sub {
    write_file('wait.yaml', "rdmaspec: 1\ndriver: host\ntests:\n" . shell_test('waits', 'touch up; sleep 1000'));
    for my $signal (qw(INT KILL)) {
        unlink scratch('up');
        my $job = start(built('rdmaspec'), 'run', '--vm', 'wait.yaml');
        ok eventually(sub { -e scratch('up') }) && marked_processes($$, qr/qemu/), 'a guest runs';
        kill $signal => $job->{pid};
        my $ended = parse_tap(finish($job));
        is_deeply survivors($$), [], "nothing outlives SIG$signal";
        is_deeply $ended->{tap_errors}, [], 'and the TAP is complete' if $signal eq 'INT';
    }
};

my $refused = rdmaspec('run', '--vm=5.10', 'wait.yaml');
like "$refused->{exit} $refused->{stderr}", qr/^2 .*no kernel '5.10'/s, 'a wrong kernel is a wrong call';

done_testing;
