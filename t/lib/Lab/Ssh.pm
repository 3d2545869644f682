package Lab::Ssh;

# OpenSSH on the lab's hosts, with throw-away keys and a throw-away account.

use v5.36;

use Exporter qw(import);
use Lab      qw(:all);
use RdmaSpec qw(:all);
use Test::More;

our @EXPORT_OK = qw(start_sshd ssh);

my $sshd;

# The package is only unpacked, because installing it would open this machine's port 22.
sub _find_sshd () {
    my ($found) = grep { -x } '/usr/sbin/sshd', built('t/sshd');
    return $found                                               if $found;
    die "there is no sshd; `make all-tests` unpacks Debian's\n" if -e '/etc/debian_version';
    return plan skip_all => 'needs the OpenSSH server';
}

sub _set_up () {
    need_programs(ssh => 'openssh-client');
    $sshd = _find_sshd();
    mkdir $_ for '/run/sshd', scratch('home');
    must(qw(ssh-keygen -q -t ed25519 -N), '', '-f', $_) for qw(host_key user_key);
    my $accounts = "root:*:0:0::@{[ scratch('home') ]}:/bin/sh\nsshd:*:65533:65534::/run/sshd:/bin/false\n";
    must(qw(mount --bind), write_file('passwd', $accounts), '/etc/passwd');
    write_file('known_hosts', '* ' . read_file(scratch('host_key.pub')));
    write_file('ssh_config',  <<"END");
IdentityFile @{[ scratch('user_key') ]}
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile @{[ scratch('known_hosts') ]}
END
    return;
}

# Settings are sshd's, and come before the lab's own. Its log is the job's standard error.
sub start_sshd ($host, @settings) {
    _set_up() if !$sshd;
    push @settings, 'ListenAddress ' . address($host), 'HostKey ' . scratch('host_key'),
      'AuthorizedKeysFile ' . scratch('user_key.pub'), 'StrictModes no', 'PidFile none',
      'PasswordAuthentication no';
    my $unpacked = "$sshd.package/usr/lib";
    # From OpenSSH 9.8 on, the server is several programs.
    push @settings, map { 'Sshd' . ucfirst($_) . "Path $unpacked/openssh/sshd-$_" }
      grep { -x "$unpacked/openssh/sshd-$_" } qw(session auth);
    local $ENV{LD_LIBRARY_PATH} = join ':', glob(qq{"$unpacked"/*-linux-gnu*}), $ENV{LD_LIBRARY_PATH} // ();
    return start_in($host, qr/Server listening/, $sshd, qw(-D -e -f /dev/null), map { ('-o', $_) } @settings);
}

# A launcher.
sub ssh ($host, @options) { return join ' ', 'ssh -F', scratch('ssh_config'), @options, $host }

1;
