# A target that is there but cannot be listed or opened fails, and does not vanish from the run.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

delete $ENV{FI_PROVIDER};

sub trivial ($driver) { return "rdmaspec: 1\ndriver: $driver\ntests: [{name: t, steps: [{assert: 1 == 1}]}]\n" }

for my $listing ([qw(verbs ibv_get_device_list --device rxe0)], [qw(fabric fi_getinfo --provider shm)]) {
    my ($driver, $function, @named) = @$listing;
    local @ENV{qw(LD_PRELOAD REFUSED_CALL)} = (built('t/refusing.so'), $function);
    local $ENV{ASAN_OPTIONS} = join ':', grep { defined } $ENV{ASAN_OPTIONS}, 'verify_asan_link_order=0';
    fails_with run_spec(trivial($driver)), qr/$function: Operation not permitted/, "a failed $function is no skip";
    fails_with run_spec(trivial($driver), @named), qr/$function: Operation not permitted/,
      'nor is it taken for the absence of a named target';
    like rdmaspec('doctor')->{stdout}, qr/Operation not permitted/, 'doctor says so';
}

sub with_dev_shm ($size, @arguments) {
    return command(qw(unshare --map-root-user --mount sh -c), qq{mount -t tmpfs -o size=$size shm /dev/shm && exec "\$@"},
        'sh', @arguments);
}

my $cause   = qr/provider shm cannot be opened: No space left on device: Not enough .* in \/dev\/shm/;
my $trivial = write_file('trivial.yaml', trivial('fabric'));
my $filling = write_file('filling.yaml', <<'YAML');
rdmaspec: 1
driver: fabric
tests:
  - name: an endpoint
    steps:
      - exec: [mount, -o, 'remount,size=1m', /dev/shm]
      - create: {type: endpoint, caps: [tagged]}
  - name: a refusal that was expected
    steps:
      - {getinfo: {ep_type: dgram}, expect: {errno: ENODATA}}
YAML

SKIP: {
    skip 'cannot make a mount namespace', 1 if with_dev_shm('1m', 'true')->{exit};
    for my $library ('', grep { -e } built('t/libfabric2')) {
        local $ENV{LD_LIBRARY_PATH} = $library || $ENV{LD_LIBRARY_PATH} // '';
        local $ENV{FI_PROVIDER}     = '^sm2';
        my $run    = parse_tap(with_dev_shm('1m', built('rdmaspec'), 'run', $trivial));
        my @failed = grep { !$_->{ok} } @{ $run->{cases} };
        is_deeply [ $run->{exit}, map { $_->{name} } @failed ], [ 1, 'trivial: t [target=shm]' ],
          'with no room in /dev/shm, shm fails; providers that have no device here do not';
        like $failed[0]{message}, $cause, 'with the cause';
        cmp_ok scalar @{ $run->{cases} }, '>', 4, 'the others run';
        fails_with parse_tap(with_dev_shm('1m', built('rdmaspec'), qw(run --provider shm), $trivial)), $cause,
          'the same when it is named';
        like with_dev_shm('1m', built('rdmaspec'), 'doctor')->{stdout}, $cause, 'doctor gives the cause';
        fails_with parse_tap(with_dev_shm('64g', built('rdmaspec'), qw(run --provider shm), $filling)), $cause,
          'a provider that fails during the run is not taken to lack what was asked';

        local $ENV{FI_PROVIDER} = 'tcp';
        passes parse_tap(with_dev_shm('1m', built('rdmaspec'), 'run', $trivial)), 'one that is hidden on purpose is left out';
    }
}

done_testing;
