#!/usr/bin/perl
# Of an operation's ends, the worst outcome counts, whichever end has it and whenever it comes.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use AgentClient ();
use RdmaSpec    qw(:all);
use Test::More;

local $ENV{RDMASPEC_LOCK}    = scratch('lock');
local $ENV{RDMASPEC_DRIVERS} = built('t/agent/drivers');

# Both orders, in one worker and in two.
sub meeting ($one, $other, $keys, $known = '[]') {
    return run_spec(<<"YAML");
driver: actor
tests:
  - name: t
    peers: [p, q]
    matrix: {order: [ab, ba], place: [p, q]}
    known: $known
    resources:
      a: {type: role, fate: $one}
      b: {type: role, fate: $other}
    steps:
      - {meet: {from: p.a, to: \$place.b}, when: order == 'ab', $keys}
      - {meet: {from: \$place.b, to: p.a}, when: order == 'ba', $keys}
YAML
}

sub skips ($run, $name) {
    return is scalar(grep { $_->{skip} } @{ $run->{cases} }), 4, $name;
}

my %worse = (
    misuse  => qr/: misused$/,
    failure => qr/: failed$/,
    untidy  => qr/: failed before it was cancelled$/,
    ebusy   => qr/^meet on \w: errno is EBUSY, expected \w+$/,
);
for my $fate (sort keys %worse) {
    fails_with(meeting('einval', $fate, 'expect: {errno: EINVAL}'), $worse{$fate}, "an expected errno hides no $fate");
    fails_with(meeting('unsupported', $fate, ''), $worse{$fate}, "a skip hides no $fate");
}
fails_with(meeting('einval', 'crash', 'expect: {errno: EINVAL}'), qr/crashed with SIGABRT/, 'nor a crash');
fails_with(meeting('failure', 'misuse', '', '[{fails: failed, reason: r}]'),
    qr/misused/, 'a known failure hides no misuse');

passes(meeting('einval', 'ebusy', 'expect: {errno: [EINVAL, EBUSY]}'), 'two errors may both be expected');
passes(meeting('einval', $_, 'expect: {errno: EINVAL}'), "an expected errno stands beside $_")
  for qw(einval success cancelled);
skips(meeting('unsupported', $_, ''), "so does a skip beside $_") for qw(unsupported success cancelled);
fails_with(meeting('failure', 'cancelled', ''), qr/\Ameet on p: failed\z/, 'a cancelled end adds no failure');

fails_with(run_spec(<<'YAML', '--provider', 'shm'), qr/b has no address vector/, 'the same holds for connect');
driver: fabric
tests:
  - name: t
    matrix: {order: {variants: {errno_first: [a, b], misuse_first: [b, a]}}}
    resources:
      table: {type: av}
      a: {type: endpoint, ep_type: rdm, caps: [msg], av: table, defaults: false, enable: false}
      b: {type: endpoint, ep_type: rdm, caps: [msg], defaults: false, enable: false}
    steps: [{connect: $order, expect: {errno: {not: 0}}}]
YAML

subtest 'while the default that is an end asks what is upcoming' => sub {
    my $agent = AgentClient->begun(driver => 'actor');
    for my $meanwhile ('', qq({"call":"cancel"}\n)) {
        $agent->post(call => 'step', op => 'meet', links => 1, ends => [ { end => 1, object => 'role' } ]);
        is_deeply $agent->receive->{note}{types}, ['role'], 'it asks';
        $agent->write_bytes(qq({"note":{},"to":1}\n$meanwhile\{"note":{}}\n));
        my $outcome = $agent->receive;
        is_deeply [ $outcome->{result}{errno}, $outcome->{cancelled} ], [ 'success', undef ],
          "the other end's note is kept" . ($meanwhile && ', also before a cancel');
        $agent->teardown;
        $agent->begin;
    }
};

done_testing;
