# --reproducer on libfabric: a program exits with 1 while its defect is there, and 0 once it is gone.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec    qw(:all);
use Reproducers qw(write_programs judge_programs run_programs);
use Test::More;

delete @ENV{qw(FI_PROVIDER RDMASPEC_INTERFACES)};

my $shim = built('t/mutants/fabric.so');

sub spec ($tests) {
    return write_file('spec.yaml', <<"YAML");
rdmaspec: 2
driver: fabric
peers: [client, server]
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [msg, tagged, rma]}
  buf: {type: mr, length: 256, access: [send, recv, read, write, remote_read, remote_write]}
steps:
  - connect: [client.ep, server.ep]
  - fill: {memory: client.buf, pattern: 1}
tests:
$tests
YAML
}

my @defective = do {
    local $ENV{LD_PRELOAD} = $shim;
    write_programs(qw(--provider sockets), spec(<<'YAML'));
  - name: wrong bytes
    env: {RDMASPEC_MUTANT: recvmsg.last_segment}
    steps:
      - recvmsg: {ep: server.ep, iov: [{local: server.buf, length: 8}, {local: server.buf, offset: 64, length: 8}]}
      - send: {ep: client.ep, local: client.buf, length: 16}
      - {cq_read: server.cq, expect: {errno: [0, FI_ETRUNC]}}
      - verify: {memory: server.buf, offset: 64, length: 8, pattern: 1, pattern_start: 8}
  - name: an assertion on an earlier result, in a loop that waits
    env: {RDMASPEC_MUTANT: cq_read.never_data}
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 7}
      - senddata: {ep: client.ep, local: client.buf, length: 16, data: 5}
      - repeat: forever
        within: 5s
        until: got.count == 1
        steps:
          - {cq_read: {cq: server.cq, within: 0}, as: got, expect: {count: [0, 1]}}
      - assert: got.op_context == 7 and remote_cq_data in got.flags
  - name: a key and an address of the other peer
    env: {RDMASPEC_MUTANT: mr_reg.short}
    steps:
      - repeat: 32
        steps:
          - write: {ep: client.ep, local: client.buf, offset: $(8 * i), length: 8, remote: server.buf, remote_offset: $(8 * i)}
          - cq_read: client.cq
YAML
};
is scalar @defective, 3, 'each defect fails its case';
judge_programs(undef, $shim, @defective);

my @sound = write_programs(qw(--provider tcp;ofi_rxm --case), 'spec: a long loop', '--case', 'spec: "*/ exit(3); \\ %n??/', spec(<<'YAML'));
  - name: a long loop
    steps:
      - repeat: 200
        steps:
          - trecv: {ep: server.ep, local: server.buf, tag: $i, context: $(1000 + i)}
          - tsend: {ep: client.ep, local: client.buf, length: $(1 + i), tag: $i, context: 1}
          - {cq_read: server.cq, expect: {tag: $i, len: $(1 + i), op_context: $(1000 + i)}}
          - cq_read: client.cq
      - read: {ep: server.ep, local: server.buf, remote: client.buf, remote_offset: 8, length: 8}
      - cq_read: server.cq
      - verify: {memory: server.buf, length: 8, pattern: 1, pattern_start: 8}
  - name: '"*/ exit(3); \ %n??/'
    resources:
      int: {type: mr, length: 64}
      fi_close: {type: cntr}
    steps:
      - fill: {memory: client.int, text: "\"); exit(3); /* \\ ??/\n%n\xe9a"}
      - verify: {memory: client.int, offset: 1, text: "); exit(3); /* \\ ??/\n%n\xe9a"}
YAML
my @runs = (map({ { program => $_ } } @sound), { program => $sound[0], target => 'shm' }, { program => $sound[0], target => 'absent' });
is_deeply [ map { $_->{refusal} // $_->{compiler_said} // () } @sound ], [], 'cases that pass are written too, if they are named';
run_programs(undef, @runs);
is $runs[0]{exit}, 0, 'such a program exits with 0' or diag $runs[0]{output};
like $sound[0]{source}, qr/for \(long i = 0; i < 200; i\+\+\)/, 'a loop stays a loop';
is $runs[1]{exit}, 0, "a spec's names and text stay text"                         or diag $runs[1]{output};
is $runs[2]{exit}, 0, 'its argument names another provider, with other addresses' or diag $runs[2]{output};
is $runs[3]{exit}, 2, 'with a provider that is absent, it cannot tell';

my @stopped = write_programs(qw(--provider sockets --case), 'spec: paused', '--case', 'spec: connected', spec(<<'YAML'));
  - name: paused
    steps:
      - pause: server
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - {cq_read: {cq: client.cq, within: 200ms}, expect: {count: 0}}
      - resume: server
      - cq_read: client.cq
  - name: connected
    resources:
      ep: {ep_type: msg}
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf}
      - verify: {memory: server.buf, pattern: 1, within: 5s}
YAML
run_programs(undef, @runs = map { { program => $_ } } @stopped);
is $runs[0]{exit}, 0, "a paused peer stands still, and so do its library's threads" or diag $runs[0]{output};
is $runs[1]{exit}, 0, 'connected endpoints find the port that they get in this run' or diag $runs[1]{output};

my ($basic) = write_programs(qw(--provider shm --case),
    "regions: RMA works with virtual addresses and the provider's keys under basic registration [target=shm ep_type=rdm]",
    root('specs/fabric/regions.yaml'));
run_programs(undef, @runs = { program => $basic });
is $runs[0]{exit}, 0, 'basic registration takes virtual addresses' or diag $runs[0]{output};

my %refused = map { $_->{name} =~ /: (\w+)/ => $_ } write_programs(qw(--provider sockets), spec(<<'YAML'));
  - {name: traffic, steps: [{traffic: {from: client.ep, to: server.ep, iterations: 1}, expect: {messages: 2}}]}
  - {name: program, steps: [{exec: ['false']}]}
  - {name: threads, steps: [{together: 2, steps: [{cq_read: {cq: client.cq, within: 0}}]}]}
  - {name: fact, steps: [{assert: target == 'other'}]}
YAML
like $refused{traffic}{refusal}, qr/`traffic`/,                     'it says that it cannot write traffic';
like $refused{program}{refusal}, qr/`exec` is not done by the libr/, 'nor what is no call';
like $refused{threads}{refusal}, qr/several threads/,               'nor threads';
like $refused{fact}{refusal},    qr/could not notice this failure/, 'nor a program that could never pass';
is scalar(grep { $_->{source} } values %refused), 0, 'and then there is no file';

my $spec = spec(<<'YAML');
  - {name: good, steps: [{cq_read: {cq: client.cq, within: 0}, expect: {count: 0}}]}
  - {name: first, steps: [{cq_read: {cq: client.cq, within: 0}}]}
  - {name: second, steps: [{cq_read: {cq: server.cq, within: 0}}]}
YAML
my $run = rdmaspec(qw(run --provider sockets --reproducer one.c), $spec);
is $run->{exit}, 1, 'the exit status is still that of the run';
like read_file(scratch('one.c')), qr/\A.*spec: first.*count is 0, expected 1.*libfabric \d.*cc one.c -lfabric/s,
  'a file gets the first failure, and says what was wrong and where';
$run = rdmaspec(qw(run --provider sockets --match good --reproducer none.c), $spec);
ok $run->{exit} == 0 && $run->{stderr} =~ /no case failed/ && !-e scratch('none.c'), 'with no failure there is none';
$run = rdmaspec(qw(run --provider sockets --match first --reproducer absent/one.c), $spec);
ok $run->{exit} == 2 && $run->{stderr} =~ m{absent/one.c: No such file}, 'a file that cannot be written is an error';

done_testing;
