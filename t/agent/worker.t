# The worker's records, objects, teardown and ends, through a driver made for the purpose.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";

use AgentClient;
use JSON::PP;
use RdmaSpec qw(:all);
use Test::More;

sub probe (%options) {
    return AgentClient->begun(
        program  => built('t/agent/rdmaspec-agent'),
        driver   => 'probe',
        settings => { trace => \1 },
        %options
    );
}

sub traced ($agent) {
    my @calls = grep { $_->{event} eq 'call' } @{ $agent->events };
    return [ map { join ' ', grep { defined } @{ $_->{args} }{qw(verb name)} } @calls ];
}

sub rally ($agent, $links, %objects) {
    my @ends = map { { end => $_ + 0, object => $objects{$_} } } sort keys %objects;
    return $agent->post(call => 'step', op => 'rally', links => $links, ends => \@ends);
}

subtest 'the description' => sub {
    my $tables = decode_json(command(built('t/agent/rdmaspec-probe'), '--describe')->{stdout});
    my %errno  = map { $_->{name} => $_ } @{ $tables->{constants}{errno} };
    is_deeply $errno{success}, { name => 'success', c_name => '0', value => 0 }, 'has success';
    is $errno{eodd}{c_name}, 'PROBE_EODD', "has the driver's errors";
    is_deeply [ map { $_->{value} } grep { $_->{name} eq 'enokey' } @{ $tables->{constants}{errno} } ],
      [301], "which replace libc's of the same name";
    is $tables->{operations}[0]{args}[-1]{members}, 'self', 'marks a table that nests itself';
    is probe()->{greeting}{rdmaspec} =~ tr/.//, 2, 'the supervisor greets with its version';
    my $agent = AgentClient->new(program => built('t/agent/rdmaspec-agent'));
    is $agent->start('probe')->{hash}, $tables->{hash}, 'the worker greets with its hash';
    is_deeply $agent->ask(call => 'targets', select => [qw(roomy nowhere roomy)]),
      { targets => [ { name => 'roomy', group => 'probes' } ], absent => ['nowhere'] },
      'targets come once, and a selector that picks none is absent';
};

subtest 'values' => sub {
    my $agent = probe(settings => { time_scale => 2.5 }, env => { COLOUR => 'a=b' });
    my $plain = $agent->result('echo');
    is_deeply [ @$plain{qw(small colour colours time mask errno message)} ],
      [ 7, 'blue', [qw(red blue)], 5_000_000, 0, 'success', '' ],
      'fallbacks apply, add nothing to the mask, and times are scaled';
    my $given = $agent->result(
        echo     => small => -1,
        negative => -5,
        large    => 18_446_744_073_709_551_615,
        colour   => 9,
        colours  => [ 'blue', 16 ],
        label    => 'abc',
        next     => { remote => { type => 'item', fields => { size => 33 } } },
    );
    is_deeply [ @$given{qw(small negative colour colours label mask)} ],
      [ 255, -5, 9, [ 'blue', 16 ], 'abc', 7 ], 'given values pass through a struct';
    is "$given->{large}",     '18446744073709551615', 'in all 64 bits';
    is $given->{next}{large}, 33,                     'also nested and remote ones';
    is $agent->ask(call => 'facts')->{facts}{env}{COLOUR}, 'a=b', 'env is among the facts';

    my @refused = (
        [ { small    => 256 },                  qr/small is 256, which does not fit in 8 bits/ ],
        [ { small    => -129 },                 qr/does not fit/ ],
        [ { colour   => 'green' },              qr/colour cannot be "green"/ ],
        [ { colours  => 'red' },                qr/colours cannot be/ ],
        [ { label    => 1 },                    qr/label cannot be 1/ ],
        [ { large    => undef },                qr/large cannot be null/ ],
        [ { remote   => { type => 'pool' } },   qr/remote cannot be/ ],
        [ { nonsense => 1 },                    qr/no argument 'nonsense'/ ],
        [ { next     => { pools => ['lake'] } }, qr/lake has not been created/ ],
    );
    like $agent->step(echo => %{ $_->[0] })->{misuse}, $_->[1], "refused: $_->[1]" for @refused;
    is $agent->step('print')->{misuse}, 'text is required', 'a required argument is';
};

subtest 'outcomes' => sub {
    my $agent = probe();
    is_deeply $agent->step(report => error => 300),
      { result => { errno => 'eodd', message => 'probe: Odd' } }, "an error of the driver's";
    is $agent->result(report => error => -22)->{errno}, -22, 'an error that has no name';
    like $agent->step(report => error => 95)->{unsupported}, qr/^probe: .*not supported/,
      'EOPNOTSUPP from creating';
    like $agent->step(report => error => 0)->{failure}, qr/without giving a reason/, 'errno 0';
    like $agent->step('report')->{failure}, qr/without saying why/, 'a bare false';
    is_deeply [ map { $agent->result(counter => name => [qw(other readings)])->{value} } 1, 2 ],
      [ 1, 2 ], 'counter reads the first name that exists, afresh';
    like $agent->step(counter => name => [qw(a b)])->{unsupported}, qr/no counter a or b/,
      'and skips with none';

    my $closed = probe(target => 'absent');
    like $closed->step('echo')->{misuse}, qr/no case/, 'no step follows a failed begin';
    is_deeply [ $closed->teardown, traced($closed) ], [ [], [] ], 'nor does `end`';
    is $closed->begin('roomy')->{result}{errno}, 'success', 'and the next case can begin';
};

subtest 'defaults' => sub {
    my $agent = probe();
    is_deeply $agent->create(item => 'a')->{objects},
      { a => { type => 'item', fields => { size => 1024 } }, pool => { type => 'pool', fields => {} } },
      'a default is made on first need';
    is_deeply [ keys %{ $agent->create(item => 'b')->{objects} } ], ['b'], 'and only once';
    like $agent->create(pool => 'pool')->{misuse}, qr/move this resource up/, 'its name is taken';
    like $agent->step(echo => pools => ['a'])->{misuse}, qr/a is of type item/, 'types are checked';
    ok probe()->step(echo => next => { pools => ['pool'] })->{objects}{pool},
      'a nested argument makes it too';
    like probe(target => 'full')->create(item => 'a')->{failure},
      qr/^making the default pool: make_pool: Invalid/, "its errno cannot pass for the step's";
};

subtest 'destroying' => sub {
    my $agent = probe();
    $agent->create(item => 'once');
    $agent->create(pool => 'lake');
    is $agent->destroy($_)->{result}{errno}, 'success', "destroy $_" for qw(once once lake);
    is_deeply traced($agent), [ 'destroy once', 'destroy lake' ], 'calls the library once';
    ok !$agent->step(fill => memory => 'once', byte => 1)->{misuse}, 'one type outlives it';
    is $agent->step(echo => pools => ['lake'])->{misuse}, 'lake has been destroyed', 'one does not';

    $agent->create(item => 'shy', refusals => 1);
    is $agent->destroy('shy')->{result}{errno}, 'ebusy', 'a destroy can fail';
    $agent->create(item => 'shy');
    $agent->events;
    is_deeply $agent->teardown, [], 'teardown succeeds';
    is_deeply traced($agent), [ ('quiesce shy') x 2, ('destroy shy') x 2, 'destroy pool', 'end' ],
      'having tried again, and destroyed what lost its name too, in reverse order';

    $agent->begin;
    $agent->create(item => $_, refusals => 2) for qw(a b);
    $agent->destroy('a');
    is_deeply $agent->teardown, [ map { "destroy $_: errno is EBUSY, expected 0" } qw(b a) ],
      'every failure of teardown is reported';
};

subtest 'a loop that creates and destroys' => sub {
    my $agent = probe(settings => {});
    my $cycle = sub ($times) {
        for (1 .. $times) {
            $agent->create(item => 'item');
            $agent->destroy('item');
        }
        return $agent->result('usage');
    };
    $agent->create(item => 'item');
    $agent->create(item => 'alias', over => 'item');
    $agent->step(fill => memory => 'alias', pattern => 5);
    $agent->destroy('item');
    my ($warm, $later) = map { $cycle->($_) } 100, 1000;
    cmp_ok $later->{heap_bytes} - $warm->{heap_bytes}, '<', 8000, 'does not grow the heap';
    cmp_ok $later->{mapped_bytes} - $warm->{mapped_bytes}, '<', 2**20, 'nor the mappings';
    is_deeply $agent->step(verify => memory => 'alias', pattern => 5),
      { result => { errno => 'success', message => '' } }, 'memory that is still shared stays';
    is_deeply $agent->teardown, [], 'and is released once';
};

subtest 'ends' => sub {
    my ($here, $there) = (probe(), probe());
    $_->create(item => 'a') for $here, $there;
    rally($here, 2, map { $_ => 'a' } 0 .. 3);
    my %totals = map { $_->{end} => $_->{result}{total} } map { $here->receive } 0 .. 3;
    is_deeply \%totals, { 0 => 6, 1 => 6, 2 => 16, 3 => 16 }, 'four run in one agent';

    rally($here,  1, 0 => 'a');
    rally($there, 1, 1 => 'a');
    for my $turn (0 .. 5) {
        my ($from, $to) = $turn % 2 ? ($there, $here) : ($here, $there);
        $to->post(%{ $from->receive });
    }
    is_deeply [ map { $_->receive->{result}{total} } $here, $there ], [ 6, 6 ], 'two talk in notes';

    rally($here, 1, 0 => 'nothing', 1 => 'a');
    like $here->receive->{misuse}, qr/nothing has not been created/, 'one fails at once';
    $here->post(call => 'cancel');
    ok $here->receive->{cancelled}, 'and the other can be cancelled';
};

subtest 'a library call' => sub {
    my $agent = probe();
    $agent->create(item => 'box');
    is $agent->result(ship => item => 'box', colour => 'red')->{errno}, 'success', 'succeeds';
    my $parcel = sub (%members) { { type => 'struct parcel', members => \%members } };
    my @parcels = (
        $parcel->(address => { memory => 'box', offset => 5 }, marks => [ -1, 2 ], mark_count => 2, colours => { flags => [ 'COLOUR_BLUE', 64 ] }, port => 258),
        $parcel->(address => { pointer => 32 }, marks => { pointer => 16 }, mark_count => 1_000_000, colours => { flags => [] }, port => 0),
    );
    is_deeply $agent->events, [
        { event => 'call',   function => 'ship', args   => { parcels => \@parcels, colour => { constant => 'COLOUR_RED' }, receipt => { out => JSON::PP::true } } },
        { event => 'return', function => 'ship', result => 0, out => { receipt => { object => 'receipt#1' } } },
      ],
      'has typed events before and after it, and a wild pointer is not followed';
    is $agent->result(ship => item => 'box', colour => 9)->{message}, 'ship: No space left on device', "its error is the step's";
    is_deeply $agent->events->[1], { event => 'return', function => 'ship', result => -28, errno => 'ENOSPC', out => {} }, 'and then nothing is read back';

    my $quiet = probe(settings => {});
    $quiet->create(item => 'box');
    is_deeply [ $quiet->result(ship => item => 'box', colour => 'red')->{errno}, $quiet->events ], [ 'success', [] ], 'with nobody listening, there are none';
};

subtest 'cancel' => sub {
    my $agent = probe();
    $agent->post(call => 'step', op => 'linger');
    is $agent->next_message->{args}{verb}, 'lingering', 'a step is running';
    $agent->write_bytes(qq({"call":"cancel"}\n{"call":"cancel"}\n{"note":{},"to":0}\n));
    my $outcome = $agent->receive;
    ok $outcome->{cancelled} && !$outcome->{failure}, 'it ends as cancelled';
    $agent->post(call => 'cancel');
    ok !$agent->step(exec => argv => ['true'])->{cancelled}, 'a late cancel is ignored';
};

done_testing;
