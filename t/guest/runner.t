#!/usr/bin/perl
# What a program finds inside the guest, and what the guest leaves on the host.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Await       qw(eventually contents marked_processes survivors);
use Digest::SHA qw(sha256_hex);
use GuestKernel qw(need_guest);
use RdmaSpec    qw(:all);
use Test::More;

need_guest();
my $guest = built('libexec/rdmaspec-guest');

subtest 'the view from inside' => sub {
    my $folder = q{a folder, with 'quotes'};
    write_file('outside',      "the host's\n");
    write_file("$folder/look", <<'END');
echo "folder: $PWD"
echo "variables: $RDMASPEC_GUEST $FI_ODD"
echo "path: $PATH"
echo "memlock: $(ulimit -l)"
echo "time: $(date +%s)"
echo "outside: $(cat ../outside)"
cd /sys/class/net && echo interfaces: *
for port in /sys/class/infiniband/*/ports/1; do
    echo "$port:" $(cat $port/gid_attrs/ndevs/1 $port/state)
done
echo network cards: $(grep -l ^0x02 /sys/bus/pci/devices/*/class | wc -l)
cd "$OLDPWD" && echo kept >written && echo changed >../outside && echo "changed: $(cat ../outside)"
exit 7
END
    local $ENV{FI_ODD} = 'a "b" $c';
    my $before = time;
    my $run    = command('env', '-C', $folder, $guest, 'sh', 'look');
    my %seen   = $run->{stdout} =~ /^(.*?): (.*)$/mg;
    is $run->{exit}, 7, 'the exit status comes back' or diag $run->{stderr};
    like $seen{folder}, qr{/\Q$folder\E$}, 'the working folder is the same';
    is $seen{variables}, "1 $ENV{FI_ODD}", 'so is the environment, plus RDMASPEC_GUEST';
    is $seen{path},      $ENV{PATH},       'and PATH';
    is $seen{memlock},   'unlimited',      'any amount of memory can be locked';
    cmp_ok $seen{time}, '>=', $before - 1, 'the clock has not stayed in the snapshot';
    is $seen{interfaces},                            'lo veth0 veth1',   'the interfaces are a veth pair';
    is $seen{'network cards'},                       0,                  'there is no network card';
    is $seen{"/sys/class/infiniband/rxe$_/ports/1"}, "veth$_ 4: ACTIVE", "rxe$_ is up" for 0, 1;
    is $seen{outside},                               "the host's",       "the host's files can be read";
    is $seen{changed},                               'changed',          'and written';
    is contents(scratch('outside')),                 "the host's\n",     'which the host never sees';
    is contents(scratch("$folder/written")),         "kept\n",           'but in the working folder';
};

subtest 'bulk data crosses the channel intact, both ways at once' => sub {
    my $bytes = pack 'N*', map { $_ * 2_654_435_761 % 2**32 } 1 .. 2**20;
    write_file('bulk', $bytes);
    my $run = command('sh', '-c', '"$0" cat <bulk', $guest);
    is $run->{exit},               0,                  'the end of the input arrives';
    is sha256_hex($run->{stdout}), sha256_hex($bytes), 'the bytes are the same';
};

subtest 'SIGKILL leaves nothing' => sub {
    mkdir scratch('tmp');
    my $job =
      start('env', "TEST_MARK=$$", 'TMPDIR=' . scratch('tmp'), $guest, 'sh', '-c', 'echo up; sleep 1000');
    ok eventually(sub { contents($job->{stdout_path}) =~ /up/ }), 'the guest runs';
    is scalar marked_processes($$, qr/qemu-system/), 1, 'in one QEMU';
    kill KILL => $job->{pid};
    finish($job);
    is_deeply survivors($$),             [], 'no process';
    is_deeply [ glob scratch('tmp/*') ], [], 'no file';
};

subtest 'a QEMU that cannot start is quoted' => sub {
    chmod 0755, write_file('bin/qemu-system-x86_64', "#!/bin/sh\necho out of luck >&2\nexit 1\n");
    my $run = command('env', 'PATH=' . scratch('bin') . ":$ENV{PATH}", $guest, 'true');
    is $run->{exit}, 125, 'the run fails';
    like $run->{stderr}, qr/did not boot.*out of luck.*once more.*did not boot.*out of luck/s,
      'with its message, after a second try';
    like command('env', 'PATH=/nowhere', $guest, 'true')->{stderr},
      qr/install the package qemu-system-x86/, 'and a missing one is named';
};

done_testing;
