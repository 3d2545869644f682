package Yardstick;

# Benchmarks that hold rdmaspec against another program, or against itself, in the same run.

use v5.36;

use Exporter    qw(import);
use RdmaSpec    qw(:all);
use Time::HiRes qw(sleep);

our @EXPORT_OK = qw(traffic_figure median ratio_of close_ratio_of hold verdict await_listener);

my $misses = 0;

# libinfinipath, which Debian's libfabric loads, would otherwise leave files behind on a signal.
$ENV{IPATH_NO_BACKTRACE} = 1;    ## no critic (RequireLocalizedPunctuationVars)

# One figure of one traffic step between two RDM endpoints.
sub traffic_figure ($provider, $figure, $caps, $arguments) {
    my $run = run_spec(<<"YAML", '--provider', $provider);
driver: fabric
peers: [client, server]
timeout: 2min
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [$caps]}
tests:
  - name: benchmark
    steps:
      - connect: [client.ep, server.ep]
      - traffic: {from: client.ep, to: server.ep, $arguments}
YAML
    my ($case) = grep { $_->{name} =~ /target=\Q$provider\E\]/ } @{ $run->{cases} };
    return $case->{yaml}{measurements}[0]{$figure} if $case && $case->{ok} && !$case->{skip};
    die "traffic on $provider did not pass:\n$run->{stdout}$run->{stderr}\n";
}

sub await_listener ($port) {
    my $listening = sprintf ':%04X 0+:0000 0A', $port;
    for (1 .. 1000) {
        return if read_file('/proc/net/tcp') =~ /$listening/;
        sleep 0.01;
    }
    die "nothing listens on port $port\n";
}

sub median (@values) {
    return (sort { $a <=> $b } @values)[ $#values / 2 ];
}

# Measures the two in turn, so that a change in the machine's speed meets both. Gives the median
# of the rounds' ratios, and the median of each figure.
sub ratio_of ($ours, $theirs, $rounds = $ENV{BENCH_ROUNDS} // 15) {
    my @pairs = map { [ $ours->(), $theirs->() ] } 1 .. $rounds;
    return (
        median(map { $_->[0] / $_->[1] } @pairs),
        sprintf('%.5g against %.5g', median(map { $_->[0] } @pairs), median(map { $_->[1] } @pairs))
    );
}

# For a ratio whose rounds scatter further than it is from its target.
sub close_ratio_of ($ours, $theirs) { return ratio_of($ours, $theirs, $ENV{BENCH_ROUNDS} // 45) }

# Prints a figure against its target, such as 'at least 0.5'.
sub hold ($name, $target, $figure, $detail = '') {
    my ($direction, $limit) = $target =~ /^at (least|most) (\S+)$/ or die "bad target: $target\n";
    my $met = $direction eq 'least' ? $figure >= $limit : $figure <= $limit;
    $misses++ if !$met;
    printf "%-4s %-58s %8.3f  %-14s %s\n", $met ? 'ok' : 'MISS', $name, $figure, $target, $detail;
    STDOUT->flush;
    return;
}

# The exit status.
sub verdict () { return $misses ? 1 : 0 }

1;
