# fill, verify, the guards around memory, and its kinds.

use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use RdmaSpec qw(:all);
use Test::More;

# One case for each list of steps.
sub with_steps (@lists) {
    my $tests = join '', map { "  - {name: t$_, steps: [" . join(', ', @{ $lists[$_] }) . "]}\n" } 0 .. $#lists;
    return run_spec(<<"YAML" . $tests, qw(--provider shm -j 4));
driver: fabric
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [msg]}
  buf: {type: mr, length: 10000}
tests:
YAML
}

passes(
    with_steps([
        'verify: {memory: buf, byte: 0}',
        'fill: {memory: buf, offset: 3, pattern: 5}',
        'verify: {memory: buf, length: 3, byte: 0}',
        'verify: {memory: buf, offset: 4100, pattern: 5, pattern_start: 4097}',
        'fill: {memory: buf, byte: 0xaa}',
        'fill: {memory: buf, offset: 1, text: abc}',
        'verify: {memory: buf, offset: 2, text: bc}',
        'verify: {memory: buf, offset: 4, byte: 0xaa}',
        'fill: {memory: buf, offset: 9992, u64: 0xffffffffffffffff}',
        'verify: {memory: buf, offset: 9992, byte: 0xff}',
        'fill: {memory: buf, length: 9999, text: xyz}',
        'verify: {memory: buf, offset: 4097, length: 5000, text: zxy}',
    ]),
    'memory holds each kind of content'
);

my @wrong = (
    [ [ 'fill: {memory: buf, pattern: 1}', 'fill: {memory: buf, offset: 5000, length: 2, byte: 0}',
        'fill: {memory: buf, offset: 9999, byte: 0}', 'verify: {memory: buf, offset: 10, pattern: 1, pattern_start: 10}' ],
        qr/buf differs at offset 5000: byte is 0x00, expected 0x\w\w; 3 of 9990 bytes differ/ ],
    [ ['verify: {memory: buf, pattern: 1, within: 20ms}'], qr/offset 0: .* 10000 of 10000 bytes/ ],
    [ [ 'fill: {memory: buf, pattern: 1}', 'verify: {memory: buf, pattern: 2}' ], qr/differs at offset 0/ ],
    [ ['verify: {memory: buf, offset: 7, byte: 1}'],        qr/offset 7: byte is 0x00, expected 0x01/ ],
    [ ['verify: {memory: buf, text: a}'],                   qr/expected 0x61; 1 of 1 bytes/ ],
    [ ['verify: {memory: buf, u64: 0x0100000000000001}'],   qr/2 of 8 bytes/ ],
    [ ['verify: {memory: buf}'],                            qr/exactly one of/ ],
    [ ['fill: {memory: buf, byte: 1, pattern: 1}'],         qr/exactly one of/ ],
    [ ['fill: {memory: buf, byte: 1, pattern_start: 1}'],   qr/pattern_start needs pattern/ ],
    [ ['verify: {memory: buf, length: 0, byte: 1}'],        qr/no bytes to verify/ ],
    [ ['verify: {memory: buf, offset: 10000, byte: 1}'],    qr/no bytes to verify/ ],
    [ [q{verify: {memory: buf, text: ''}}],                 qr/text is empty/ ],
    [ ['fill: {memory: buf, offset: 9993, u64: 1}'],        qr/leave buf, which has 10000 bytes/ ],
    [ ['fill: {memory: buf, offset: 1, length: -1, byte: 1}'], qr/leave buf/ ],
    [ ['fill: {memory: buf, offset: 10001, byte: 1}'],      qr/leave buf/ ],
    [ ['fill: {memory: ep, byte: 1}'],                      qr/ep \(endpoint\) has no memory/ ],
);
my $cases = with_steps(map { $_->[0] } @wrong)->{cases};
like($cases->[$_]{ok} ? 'passed' : $cases->[$_]{message}, $wrong[$_][1], $wrong[$_][0][-1]) for 0 .. $#wrong;

sub overrun ($arguments) {
    return run_spec(<<"YAML", '--provider', 'shm');
driver: fabric
peers: [a, b]
resources:
  ep: {type: endpoint, ep_type: rdm, caps: [msg]}
  buf: {type: mr, length: 100}
tests:
  - name: overrun
    steps:
      - connect: [a.ep, b.ep]
      - recv: {ep: b.ep, local: b.buf, $arguments}
      - send: {ep: a.ep, local: a.buf, $arguments}
      - cq_read: b.cq
YAML
}

# The sender reads beyond its own memory too, so what lands on the guard is another guard.
fails_with(overrun('length: 116'), qr/1\d guard bytes after buf changed, the first at offset 10\d/,
    'bytes written after the memory are found');
fails_with(overrun('offset: -16, length: 20'), qr/guard bytes before buf changed, the first at offset -1\d/,
    'and so are those before it');

done_testing;
