#!/usr/bin/perl
# make install, uninstall, deb and tap. What is installed is used by an ordinary user, elsewhere.

use v5.36;

use File::Find qw(find);
use FindBin;
use lib "$FindBin::Bin/../lib";
use GuestKernel qw(need_guest);
use RdmaSpec    qw(:all);
use Test::More;

sub files_under ($folder) {
    my @files;
    find(sub { push @files, substr $File::Find::name, 1 + length $folder if !-d }, $folder);
    return [ sort @files ];
}

my $home = scratch('home');
mkdir $home;
chmod 0755, scratch();
chmod 0777, $home;

sub as_user (@argv) {
    my @nobody = $> == 0 ? qw(setpriv --reuid=65534 --regid=65534 --clear-groups) : ();
    return command(@nobody, 'env', "--chdir=$home", "HOME=$home", "XDG_CACHE_HOME=$home/cache", @argv);
}

sub runs_its_specs ($prefix) {
    my $program = "$prefix/bin/rdmaspec";
    my $specs   = "$prefix/share/rdmaspec/specs";
    like as_user($program, '--help')->{stdout}, qr/ are in \Q$specs\E$/m, '--help says where the specs are';
    is as_user($program, 'check', $specs)->{exit}, 0, 'they are whole';
    my $run = parse_tap(as_user($program, qw(run --provider shm --shard 1/1000), "$specs/fabric/rma_bandwidth.yaml"));
    return passes($run, 'and run');
}

my $stage  = scratch("it's a stage");
my $prefix = "$stage/opt/rdma";

subtest 'make install' => sub {
    my $umask = umask 077;
    is make('install', "DESTDIR=$stage", 'PREFIX=/opt/rdma')->{exit}, 0, 'succeeds';
    umask $umask;
    runs_its_specs($prefix);
    my $manual = command(qw(env MANWIDTH=200 man --warnings --local-file), "$prefix/share/man/man1/rdmaspec.1");
    is $manual->{stderr}, '', 'the man page is well formed';
    unlike $manual->{stdout}, qr/\Q@{[ root('specs') ]}/, 'does not name the source';
    like $manual->{stdout}, qr/^ +\Q$_\E/m, "and has $_" for qw(--vm[=KERNEL] --junit=FILE doctor);
};

subtest 'completion' => sub {
    my $offers = sub (@words) {
        my $script = 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _rdmaspec "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"';
        my $run    = command('bash', '-c', $script, "$prefix/share/bash-completion/completions/rdmaspec", "$prefix/bin/rdmaspec", @words);
        return $run->{stdout} =~ s/\n//r . $run->{stderr};
    };
    is $offers->('d'),               'doc doctor diff', 'commands';
    is $offers->('--v'),             '--version',       'options before a command';
    is $offers->(qw(run --jo)),      '--jobs',          "a command's options";
    is $offers->(qw(run --vm =)),    '6.1 6.12 newest', 'kernels';
    is $offers->(qw(doc post_se)),   'post_send',       'operations';
    is $offers->(qw(run --vm), ''),  '',                'files are left to bash';
};

subtest '--vm' => sub {
    need_guest();
    # The user's cache starts with the kernel, to save fetching it again.
    chomp(my $kernel = command(built('libexec/rdmaspec-prepare-kernel'), '6.12')->{stdout});
    write_file("home/cache/rdmaspec/" . $kernel =~ s{.*/}{}r . "/$_", read_file("$kernel/$_")) for qw(kernel modules.cpio);
    command('chmod', '-R', 'a+rwX', "$home/cache");
    my $spec = "$prefix/share/rdmaspec/specs/verbs/relaxed_ordering.yaml";
    passes parse_tap(as_user("$prefix/bin/rdmaspec", qw(run --vm --device rxe0 --set transport=rc), $spec)), 'verbs run in the guest';
};

subtest 'make uninstall' => sub {
    my $installed = files_under($prefix);
    my $manifest  = "$prefix/share/rdmaspec/manifest";
    my $inside    = substr $prefix, length scratch('');
    write_file("$inside/share/rdmaspec/specs/$_.yaml", '') for qw(mine old);
    write_file("$inside/share/rdmaspec/manifest", read_file($manifest) . "share/rdmaspec/specs/old.yaml\n");
    make('install', "PREFIX=$prefix");
    is_deeply files_under($prefix), [ sort @$installed, 'share/rdmaspec/specs/mine.yaml' ], "installing again drops an older version's files";
    is make('uninstall', "PREFIX=$prefix")->{exit}, 0, 'succeeds';
    is_deeply files_under($stage), ['opt/rdma/share/rdmaspec/specs/mine.yaml'], "only the user's own file is left";
    ok !-e "$prefix/libexec/rdmaspec", 'empty folders are gone';
};

subtest 'make deb' => sub {
    plan skip_all => 'this is not Debian' if command(qw(dpkg --version))->{exit};
    my $run = make('deb');
    is_deeply [ @$run{qw(exit stderr)} ], [ 0, '' ], 'succeeds without a warning';
    chomp(my $package = $run->{stdout});
    like command(qw(dpkg-deb --field), $package, 'Depends')->{stdout}, qr/libfabric1.*libibverbs1.*libyaml/, 'it depends on the libraries';
    command(qw(dpkg-deb --extract), $package, 'unpacked');
    runs_its_specs(scratch('unpacked/usr'));
};

subtest 'make tap' => sub {
    my $spec = "rdmaspec: 1\ndriver: host\ntests: [{name: t, steps: [{assert: 1 == %d}]}]\n";
    write_file('suite/a/same.yaml', sprintf $spec, 1);
    write_file('suite/b/same.yaml', sprintf $spec, 2);
    write_file('suite/broken.yaml', 'rdmaspec: [');
    my $folder   = scratch('tap') . scratch('suite');
    my $outcomes = sub (@arguments) {
        my $exit = make('tap', 'TAP_DIR=' . scratch('tap'), @arguments)->{exit};
        my %runs = map { $_ => parse_tap({ stdout => read_file("$folder/$_") }) } @{ files_under($folder) };
        return [ $exit ? 'fails' : 'succeeds', map { @{ $runs{$_}{tap_errors} } ? "$_ is invalid" : $runs{$_}{cases}[0]{ok} ? "$_ ok" : "$_ not ok" } sort keys %runs ];
    };
    my @good = 'SPECS=' . scratch('suite/a');
    is_deeply $outcomes->(@good), [ 'succeeds', 'a/same.tap ok' ], 'a passing spec';
    is_deeply $outcomes->('SPECS=' . scratch('suite')), [ 'fails', 'a/same.tap ok', 'b/same.tap not ok', 'broken.tap not ok' ], 'a valid file for each spec, whatever it does';
    is $outcomes->(@good, 'RDMASPEC_OPTS=--nonsense')->[1], 'a/same.tap not ok', 'a spec that could not run is no pass';
    isnt make('tap', 'TAP_DIR=' . scratch('tap'), 'SPECS=' . scratch($_))->{exit}, 0, "a folder that is $_ is refused" for qw(absent home);
};

done_testing;
