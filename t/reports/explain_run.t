#!/usr/bin/perl
# An explanation from a real run can be pasted into a `known` entry, and then fits exactly.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

my $axes = <<~'END';
    matrix:
      op: [read, size, "it's odd"]
      size: [1, 0x40, 4KiB, 1MiB]
      extra: {subsets: [red, green, blue]}
      shape: {variants: {small: 1, large: 2}}
    END

sub explained ($head, $condition, @options) {
    my $spec = "$head\ntests:\n  - name: t\n    steps:\n      - assert: not ($condition)\n";
    my $run  = run_spec($spec, @options);
    my ($count, $rule) = $run->{stdout} =~ /^# spec: t: (\d+) of \d+ failed, exactly when: (.*)$/m;
    my $again = run_spec("$spec    known:\n      - fails: is false\n        reason: r\n        when: " . ($rule // '') . "\n", @options);
    my @fails = map { $_->{name} } grep { !$_->{ok} } @{ $run->{cases} };
    return subtest $condition => sub {
        is $count, scalar @fails, 'the count is right' or diag grep { /^#/ } split /^/, $run->{stdout};
        cmp_ok length $rule, '<=', length $condition, "the rule is short: $rule";
        is_deeply [ map { $_->{name} } grep { $_->{todo} } @{ $again->{cases} } ], \@fails, 'it marks the failures and no others';
        is $again->{exit}, 0, 'and the run passes';
    };
}

explained("driver: host\n$axes", $_)
  for 'op == read and size >= 4096', "op == 'it''s odd'", 'size in [0x40, 1MiB] and shape == large',
  'red in extra and blue not in extra', 'len(extra) == 0', "op == 'size'", 'op != read and (red in extra or green in extra)';
explained("driver: fabric\nmatrix: {n: [1, 2]}", "target == 'tcp;ofi_rxm' and n == 2", qw(--provider tcp --provider shm));

done_testing;
