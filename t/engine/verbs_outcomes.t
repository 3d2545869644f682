#!/usr/bin/perl
# Outcomes that only verbs can give, on Soft-RoCE in the guest.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use POSIX qw(uname);

plan skip_all => 'the guest needs an x86-64 host' if (uname)[4] ne 'x86_64';

my $run = run_spec(<<'YAML', '--vm', '--device', 'rxe0');
driver: verbs
peers: [client, server]
resources:
  qp: {type: qp, qp_type: rc}
  buf: {type: mr, length: 64, access: [local_write, $access]}
matrix:
  access: [remote_write, remote_read]
steps:
  - connect: [client.qp, server.qp]
  - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf}
tests:
  - name: unnamed
    steps: [poll_cq: client.cq]
  - name: named
    steps: [{poll_cq: client.cq, expect: {status: IBV_WC_REM_ACCESS_ERR}}]
YAML

is_deeply(
    [ map { $_->{ok} && !$_->{skip} ? 'passed' : $_->{message} } @{ $run->{cases} } ],
    [
        'passed',
        'poll_cq on client: status is rem_access_err, expected success',
        'poll_cq on client: status is success, expected rem_access_err',
        'passed',
    ],
    'status must be success, or what is named'
) or diag $run->{stdout}, $run->{stderr};

my $lacking = run_spec(<<'YAML', '--vm', '--device', 'rxe0');
driver: verbs
tests:
  - name: Soft-RoCE cannot do this
    matrix: {lenient: [false, true]}
    resources: {buf: {type: mr}}
    steps: [{rereg_mr: {mr: buf, access: [local_write]}, optional: $lenient}]
YAML
is($lacking->{cases}[0]{message}, 'rereg_mr: errno is EOPNOTSUPP, expected 0', 'EOPNOTSUPP from an operation fails');
ok($lacking->{cases}[1]{skip}, 'unless its step is optional');

done_testing;
