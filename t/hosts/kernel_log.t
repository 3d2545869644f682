#!/usr/bin/perl
# Whom a report of the kernel fails. Files stand for the hosts' logs; kernel_guest.t has a real one.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

local $ENV{RDMASPEC_LOCK}       = scratch('lock');
local $ENV{RDMASPEC_KERNEL_LOG} = scratch('near');
my @far      = ('--peer', 'b=env RDMASPEC_KERNEL_LOG=' . scratch('far'));
my $sees_ids = (stat '/proc/self/ns/pid')[1] == 0xeffffffc;

# sh say LOG REPORT [PID [NAME]]
write_file('say', <<'END');
awk -v n="$(wc -l <"$1")" '{ print "4," n + NR ",0,-;" $0 }' "$2" |
    sed "s/@PID@/${3:-1}/; s/@NAME@/${4:-init}/" >"records$$"
cat "records$$" >>"$1"
END

sub warning ($where, @frames) {
    return join '', map { "$_\n" } '------------[ cut here ]------------',
      "WARNING: CPU: 0 PID: \@PID\@ at $where", 'Modules linked in: rdma_rxe ib_uverbs i915 ib_core',
      'CPU: 0 UID: 0 PID: @PID@ Comm: @NAME@ Not tainted 6.12.0 #1', 'Call Trace:', map({ " $_" } @frames),
      '---[ end trace 0000000000000000 ]---';
}

my $gpu   = 'drivers/gpu/drm/i915/intel_pm.c:7 intel_rest+0x1/0x9 [i915]';
my $task  = 'CPU: 1 PID: 1 Comm: init Not tainted 6.12.0 #1';
my @timer = ('<IRQ>', 'intel_irq+0x1/0x9 [i915]', '</IRQ>', '<TASK>', 'asm_common_interrupt+0x22/0x40');
my %noise = (
    gpu         => warning($gpu),
    leftover    => warning($gpu, '? rxe_post_send+0x1/0x9 [rdma_rxe]'),
    interrupt   => warning($gpu, @timer, 'rxe_post_send+0x1/0x9 [rdma_rxe]'),
    chatter     => warning($gpu) . "rdma_rxe: in rxe_get+0x1/0x9\n",
    lookalike   => warning('mm/cma.c:7 cma_alloc+0x1/0x9', 'fib_lookup+0x1/0x9'),
    paused      => "rcu: INFO: rcu_preempt self-detected stall on CPU\n"
      . "rcu: rcu_preempt kthread timer wakeup didn't happen for 6286 jiffies!\nRIP: 0010:rxe_icrc+0x1/0x9 [rdma_rxe]\n",
    stuck_cpu   => "watchdog: BUG: soft lockup - CPU#1 stuck for 22s!\nCPU: 1 PID: 99999999 Comm: rdmaspec-verbs\n",
    hung_backup => "INFO: task init:1 blocked for more than 120 seconds.\nCall Trace:\n nfs_wait+0x1/0x9 [nfs]\n",
);
my %trouble = (
    rxe      => warning('drivers/infiniband/sw/rxe/rxe_pool.c:2 __rxe_cleanup+0x1/0x9 [rdma_rxe]'),
    built_in => warning('lib/refcount.c:28 refcount_warn_saturate+0x1/0x9', '__ib_umem_release+0x1/0x9'),
    module   => warning('lib/list_debug.c:9 list_del+0x1/0x9',              'destroy_qp_common+0x1/0x9 [mlx5_ib]'),
    kasan    => "=========\nBUG: KASAN: slab-use-after-free in siw_qp_put+0x1/0x9 [siw]\n$task\nCall Trace:\n=========\n",
    ubsan    => "UBSAN: shift-out-of-bounds in drivers/infiniband/core/verbs.c:7:1\n",
    lockdep  => "WARNING: possible circular locking dependency detected\n(&id->lock), at: ucma_close+0x1/0x9\n",
    oops     => "BUG: kernel NULL pointer dereference\nOops: 0002 [#1]\n$task\nRIP: 0010:efa_poll+0x1/0x9 [efa]\n",
    slab     => "BUG kmalloc-64 (Not tainted): Poison overwritten\nAllocated in irdma_create_cq+0x1/0x9 [irdma]\n",
    hung     => "INFO: task kworker/0:1:2 blocked for more than 120 seconds.\nWorkqueue: ib_cm work\nCall Trace:\n",
    lockup   => "watchdog: BUG: soft lockup - CPU#1 stuck for 22s!\nCall Trace:\n asm_sysvec_apic_timer_interrupt+0x1/0x9\n"
      . " rxe_requester+0x1/0x9 [rdma_rxe]\n",
);
write_file($_, $noise{$_} // $trouble{$_}) for keys %noise, keys %trouble;

# Each argument is a case's steps. The logs begin with an old report.
sub run_cases ($options, @steps) {
    write_file($_, '') and command('sh', 'say', $_, 'rxe') for qw(near far);
    my $tests = join '', map { "  - {name: t$_, steps: [$steps[$_]]}\n" } 0 .. $#steps;
    return run_spec("driver: host\npeers: [a, b]\ntests:\n$tests", @$options);
}

sub says ($words, $peer = 'a') { return "{exec: [sh, -c, 'sh say $words'], peer: $peer}" }
sub verdicts ($run) { return join ' ', @{ $run->{tap_errors} }, map { $_->{ok} ? 'ok' : 'failed' } @{ $run->{cases} } }
sub comments ($run) { return [ $run->{stdout} =~ /^# (the kernel.*)/mg ] }
sub complaints ($run) { return scalar(() = $run->{stdout} =~ /kernel (?:of \w+ )?complained/g) }

my $quiet = 'exec: ["true"]';
my $run   = run_cases([], $quiet);
is_deeply [ verdicts($run), comments($run) ], [ 'ok', [] ], 'an old report is passed over';

for my $name (sort keys %trouble) {
    $run = run_cases([], $quiet, says("near $name"), $quiet);
    is_deeply [ verdicts($run), complaints($run) ], [ 'ok failed ok', 1 ], "$name fails its case, once" or diag $run->{stdout};
}
like $run->{cases}[1]{message}, qr/^\w+ on \w: the kernel complained: UBSAN: shift/, 'and is quoted';

for my $name (sort keys %noise) {
    $run = run_cases([], says("near $name"), $quiet);
    my ($first) = $noise{$name} =~ s/\@PID\@/1/r =~ /^(\w.*)/m;
    is_deeply [ verdicts($run), comments($run) ], [ 'ok ok', ["the kernel complained about something else: $first"] ],
      "$name is shown once, and fails nothing";
}
write_file('both', $noise{hung_backup} . $trouble{kasan});
$run = run_cases([], says('near both'));
is_deeply [ $run->{cases}[0]{message} =~ /complained: (\w+)/g, scalar @{ comments($run) } ], [ 'BUG', 1 ],
  'noise and trouble that come together are told apart';

is verdicts(run_cases([], says('near gpu 99999999 rdmaspec-verbs'), says('near interrupt 99999999 rdmaspec-verbs'))),
  'failed ok', "any report in a worker counts, unless it is an interrupt's";

SKIP: {
    skip "the kernel's process ids are not this namespace's", 4 if !$sees_ids;
    is verdicts(run_cases([], says('near gpu $$$$'), says('near gpu $(b.pid)'), says('near gpu `sh -c "echo \$$$$"`'))),
      'failed failed failed', "so does one in a case's program, in its other peer, or in a program that has ended";

    my @until = map { "until test -e $_; do sleep 0.05; done" } qw(begun said);
    my @pair  = map { "exec: [sh, -c, '$_']" } "touch begun; $until[1]", "$until[0]; sh say near WHAT; touch said";
    for my $each ([ 'rxe $pid', 'ok failed', 'its own case alone' ], [ 'rxe 1', 'failed failed', 'all that run' ]) {
        unlink map { scratch($_) } qw(begun said);
        is verdicts(run_cases(['-j2'], (map { s/WHAT/$each->[0]/r } @pair), ($quiet) x 2)), "$each->[1] ok ok",
          "under -j, a report about $each->[0] fails $each->[2]";
    }
    is verdicts(run_cases([], says('near gpu $(b.pid)') . ', kill: b', $quiet)), 'failed ok',
      'a peer that is killed takes no report with it';
}

$run = run_cases(\@far, says('far rxe'), says('far gpu'), says('near rxe'));
is verdicts($run), 'failed ok failed', 'each host is watched';
like $run->{cases}[0]{message}, qr/on b: the kernel complained|the kernel of b complained/, 'a failure says which';
like comments($run)->[0],       qr/^the kernel of b complained about something else/,       'and so does noise';
is complaints(run_cases([ '--peer', 'b=env' ], says('near rxe'), $quiet)), 1, 'a launcher may stay under the same kernel';

write_file($_, '') for qw(near far);
$run = run_spec(<<"YAML", @far);
driver: host
tests:
  - {name: first, peers: [b], steps: [$quiet]}
  - {name: elsewhere, peers: [a], steps: [@{[ says('far rxe') ]}]}
  - {name: later, peers: [b], steps: [$quiet]}
YAML
is verdicts($run), 'ok ok ok', 'a report from between the cases of a host fails none';
like $run->{stdout}, qr/^# the kernel of b complained between cases: WARNING.*^#   Call Trace/ms, 'but is shown whole';

$run = run_spec(<<"YAML", @far);
driver: host
tests:
  - {name: first, peers: [b], steps: [$quiet]}
  - {name: elsewhere, peers: [a], steps: [@{[ says('far rxe') ]}]}
YAML
like $run->{stderr}, qr/\Ardmaspec: a kernel complained after its host's last case: WARNING.*Call Trace/s,
  'one that no case follows goes to standard error';

for my $log ([ '/no/where', 'No such file or directory' ], [ '/dev/null', "not the kernel's log" ]) {
    $run = run_cases([ '--peer', "b=env RDMASPEC_KERNEL_LOG=$log->[0]" ], $quiet, $quiet);
    is_deeply [ verdicts($run), comments($run) ],
      [ 'ok ok', ["the kernel of b is not watched, so its warnings fail nothing: $log->[0]: $log->[1]"] ],
      "$log->[0] cannot be watched";
}
{
    local $ENV{RDMASPEC_KERNEL_LOG} = '/no/where';
    like run_cases([], $quiet)->{stdout}, qr/^1\.\.1\n# the kernel is not watched.*\nok 1/m, 'the header says so';
}

done_testing;
