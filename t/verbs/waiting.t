# What keeps a verdict from depending on the moment, or on which build of a kernel is at hand.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use VerbsSuite qw(need_verbs_guest);

need_verbs_guest();

my $run = run_spec(<<'YAML', qw(--vm=6.1 --device rxe0));
driver: verbs
resources:
  qp: {type: qp}
  deaf: {type: qp}
tests:
  - name: query_qp waits for a state, and gives up at ERR
    matrix:
      awaited: [err, sqe]
    steps:
      - advance_qp: {qp: qp, remote: deaf, timeout: 14, retry_cnt: 3}
      - post_send: {qp: qp, opcode: rdma_write}
      - {query_qp: {qp: qp, await_state: $awaited, within: 1min}, expect: {qp_state: err}}
  - name: a state that never comes leaves the present one
    steps:
      - advance_qp: qp
      - {query_qp: {qp: qp, await_state: err, within: 10ms}, expect: {qp_state: rts}}
  - name: Debian's 6.1.0 is known by its stable release
    steps:
      - assert: kernel == '6.1' and kernel > '6.1.100'
YAML
passes($run, 'query_qp waits, and `kernel` tells the builds of 6.1 apart');
like($run->{stdout}, qr/^# rxe0: .* kernel 6\.1\.[1-9]\d\d,/m, '... as the header does');

done_testing;
