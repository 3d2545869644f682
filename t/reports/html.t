#!/usr/bin/perl
# The HTML report, in Chromium. A script added to a copy of the page uses it and says what it sees.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use Chromium qw(open_page);
use JSON::PP qw(decode_json);
use RdmaSpec qw(:all);
use TapText  qw(:all);
use Test::More;

my $before = <<~'END';
    <script>
    const errors = [];
    addEventListener('error', (event) => errors.push(event.message));
    addEventListener('securitypolicyviolation', (event) => errors.push(`fetched ${event.blockedURI}`));
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((node) => node.textContent);
    const unfold = async () => {
      all('details').forEach((node) => { node.open = true; });
      await new Promise((resolve) => setTimeout(resolve, 50));
    };
    </script>
    END

# `probe` is JavaScript that fills in the object `seen`.
sub browse ($probe, @inputs) {
    my $page  = rdmaspec(qw(report --html -), @inputs)->{stdout};
    my $after = <<~"END";
        <script>(async () => {
          const seen = { errors };
          try { $probe } catch (error) { errors.push(error.stack); }
          document.documentElement.textContent = `SEEN \${encodeURIComponent(JSON.stringify(seen))} `;
        })();</script>
        END
    my $path = write_file('page.html', $page =~ s/<body>/<body>$before/r . $after);
    my $run  = open_page($path);
    my ($json) = $run->{stdout} =~ /SEEN (%\S+)/ or die "Chromium gave nothing: $run->{stderr}\n";
    my $seen = decode_json($json =~ s/%(..)/chr hex $1/ger);
    is_deeply delete $seen->{errors}, [], 'no script fails, and nothing is fetched';
    return $seen;
}

subtest 'a run with everything' => sub {
    my @matrix = map {
        my $target = $_;
        map {
            my $name = "rma: moves data [target=$target $_]";
            $name =~ /tcp op=read size=(64|512)/ ? failed($name, "lost $1", rerun => "rerun $1") : passed($name)
        } map { ("op=$_ size=8", "op=$_ size=64", "op=$_ size=512") } qw(read write)
    } qw(shm tcp);
    my $tap = tap_file(
        'run.tap', '# shm: libfabric 1.17', @matrix, '# rma: moves data: 2 of 12 failed, exactly when: so',
        skipped('rma: lacks [target=shm n=1]', 'rare'),
        (map { skipped("rma: lacks [target=$_ n=2]", 'common') } qw(shm tcp)),
        known('rma: is known [target=tcp]', 'a defect', 'wrong', url => 'https://example.org/1'),
        (map { measured("rma: is fast [target=$_ op=write]", [ 0, 0, 1 ], [ 8, 10, 1 ], [ 4096, 900, 10 ]) } qw(shm tcp)),
        measured('rma: is fast [target=shm op=read]', [ 8, 10, 1 ]),
    );
    my $seen = browse(<<~'END', $tap);
        seen.counts = texts('h1, #counts');
        seen.columns = texts('.grid > thead th');
        seen.grid = all('.grid > tbody > tr:first-child').map((row) => [...row.cells].map((cell) => cell.firstChild?.title ?? cell.textContent));
        all('.grid button.failed')[0].click();
        seen.map = all('.heatmap tbody tr').map((row) => [row.cells[0].textContent, ...[...row.querySelectorAll('button')].map((button) => button.classList[0])]);
        seen.opened = texts('#grid .note, #grid dd');
        all('.heatmap .failed')[1].click();
        seen.clicked = texts('#grid dd');
        await unfold();
        seen.skips = texts('#skipped summary');
        seen.known = [...texts('#known summary'), ...all('#known a').map((link) => link.href)];
        seen.lines = all('#plots polyline').map((line) => line.points.length);
        const [low, high] = all('#plots polyline')[0].points;
        seen.rises = high.x > low.x && high.y < low.y;
        Object.assign(all('select')[0], { selectedIndex: 1 }).dispatchEvent(new Event('change'));
        seen.otherLines = all('#plots polyline').map((line) => line.points.length);
        all('input[type=checkbox]')[0].click();
        seen.filtered = texts('.grid > tbody > tr > th');
        seen.targets = texts('#targets .note');
        END
    my %expected = (
        counts  => [ 'rdmaspec: Failed', '19 cases: 13 passed, 2 failed, 1 known, 3 skipped' ],
        columns => [qw(shm tcp)],
        grid    => [
            [ 'rma: moves data', '6 passed',  '2 failed, 4 passed' ],
            [ 'rma: lacks',      '2 skipped', '1 skipped' ],
            [ 'rma: is known',   '',          '1 known issue' ],
            [ 'rma: is fast',    '2 passed',  '1 passed' ],
        ],
        map        => [ [qw(op=read passed failed failed)], [qw(op=write passed passed passed)] ],
        opened     => [ '2 of 12 failed, exactly when: so', 'lost 64', 'rerun 64' ],
        clicked    => [ 'lost 512',   'rerun 512' ],
        skips      => [ '2 common',   '1 rare' ],
        known      => [ '1 a defect', 'https://example.org/1' ],
        lines      => [ 2, 2, 3, 3 ],
        rises      => JSON::PP::true,
        otherLines => [ 1, 1 ],
        filtered   => [ 'rma: moves data', 'rma: is known' ],
        targets    => ['shm: libfabric 1.17'],
    );
    is_deeply $seen->{$_}, $expected{$_}, $_ for sort keys %expected;
};

subtest 'hostile text, from two runs and a broken one' => sub {
    my $markup = '</script><!--<script><img/src=x/onerror=errors.push(1)>&lt;';
    my @cases  = (
        "# $markup",
        failed("s: $markup [target=$markup a=$markup]", $markup, map { $_ => $markup } qw(at rerun output)),
        "# s: $markup: $markup",
        skipped('__proto__: constructor', $markup),
        known('s: k', $markup, $markup, url => 'javascript:errors.push(2)'),
        measured("s: m [target=$markup a=$markup]", [ 1, 1, 1 ]),
    );
    my $seen = browse(<<~'END', tap_file('a.tap', @cases), tap_file('<img src=x>.tap', @cases), '<img src=y>');
        all('.grid button[aria-expanded]').forEach((button) => button.click());
        await unfold();
        seen.elements = all('img, main script, main a').length;
        seen.message = texts('#failures dd.message')[0];
        seen.columns = texts('.grid > thead th').slice(0, 2);
        seen.header = texts('h1, .problem');
        END
    is $seen->{elements}, 0,       'no text becomes an element or a link';
    is $seen->{message},  $markup, 'text is shown as it is';
    is_deeply $seen->{columns}, [ scratch("a.tap: $markup"), scratch("<img src=x>.tap: $markup") ], 'each run has its columns';
    is_deeply $seen->{header}, [ 'rdmaspec: Incomplete', '<img src=y>: No such file or directory' ], 'the problem is shown';
};

subtest '100,000 cases' => sub {
    my @long = map { $_ == 43_210 ? failed("s: long [n=$_]", 'the needle') : passed("s: long [n=$_]") } 1 .. 50_000;
    my @wide = map { failed(sprintf('s: wide [a=%d b=%d c=%d]', $_ / 1000, $_ / 20 % 50, $_ % 20), 'hay') } 0 .. 49_999;
    my $seen = browse(<<~'END', tap_file('large.tap', @long, @wide));
        all('.grid button[aria-expanded]').forEach((button) => button.click());
        await unfold();
        seen.elements = all('*').length;
        seen.opened = texts('#grid dd.message');
        const rows = all('.heatmap tr').length;
        all('.map .more')[0].click();
        seen.more = all('.heatmap tr').length > rows;
        END
    cmp_ok $seen->{elements}, '<', 10_000, 'only a page of them is drawn';
    is_deeply $seen->{opened}, [ 'the needle', 'hay' ], 'each map opens at a failure';
    ok $seen->{more}, 'the rest can be reached';
};

done_testing;
