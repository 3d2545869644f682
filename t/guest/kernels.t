#!/usr/bin/perl
# Kernels that are given by their path, and the cache.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use GuestKernel qw(need_guest cached_kernel kernel_modules);
use RdmaSpec    qw(:all);
use Test::More;

need_guest();
my $kernel  = cached_kernel();
my %modules = kernel_modules();
my $config  = join '',
  (map { "CONFIG_$_=y\n" } qw(BLK_DEV_INITRD DEVTMPFS TMPFS UNIX INET VIRTIO_PCI VIRTIO_CONSOLE)),
  (map { "CONFIG_$_=m\n" }
      qw(NET_9P_VIRTIO 9P_FS OVERLAY_FS VETH INFINIBAND_USER_ACCESS RDMA_RXE CRYPTO_CRC32));

local $ENV{XDG_CACHE_HOME} = scratch('a cache, odd');

sub build_tree ($name, $options = $config) {
    write_file("$name/arch/x86/boot/bzImage", $kernel);
    write_file("$name/.config",               $options);
    write_file("$name/drivers/$_/$_.ko",      $modules{$_}) for keys %modules;
    return $name;
}

sub start_preparing (@words) { return start(built('libexec/rdmaspec-prepare-kernel'), @words) }
sub prepare         (@words) { return finish(start_preparing(@words))->{stdout} =~ s/\n\z//r }

# In the order of loading.
sub packed_modules ($entry) {
    my @files = sort split /\n/, command('cpio', '-t', '-F', "$entry/modules.cpio")->{stdout};
    return [ map { /^modules.\d+-(.*)/ } @files ];
}

sub refused ($path, $message, $name) {
    my $run = command(built('libexec/rdmaspec-guest'), '--kernel', $path, 'true');
    return like "$run->{exit} $run->{stderr}", qr/^125 .*$message/s, $name;
}

subtest 'what is no usable kernel is refused with the cause' => sub {
    refused('5.10', qr/no kernel '5.10': give 6.1, 6.12, newest or the path/, 'an unknown series');
    refused('.',    qr/holds no kernel/,                              'a folder without one');
    refused(write_file('notes', ''), qr/neither .*bzImage nor/,       'another file');
    refused(
        build_tree('lacking', $config =~ s/^CONFIG_(RDMA_RXE|VETH)=m$/# CONFIG_$1 is not set/mgr),
        qr/lacks: CONFIG_VETH CONFIG_RDMA_RXE$/m,
        'every option that is missing'
    );
    unlink scratch(build_tree('unbuilt') . '/drivers/ib_core/ib_core.ko');
    refused('unbuilt', qr/module ib_core is not under .*make modules/, 'a module not yet built');
    write_file(build_tree('junk') . '/arch/x86/boot/bzImage', 'junk');
    refused('junk', qr/did not boot.*qemu/s, 'an image that is none');
    like command(built('libexec/rdmaspec-guest'), qw(--siw --kernel junk true))->{stderr},
      qr/lacks: CONFIG_RDMA_SIW$/m, 'software iWARP from a kernel that lacks it';
    local $ENV{XDG_CACHE_HOME} = scratch('notes');
    refused('junk', qr/cannot write to .*XDG_CACHE_HOME/, 'a cache that cannot be written');
};

subtest 'the cache' => sub {
    my $tree    = build_tree('tree');
    my %entries = map { finish($_)->{stdout} => 1 } map { start_preparing($tree) } 1 .. 3;
    my $entry   = prepare($tree);
    is_deeply [ keys %entries ], ["$entry\n"], 'runs at the same time share one entry';
    is prepare("$tree/arch/x86/boot/bzImage"), $entry, 'the image names its tree';
    like "@{ packed_modules($entry) }", qr/ib_core .*udp_tunnel .*rdma_rxe/,
      'a module comes after those that it needs';

    write_file("$tree/drivers/rdma_rxe/rdma_rxe.ko", $modules{rdma_rxe});
    isnt prepare($tree), $entry, 'a rebuilt module is noticed';
    ok !-e $entry, 'and the old entry goes';

    write_file(build_tree('iwarp', "${config}CONFIG_RDMA_SIW=m\n") . '/drivers/siw/siw.ko', $modules{veth});
    my @with_siw = map { scalar grep { $_ eq 'siw' } @{ packed_modules(prepare(@$_)) } } ['iwarp'], [qw(--siw iwarp)];
    is "@with_siw", '0 1', "a tree's own siw is taken when it is asked for";

    my $built_in = prepare(build_tree('built in', $config =~ s/RXE=m/RXE=y/r));
    is_deeply [ grep { /rxe|uverbs/ } @{ packed_modules($built_in) } ], ['ib_uverbs'],
      'a driver that is built in needs no module';
};

subtest 'an unpacked package has compressed modules' => sub {
    write_file('package/boot/vmlinuz-9.9', $kernel);
    write_file('package/boot/config-9.9',  $config);
    my @files = map { write_file("package/usr/lib/modules/9.9/$_.ko", $modules{$_}) } keys %modules;
    command('xz', '-0', @files);
    my $entry = prepare('package');
    my $rxe   = command('cpio', '-i', '--to-stdout', '-F', "$entry/modules.cpio", '*rdma_rxe');
    ok $rxe->{stdout} eq $modules{rdma_rxe}, 'which are unpacked' or diag $entry;
    write_file('package/boot/vmlinuz-9.10', $kernel);
    refused('package', qr/several kernels/, 'and only one kernel');
};

subtest 'an ordinary user boots a build tree' => sub {
    my $tree = build_tree('my kernel, patched');
    my @user = $> ? () : qw(setpriv --reuid 65534 --regid 65534 --clear-groups);
    local $ENV{XDG_CACHE_HOME} = scratch('own cache, odd');
    command('cp', (map { built("libexec/rdmaspec-$_") } qw(guest guest-init prepare-kernel)), '.');
    command('chown', '-R', 65534, '.') if @user;
    my @run = (@user, 'env', 'PATH=/usr/bin:/bin', './rdmaspec-guest', '--kernel', $tree, 'sh', '-c');

    my $first = command(@run, 'ls /sys/class/infiniband >devices');
    is $first->{exit},                 0,              'it runs' or diag $first->{stderr};
    is read_file(scratch('devices')),  "rxe0\nrxe1\n", 'with both devices';
    is + (stat scratch('devices'))[4], $> || 65534,    "and what it writes is the user's";

  SKIP: {
        my ($snapshot) = glob qq{"$ENV{XDG_CACHE_HOME}"/rdmaspec/*/snapshot-*};
        skip 'KVM works here, and needs no snapshot', 2
          if glob qq{"$ENV{XDG_CACHE_HOME}"/rdmaspec/kvm-works-*};
        truncate $snapshot, 1_000_000;
        is command(@run, 'true')->{exit}, 0, 'a damaged snapshot does no harm';
        cmp_ok -s $snapshot, '>', 1_000_000, 'and is replaced';
    }
};

done_testing;
