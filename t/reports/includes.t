#!/usr/bin/perl
# The lint that keeps includes going one way, and library calls inside the wrapper.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

# Each file is its text, or a list of what it includes. Gives the exit status and the first complaint.
sub lint (%files) {
    write_file($_, ref $files{$_} ? join '', map { qq(#include "$_"\n) } @{ $files{$_} } : $files{$_}) for keys %files;
    my $run = command(root('.ci/check-includes'), sort keys %files);
    return "$run->{exit} " . $run->{stderr} =~ s/\n.*//sr;
}

is lint('engine/run/a.c' => [qw(engine/run/a.h engine/run/b.h engine/base/c.h)], 'engine/run/b.c' => ['engine/base/c.h']), '0 ', 'one way is fine';
is lint('engine/run/a.c' => ['engine/run/b.h'], 'engine/run/b.c' => [qw(engine/run/b.h engine/run/a.h)]),
  '1 engine/run/b.c:2: includes go in a circle: engine/run/a -> engine/run/b -> engine/run/a', 'a circle of modules';
like lint('engine/run/x/a.c' => ['engine/run/y/b.h'], 'engine/run/y/c.c' => ['engine/run/x/d.h']),
  qr{^1 .*circle: engine/run/x/ -> engine/run/y/ -> engine/run/x/$}, 'a circle of folders';
like lint('engine/run/a.c' => ['engine/run/x/b.h'], 'engine/run/x/c.c' => ['engine/run/d.h']), qr/^1 .*circle/, 'or of a folder and its parent';

my %wrong_ways = (
    'engine/spec/load/a.c' => 'engine/spec/expr/b.h',
    'engine/spec/expr/a.c' => 'engine/spec/steps/b.h',
    'engine/cli/a.c'       => 'drivers/sdk/b.h',
    'drivers/agent/a.c'    => 'engine/spec/load/b.h',
    'drivers/new/a.c'      => 'drivers/agent/calls/b.h',
);
like lint($_ => [ $wrong_ways{$_} ]), qr/^1 \Q$_:1: includes $wrong_ways{$_}, but/, "$_ may not include $wrong_ways{$_}" for sort keys %wrong_ways;
like lint('engine/run/a.c' => "#include <rdma/fabric.h>\n"), qr/^1 .*must not include/, 'nor the engine an RDMA header';

is lint('drivers/new/a.c' => qq{/* fi_send(3) */\nLIBRARY(fi_send, "fi_recv(");\n}), '0 ', 'a call through the wrapper';
like lint('drivers/new/a.c' => qq{/* a\n b */\nibv_alloc_pd(context);\n}), qr{^1 drivers/new/a.c:3: ibv_alloc_pd must be called through}, 'a call past it';
like lint(map { ("engine/plan/$_.c" => '') } 1 .. 15), qr{^1 engine/plan: has 15 sources}, 'a crowded folder';

done_testing;
