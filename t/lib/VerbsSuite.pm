package VerbsSuite;

# Runs the verbs specs on the software devices in the guest, and insists that they really ran.

use v5.36;

use Exporter    qw(import);
use GuestKernel qw(lack_verbs need_guest);
use List::Util  qw(uniq);
use RdmaSpec    qw(:all);
use Test::More;

our @EXPORT_OK = qw(need_verbs_guest suite_passes_on suite_passes_on_siw);

sub need_verbs_guest () {
    lack_verbs('the verbs driver is not built') if !-x built('libexec/rdmaspec-verbs');
    return need_guest();
}

sub _tests_of (@cases) {
    return uniq map { $_->{name} =~ s/ \[.*//r } @cases;
}

# Gives the cases that were not skipped.
sub _run_green ($name, @options) {
    my $run   = parse_tap(rdmaspec('run', '-j2', @options, root('specs/verbs')));
    my @cases = @{ $run->{cases} };
    my @failed = grep { !$_->{ok} && !$_->{todo} } @cases;
    my @ran    = grep { !$_->{skip} } @cases;

    is_deeply($run->{tap_errors}, [], "$name: the TAP is complete");
    is($run->{exit}, 0, "$name: the run succeeds") or diag($run->{stderr});
    is(scalar @failed, 0, "$name: no case fails") or diag(map { "$_->{name}\n    $_->{message}\n" } @failed);
    # Not a failure, since Debian's kernels take fixes all the time.
    diag("$_->{name}: passes despite its `known` entry") for grep { $_->{ok} && $_->{todo} } @cases;
    note(sprintf '%s: %d cases of %d tests; %d cases of %d tests ran, and %d cases show known defects',
        $name, scalar @cases, scalar _tests_of(@cases), scalar @ran, scalar _tests_of(@ran),
        scalar grep { !$_->{ok} } @ran);
    return @ran;
}

sub _nvme_runs ($use_srq, @options) {
    write_file('nvme.sh', "modprobe nvme_rdma\nmodprobe nvmet_rdma use_srq=$use_srq\n");
    return cmp_ok(scalar _run_green('NVMe', @options, qw(--vm-setup nvme.sh --match ^nvme:)), '>=', 4, 'the kernel is a client');
}

sub suite_passes_on ($kernel) {
    need_verbs_guest();

    my @ran = _run_green('one device', "--vm=$kernel", qw(--device rxe0));
    cmp_ok(scalar _tests_of(grep { $_->{ok} && !$_->{todo} } @ran), '>=', 300, 'at least 300 tests really pass');

    @ran = _run_green('two devices', "--vm=$kernel", qw(--device client=rxe0 --device server=rxe1 --tags two_devices));
    ok(scalar(grep { $_->{ok} && $_->{name} =~ /^packet_loss:/ } @ran), 'traffic crosses a link that loses packets');
    cmp_ok(scalar(grep { $_->{ok} && $_->{name} =~ /^wire_/ } @ran), '>=', 150, 'at least 150 cases pass on the wire');
    _nvme_runs(1, "--vm=$kernel", qw(--device client=rxe0 --device server=rxe1 --device rxe0));
    return done_testing;
}

sub suite_passes_on_siw () {
    need_verbs_guest();

    my @ran = _run_green('software iWARP', qw(--vm --device siw0));
    cmp_ok(scalar(grep { $_->{ok} && !$_->{todo} } @ran), '>=', 480, 'at least 480 cases really pass');
    _nvme_runs(0, qw(--vm --device siw0));
    return done_testing;
}

1;
