#!/usr/bin/perl
# prove runs each spec file as a test of its own.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use File::Copy qw(cp);

# A tree like the project's, so that a file can be dropped into its specs.
mkdir scratch($_) for qw(t t/harness specs);
cp(root($_), scratch($_)) or die "$_: $!\n" for qw(.proverc t/harness/run);
symlink readlink root('t/specs'), scratch('t/specs');
local $ENV{RDMASPEC_BUILD} = built('.');

my $spec = "rdmaspec: 1\ndriver: host\ntests: [{name: t, matrix: {%s: [1]}, steps: [assert: %s == 1]}]";
write_file('specs/first.yaml',     sprintf $spec, ('n') x 2);
write_file('specs/area/other.yml', sprintf $spec, ('m') x 2);
write_file('t/own.t',              'print "1..1\nok 1\n"');

for my $jobs (1, 2) {
    my $run = command('prove', "-j$jobs", 't');
    is($run->{exit}, 0, "prove -j$jobs t passes") or diag $run->{stdout}, $run->{stderr};
    is_deeply([ sort $run->{stdout} =~ /^(\S+) \.+ ok$/gm ],
        [qw(t/own.t t/specs/area/other.yml t/specs/first.yaml)], 'with each file as a test');
}

my $with_options = command(qw(prove t :: --set n=2));
isnt($with_options->{exit}, 0, 'options after :: reach the specs');
like($with_options->{stderr}, qr/^Failed: first: t \[n=2\]\n +assert: n == 1 is false$/m, 'a failure says why');
is_deeply([ $with_options->{stdout} =~ /^(\S+) +\(Wstat/gm ], ['t/specs/first.yaml'],
    'and do no harm to a file that lacks what they name');

write_file('specs/first.yaml', 'rdmaspec: [');
like(command(qw(prove t))->{stdout}, qr/^Result: FAIL/m, 'a broken spec fails the run');

done_testing;
