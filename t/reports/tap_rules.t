#!/usr/bin/perl
# The rules in docs/jenkins.md, held against runs with hostile names and output.

use v5.36;

use Encode qw(decode FB_CROAK LEAVE_SRC);
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

my $string = qr/"(?:[^"\\]++|\\[\\"n]|\\x[0-9a-fA-F]{2})*+"/;
my $number = qr/-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/;

sub block_faults (@lines) {
    my @faults = @lines ? () : 'an empty block';
    for (@lines) {
        next if /^ +- $string$/ && !/:/;
        my ($key, $value) = /^(?:  )+(?:- )?([a-z_][a-z0-9_]*):(?: ($string|$number))?$/ or push(@faults, "in a block: $_"), next;
        push @faults, "a key that YAML takes for something else: $_" if $key =~ /^(?:on|off|yes|no|y|n|true|false|null)$/;
        push @faults, "a null: $_"                if !defined $value && $key !~ /^(?:measurements|artifacts)$/;
        push @faults, "a long string under $key"  if length($value // '') >= 30_000;
        push @faults, "not a bare number: $_"     if $key eq 'duration_ms' && $value !~ /^$number$/;
        push @faults, "a colon in a list item: $_" if /^ +- / && ($value // '') =~ /:/;
    }
    return @faults;
}

sub faults ($tap) {
    my $text = eval { decode('UTF-8', $tap, FB_CROAK | LEAVE_SRC) } // return 'invalid UTF-8';
    return 'a control character or a line separator' if $text =~ /[\x00-\x09\x0b-\x1f\x7f-\x9f\x{2028}\x{2029}]/;
    my ($planned, $body) = $text =~ /\ATAP version 13\n1\.\.([1-9]\d*|0(?= \# SKIP \S)).*\n((?s).*)/ or return 'a wrong start';
    my ($count, @faults, %seen) = (0);
    while ($body =~ /\G(.*)\n(?:  ---\n((?:(?!  \.\.\.\n).*\n)*)  \.\.\.\n)?/gc) {
        my ($line, $block) = ($1, $2);
        next if $line =~ /^#/ && !defined $block;
        $count++;
        my ($name) = $line =~ /^(?:not )?ok $count - ([^#]+?)(?: # (?:SKIP|TODO) \S.*)?$/;
        push @faults, "not a case: $line"     if !defined $name;
        push @faults, "a repeated name: $name" if defined $name && $seen{$name}++;
        push @faults, block_faults(split /\n/, $block) if defined $block;
    }
    push @faults, 'text at the end'            if (pos $body // 0) < length $body;
    push @faults, "$count of $planned cases" if $count != $planned;
    return @faults;
}

# Also that prove and `report` read it, and agree on what happened.
sub obeys ($run, $expected, $what) {
    my @kinds = map { $_->{skip} ? 'skip' : $_->{todo} ? 'todo' : $_->{ok} ? 'pass' : 'fail' } @{ $run->{cases} };
    my $path  = write_file("$what.tap", $run->{stdout});
    my $xml   = rdmaspec(qw(report --junit -), $path);
    my %count = (fail => 0);
    $count{$_}++ for @kinds;
    return subtest $what => sub {
        is_deeply [ faults($run->{stdout}), @{ $run->{tap_errors} } ], [], 'no rule is broken';
        is "@kinds", $expected, 'prove sees the right outcomes';
        is $xml->{stderr}, '', 'report reads it';
        like $xml->{stdout}, qr/<testsuites [^>]*tests="@{[ scalar @kinds ]}" failures="$count{fail}"/, 'and counts the same';
    };
}

my $head = "TAP version 13\n1..1\n";
ok faults($_), 'the checker refuses ' . substr s/\Q$head\E//r =~ s/[^ -~]/./gr, 0, 40
  for "# a\n$head", "TAP version 13\n1..0\n", $head, map { "$head$_\n" } 'not ok 1 - a \# SKIP x # TODO y', 'ok 1 - a # skip x', "ok 1 - \xff",
  "ok 1 - a\nokay", "ok 1 - a\n  # b", map { "ok 1 - a\n  ---\n$_  ..." } '', "  on: 1\n", "  at:\n", "  at: bare\n", qq(  duration_ms: "1"\n);

my @hostile = (
    '# SKIP x', 'a \\\\# TODO y', 'x\nnot ok 9 - y', 'x\nBail out!', 'x\r\e[2J\t\x7f', 'x\N\L\Py', '\uFFFF\uFEFF\x9b',
    'caf\u00e9 \U0001F600', q(\"quotes' [a=b]), '- a: b', '...', '\\\\',
);
my $values = join ', ', map { qq("$_") } @hostile;
my $tests  = join '', map { qq(  - {name: "$_", steps: [{assert: "1 == 2"}]}\n) } @hostile;
my $each   = sub ($word) { join ' ', ($word) x @hostile };

obeys run_spec("driver: host\ntests:\n$tests"), $each->('fail'), 'test names';
obeys run_spec(<<~"END", '--timing', '--trace'), join(' ', 'fail', ('pass') x $#hostile, map { $each->($_) } qw(skip todo)), 'axis values and reasons';
    driver: host
    matrix:
      text: [$values]
    tests:
      - name: is explained
        steps:
          - assert: text != '# SKIP x'
      - name: skips
        skip: [{when: 1 == 1, reason: \$text}]
        steps: [{assert: 1 == 2}]
      - name: is known
        known: [{fails: is false, reason: \$text}]
        steps: [{assert: 1 == 2}]
    END

obeys run_spec(<<~'END'), 'fail fail fail fail', 'output';
    driver: host
    tests:
      - name: prints
        matrix:
          code:
            variants:
              every_byte: print map chr, 0 .. 255
              tap: print "\nok 7\nokay\n  ...\nBail out!\n1..9\n"
              long: print "\xff\"" x 100000
              letters: print "\xe2\x82\xac" x 100000, "\xe2\x82"
        steps:
          - exec: {argv: [perl, -e, $code]}
            expect: {stdout: nothing}
    END

obeys run_spec(<<~'END', '--artifacts', 'a: #b'), 'fail', 'artifacts';
    driver: host
    tests:
      - name: 'leaves: a file'
        steps: [{exec: [sh, -c, 'echo why >&2; exit 1']}]
    END
obeys run_spec(<<~'END', qw(--provider shm)), 'pass', 'measurements';
    driver: fabric
    peers: [a, b]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg]}
    tests:
      - name: sweeps
        steps:
          - connect: [a.ep, b.ep]
          - traffic: {from: a.ep, to: b.ep, op: send, size: [0, 64], iterations: 2}
    END

write_file("odd/# SKIP \xff\nok 5.yaml", "rdmaspec: 1\ndriver: host\ntests: [{name: t, steps: [{assert: 1 == 2}]}]\n");
write_file("odd/broken # TODO.yaml",     qq(rdmaspec: 1\n"\\n# SKIP \\e": 1\n));
obeys parse_tap(rdmaspec(qw(run odd))), 'fail fail', 'file names and a broken spec';
obeys run_spec("fixtures: {unused: {driver: host}}"), '', 'nothing to run';

done_testing;
