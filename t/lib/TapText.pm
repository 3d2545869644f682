package TapText;

# Writing TAP of rdmaspec's kind, as input for `diff` and `report`.

use v5.36;

use Exporter qw(import);
use RdmaSpec qw(write_file);

our @EXPORT_OK = qw(tap_text tap_file passed failed skipped known measured);
our %EXPORT_TAGS = (all => \@EXPORT_OK);

sub _block (@lines) { return join '', map { "\n  $_" } '---', @lines, '...' }

# Each gives a case with N for its number. Messages are as YAML has them between double quotes.
sub passed ($name)           { return "ok N - $name" }
sub skipped ($name, $reason) { return "ok N - $name # SKIP $reason" }

sub failed ($name, $message, %more) {
    return "not ok N - $name" . _block(qq(message: "$message"), map { qq($_: "$more{$_}") } sort keys %more);
}

sub known ($name, $reason, $message, %more) { return failed("$name # TODO $reason", $message, %more) }

# Each point is [size, mb_per_s, latency_us].
sub measured ($name, @points) {
    my @items = map {
        (
            '  - operation: "traffic"', '    op: "write"', '    mode: "stream"',
            "    size: $_->[0]", "    mb_per_s: $_->[1]", "    latency_us: $_->[2]"
        )
    } @points;
    return passed($name) . _block('measurements:', @items, 'duration_ms: 1500');
}

# Numbers the cases and adds the plan. Comments may stand among them.
sub tap_text (@items) {
    my $count = 0;
    s/^(ok|not ok) N/"$1 " . ++$count/e for @items;
    return join "\n", 'TAP version 13', "1..$count", @items, '';
}

sub tap_file ($name, @items) { return write_file($name, tap_text(@items)) }

1;
