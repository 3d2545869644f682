#!/usr/bin/perl
# A spec gives the same result however an editor saved it.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;
use Encode qw(decode encode);

my $clean = <<'YAML';
rdmaspec: 1
driver: host
tests:
  - name: déjà vu, 試験
    matrix:
      größe: [1, 2]
    peers: [émetteur]
    steps:
      - exec:
          - printf
          - |
            line $größe
        as: résultat
      - assert: größe == 1 and len(émetteur.env.UNSET) == 0 and len(résultat.stdout) == 7
YAML
my $text = decode('UTF-8', $clean);

sub result_of ($bytes) {
    write_file('spéc.yaml', $bytes);
    my $run = rdmaspec('run', 'spéc.yaml');
    return "$run->{exit}\n$run->{stderr}" . $run->{stdout} =~ s/^  (duration_ms|at): .*\n//gmr;
}

my $expected = result_of($clean);
like($expected, qr/^ok 1 - spéc: déjà vu, 試験 \[größe=1\]\nnot ok 2 /m, 'accents work in every name');

my %saved = (
    'CRLF'                 => $clean =~ s/\n/\r\n/gr,
    'CR'                   => $clean =~ s/\n/\r/gr,
    'a BOM'                => "\xef\xbb\xbf$clean",
    'a BOM and ---'        => "\xef\xbb\xbf---\n$clean",
    'UTF-16LE with CRLF'   => encode('UTF-16LE', "\x{feff}$text" =~ s/\n/\r\n/gr),
    'UTF-16BE'             => encode('UTF-16BE', "\x{feff}$text"),
    'UTF-16LE with no BOM' => encode('UTF-16LE', $text),
    'UTF-16BE with no BOM' => encode('UTF-16BE', $text),
    'markers at both ends' => "%YAML 1.1\n---\n$clean...\n",
    'empty documents'      => "---\n# header\n---\n$clean---\n",
    'no last newline'      => $clean =~ s/\n\z//r,
);
is(result_of($saved{$_}), $expected, $_) for sort keys %saved;

done_testing;
