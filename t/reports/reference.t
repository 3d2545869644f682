#!/usr/bin/perl
# rdmaspec doc, and the pages that it makes.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use JSON::PP qw(decode_json);
use RdmaSpec qw(:all);
use Test::More;

sub doc (@words) { return rdmaspec('doc', @words)->{stdout} }

my @drivers = doc() =~ /^The (\w+) driver$/mg;
is "@drivers", 'fabric host verbs', 'the index has every driver, by name';

for my $page ('keys', @drivers) {
    ok read_file(root("docs/reference/$page.md")) eq doc('--markdown', $page),
      "docs/reference/$page.md is current; `make reference` renews it";
}

for my $driver (@drivers) {
    my $tables = decode_json(command(built("libexec/rdmaspec-$driver"), '--describe')->{stdout});
    my @missing;
    for my $entry (map { @{ $tables->{$_} } } qw(types operations)) {
        my $text = doc("--driver=$driver", $entry->{name});
        push @missing, map { "$entry->{name}.$_" } grep { $text !~ /^  \Q$_\E\s/m }
          map { $_->{name} } map { @{ $entry->{$_} // [] } } qw(args fields results);
    }
    is "@missing", '', "every argument and result of the $driver driver is described";
}

my %answers = (
    post_send              => qr/^post_send \(verbs operation\).*^  opcode .*^Constants:.*rdma_write/ms,
    ibv_post_send          => qr/^post_send \(verbs operation\)/,
    ibv_reg_mr             => qr/^mr \(verbs type\)/,
    mr                     => qr/^mr \(fabric type\).*^mr \(verbs type\)/ms,
    exec                   => qr/\Aexec \(host operation\)(?!.*\(verbs)/s,
    known                  => qr/^  known +list of mappings/m,
    rnr_retry              => qr/^  modify_qp\.rnr_retry +integer/m,
    'device.max_qp'        => qr/^Facts:\n  device\.max_qp /m,
    facts                  => qr/^  kernel +version/m,
    IBV_ACCESS_LOCAL_WRITE => qr/local_write is IBV_ACCESS_LOCAL_WRITE, which is 1\./,
);
like doc($_), $answers{$_}, "doc $_" for sort keys %answers;
unlike doc(qw(--driver fabric mr)), qr/verbs type/, '--driver narrows it';

my $run = rdmaspec(qw(doc post_sedn));
is_deeply [ @$run{qw(exit stdout stderr)} ],
  [ 2, '', "rdmaspec: nothing is called 'post_sedn'; did you mean 'post_send'?\n" ], 'a misspelt word gets the nearest';
is rdmaspec('doc', @$_)->{exit}, 2, "doc @$_ is refused" for [qw(--driver=nope mr)], [qw(mr qp)], [''];

done_testing;
