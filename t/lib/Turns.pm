package Turns;

# Runs whose cases go on until they are released, to see who has to wait for the `serial` lock.
# A host is a set of lock files.

use v5.36;

use Await    qw(eventually contents);
use Exporter qw(import);
use RdmaSpec qw(:all);

our @EXPORT_OK   = qw(lock_path contender holder fate notice release);
our %EXPORT_TAGS = (all => \@EXPORT_OK);

my $PATIENCE = 60;
my $runs     = 0;

sub lock_path ($host) { return scratch("lock-$host") }
sub _on ($host)       { return 'RDMASPEC_LOCK=' . lock_path($host) }

# Starts a run on `host`. Further keys: `serial`, the `server`'s host, `options`, and `before`, which
# is a test to come first. Its case is "runN: holds".
sub contender (%run) {
    my $name = 'run' . ++$runs;
    my $spec = write_file("$name.yaml", <<"END");
rdmaspec: 2
driver: host
tests:
@{[ $run{before} ? "  - $run{before}" : '' ]}
  - name: holds
    serial: @{[ $run{serial} ? 'true' : 'false' ]}
    timeout: 10min
    peers: @{[ $run{peers} // '[client, server]' ]}
    steps: [exec: [sh, -c, 'touch $name.began; until test -e $name.released; do sleep 0.1; done']]
END
    my @options = (@{ $run{options} // [] }, $run{server} ? ('--peer', 'server=env ' . _on($run{server})) : ());
    my $job     = start('env', "TEST_MARK=$$-$name", _on($run{host}), built('rdmaspec'), 'run', @options, $spec);
    return { %$job, name => $name, mark => "$$-$name" };
}

sub _has_begun ($job) { return -e scratch("$job->{name}.began") }
sub notice ($job)     { return contents($job->{stderr_path}) =~ /^(rdmaspec: waiting .*)\n/m ? $1 : '' }

# Waits until the case either `runs`, or says that it `waits`.
sub fate ($job) {
    return eventually(sub { _has_begun($job) ? 'runs' : notice($job) && 'waits' }, $PATIENCE) || 'is silent';
}

# A contender whose case is running.
sub holder (%run) {
    my $job = contender(%run);
    eventually(sub { _has_begun($job) }, $PATIENCE);
    return $job;
}

# Lets the cases end, and gives the runs. One that still cannot begin is interrupted.
sub release (@jobs) {
    write_file("$_->{name}.released", '') for @jobs;
    eventually(sub { !grep { !_has_begun($_) } @jobs }, $PATIENCE);
    kill INT => map { $_->{pid} } grep { !_has_begun($_) } @jobs;
    return map { parse_tap(finish($_)) } @jobs;
}

1;
