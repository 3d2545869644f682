#!/usr/bin/perl
# Where Debian's kernels are looked for, on a mirror of the test's own, and what happens without one.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Digest::SHA qw(sha256_hex);
use GuestKernel qw(lack_verbs);
use RdmaSpec    qw(:all);
use Test::More;

my $prepare = built('libexec/rdmaspec-prepare-kernel');
lack_verbs('the guest needs an x86-64 host') if !-x $prepare;
plan skip_all => 'this is not Debian'        if command('apt-get', '--version')->{exit};

my $config = join '', map { "CONFIG_$_=y\n" } qw(BLK_DEV_INITRD DEVTMPFS TMPFS UNIX INET VIRTIO_PCI
  VIRTIO_CONSOLE NET_9P_VIRTIO 9P_FS OVERLAY_FS VETH INFINIBAND_USER_ACCESS RDMA_RXE);
my %indexes;

# The suite is "ARCHIVE/NAME".
sub publish ($suite, $name, $version, $depends, %files) {
    my ($archive, $codename) = split m{/}, $suite;
    my $control = "Package: $name\nVersion: $version\nArchitecture: amd64\nMaintainer: none\nDescription: none\n"
      . ($depends ? "Depends: $depends\n" : '');
    my $id = "${name}_$version";
    write_file("sources/$id/DEBIAN/control", $control);
    write_file("sources/$id/$_",             $files{$_}) for keys %files;
    chmod 0755, scratch("sources/$id/DEBIAN");
    my $package = write_file("$archive/$id.deb", '');
    command('dpkg-deb', '-Znone', '--build', "sources/$id", $package);
    my ($size, $sum) = (-s $package, sha256_hex(read_file($package)));
    $indexes{$suite} .= "${control}Filename: $id.deb\nSize: $size\nSHA256: $sum\n\n";
    return write_file("$archive/dists/$codename/main/binary-amd64/Packages", $indexes{$suite});
}

# Its image holds its version.
sub publish_kernel ($suite, $meta, $version) {
    publish($suite, $meta, $version, "linux-image-$version");
    return publish(
        $suite, "linux-image-$version", $version, '',
        "boot/vmlinuz-$version"      => $version,
        "boot/config-$version"       => $config,
        "lib/modules/$version/empty" => ''
    );
}

publish_kernel('debian/bookworm',                   'linux-image-amd64',      '6.1.9');
publish_kernel('debian-security/bookworm-security', 'linux-image-amd64',      '6.1.10');
publish_kernel('debian/bookworm-backports',         'linux-image-amd64',      '6.10.1');
publish_kernel('debian/trixie',                     'linux-image-amd64',      '6.12.3');
publish_kernel('debian/stable',                     'linux-image-amd64',      '6.12.4');
publish_kernel('debian/unstable',                   'linux-image-amd64',      '8.0.1');
publish_kernel('lone-security/bookworm-security',   'linux-image-6.12-amd64', '6.12.5');

my $newest = '7.3.8~bpo13';
publish('debian/stable-backports', 'linux-image-amd64', $newest, 'linux-image-7.3.8');
publish('debian/stable-backports', 'linux-image-7.3.8', $newest, 'linux-base-7.3.8, linux-binary-7.3.8');
publish('debian/stable-backports', 'linux-base-7.3.8',   $newest, '', 'usr/lib/modules/7.3.8/config'  => $config);
publish('debian/stable-backports', 'linux-binary-7.3.8', $newest, '', 'usr/lib/modules/7.3.8/vmlinuz' => $newest);

my $caches = 0;

# As on a system that debootstrap has made: one source, and no lists.
sub on_system ($source, $trusting, @command) {
    my $here = scratch();
    write_file('sources.list',       $source =~ s{(\w+) (\w+)}{deb file:$here/$1 $2 main\n}r);
    write_file('lists/partial/none', '');
    local $ENV{XDG_CACHE_HOME} = scratch('cache' . ++$caches);
    local $ENV{APT_CONFIG}     = write_file('apt.conf', <<"END");
Dir::Etc { SourceList "$here/sources.list"; SourceParts "/dev/null"; };
Dir::State::Lists "$here/lists";
APT::Sandbox::User "root";
Acquire::AllowInsecureRepositories "$trusting";
APT::Get::AllowUnauthenticated "$trusting";
END
    my $run = command(@command);
    chomp(my $said = $run->{stdout});
    return { %$run, outcome => $run->{exit} ? $said : read_file("$said/kernel") };
}

sub fetched ($source, $series) { return on_system($source, 'true', $prepare, $series)->{outcome} }

is fetched('debian trixie',   '6.1'),    '6.1.10', "another release's kernel, at its highest version";
is fetched('debian bookworm', '6.12'),   '6.12.3', 'a series that only the next release has';
is fetched('lone bookworm',   '6.12'),   '6.12.5', 'one in a security archive that the system does not use';
is fetched('debian bookworm', 'newest'), $newest,  'the newest, which is split among packages';
command(qw(rm -r debian/dists/stable-backports));
is fetched('debian bookworm', 'newest'), '8.0.1', "with no backport, unstable's and not stable's";
is_deeply [ glob scratch('lists/*_*') ], [], "the system's lists are left alone";

like on_system('debian trixie', 'false', $prepare, '6.12')->{outcome}, qr/^cannot fetch .*Release file/s,
  'a mirror that is not signed is not used';
like fetched('lone trixie', '6.1'), qr/^cannot fetch Debian's kernel 6.1 from bookworm at file:.*lone.*Give the path/s,
  'an error names where it looked';
like fetched('debian noble', '6.12'), qr/name no mirror of Debian/, 'or that there was nowhere to look';

subtest "the host's own kernel" => sub {
    my @inside = (qw(unshare -rm sh -c), 'mount --bind boot /boot && exec "$@"', 'sh');
    mkdir scratch('boot');
    plan skip_all => 'needs a namespace in which to replace /boot' if command(@inside, 'true')->{exit};
    like on_system('', 'true', @inside, $prepare, '')->{outcome},
      qr/no mirror of Debian\nNor can this host's own kernel stand in: .*boot.vmlinuz/,
      'where there is none either, both causes are given';

    my $running = command(qw(uname -r))->{stdout} =~ s/\n//r;
    for my $release ('99.1', $running) {
        write_file("boot/vmlinuz-$release", $release);
        write_file("boot/config-$release",  $config);
        my $run = on_system('', 'true', @inside, $prepare, '');
        is $run->{outcome}, $release, $release eq $running ? 'the running one is preferred' : 'it stands in';
        like $run->{stderr}, qr/cannot fetch.*own kernel instead, .boot.vmlinuz-\Q$release/s, 'which is said';
    }
    is on_system('', 'true', @inside, $prepare, '6.12')->{exit}, 1, 'but never for a series that was named';
};

done_testing;
