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

# Replaces the endbr64 with which the module's first function begins.
sub write_patched ($name, $code) {
    my ($size, $offset) =
      map { hex } command('objdump', '-h', 'warns.ko')->{stdout} =~ /\.init\.text +(\w+) +\w+ +\w+ +(\w+)/;
    my $module = $netem;
    substr($module, $offset, $size) =~ s/\xf3\x0f\x1e\xfa/$code/ or die "no endbr64\n";
    return write_file($name, $module);
}
write_patched('oopses.ko', "\x0f\x0b\x90\x90");    # ud2
write_patched('hangs.ko',  "\xfa\xeb\xfe\x90");    # cli, and a jump to itself

# These run in the case before their fault, so that it needs little of its short deadline.
# The first version of the freezer holds even a process that has been killed.
write_file('ready-to-stick', <<'END');
mkdir /run/freezer && mount -t cgroup -o freezer none /run/freezer && mkdir /run/freezer/ice &&
    echo FROZEN >/run/freezer/ice/freezer.state && touch /dev/shm/first
END
write_file('ready-to-hang', <<'END');
for cpu in /sys/devices/system/cpu/cpu[1-9]; do echo 0 >$cpu/online; done
rmmod sch_netem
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
        shell_test('after slow',    'sh ready-to-stick'),
        shell_test('stuck',         'echo 0 >/run/freezer/ice/tasks', '3s'),
        shell_test('after stuck',   'test ! -e /dev/shm/first && sh ready-to-hang'),
        shell_test('hang',          'insmod hangs.ko', '5s'),
        shell_test('after hang',    $inside)),
    qw(--vm -j1 --artifacts kept)
);
my %case = map { $_->{name} =~ /: ([\w ]*\w)/ => $_ } @{ $run->{cases} };

is_deeply $run->{tap_errors}, [], 'the TAP is complete';
is $run->{exit}, 1, 'the run fails';
is_deeply [ sort grep { !$case{$_}{ok} } keys %case ], [qw(hang oops panic slow stuck warning)],
  'each fault costs its own case and no other'
  or diag $run->{stdout}, $run->{stderr};
like everything($case{warning}), qr/WARNING: .*vsprintf.*Call Trace/s,  'a warning is quoted';
my $frames = qr/(?:\n  (?:RIP: 0010:)?[\w.]+\+0x.*)+/;
like $case{oops}{message}, qr/panicked: .*invalid opcode.*\n  RIP: .*sch_netem\]$frames\z/,
  'an oops reads as its first line and its stack, whatever warned before';
like $case{panic}{message}, qr/panicked: .*sysrq triggered crash$frames\z/, 'so does a panic';
like $case{panic}{message}, qr/^  sysrq_handle_crash\+/m,                   'whose stack is its own';
like $case{hang}{message},  qr/the guest hung: .*\n  RIP: .*sch_netem\]$frames\z/, 'a hang shows where';
like read_file(scratch('kept/guest-console-1.log')), qr/invalid opcode.*RAX: /s,
  'the whole console is among the artifacts';
like everything($case{stuck}), qr/survives SIGKILL.*\(sh\) is blocked in:.*refrigerator/s,
  'so does a stuck process';
like $case{slow}{message},      qr/timed out/, 'a slow case times out';
unlike everything($case{slow}), qr/the guest/, 'and the guest is not blamed';
is_deeply survivors($$), [], 'nothing is left running';

subtest 'a panic under -j2, with two peers' => sub {
    my $both = run_spec(<<'END', '--vm', '-j2');
driver: host
peers: [a, b]
timeout: 2min
tests:
  - {name: bystander, steps: [exec: {argv: [sh, -c, 'touch /dev/shm/begun; sleep 1000']}]}
  - name: culprit
    steps:
      - exec: {argv: [sh, -c, 'until test -e /dev/shm/begun; do :; done; echo c >/proc/sysrq-trigger']}
  - {name: later, matrix: {n: [1, 2, 3]}, steps: [exec: {argv: ['true']}]}
END
    is_deeply [ map { 0 + $_->{ok} } @{ $both->{cases} } ], [ 0, 0, 1, 1, 1 ], 'fails those that are running'
      or diag $both->{stdout};
    is scalar(() = $_->{message} =~ /sysrq triggered crash/g), 1, 'and each quotes it once'
      for @{ $both->{cases} }[ 0, 1 ];
};

subtest 'QEMU ends with the engine' => sub {
    write_file('wait.yaml',
        "rdmaspec: 1\ndriver: host\ntests:\n" . shell_test('waits', 'touch up; sleep 1000'));
    for my $signal (qw(INT KILL)) {
        unlink scratch('up');
        my $job = start(built('rdmaspec'), 'run', '--vm', 'wait.yaml');
        ok eventually(sub { -e scratch('up') }) && marked_processes($$, qr/qemu/), 'a guest runs';
        kill $signal => $job->{pid};
        my $ended = parse_tap(finish($job));
        is_deeply survivors($$),        [], "nothing outlives SIG$signal";
        is_deeply $ended->{tap_errors}, [], 'and the TAP is complete' if $signal eq 'INT';
    }
};

subtest 'an interrupt ends a run whose guest no longer answers' => sub {
    unlink scratch('up');
    my $job = start(built('rdmaspec'), 'run', '--vm', 'wait.yaml');
    eventually(sub { -e scratch('up') });
    my @qemu = marked_processes($$, qr/qemu/);
    is kill(STOP => @qemu), 1, 'the guest is stopped';
    kill INT => $job->{pid};
    ok eventually(sub { !marked_processes($$, qr/qemu/) }, 50), 'it is ended without the patience for a host'
      or kill KILL => @qemu;
    my $ended = parse_tap(finish($job));
    is_deeply [ $ended->{exit}, @{ $ended->{tap_errors} } ], [130], 'with complete TAP';
};

subtest 'an interrupt ends a boot that would not' => sub {
    chmod 0755, write_file('bin/qemu-system-x86_64', "#!/bin/sh\ntouch booting\nexec sleep 1000\n");
    local $ENV{PATH} = scratch('bin') . ":$ENV{PATH}";
    my $job = start(built('rdmaspec'), 'run', '--vm', 'wait.yaml');
    eventually(sub { -e scratch('booting') });
    kill INT => $job->{pid};
    my $ended = parse_tap(finish($job));
    is_deeply [ $ended->{exit}, @{ $ended->{tap_errors} } ], [130], 'with complete TAP';
    is_deeply survivors($$), [], 'and nothing left running';
};

my $refused = rdmaspec('run', '--vm=5.10', 'wait.yaml');
like "$refused->{exit} $refused->{stderr}", qr/^2 .*no kernel '5.10'/s, 'a wrong kernel is a wrong call';

done_testing;
