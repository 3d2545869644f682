package Await;

# Waiting for a condition, and finding the processes that a test has caused.

use v5.36;

use Exporter    qw(import);
use RdmaSpec    qw(read_file);
use Time::HiRes qw(sleep time);

our @EXPORT_OK = qw(eventually contents marked_processes survivors);

# Gives the condition's first true value, or false after the limit.
sub eventually ($condition, $seconds = 120) {
    my $deadline = time + $seconds;
    my $value;
    sleep 0.02 while !($value = $condition->()) && time < $deadline;
    return $value;
}

# Empty if the file is not there yet, or any more.
sub contents ($path) {
    return eval { read_file($path) } // '';
}

sub _command_line ($pid) { return contents("/proc/$pid/cmdline") =~ tr/\0/ /r }

# The ids of the live processes that started with TEST_MARK=$mark, and whose command matches.
sub marked_processes ($mark, $command = qr//) {
    return grep { contents("/proc/$_/environ") =~ /(?:^|\0)TEST_MARK=\Q$mark\E\0/ }
      grep { _command_line($_) =~ $command } map { m{(\d+)$} } glob '/proc/[0-9]*';
}

# The commands of marked processes that do not end by themselves.
sub survivors ($mark, $seconds = 20) {
    eventually(sub { !marked_processes($mark) }, $seconds);
    return [ map { _command_line($_) } marked_processes($mark) ];
}

1;
