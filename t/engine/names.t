#!/usr/bin/perl
# Names that hold wherever the tree lies, and reruns that work as they are pasted.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

sub names ($run) { return join ', ', map { $_->{name} } @{ parse_tap($run)->{cases} } }

for my $tree (qw(here far/away)) {
    write_file("$tree/$_/soak.yaml", "rdmaspec: 2\ndriver: host\ntests: [{name: t, steps: [assert: false]}]") for qw(a b c/b .);
}
my $titles = 'soak: t, b/soak.yaml: t, c/b/soak.yaml: t, soak.yaml: t';
my $here   = rdmaspec(qw(run here));
is(names($here),                                                                  $titles, 'files with one stem get the ends of their paths');
is(names(rdmaspec('run', scratch('far/away'))),                                   $titles, 'wherever the tree lies');
is(names(command('sh', '-c', 'cd here/b && "$0" run ../a . ../c ..', built('rdmaspec'))), $titles, 'and from wherever it is run');
is(names(command('sh', '-c', $_->{yaml}{rerun})), $_->{name}, "a rerun finds $_->{name}") for @{ parse_tap($here)->{cases} };
is(names(rdmaspec(qw(run here --case), 'here/b/soak.yaml: t')), 'here/b/soak.yaml: t', 'a name with the whole path still selects its case');
is(names(rdmaspec(qw(run here --match ^here/b/))),              'b/soak.yaml: t',      'also as a pattern');
is(rdmaspec(qw(run here/a --suite here --case), 'b/soak.yaml: other')->{exit}, 2,      'but no other name does');

write_file('new.tap', "TAP version 13\n1..1\nok 1 - verbs/soak.yaml: t\n");
write_file('old.tap', "TAP version 13\n1..1\nok 1 - /some/where/specs/verbs/soak.yaml: t\n");
is(rdmaspec(qw(diff old.tap new.tap))->{exit}, 0, 'diff takes the two forms for one case');

write_file("it's \$(touch bang).yaml", <<'YAML');
rdmaspec: 2
driver: host
steps: [assert: false]
tests:
  - name: a peer's key
  - name: $(touch bang) `touch bang` !! "quoted" 100%27 \ # end
  - {name: "sharp # and\ttab", matrix: {v: [a b]}}
YAML
my $run = parse_tap(rdmaspec('run', '--set', q{v=it's}, "it's \$(touch bang).yaml"));
my @raw = $run->{stdout} =~ /^  rerun: "(.*)"$/mg;
is_deeply(\@raw, [ map { $_->{yaml}{rerun} } @{ $run->{cases} } ], 'a rerun has nothing that YAML escapes');
is(scalar @raw, 3, 'each failure has one');
for my $i (0 .. $#raw) {
    is(names(command('sh', '-c', $raw[$i])),             $run->{cases}[$i]{name}, 'pasted from the raw TAP, it runs its case');
    is(names(command('sh', '-c', qq(sh -c "$raw[$i]"))), $run->{cases}[$i]{name}, 'also inside its double quotes');
}
ok(!-e scratch('bang'), 'and no name becomes a command');

done_testing;
