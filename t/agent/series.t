#!/usr/bin/perl
# A loop's steps are sent ahead, and yet just those run that would have run one at a time.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

local $ENV{RDMASPEC_LOCK}    = scratch('lock');
local $ENV{RDMASPEC_DRIVERS} = built('t/agent/drivers');
write_file('tapped', 'tee requests | "$@"');

# Gives the run, and the words of the turns that were taken.
sub loop_of ($steps, %with) {
    my %keys = (fate => 'success', rounds => 'repeat: 1000', timeout => '30s', %with);
    write_file('turns', '');
    my $run = run_spec(<<"YAML", '--peer', 'p=sh tapped');
driver: actor
tests:
  - name: t
    timeout: $keys{timeout}
    peers: [p, q]
    resources: {p.a: {type: role, fate: $keys{fate}}, q.b: {type: role}}
    steps: [{$keys{rounds}, steps: [$steps]}, turn: {role: a, word: end}]
YAML
    return ($run, read_file(scratch('turns')));
}

sub words (@words) { return join '', map { "$_ " } @words }

sub passes_with ($name, $steps, $words, %with) {
    my ($run, $taken) = loop_of($steps, %with);
    passes($run, $name);
    ok($taken eq words(@$words, 'end'), 'with each step once, in order') or diag $taken;
    return;
}

sub stops_with ($name, $steps, $message, $words, %with) {
    my ($run, $taken) = loop_of($steps, %with);
    fails_with($run, $message, $name);
    ok($taken eq words(@$words), 'and no step runs after it') or diag $taken;
    return;
}

my $x = 'turn: {role: a, word: x}';
my $y = 'turn: {role: a, word: y, nth: 700}';

passes_with('arguments that count the rounds', 'turn: {role: a, word: w$i}', [ map { "w$_" } 0 .. 999 ]);
cmp_ok(read_file(scratch('requests')) =~ tr/\n//, '<', 50, 'in few requests');
passes_with('a condition', "$x, {turn: {role: a, word: z}, when: i % 7 == 0}", [ map { $_ % 7 ? 'x' : qw(x z) } 0 .. 999 ]);
passes_with('a variable', 'let: {v: $(2 * i)}, turn: {role: a, word: w$v}, turn: {role: a, word: w$v}', [ map { ('w' . 2 * $_) x 2 } 0 .. 999 ]);
passes_with('another peer', "$x, $x, turn: {role: b, word: z}", [ (qw(x x z)) x 1000 ]);
passes_with('a result that changes', "{$y, as: got}, {$x, when: got.late}", [ ('y') x 699, (qw(y x)) x 301 ]);
my $echo = 'turn: {role: a, word: w$a.word}';
passes_with('a resource that changes once', "turn: {role: a, word: x, changes: \$(i == 500)}, $echo", [ (qw(x w)) x 500, (qw(x wx)) x 500 ]);
passes_with('one that changes to and fro', join(', ', map { "turn: {role: a, word: $_, changes: true}, $echo" } qw(x y)), [ (qw(x wx y wy)) x 1000 ]);
passes_with('an end by `until`', $x, [ ('x') x 601 ], rounds => 'repeat: 1000, until: i == 600');
passes_with('a loop in a loop', "{repeat: 30, steps: [$x]}, turn: {role: a, word: z}", [ (('x') x 30, 'z') x 20 ], rounds => 'repeat: 20');
passes_with('have()', "$x, {$x, when: \"have('sh')\"}", [ ('x') x 40 ], rounds => 'repeat: 20');

my @until_700 = (qw(x y)) x 350;
stops_with('an error', "$x, $y", qr/^turn on p: errno is EINVAL/, \@until_700, fate => 'einval');
stops_with('a crash', "$x, $y", qr/^turn on p: crashed with SIGABRT/, \@until_700, fate => 'crash');
stops_with('a hang', "$x, $y", qr/^turn on p: timed out/, \@until_700, fate => 'cancelled', timeout => '3s');
stops_with('a wrong result', "$x, {$y, expect: {late: false}}", qr/late is true, expected false/, \@until_700);
stops_with('the same result, when another is expected', "{$y, expect: {late: \$(i == 400)}}", qr/late is false, expected true/, [ ('y') x 401 ]);
stops_with('an assertion', "$x, assert: i < 400", qr/i < 400 is false/, [ ('x') x 401 ]);
stops_with('an assertion on a result', "{$y, as: got}, assert: not got.late", qr/is false/, [ ('y') x 700 ]);

passes((loop_of('turn: {role: a, word: "$(random(1, 1000000))"}'))[0], 'random arguments are drawn ahead as in their turn');

done_testing;
