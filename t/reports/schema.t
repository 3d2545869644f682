#!/usr/bin/perl
# rdmaspec schema, through a real validator.

use v5.36;

use File::Find qw(find);
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

my $schema = write_file('schema.json', rdmaspec('schema')->{stdout});

# Gives {path => why} for those that the schema rejects.
sub rejected (@paths) {
    my $run = command("$FindBin::Bin/validate", $schema, @paths);
    die "the validator failed: $run->{stderr}\n" if $run->{exit};
    return { $run->{stdout} =~ /^(.*?): (.*)$/mg };
}

my @shipped;
find(sub { push @shipped, $File::Find::name if /\.yaml$/ }, root('specs'));
ok scalar @shipped, 'there are shipped specs';
is_deeply rejected(@shipped), {}, 'every one is valid';

my $good = <<~'END';
    rdmaspec: 1
    driver: verbs
    fixtures:
      pair:
        resources:
          qp: {type: qp, qp_type: rc, max_send_wr: 4}
    tests:
      - name: of the file's driver
        use: [pair]
        matrix:
          extra: {subsets: [remote_read, remote_write], max: 1}
        known:
          - {fails: wrong, reason: a defect}
        resources:
          buf: {type: mr, length: 4KiB, access: [local_write, IBV_ACCESS_MW_BIND, $extra]}
        steps:
          - create: {type: cq, cqe: 1}
            expect: {errno: EINVAL}
          - repeat: 2
            steps:
              - post_send: {qp: qp, opcode: send, local: buf, next: {wr_id: 2}}
          - poll_cq: cq
            expect:
              - {when: i == 0, status: [success, wr_flush_err], byte_len: {not: 0}}
      - name: of another driver
        driver: fabric
        steps:
          - cq_read: {cq: cq, within: 1s}
    END

my %misspellings = (
    fixtures => 'fixture',     max_send_wr => 'max_send_wrs', qp_type     => 'qptype',
    use      => 'uses',        subsets     => 'subset',       reason      => 'raeson',
    mr       => 'rm',          length      => 'lenght',       local_write => 'local_wirte',
    cqe      => 'cqes',        errno       => 'errnum',       post_send   => 'post_sned',
    opcode   => 'op_code',     wr_id       => 'wrid',         byte_len    => 'byte_length',
    not      => 'nott',        within      => 'withn',        cq_read     => 'poll_cq',
    fabric   => 'libfabric',   wr_flush_err => 'wr_flush_error',
);
my %paths = map { $_ => write_file("$_.yaml", $good =~ s/\b$_\b/$misspellings{$_}/r) } keys %misspellings;
$paths{good}        = write_file('good.yaml',        $good);
$paths{driverless}  = write_file('driverless.yaml',  $good =~ s/^driver: verbs\n//mr);
$paths{driverless2} = write_file('driverless2.yaml', $good =~ s/^driver: verbs\n//mr =~ s/length/lenght/r);
my $rejected = rejected(values %paths);

is $rejected->{ $paths{good} },       undef, 'a spec of two drivers is valid';
is $rejected->{ $paths{driverless} }, undef, 'with no driver in sight, any will do';
ok $rejected->{ $paths{driverless2} }, 'but a misspelling will not';
ok $rejected->{ $paths{$_} }, "$misspellings{$_} in place of $_ is not valid" for sort keys %misspellings;

done_testing;
