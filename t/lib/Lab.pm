package Lab;

# Several hosts on this machine: network namespaces on a bridge, and real servers in them.
#
# `use Lab` must come before RdmaSpec. It starts the test anew in namespaces of its own for the
# network, mounts and processes, so nothing listens outside and nothing outlives the test.

use v5.36;

use Test::More;

BEGIN {
    $ENV{PATH} .= ':/usr/sbin:/sbin';    ## no critic (RequireLocalizedPunctuationVars)
    if (!$ENV{RDMASPEC_IN_LAB}) {
        my @unshare = qw(unshare --net --mount --uts --pid --kill-child --mount-proc);
        plan skip_all => 'making network namespaces needs root' if $>;
        plan skip_all => 'root may not make namespaces here'    if system "@unshare true 2>/dev/null";
        local $ENV{RDMASPEC_IN_LAB} = 1;

        # The shell stays as the first process, which reaps orphans.
        exec 'setpriv', '--pdeathsig', 'KILL', @unshare, 'sh', '-c', '"$@"; exit', 'lab', $^X, $0, @ARGV;
    }
}

use Await    qw(eventually contents);
use Exporter qw(import);
use POSIX    qw(WNOHANG);
use RdmaSpec qw(:all);

our @EXPORT_OK = qw(must need_programs add_host add_interface address inside sent_bytes launch
  peers start_in);
our %EXPORT_TAGS = (all => \@EXPORT_OK);

my %number_of = (head => 254);

sub must (@argv) {
    my $run = command(@argv);
    die "@argv: exit $run->{exit}\n$run->{stdout}$run->{stderr}\n" if $run->{exit};
    return $run->{stdout};
}

sub need_programs (%package_of) {
    for my $program (sort keys %package_of) {
        plan
          skip_all => "needs the package $package_of{$program}"
          if !grep { -x "$_/$program" } split /:/,
          $ENV{PATH};
    }
    return;
}

# Network N is 10.0.N.0/24. Network 0 joins all hosts, and the test's own, which is `head`.
sub address ($host, $network = 0) { return "10.0.$network.$number_of{$host}" }

# The words that run a command on the host.
sub inside ($host) { return qw(ip netns exec), $host, 'nsenter', "--uts=/run/uts-$host" }

sub _bridge ($network) {
    my $name = "switch$network";
    must(qw(ip link add), $name, qw(up type bridge)) if !-e "/sys/class/net/$name";
    return $name;
}

# Plugs the host into a network. The switch's end of the cable is named HOST-INTERFACE.
sub add_interface ($host, $interface, $network, $address = address($host, $network)) {
    must(
        qw(ip link add),
        "$host-$interface", 'master', _bridge($network), qw(up type veth peer name),
        $interface,         'netns',  $host
    );
    must('ip', '-n', $host, qw(address add), "$address/24", 'dev', $interface);
    must('ip', '-n', $host, qw(link set), $interface, 'up');
    eventually(sub { must(qw(bridge link show dev), "$host-$interface") =~ /forwarding/ });
    return;
}

# `before` may add interfaces that come before eth0.
sub add_host ($host, %options) {
    $number_of{$host} = keys %number_of;
    must(qw(ip netns add), $host);
    must('touch',          "/run/uts-$host");
    must('unshare',        "--uts=/run/uts-$host", 'hostname', $host);
    must('ip',             '-n',                   $host,      qw(link set lo up));

    # IPv6 sends packets of its own accord, which would show in the counters.
    must(inside($host), 'sh', '-c', 'echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6 || :');
    $options{before}->() if $options{before};
    add_interface($host, 'eth0', 0);
    open my $names, '>>', '/etc/hosts' or die "/etc/hosts: $!\n";
    say {$names} address($host), " $host";
    close $names or die "/etc/hosts: $!\n";
    return $host;
}

sub sent_bytes ($host, $interface) {
    return 0 + must(inside($host), 'cat', "/sys/class/net/$interface/statistics/tx_bytes");
}

sub launch ($host) { return join ' ', inside($host) }

# The options that start each peer with its launcher.
sub peers (%launcher_of) {
    return map { ('--peer', "$_=$launcher_of{$_}") } sort keys %launcher_of;
}

# Starts a server, which ends with the test, and waits until it has printed that it is ready.
sub start_in ($host, $ready, @argv) {
    my $job = start($host eq 'head' ? () : inside($host), @argv);
    my $log = sub { contents($job->{stderr_path}) };
    eventually(sub { $log->() =~ $ready || waitpid $job->{pid}, WNOHANG });
    die "@argv did not start:\n" . $log->() . "\n" if $log->() !~ $ready;
    return $job;
}

need_programs(ip => 'iproute2');
must(qw(mount -t tmpfs -o mode=755 tmpfs /run));
must(qw(mount -t tmpfs tmpfs /dev/shm));
must(qw(mount -t sysfs sysfs /sys));
must(qw(mount --bind), write_file('.hosts', "127.0.0.1 localhost\n10.0.0.254 head\n"), '/etc/hosts');
must(qw(hostname head));
must(qw(ip link set lo up));
must(qw(ip address add), address('head') . '/24', 'dev', _bridge(0));

1;
