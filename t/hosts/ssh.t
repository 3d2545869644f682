#!/usr/bin/perl
# Peers behind a real OpenSSH server.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Lab       qw(:all);
use Await     qw(contents marked_processes survivors);
use Lab::Ssh  qw(start_sshd ssh);
use PeerSpecs qw(:all);
use RdmaSpec  qw(:all);
use Test::More;

local $ENV{RDMASPEC_LOCK} = scratch('lock');
add_host($_) for qw(n1 n2 strict dark);
my @marked = ("SetEnv TEST_MARK=$$ RDMASPEC_LOCK=$ENV{RDMASPEC_LOCK}");
my $sshd   = start_sshd('n1', @marked);
start_sshd('n2',     @marked,                   'Banner ' . write_file('banner', "Authorised use only\n"));
start_sshd('strict', 'PubkeyAuthentication no', 'PasswordAuthentication yes');
local $ENV{TEST_MARK} = $$;

my $spec = on_hosts(20, client => 'n1', server => 'n2');
my @two  = peers(client => ssh('n1'), server => ssh('n2'));

sub logins () { return scalar(() = contents($sshd->{stderr_path}) =~ /Accepted publickey/g) }

passes(run_spec($spec, @two), 'each peer runs on its host, banner or not');
is logins(), 1, 'one login serves the run';

SKIP: {
    skip 'the fabric driver was not built', 2 if !-x built('libexec/rdmaspec-fabric');
    write_file('tapped', 'tee to-far | "$@" | tee from-far');
    my @tapped = peers(client => ssh('n1'), server => 'sh tapped ' . ssh('n2'));
    passes(run_spec(ping_pong('1MiB', 20), @tapped, '--provider', 'tcp;ofi_rxm'), '40 MiB of traffic');
    cmp_ok + (-s scratch('to-far')) + (-s scratch('from-far')), '<', 100_000, 'bypass the launcher';
}

subtest 'odd paths and arguments' => sub {
    my $folder = scratch(q{it's a "lab" $HOME; *});
    mkdir $folder;
    must('cp', '-a', built('rdmaspec'), built('libexec'), $folder);
    passes(
        run_spec(
            <<'END', peers(server => ssh('n2')), '--remote-program', "server=$folder/rdmaspec"), 'survive ssh');
driver: host
tests:
  - name: odd
    peers: [server]
    env: {ODD: "a 'b' \"c\" `d`"}
    steps:
      - exec: {argv: [sh, -c, 'readlink /proc/$$PPID/exe']}
        expect: {stdout: {contains: it's a "lab" $$HOME; */libexec}}
      - exec: {argv: [printenv, ODD]}
        expect: {stdout: "a 'b' \"c\" `d`\n"}
END
};

sub refused ($name, $launcher, $message) {
    my $run = run_spec($spec, peers(client => ssh('n1'), server => $launcher));
    fails_with($run, $message, $name);
    return is_deeply survivors($$), [], 'and nothing is left running';
}

refused('a host that wants a password', ssh('strict'),    qr/on server: .*Permission denied/s);
refused('a host without sshd',          ssh('dark'),      qr/on server: .*Connection refused/s);
refused('ssh with a terminal',          ssh('n2', '-tt'), qr/must not use a terminal/);

subtest 'ssh dies in the middle of a case' => sub {
    my $run = interrupt_case($$, sub ($job) { kill KILL => marked_processes($$, qr/^ssh .* n2 sh/) }, @two);
    is_deeply $run->{tap_errors}, [], 'the TAP is complete';
    like $run->{cases}[0]{message}, qr/^exec on server: the launcher .*(signal 9|status 137)/,
      'the case fails';
    ok $run->{cases}[1]{ok}, 'the next one logs in again';
    is_deeply survivors($$), [], 'nothing is left running';
};

subtest 'the link is cut in the middle of a case' => sub {
    my $cut = sub ($job) { must(qw(ip link set n2-eth0 nomaster)); must(qw(ip neigh flush all)) };
    my $run = interrupt_case($$, $cut, @two);
    is_deeply $run->{tap_errors}, [], 'the TAP is complete';
    like $run->{cases}[0]{message}, qr/^exec on server: .*gone silent/,
      'the case does not wait for its deadline';
    like $run->{cases}[1]{message}, qr/No route to host/, "the next one has ssh's message";
    is_deeply survivors($$, 60), [], 'the far end gives up by itself';
};

done_testing;
