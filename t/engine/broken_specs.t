#!/usr/bin/perl
# A broken spec gets its place, its cause and exit status 2.
use v5.36;
use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

# `§` marks where the complaint must point, and is taken out.
sub refused ($marked, $cause) {
    my ($before) = $marked =~ /\A(.*?)§/s or die "no mark in $marked\n";
    my $line     = 1 + ($before =~ tr/\n//);
    my $column   = 1 + length $before =~ s/\A.*\n//sr;
    write_file('bad.yaml', $marked =~ s/§//r);
    my $run = rdmaspec('check', 'bad.yaml');
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return like("$run->{exit} $run->{stderr}", qr/\A2 bad\.yaml:$line:$column: [^\n]*\Q$cause\E[^\n]*\n\z/, $cause);
}

my $top = "rdmaspec: 1\ndriver: fabric\n";

sub refused_test ($keys, $cause) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return refused("${top}tests:\n  - name: t\n" . $keys =~ s/^/    /gmr, $cause);
}

sub refused_step ($step, $cause) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return refused_test(<<"YAML" . "  - $step", $cause);
peers: [client, server]
matrix: {op: [send, inject]}
resources: {ep: {type: endpoint}, buf: {type: mr, length: 8}}
steps:
YAML
}

my $steps = 'steps: [assert: true]';

refused('§',                                'the file is empty');
refused('§just words',                      'a spec must be a mapping');
refused('§driver: host',                    q{needs 'rdmaspec'});
refused('rdmaspec: §3',                     q{format version '3' is unknown});
refused("§$top",                            'neither tests nor fixtures');
refused("$top§test: []",                    q{unknown key 'test' in a spec; did you mean 'tests'?});
refused("$top§driver: host",                q{repeated key 'driver', first on line 2});
refused("${top}tests:\n§\t- name: t",       'indent with spaces');
refused("${top}tests: §{name: t}",          q{'tests' must be a list});
refused("${top}tests: §*nowhere",           'no anchor &nowhere');
refused("${top}tests: []\n---\n§tests: []", 'a second YAML document');
refused("${top}description: caf§\xff\n",    'save the file as UTF-8');
refused("${top}description:\xc2\xa0x\n§" . 'tests: []', 'no-break space');
refused("$top§\xc2\xa0\xc2\xa0tests: []",   'no-break space');
refused("${top}include: [§absent.yaml]",    'cannot read absent.yaml');
refused("${top}include: [§bad.yaml]",       'makes a cycle');
refused("rdmaspec: 1\ndriver: §verb",       q{did you mean 'verbs'?});
refused("rdmaspec: 1\ntests: [§{name: t, $steps}]", 'has no driver');
refused("${top}tests: [§{name: t}]",                'neither resources nor steps');
refused("${top}tests: [§{$steps}]",                 q{a test needs 'name'});
refused("$top$steps\ntests: [name: t, name: §t]",   q{repeated test name 't'});
refused("${top}fixtures: {a: {use: [§a]}}\ntests: [{name: t, use: [a]}]",    q{using 'a' makes a cycle});
refused("${top}fixtures: {pair: {}}\ntests: [{name: t, use: [§pari]}]",      q{did you mean 'pair'?});
refused("${top}fixtures: {unused: {§step: []}}",                             q{did you mean 'steps'?});

refused_test("$steps\ntimeout: §30",                          'must be a time');
refused_test("$steps\nserial: §maybe",                        'must be true or false');
refused_test("$steps\nenv: [§a]",                             'env must be a mapping');
refused_test("$steps\npeers: [a, §a]",                        q{repeated peer 'a'});
refused_test("$steps\npeers: [a]\nmatrix: {§a: [1]}",         'already the name of a peer');
refused_test("$steps\nmatrix: {n: §[]}",                      'has no values');
refused_test("$steps\nmatrix: {n: [1, §1]}",                  q{repeated value '1'});
refused_test("$steps\nmatrix: {n: {§rnage: [1, 2]}}",         q{did you mean 'range'?});
refused_test("$steps\nmatrix: {n: {range: §[2, 1]}}",         'the lower end comes first');
refused_test("$steps\nmatrix: {n: {range: [1, 2], step: §0}}", 'must be positive');
refused_test("$steps\nmatrix: {n: {range: [0, 8], times: §2}}", 'start at 1 or above');
refused_test("$steps\nmatrix: {n: {random: [1, 2], count: §3}}", q{'count' must be from 1});
refused_test("$steps\nmatrix: {n: {range: [1, §\$hosts]}}",    'must be known before the run');
refused_test("matrix: {n: [§\$n]}\nsteps: [assert: n > 0]",    'depends on itself');
refused_test("$steps\nmatrix: {size: [1]}\nexclude: [§sise > 1]", q{did you mean 'size'?});
refused_test("$steps\nskip: [§{when: true}]",                  q{needs 'reason'});
refused_test("$steps\nknown: [§{reason: r}]",                  q{needs 'fails'});
refused_test("$steps\nknown: [{fails: §'(', reason: r}]",      'bad regex');
refused_test("$steps\nknown: [{when: target == §shm, fails: x, reason: r}]", q{unknown word 'shm'});
refused_test('resources: {buf: {type: §mrr}}',                 q{did you mean 'mr'?});
refused_test('resources: {q: {type: §qp}}',                    q{it belongs to 'driver: verbs'});
refused_test('resources: {§cq: {type: tmpdir}}',               q{the peer's default cq});
refused_test('resources: {§sever.d: {type: tmpdir}}',          q{unknown peer 'sever'});
refused_test("matrix: {d: [1]}\nresources: {§d: {type: tmpdir}}", 'already the name of an axis');
refused_test("matrix: {a: [send, §recieve]}\nresources: {m: {type: mr, length: 1, access: [\$a]}}",
    q{not 'recieve'});
refused_test("matrix: {op: [exec, §exce]}\nsteps: [\$op: 'true']", q{did you mean 'exec'?});

refused_step('§sned: {ep: client.ep}',                          q{did you mean 'send'?});
refused_step('{send: {ep: client.ep, local: buf}, §expcet: {}}', q{did you mean 'expect'?});
refused_step('{cq_read: client.cq, §exec: x}',                  'a step has one operation');
refused_step('§when: true',                                     'has no operation');
refused_step('$op: {ep: client.ep, local: buf, §lenght: 1}',    q{did you mean 'length'?});
refused_step('cq_read: {cq: client.cq, §expect: {}}',           'belongs beside the operation');
refused_step('cq_read: §{within: 1s}',                          q{needs 'cq'});
refused_step('cq_read: §client.buf',                            'needs a resource of type cq');
refused_step('cq_read: §client.cqq',                            q{did you mean 'cq'?});
refused_step('send: {ep: client.ep, local: §server.buf}',       'belongs to server, but this runs on client');
refused_step('send: {ep: client.ep, local: buf, length: §4KB}', 'must be an integer or a size');
refused_step('fill: {memory: client.buf, byte: §256}',          'at most 8 bits');
refused_step('fill: {memory: client.buf, u64: §0x10000000000000000}', 'must be an integer');
refused_step('fill: {memory: client.buf, u64: §$(1 << 64)}',    'at most 64 bits');
refused_step('connect: §[client.ep]',                           'exactly two ends');
refused_step('kill: §sever',                                    q{did you mean 'server'?});
refused_step('{exec: x, as: §buf}',                             'already the name of a resource');
refused_step('exec: [echo, §$HOME]',                            'write $$ for a dollar sign');
refused_step('{cq_read: client.cq, expect: {§lne: 1}}',         q{did you mean 'len'?});
refused_step('{cq_read: client.cq, expect: {errno: §EINVLA}}',  q{did you mean 'EINVAL'?});
refused_step('{cq_read: client.cq, expect: {len: {§no: 1}}}',   q{did you mean 'not'?});
refused_step('{cq_read: client.cq, expect: {len: §[]}}',        'allows no value');
refused_step('{cq_read: client.cq, expect: [{when: false, §lne: 1}]}', q{has no field 'lne'});
refused_step('{cq_read: client.cq, expect: {assert: result.errno §== rdm}}', 'errno must be one of');
refused_step('{assert: §snd == op, when: false}',               q{did you mean 'send'?});
refused_step('assert: true or §server.buf.lenght > 0',          q{did you mean 'length'?});
refused_step('assert: §result.len > 0',                         q{only inside 'expect'});
refused_step('assert: §i > 0',                                  q{unknown word 'i'});
refused_step('assert: §send',                                   'neither true nor false');
refused_step(q{assert: "§'1 == 2'"},                            'neither true nor false');
refused_step('assert: target == §‘shm’',                        'curly quote');
refused_step('assert: op §= send',                              q{compare with '=='});
refused_step('assert: 1 < 2 §< 3',                              'do not chain');
refused_step('assert: 1 §/ 0 == 1',                             'division by zero');
refused_step('assert: 1s §> 5',                                 'has no unit');
refused_step('assert: §mni(1) == 1',                            q{did you mean 'min'?});
refused_step('{assert: §min(1, 2) == 1}',                       'splits this at the comma');
refused_step('exec: [echo, §$(min(1, 2))]',                     'splits this at the comma');
refused_step('{assert: op in §[send, inject]}',                 'quote text that holds a comma');
refused_step('{repeat: §-1, steps: [assert: true]}',            'cannot be negative');
refused_step('{repeat: §forever, steps: [assert: true]}',       q{needs 'duration' or 'within'});
refused_step('{repeat: 1, within: §1s, steps: [assert: true]}', q{needs an 'until'});
refused_step('{repeat: 1, duration: §10, steps: [assert: true]}', 'must be a time');
refused_step('let: {§op: 1}',                                   'already the name of an axis');
refused_step('{let: {a: 1}, §expect: {}}',                      q{unknown key 'expect' in a let});
refused_step('assert: §random(2, 1) > 0',                       'the lower bound first');
refused_step('call: §nothing',                                  q{unknown macro 'nothing'});
refused_step('{exec: x, as: §a$op}',                            'the same in every case');
refused_step('{exec: x, instances: §2}',                        q{goes with 'create'});
refused_step('create: {type: cq, instances: §1G}',              'from 1 to 1,000,000');
refused_step('create: {type: cq, size: §$index}',               q{unknown name 'index'});
refused_test("$steps\nexclude: ['§random(0, 1) == 1']",         'is for resources and steps');

my $macro = "${top}macros: {m: {args: {size: ~}, steps: [assert: true]}}\ntests:\n  - name: t\n    steps:\n";
refused("$macro      - §call: m",                     q{macro 'm' needs 'size'});
refused("$macro      - call: {macro: m, §sise: 1}",   q{did you mean 'size'?});
refused("${top}macros: {m: {steps: [call: §m]}}\ntests: [{name: t, steps: [call: m]}]", 'makes a cycle');
refused("${top}macros: {m: {§step: []}}",             q{did you mean 'steps'?});

my $arrays = "resources: {a: {type: endpoint, instances: 2}, b: {type: endpoint, instances: 3}}\nsteps:\n  - ";
refused_test("${arrays}send: {ep: §a}",         'is an array; say which');
refused_test("${arrays}send: {ep: §a.2}",       'has items 0 to 1');
refused_test("${arrays}assert: §a.id > 0",      'as in a[0].id');
refused_test("${arrays}assert: §a[pid].idd > 0", q{did you mean 'id'?});
refused_test("${arrays}connect: §[a, b]",       '2 ends on one side and 3');

refused("${top}description: " . '[' x 64 . '§' . '[' x 100_000, 'nested more than 64 deep');
refused('§' . "# padding\n" x 1_700_000, 'larger than 16 MiB');
refused("${top}tests:\n  - §{name: t, $steps, matrix: {a: {range: [1, 4K]}, b: {range: [1, 4K]}}}",
    q{10,000,000 cases; try 'combine: pairwise'});
write_file('bomb.yaml', "l0: &l0 [a]\n" . join '',
    map { "l$_: &l$_ [" . join(', ', ('*l' . ($_ - 1)) x 9) . "]\n" } 1 .. 30);
like(rdmaspec('check', 'bomb.yaml')->{stderr}, qr/^bomb\.yaml:\d+:\d+: more than 1,000,000 nodes/,
    'aliases cannot multiply without end');

write_file('mixed/a.yaml', "rdmaspec: 1\ndriver: host\ntests:\n  - {name: t, steps: [exce: x, exec: {agrv: x}]}\n");
write_file('mixed/b.yaml', "rdmaspec: 1\ndriver: host\ntests: [{name: t, steps: [exec: [touch, ran]]}]");
is(scalar(() = rdmaspec('check', 'mixed')->{stderr} =~ /^mixed\/a\.yaml:4:/gm), 2, 'check finds every mistake');
is(rdmaspec('list', 'mixed')->{exit}, 2, 'list fails too');
ok(!-e scratch('ran'), 'neither runs anything');
my $run = parse_tap(rdmaspec('run', 'mixed'));
is_deeply(
    [ $run->{exit}, @{ $run->{tap_errors} }, map { [ $_->{name}, $_->{ok} ] } @{ $run->{cases} } ],
    [ 2, [ 'mixed/a.yaml: the spec is broken', !!0 ], [ 'b: t', !!1 ] ],
    'under run it is a failed case, and the other files still run'
);
like($run->{cases}[0]{message}, qr/^mixed\/a\.yaml:4:\d+: unknown operation/, 'with the cause in its block');

done_testing;
