#!/usr/bin/perl
# What a supervisor leaves when it gets SIGKILL, and who may clean that up.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use AgentClient qw(files_in);
use Await       qw(eventually contents marked_processes survivors);
use JSON::PP    qw(decode_json encode_json);
use POSIX       ();
use RdmaSpec    qw(:all);
use Test::More;

local $ENV{RDMASPEC_LOCK} = scratch('lock');
local $ENV{TMPDIR}        = scratch('tmp');
mkdir scratch('tmp');

write_file('next.yaml', "rdmaspec: 2\ndriver: host\ntests: [{name: next, steps: [exec: ['true']]}]\n");
my $untidy = write_file('untidy.yaml', <<'YAML');
rdmaspec: 2
driver: host
tests:
  - name: untidy
    timeout: 10min
    resources:
      folder: {type: tmpdir}
      child: {type: process, argv: [sleep, 1000]}
    steps:
      - exec: {argv: ['true'], undo: [sh, -c, echo first >>undone]}
      - exec: {argv: ['true'], undo: [sh, -c, echo second >>undone]}
      - exec: [sh, -c, 'setsid sleep 1000 >/dev/null 2>&1 & touch /dev/shm/$$!:0:0; echo /dev/shm/$$!:0:0 >shared']
      - exec: [sh, -c, 'for pid in $pid $child.pid; do touch /dev/shm/$$pid:0:0; echo /dev/shm/$$pid:0:0; done >>shared']
      - exec: [sh, -c, 'touch ready; sleep 1000 & wait']
YAML

my $serial = 0;

# A run in the middle of that case, in a working folder of its own.
sub begin_run () {
    my $run = { mark => "$$-" . ++$serial, folder => scratch("run$serial") };
    my %old = map { $_ => 1 } glob scratch('tmp/*');
    local $ENV{TEST_MARK} = $run->{mark};
    mkdir $run->{folder};
    $run->{job} = start('env', '-C', $run->{folder}, built('rdmaspec'), 'run', $untidy);
    eventually(sub { -e "$run->{folder}/ready" && marked_processes($run->{mark}, qr/^sleep/) == 3 })
      or BAIL_OUT('the run never began');
    ($run->{scratch}) = grep { !$old{$_} } glob scratch('tmp/*');
    return $run;
}

# A worker that ran could see its input end before it is killed, and end some of its programs.
sub killed_run () {
    my $run = begin_run();
    my ($worker) = marked_processes($run->{mark}, qr/--serve/);
    kill STOP => $worker;
    eventually(sub { contents("/proc/$worker/stat") =~ /\) T / });
    kill KILL => marked_processes($run->{mark}, qr/rdmaspec-agent/);
    finish($run->{job});
    eventually(sub { marked_processes($run->{mark}) == 2 });
    return $run;
}

sub state_of ($run) {
    return {
        folder    => 0 + !!-d $run->{scratch},
        processes => scalar marked_processes($run->{mark}, qr/^sleep/),
        shared    => scalar(grep { -e } split ' ', contents("$run->{folder}/shared")),
        undone    => contents("$run->{folder}/undone"),
    };
}

# Gives what it says on standard error.
sub next_run (@prefix) {
    my $job = start(@prefix, built('rdmaspec'), 'run', 'next.yaml');
    my $run = finish($job);
    diag $run->{stdout} if $run->{exit};
    return $run->{exit} ? 'it failed' : read_file($job->{stderr_path});
}

my $littered = { folder => 1, processes => 2, shared => 3, undone => '' };
my $tidy     = { folder => 0, processes => 0, shared => 0, undone => "second\nfirst\n" };

my ($live, $dead) = (begin_run(), killed_run());
is_deeply state_of($dead), $littered, 'a killed supervisor leaves a folder, processes, shared memory and undos';
rdmaspec('list', 'next.yaml');
is_deeply state_of($dead), $littered, 'list runs none of them';
kill STOP => my @stopped = marked_processes($live->{mark});
is next_run(), "rdmaspec: cleaned up after a killed run: $dead->{scratch}, 2 processes, 2 undo commands\n",
  'the next run says what it found';
kill CONT => @stopped;
is_deeply state_of($dead), $tidy, 'and removes it, with each undo in its own folder, newest first';
is_deeply state_of($live), { %$littered, processes => 3 }, 'a run that lives keeps everything, even while it is stopped';
kill INT => $live->{job}{pid};
finish($live->{job});

subtest 'a folder that is not certainly ours to clean' => sub {
    my $run   = killed_run();
    my $file  = "$run->{scratch}/.owner" =~ s/^.*?(?=tmp\/rdmaspec-\w{6}\/)//r;
    my $owner = read_file(scratch($file));
    my $stays = sub ($why) { is_deeply [ next_run(), state_of($run) ], [ '', $littered ], "stays if it $why" };

    for my $key (qw(root processes network)) {
        write_file($file, encode_json({ %{ decode_json($owner) }, $key => 'another' }));
        $stays->("is from another $key");
    }
    write_file($file, '');
    $stays->('is only just being made');
    unlink scratch($file);
    $stays->('names no owner');
    write_file($file, $owner);
    chmod 0600, scratch($file);
    chmod 0770, $run->{scratch};
    $stays->('is open to others');
    chmod 0700, $run->{scratch};
    if (chown 65534, -1, $run->{scratch}) {
        $stays->("is another user's");
        chown $>, -1, $run->{scratch};
    }

    my @jobs = map { start(built('rdmaspec'), 'run', '-j2', 'next.yaml') } 1 .. 3;
    finish($_) for @jobs;
    is_deeply state_of($run), $tidy, 'once it is, runs that meet there undo each thing once';
};

subtest 'a link is not followed' => sub {
    my $run = killed_run();
    rename $run->{scratch}, scratch('moved') and symlink scratch('moved'), $run->{scratch} or die "$!\n";
    is_deeply [ next_run(), state_of($run) ], [ '', $littered ], 'to a folder elsewhere';
    unlink $run->{scratch} and rename scratch('moved'), $run->{scratch} or die "$!\n";
    write_file('far.yaml', "rdmaspec: 2\ndriver: host\ntests: [{name: t, peers: [far], steps: [exec: ['true']]}]\n");
    my $job = start(qw(env TMPDIR=/dev/shm), built('rdmaspec'), 'run', '--peer', "far=env TMPDIR=$ENV{TMPDIR}", 'far.yaml');
    finish($job);
    like read_file($job->{stderr_path}), qr/killed run on far: \Q$run->{scratch}/, 'and a distant host is cleaned too';
};

SKIP: {
    skip 'the scratch folder is not on a local disk', 2
      if command(qw(stat -f -c %T .))->{stdout} !~ /^(?:ext|xfs|btrfs)/;
    my $place = { host => (POSIX::uname())[1], boot => 'earlier', folder => scratch() };
    my $file  = write_file('tmp/rdmaspec-before/.owner', encode_json($place));
    write_file('tmp/rdmaspec-before/undo-1', encode_json({ argv => [qw(touch undone)] }));
    chmod 0700, $file, scratch('tmp/rdmaspec-before');
    is next_run(), '', "a new folder of another kernel may be a guest's";
    utime 1, 1, $file;
    next_run();
    ok !-e $file && !-e scratch('undone'), 'one from before the boot is removed, and has nothing to undo';
}
is_deeply [ files_in(scratch('tmp')), map { @{ survivors("$$-$_") } } 1 .. $serial ], [ [] ], 'nothing is left';

done_testing;
