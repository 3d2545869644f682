#!/usr/bin/perl
# One peer's variables, the command that its worker starts under, and a new process for it.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

sub run_test ($keys, $driver = 'host', @options) {
    return run_spec(<<"YAML" . $keys =~ s/^/    /gmr, @options);
rdmaspec: 2
driver: $driver
peers: [client, server]
fixtures:
  marked: {env: {server.MARK: own}, wrap: [env, WRAPPED=all]}
tests:
  - name: t
YAML
}

passes(run_test(<<'YAML'), 'a peer has its own variables and its own wrapper');
use: [marked]
env: {MARK: common, a.b: dotted}
wrap: {server: [env, WRAPPED=$(1 + 1)]}
steps:
  - {exec: [printenv, MARK, WRAPPED, a.b], peer: client, expect: {stdout: "common\nall\ndotted\n"}}
  - {exec: [printenv, MARK, WRAPPED], peer: server, expect: {stdout: "own\n2\n"}}
  - assert: server.env.MARK == 'own' and env.MARK == 'common' and server.env.WRAPPED == '2'
YAML

passes(run_test(<<'YAML'), 'pause reaches a worker that is its wrapper\'s child');
wrap: {server: [sh, -c, '"$$@"; exit', sh]}
steps:
  - pause: server
  - repeat: forever
    within: 20s
    until: matches(state.stdout, 'stopped')
    steps: [{exec: [grep, State, /proc/$server.pid/status], as: state}]
  - resume: server
  - {exec: 'true', peer: server}
YAML
fails_with(run_test("wrap: {server: [no-such-wrapper]}\nsteps: [assert: true]"), qr/^start on server: cannot run no-such-wrapper/, 'a wrapper that is absent');
like(run_test("$_\nsteps: [assert: true]")->{stderr}, qr/^spec.yaml:8:\d+: unknown peer 'sever'; did you mean/, "a misspelt peer in $_")
  for 'wrap: {sever: [env]}', 'env: {sever.X: 1}';

passes(run_test(<<'YAML', qw(fabric --provider shm)), 'a restarted peer is a new process, whose names are free');
matrix: {killed: [yes, no]}
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [msg]}
  buf: {type: mr, length: 8}
steps:
  - let: {old: $server.pid}
  - {kill: server, when: killed}
  - restart: server
  - assert: server.pid != old and server.buf.length == 8
  - exec: [test, '!', -d, /proc/$old, -a, -d, /proc/$server.pid]
  - {create: {type: endpoint, ep_type: rdm, caps: [msg]}, as: server.ep}
  - {create: {type: mr, length: 16}, as: server.buf}
  - connect: [client.ep, server.ep]
  - recv: {ep: server.ep, local: server.buf}
  - send: {ep: client.ep, local: client.buf}
  - {cq_read: server.cq, expect: {len: 8}}
YAML

my $stale = "resources: {dir: {type: tmpdir}}\nsteps: [{restart: server%s}, destroy: server.dir]";
my $cause = qr/^spec.yaml:9:\d+: 'server.dir' ended with the process/;
like(run_test(sprintf $stale, '')->{stderr}, $cause, 'check refuses a resource of the old process');
fails_with(run_test(sprintf $stale, ', when: hosts == 1'), $cause, 'and so does a run');
passes(run_test(sprintf $stale, ', when: hosts == 2'), 'but only if it restarted');

# Gives, for each value in turn, the first case that had the same worker.
sub first_served (@marks) {
    my $run = run_spec(<<"YAML");
driver: host
tests:
  - name: t
    matrix: {mark: {variants: {@{[ join ', ', map { "case$_: $marks[$_]" } keys @marks ]}}}}
    env: {MARK: \$mark}
    steps:
      - {exec: [printenv, MARK], expect: {stdout: "\$mark\\n"}}
      - exec: [sh, -c, 'echo \$pid >>pids']
YAML
    passes $run, "each case has its own variables: @marks";
    my @pids = split ' ', read_file(scratch('pids'));
    my %first;
    unlink scratch('pids');
    return join ' ', map { $first{ $pids[$_] } //= $_ } keys @pids;
}

is first_served(1, 2, 3, 1, 2, 3),   '0 1 2 0 1 2',   'a worker waits for its variables to come again';
is first_served(1, 2, 3, 1, 4, 1, 2), '0 1 2 0 4 0 6', 'but only three do, and the longest idle goes first';

done_testing;
