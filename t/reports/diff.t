#!/usr/bin/perl
# rdmaspec diff.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use TapText  qw(:all);
use Test::More;

sub diff ($old, $new, @options) {
    return rdmaspec('diff', @options, tap_file('old.tap', @$old), tap_file('new.tap', @$new));
}

subtest 'every change of state' => sub {
    my $name   = 's: t [target=a n=1]';
    my %states = (
        pass   => [ passed($name) ],
        mended => [ passed("$name # TODO defect") ],
        fail   => [ failed($name, 'wrong') ],
        known  => [ known($name, 'defect', 'wrong') ],
        skip   => [ skipped($name, 'lacking') ],
        absent => [],
    );
    my %from_pass = (
        fail   => 'New failures',
        known  => 'Passed, now a known issue',
        skip   => 'Passed, now skipped',
        absent => 'Passed, now gone',
    );
    my %fixed    = (pass => 'Fixed', mended => 'Fixed');
    my %fails    = (fail => 'New failures of cases that did not pass before');
    my %headings = (
        pass   => \%from_pass,
        mended => \%from_pass,
        fail   => { %fixed, map { $_ => 'Failed, now known, skipped or gone' } qw(known skip absent) },
        known  => { %fixed, %fails },
        skip   => \%fails,
        absent => \%fails,
    );
    for my $old (sort keys %states) {
        for my $new (sort keys %states) {
            my $run     = diff(map { [ passed('s: other'), @{ $states{$_} } ] } $old, $new);
            my $heading = $headings{$old}{$new};
            is_deeply [ $run->{exit}, $run->{stdout} =~ /^(\S.*): 1$/mg ],
              [ $heading && $headings{$old} == \%from_pass ? 1 : 0, $heading // () ], "$old to $new";
        }
    }
};

my $grouped = diff(
    [ (map { passed("s: $_") } 'a [n=1]', 'b', 'a [n=2]'), failed('s: c', 'hung'), failed('s: d', 'byte 1 differs') ],
    [ (map { failed("s: $_", 'wrong\nand more') } 'a [n=1]', 'b', 'a [n=2]'), failed('s: c', 'crashed'), failed('s: d', 'byte 77 differs') ]
);
is $grouped->{stdout}, <<~'END', 'changes are grouped by test, and a number does not make a failure different';
    New failures: 3
      s: a
        [n=1] wrong
        [n=2] wrong
      s: b
        wrong

    Failing differently: 1
      s: c
        crashed
          was: hung

    Cases: 5 in both runs, 0 only in the old, 0 only in the new. 3 that passed no longer do.
    END

my @many = map { passed("s: t [n=$_]") } 1 .. 30;
like diff(\@many, [])->{stdout}, qr/\[n=10\]\n    and 20 more/, 'long lists are cut';
like diff(\@many, [], '--all')->{stdout}, qr/\[n=30\]/, '--all lists everything';

subtest 'speed' => sub {
    my @runs = map { [ measured('s: t', @$_) ] } [ [ 8, 100, 2 ], [ 64, 100, 2 ], [ 512, 100, 2 ] ],
      [ [ 64, 95, 2.1 ], [ 8, 50, 4 ], [ 512, 130, 2 ], [ 9999, 1, 1 ] ];
    my $run = diff(@runs);
    is $run->{exit}, 0, 'it does not decide the exit status';
    is $run->{stdout} =~ s/^Cases.*\n//mr, <<~'END', 'sizes are matched, and small moves left out';
        Slower by more than 10%: 2
          s: t
            write stream, size 8: bandwidth 100 -> 50 MB/s (-50%)
            write stream, size 8: latency 2 -> 4 us (+100%)

        Faster by more than 10%: 1
          s: t
            write stream, size 512: bandwidth 100 -> 130 MB/s (+30%)

        END
    like diff(@runs, '--threshold=4%')->{stdout}, qr/size 64: bandwidth 100 -> 95/, 'the threshold can be set';
};

subtest 'across targets' => sub {
    my @old = (passed("s: t [x=1] [target=shm v='a ]'' [b=']"), passed('s: u [target=shm]'));
    my @new = (failed("s: t [x=1] [target=tcp;rxm v='a ]'' [b=']", 'wrong'), passed('s: u [target=tcp;rxm]'));
    like diff(\@old, \@new)->{stdout}, qr/now gone: 2.*add --target OLD=NEW/s, 'without the option there is a hint';
    my $run = diff([ @old, @new ], [ @old, @new ], '--target', 'shm=tcp;rxm');
    is $run->{exit}, 1, 'a pass on one and a failure on the other counts';
    like $run->{stdout}, qr/\ANew failures: 1\n  s: t \[x=1\]\n.* wrong\n\nCases: 2 in both/, 'brackets and quotes do not confuse it';
    $run = diff(\@old, \@new, '--target=shm=tcp');
    is_deeply [ $run->{exit}, $run->{stderr} =~ /new\.tap: (.*)/ ], [ 2, "no case has the target 'tcp'" ], 'an absent target is refused';
};

subtest 'folders' => sub {
    tap_file("$_/verbs/tools.tap", passed('tools: t')) for qw(before after);
    tap_file('before/fabric/tools.tap', passed('tools: t'));
    write_file('after/report.html', 'not TAP');
    is rdmaspec(qw(diff before before))->{exit}, 0, 'a folder equals itself';
    like rdmaspec(qw(diff before after))->{stdout}, qr/now gone: 1/, 'a repeated name does not hide a lost case';
};

for my $call ([], ['old.tap'], [qw(--threshold=x old.tap new.tap)], [qw(--threshold=-1 old.tap new.tap)], [qw(--target=a old.tap new.tap)], [qw(--nonsense old.tap new.tap)], ['--target']) {
    my $run = rdmaspec('diff', @$call);
    ok $run->{exit} == 2 && $run->{stderr} =~ /Try 'rdmaspec diff --help'/, "diff @$call is a wrong call";
}

subtest '--fail-on' => sub {
    my $name   = 's: t [target=a]';
    my %alarms = (
        slower        => [ [ [ measured($name, [ 8, 100, 1 ]) ], [ measured($name, [ 8, 70, 1 ]) ] ] ],
        'new-failure' => [ [ [],                                 [ failed($name, 'wrong') ] ] ],
        worse         => [ map { [ [$_], [ failed($name, 'wrong') ] ] } known($name, 'defect', 'wrong'), skipped($name, 'lacking') ],
        stale         => [ [ [ known($name, 'defect', 'wrong') ], [ passed("$name # TODO defect") ] ] ],
    );
    for my $alarm (sort keys %alarms) {
        my $others = join ',', grep { $_ ne $alarm } sort keys %alarms;
        for (@{ $alarms{$alarm} }) {
            my $run = diff(@$_, "--fail-on=$alarm");
            like "$run->{exit} $run->{stdout}", qr/^1 .*^--fail-on $alarm: 1$/ms, $alarm;
            is diff(@$_, '--fail-on', $others)->{exit}, 0, 'and no other';
        }
    }
    my $spread = sub ($rate, $share) { return [ measured($name, [ 8, $rate, 1 ]) =~ s/(size: 8)/$1\n      spread: $share/r ] };
    is diff($spread->(100, 0.3),  $spread->(80, 0.2),  '--fail-on=slower')->{exit}, 0, 'a change within the spread is none';
    is diff($spread->(100, 0.03), $spread->(80, 0.05), '--fail-on=slower')->{exit}, 1, 'one beyond it is';
    is diff($spread->(100, 0.01), $spread->(89, 0.01), '--fail-on=slower')->{exit}, 0, 'but only by more than the threshold';
    my $passes = sub (@rates) {
        my $later = 0;
        return [ measured($name, map { [ 8, $_, 1 ] } @rates) =~ s/(size: 8)/$later++ ? "$1\n      again: true" : $1/ger ];
    };
    is diff($passes->(100, 101, 99), $passes->(100, 60, 99), '--fail-on=slower')->{exit}, 0, 'one slow pass among several is no alarm';
    is diff($passes->(100, 110, 90), $passes->(75,  76, 74), '--fail-on=slower')->{exit}, 0, 'nor is a change within their range';
    like diff($passes->(101, 100, 99), $passes->(71, 70, 69), '--fail-on=slower')->{stdout}, qr/100 -> 70 .*slower: 1$/ms, 'one beyond it is, once';
    is diff($passes->(100, 101, 99, 100, 40), $passes->(70, 71, 69, 70, 100), '--fail-on=slower')->{exit}, 1, 'and one odd pass of five does not hide it';

    my $placed = sub (@pairs) {
        my @conditions = map { "handoff_ns: $_->[1]\n      work_ns: " . ($_->[2] // 3000) . ($_->[3] ? "\n      to_work_ns: $_->[3]" : '') } @pairs;
        return [ $passes->(map { $_->[0] } @pairs)->[0] =~ s/size: 8/"size: 8192\n      " . shift @conditions/ger ];
    };
    my $moved = diff($placed->([ 100, 50 ]), $placed->([ 40, 240 ]), '--fail-on=slower');
    is $moved->{exit}, 0, 'peers that ran further apart raise no alarm';
    like $moved->{stdout}, qr/^Not compared.*\n.*\n.*100 -> 40 .*; work_ns 3000 -> 3000, handoff_ns 50 -> 240$/m, 'and that is said';
    is diff($placed->([ 100, 50 ]), $placed->([ 5, 240 ]), '--fail-on=slower')->{exit}, 1, 'a far greater loss is not excused by that';
    is diff($placed->([ 100, 50 ]), $placed->([ 70, 50, 4500 ]), '--fail-on=slower')->{exit}, 0, 'a slower processor raises no alarm';
    like diff($placed->([ 100, 50 ]), $placed->([ 85, 60 ]))->{stdout}, qr/\ANot compared/, 'a loss that a small change excuses is listed too';
    is diff($placed->([ 100, 50 ]), $placed->([ 50, 50, 4500 ]), '--fail-on=slower')->{exit}, 1, 'unless more is lost than that explains';
    like diff($placed->([ 100, 50, 4500 ]), $placed->([ 150, 50 ]))->{stdout}, qr/\ANot compared/, 'a faster one makes no library faster';
    is diff($placed->([ 100, 50 ]), $placed->([ 70, 55 ]), '--fail-on=slower')->{exit}, 1, 'under like conditions a loss does';
    is diff($placed->([ 40, 240 ], [ 100, 50 ], [ 41, 230 ], [ 101, 50 ], [ 99, 55 ]), $placed->([ 70, 50 ]), '--fail-on=slower')->{exit}, 1,
      'passes at another distance widen no spread';

    my $alarm = sub ($old, $new) { return diff($old, $new, '--fail-on=slower')->{exit} };
    is $alarm->($placed->([ 100, 50, 3000, 5000 ]), $placed->([ 70, 50, 5000, 3000 ])), 0, 'the slower processor may move to the end that limits';
    is $alarm->($placed->([ 100, 50, 3000, 3000 ]), $placed->([ 70, 50, 3000, 5000 ])), 0, 'or be at the other end alone';
    is $alarm->($placed->([ 100, 50, 3000, 5000 ]), $placed->([ 70, 50, 3000, 3000 ])), 0, 'one end that speeds up may slow a stream';
    is $alarm->($placed->([ 100, 50, 5000, 5000 ]), $placed->([ 70, 50, 3000, 3000 ])), 1, 'two that do may not';
    my $mostly_shared = sub ($alone) { return $placed->(([ 50, 50, 6000 ]) x 5, ([ 70, 50 ]) x $alone) };
    is $alarm->($placed->(([ 100, 50 ]) x 8), $mostly_shared->(3)), 1, 'three passes that ran like the old ones are compared with them';
    is $alarm->($placed->(([ 100, 50 ]) x 8), $mostly_shared->(2)), 0, 'two are too few';
    for ([ stream => 0 ], [ pingpong => 1 ]) {
        my ($mode, $exit) = @$_;
        my @runs = map { [ $placed->([ $_, 200 ])->[0] =~ s/size: 8192/size: 32/r =~ s/"stream"/"$mode"/r ] } 60, 44;
        is $alarm->(@runs), $exit, "a $mode whose messages each take one handoff more gives $exit";
    }
    my $short = sub (@pair) { return [ $placed->(\@pair)->[0] =~ s/size: 8192/size: 32/r ] };
    is $alarm->($short->(20, 200), $short->(15, 200)), 1, 'the handoffs of a stream are not added to the threshold';
    is $alarm->($short->(60, 200), $short->(40, 50)), 1, 'and they are those of the new run';
    is $alarm->($short->(60, 200), $short->(37, 200)), 0, 'two of which may be lost for each message';

    my $unsure = sub ($old, $new) { return diff($old, $new, '--fail-on=not-compared') };
    my $hidden = $unsure->($short->(400, 50), $short->(280, 50));
    like "$hidden->{exit} $hidden->{stdout}", qr/^1 .*--pool.*^--fail-on not-compared: 1$/ms, 'an excused loss can be made an alarm';
    is $unsure->($placed->([ 40, 240 ]), $placed->([ 40, 50 ]))->{exit}, 1, 'as can one that a faster machine would hide';
    my $rate_alone = sub (@pair) { return [ $placed->(\@pair)->[0] =~ s/latency_us: 1/latency_us: 0/r ] };
    is $unsure->($rate_alone->(100, 50, 3750), $rate_alone->(95,  50))->{exit}, 1, 'even if it is only a little faster';
    is $unsure->($rate_alone->(100, 50, 3750), $rate_alone->(125, 50))->{exit}, 0, 'unless the figure has kept up with it';
    is $unsure->($spread->(100, 0.3), $spread->(80, 0.2))->{exit}, 1, 'or one that a wide spread hides';
    is $unsure->($placed->([ 100, 50 ]), $placed->([ 98, 55 ]))->{exit}, 0, 'but not a rerun that ran alike';
    for ([ stream => 0 ], [ pingpong => 1 ]) {
        my ($mode, $exit) = @$_;
        my @runs = map { [ measured($name, [ 8, 100, $_ ]) =~ s/"stream"/"$mode"\n      spread: 0.01/r ] } 1, 2;
        is diff(@runs, '--fail-on=slower')->{exit}, $exit, "with rounds, a doubled latency of a $mode gives $exit";
    }
    like diff([], [], '--fail-on=slower,wrose')->{stderr}, qr/not 'wrose'/, 'an unknown word is refused';
};

done_testing;
