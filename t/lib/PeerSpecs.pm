package PeerSpecs;

# Small specs for the tests of launchers, and a way to interfere with a run halfway.

use v5.36;

use Await    qw(eventually);
use Exporter qw(import);
use RdmaSpec qw(:all);

our @EXPORT_OK   = qw(on_hosts ping_pong waits_on_server interrupt_case shipped);
our %EXPORT_TAGS = (all => \@EXPORT_OK);

# Cases in which each peer checks its host's name.
sub on_hosts ($cases, %host_of) {
    my @peers = sort keys %host_of;
    return <<"END" . join '', map { <<"STEP" } @peers;
driver: host
tests:
  - name: each peer is on its host
    matrix: {n: {range: [1, $cases]}}
    peers: [@{[ join ', ', @peers ]}]
    steps:
END
      - {exec: {argv: [uname, -n]}, peer: $_, expect: {stdout: {matches: '^$host_of{$_}\\n'}}}
STEP
}

sub ping_pong ($size = 1000, $iterations = 100) {
    return <<"END";
driver: fabric
tests:
  - name: ping-pong
    peers: [client, server]
    resources:
      ep: {type: endpoint, caps: [msg]}
    steps:
      - connect: [client.ep, server.ep]
      - traffic: {from: client.ep, to: server.ep, op: send, mode: pingpong, size: $size, iterations: $iterations}
END
}

# The first case has the server wait for ever, with a mark on its process. The second is quick.
sub waits_on_server ($mark) {
    return <<"END";
rdmaspec: 1
driver: host
peers: [client, server]
env: {TEST_MARK: '$mark'}
timeout: 10min
tests:
  - name: waits
    steps:
      - {exec: {argv: [sh, -c, 'touch "@{[ scratch('waiting') ]}"; exec sleep 1000']}, peer: server}
  - name: follows
    steps:
      - {exec: {argv: ['true']}, peer: server}
END
}

# Runs waits_on_server, and calls $fault with the job once the server is waiting.
sub interrupt_case ($mark, $fault, @options) {
    unlink scratch('waiting');
    my $job = start(built('rdmaspec'), 'run', @options, write_file('waits.yaml', waits_on_server($mark)));
    $fault->($job) if eventually(sub { -e scratch('waiting') });
    return parse_tap(finish($job));
}

sub shipped ($spec, @options) {
    return parse_tap(rdmaspec('run', @options, root("specs/$spec.yaml")));
}

1;
