#!/usr/bin/perl
# A real Slurm cluster: srun as the launcher, and the array job of docs/hosts.md.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Lab        qw(:all);
use Await      qw(eventually survivors);
use Lab::Slurm qw(start_slurm);
use List::Util qw(max min);
use PeerSpecs  qw(:all);
use RdmaSpec   qw(:all);
use Test::More;

local $ENV{RDMASPEC_LOCK} = scratch('lock');
start_slurm(map { add_host($_) } qw(n1 n2));
local $ENV{TEST_MARK} = $$;
local $ENV{PATH}      = built('.') . ":$ENV{PATH}";

my $spec = on_hosts(10, client => 'n1', server => 'n2');
my @two  = peers(client => 'srun -w n1', server => 'srun -w n2');

sub is_idle ($name) {
    eventually(sub { must(qw(squeue --noheader)) eq '' });
    return is_deeply [ must(qw(squeue --noheader)), @{ survivors($$) } ], [''], $name;
}

passes(run_spec($spec, @two), 'srun starts each peer on its node');
SKIP: {
    skip 'the fabric driver was not built', 1 if !-x built('libexec/rdmaspec-fabric');
    passes(run_spec(ping_pong(), @two, '--provider', 'tcp;ofi_rxm'), 'and traffic flows between them');
}
fails_with(
    run_spec($spec, peers(server => 'srun -w n9')),
    qr/srun: error: .*node/i,
    "srun's refusal is quoted"
);
fails_with(run_spec($spec, peers(server => 'srun -n 2')), qr/must run one task/, 'two tasks are refused');
is_idle('no job is left');

subtest 'a job is cancelled in the middle of a case' => sub {
    my $run = interrupt_case($$, sub ($job) { must(qw(scancel --nodelist n2)) }, @two);
    is_deeply $run->{tap_errors}, [], 'the TAP is complete';
    like $run->{cases}[0]{message}, qr/^exec on server: the launcher .*(CANCELLED|Terminated|aborted)/s,
      'the case fails';
    is_idle('no job is left');
};

subtest 'the documented array job' => sub {
    my ($script) = read_file(root('docs/hosts.md')) =~ /^```sh\n(#!.*?#SBATCH.*?)^```/ms;
    write_file('array.sh',          $script);
    write_file('specs/across.yaml', <<'END');
rdmaspec: 1
driver: host
tests:
  - name: the peers are on different nodes
    matrix: {n: {range: [1, 23]}}
    peers: [client, server]
    steps:
      - {exec: {argv: [uname, -n]}, peer: client, as: near}
      - {exec: {argv: [uname, -n]}, peer: server, expect: {assert: result.stdout != near.stdout}}
END
    must(qw(sbatch array.sh));
    is_idle('it ends');
    my @shards =
      map { parse_tap({ exit => 0, stderr => '', stdout => read_file($_) }) } glob scratch('shard-*.tap');
    is scalar @shards, 4, 'with four shards';
    passes($_, 'a shard passes') for @shards;
    my @sizes = map { scalar @{ $_->{cases} } } @shards;
    cmp_ok max(@sizes) - min(@sizes), '<=', 1, 'they are balanced';
    is_deeply [ sort map { $_->{name} } map { @{ $_->{cases} } } @shards ],
      [ sort split /\n/, must(qw(rdmaspec list specs)) ], 'and hold each case once';
    is_deeply [ map { $_->{name} } @{ $shards[1]{cases} } ],
      [ split /\n/, must(qw(rdmaspec list --shard 2/4 specs)) ], 'the same ones every time';
};

done_testing;
