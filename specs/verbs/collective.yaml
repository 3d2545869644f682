# Many peers at once. With a --peer for each, they span as many hosts.
rdmaspec: 2
driver: verbs
targets: first
needs: [rc]
matrix:
  op: [send, write]
timeout: 2min
tests:
  - name: an incast from seven peers loses nothing
    description: >
      InfiniBand specification, reliable connected service: every message arrives once and in
      order, also when several queue pairs share the receiver's port and completion queue.
    peers: [sink, a, b, c, d, e, f, g]
    resources:
      a.qp: &rc {type: qp, qp_type: rc}
      b.qp: *rc
      c.qp: *rc
      d.qp: *rc
      e.qp: *rc
      f.qp: *rc
      g.qp: *rc
      sink.for_a: *rc
      sink.for_b: *rc
      sink.for_c: *rc
      sink.for_d: *rc
      sink.for_e: *rc
      sink.for_f: *rc
      sink.for_g: *rc
    steps:
      - connect: [a.qp, sink.for_a]
      - connect: [b.qp, sink.for_b]
      - connect: [c.qp, sink.for_c]
      - connect: [d.qp, sink.for_d]
      - connect: [e.qp, sink.for_e]
      - connect: [f.qp, sink.for_f]
      - connect: [g.qp, sink.for_g]
      - traffic:
          from: [a.qp, b.qp, c.qp, d.qp, e.qp, f.qp, g.qp]
          to: [sink.for_a, sink.for_b, sink.for_c, sink.for_d, sink.for_e, sink.for_f, sink.for_g]
          op: $op
          size: [64, 4KiB]
          iterations: 16
        expect: {messages: $(7 * 2 * 16)}

  - name: all-to-all traffic reaches the right peers
    description: >
      InfiniBand specification, reliable connected service: a queue pair exchanges messages with
      the one that it is connected to and no other. The four peers are the corners of a square.
    peers: [a, b, c, d]
    resources:
      beside: *rc
      above: *rc
      across: *rc
    steps:
      - connect: [a.beside, b.beside]
      - connect: [c.beside, d.beside]
      - connect: [a.above, c.above]
      - connect: [b.above, d.above]
      - connect: [a.across, d.across]
      - connect: [b.across, c.across]
      - traffic:
          from: [a.beside, b.beside, c.beside, d.beside, a.above, b.above, c.above, d.above,
                 a.across, b.across, c.across, d.across]
          to:   [b.beside, a.beside, d.beside, c.beside, c.above, d.above, a.above, b.above,
                 d.across, c.across, b.across, a.across]
          op: $op
          size: [64, 4KiB]
          iterations: 16
        expect: {messages: $(12 * 2 * 16)}
