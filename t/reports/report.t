#!/usr/bin/perl
# rdmaspec report: JUnit XML, and what becomes of bad input.

use v5.36;
use utf8;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use TapText  qw(:all);
use Test::More;
use XML::LibXML;

sub report (@inputs) {
    my $run = rdmaspec(qw(report --html out.html --junit out.xml), @inputs);
    return { %$run, html => read_file(scratch('out.html')), xml => XML::LibXML->load_xml(location => scratch('out.xml')) };
}

sub totals ($report) {
    return [ map { $report->{xml}->findvalue("/testsuites/\@$_") } qw(tests failures errors skipped) ];
}

my @cases = (
    '# a: a target',
    measured('one: passes [target=a]', [ 8, 1, 1 ]),
    failed('one: fails [target=a]', 'first\nsecond', rerun => 'rdmaspec run x', output => 'chatter'),
    skipped('two: skips', 'no device'),
    known('two: is known', 'a defect', 'wrong'),
    passed('two: is mended # TODO an old defect'),
);
my $whole = tap_text(@cases);

subtest 'JUnit' => sub {
    my $report = report(write_file('whole.tap', $whole));
    is $report->{exit}, 0, 'failed cases do not fail the command';
    is_deeply totals($report), [ 5, 1, 0, 2 ], 'totals';
    my %expected = (
        'count(//testsuite)'                                  => 2,
        '//testsuite[@name="two"]/@skipped'                   => 2,
        '//testcase[@name="passes [target=a]"]/@time'         => '1.500',
        'count(//testcase[@name="passes [target=a]"]/*)'      => 0,
        '//testcase[@classname="one"]/failure/@message'       => "first\nsecond",
        'contains(//failure, "rerun: rdmaspec run x")'        => 'true',
        '//testcase[failure]/system-out'                      => 'chatter',
        '//testcase[@name="skips"]/skipped/@message'          => 'no device',
        '//testcase[@name="is known"]/skipped/@message'       => 'known issue: a defect',
        'count(//testcase[@name="is mended"]/*[name() != "system-out"])' => 0,
    );
    is $report->{xml}->findvalue($_), $expected{$_}, $_ for sort keys %expected;
};

subtest 'text stays text' => sub {
    my $markup = q(<a b='c'>&amp;]]></testcase><!--);
    my $report = report(tap_file('hostile.tap',
        failed("s$markup: caf\xc3\xa9 \xff\e\xed\xa0\x80\xef\xbf\xbf $markup", '\x00\x1b\xff \\\\xff \"\t' . $markup, output => $markup)));
    is $report->{xml}->findvalue('//testcase/@classname'), "s$markup", 'the file';
    is $report->{xml}->findvalue('//testcase/@name'), 'café \xff\x1b\xed\xa0\x80\xef\xbf\xbf ' . $markup, 'the name';
    is $report->{xml}->findvalue('//failure/@message'), '\x00\x1b\xff \xff "' . "\t$markup", 'the message';
    is $report->{xml}->findvalue('//system-out'), $markup, 'the output';
};

subtest 'other good input' => sub {
    is_deeply totals(report(write_file('crlf.tap', $whole =~ s/\n/\r\n/gr))), [ 5, 1, 0, 2 ], 'CRLF';
    is_deeply totals(report(write_file('twice.tap', $whole x 2))), [ 10, 2, 0, 4 ], 'two runs in one file';
    is report(qw(whole.tap crlf.tap))->{xml}->findvalue('//testsuite[3]/@name'), 'crlf.tap: one', 'two runs of one suite are told apart';
    like report(write_file('none.tap', "TAP version 13\n1..0 # SKIP no cases\n"))->{html}, qr/<h1>rdmaspec: Nothing passed/, 'an empty run is not green';
    like report(tap_file('good.tap', passed('s: t')))->{html}, qr/<h1>rdmaspec: Passed/, 'a pass is';
    like command('sh', '-c', '"$0" report --junit - - <good.tap', built('rdmaspec'))->{stdout}, qr/<testcase classname="s"/, 'standard input and output';
};

my $head = "TAP version 13\n1..2\nok 1 - s: a\n";
mkdir scratch('empty');
for my $bad (
    [ 'an empty file',        '',                                      qr/truncated: the file is empty/ ],
    [ 'no plan',              "TAP version 13\n",                      qr/truncated: it ends before its plan/ ],
    [ 'a missing case',       $head,                                   qr/:3: the TAP is truncated: it has 1 of 2/ ],
    [ 'half a line',          "${head}ok 2 - s: b",                    qr/truncated/ ],
    [ 'half a block',         "${head}ok 2 - s: b\n  ---\n  a: 1\n",   qr/truncated inside its last case/ ],
    [ 'a cut run and a whole', $head . $whole,                         qr/truncated: it has 1 of 2/ ],
    [ 'a bail-out',           "${head}Bail out!\n",                    qr/:4: .* it bails out/ ],
    [ 'an extra case',        "${head}ok 2 - s: b\nok 3 - s: c\n",     qr/more cases than its plan/ ],
    [ 'a repeated number',    "${head}ok 1 - s: a\n",                  qr/missing or out of order/ ],
    [ 'a subtest',            "$head    not ok 1 - x\nok 2 - s: b\n",  qr/no case and no comment/ ],
    [ 'a strange directive',  "${head}ok 2 - s: b # skip\n",           qr/only SKIP or TODO/ ],
    [ 'broken YAML',          "$head  ---\n  a: \"\n  ...\n",          qr/not a YAML mapping/ ],
    [ "Test::More's TAP",     "ok 1 - a\n1..1\n",                      qr/:1: this is not TAP from `rdmaspec run`/ ],
    [ "another tool's TAP",   "TAP version 13\n1..1\nok 1 adds\n",     qr/a case should read/ ],
    [ 'a word',               'hello',                                 qr/first line should be/ ],
    [ 'a binary file',        "\x7fELF\0\0",                           qr/not a text file/ ],
    [ 'a missing file',       \'absent.tap',                           qr/absent.tap: No such file/ ],
    [ 'a folder with no TAP', \'empty',                                qr/holds no .tap file/ ],
  )
{
    my ($what, $content, $message) = @$bad;
    subtest $what => sub {
        my $path   = ref $content ? $$content : write_file('bad.tap', $content);
        my $report = report('good.tap', $path);
        is $report->{exit}, 2, 'exit status';
        like $report->{stderr},                              $message,                       'message';
        like $report->{xml}->findvalue('//error/@message'), $message,                       'an error in the XML';
        like $report->{html},                                qr/<h1>rdmaspec: Incomplete/, 'a red page';
        my $diff = rdmaspec('diff', $path, 'good.tap');
        is_deeply [ @$diff{qw(exit stdout stderr)} ], [ 2, '', $report->{stderr} ], 'diff refuses it too';
    };
}

my @accepted = grep { rdmaspec('diff', 'good.tap', write_file('cut.tap', substr $whole, 0, $_))->{exit} != 2 } 0 .. length($whole) - 1;
is "@accepted", '', 'a run that is cut at any byte is refused';

is rdmaspec(qw(report --html whole.tap good.tap))->{exit}, 2, 'a run is not taken for the output';
is read_file(scratch('whole.tap')), $whole, 'and is still there';
like rdmaspec(qw(report --html /dev/full good.tap))->{stderr}, qr/No space left/, 'a failed write is reported';
is rdmaspec('report', @$_)->{exit}, 2, "report @$_ is refused"
  for ['good.tap'], [qw(--html x)], [qw(--html x --junit x good.tap)], [qw(--junit absent/x good.tap)];

done_testing;
