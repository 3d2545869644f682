# --reproducer on Soft-RoCE: a program exits with 1 while its defect is there, and 0 once it is gone.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec    qw(:all);
use Reproducers qw(write_programs judge_programs run_programs);
use Test::More;
use VerbsSuite qw(need_verbs_guest);

need_verbs_guest();

my $shim     = built('t/mutants/verbs.so');
my @programs = do {
    local $ENV{LD_PRELOAD} = $shim;
    write_programs(qw(--vm --device rxe0), write_file('spec.yaml', <<'YAML'));
rdmaspec: 2
driver: verbs
include: [verbs/fixtures.yaml]
use: [pair]
tests:
  - name: a key that has died
    env: {RDMASPEC_MUTANT: dereg_keeps_key}
    use: [connect]
    steps:
      - destroy: server.buf
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 8, remote: server.buf}
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
  - name: a number that the device chose, through rdma_cm
    env: {RDMASPEC_MUTANT: qp_num_zero}
    steps:
      - connect: {ends: [client.qp, server.qp], via: rdma_cm}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - {poll_cq: server.cq, expect: {qp_num: $server.qp.qp_num}}
  - name: a long chain
    env: {RDMASPEC_MUTANT: long_chain_cut}
    use: [connect]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 8, remote: server.buf, copies: 40}
      - {poll_cq: {cq: client.cq, num_entries: 40, within: 1s}, expect: {consecutive: true}}
  - name: a call that should fail
    env: {RDMASPEC_MUTANT: busy_pd_freed}
    steps:
      - {destroy: client.pd, expect: {errno: EBUSY}}
YAML
};
is scalar @programs, 4, 'each defect fails its case';
judge_programs([], $shim, @programs);

my ($sound) = write_programs(qw(--vm --device rxe0 --case),
    'cm: both sides hear of a disconnection [target=rxe0 order=server_first]', root('specs/verbs/cm.yaml'));
run_programs([], my $run = { program => $sound });
is $run->{exit}, 0, 'each event of rdma_cm is taken once' or diag $run->{output};

done_testing;
