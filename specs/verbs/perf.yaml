# Figures to compare between runs. No speed is right or wrong, so none is expected.
rdmaspec: 2
driver: verbs
include: [common.yaml, ../perf.yaml]
use: [timed]

fixtures:
  each_op:
    needs: [rc]
    use: [traffic_needs]
    matrix:
      op: [send, write, read]
    resources:
      qp: {type: qp, qp_type: rc}
  two_peers:
    use: [each_op]
    peers: [client, server]
    steps:
      - connect: [client.qp, server.qp]

tests:
  - name: bandwidth against size
    use: [two_peers]
    steps:
      - call: {macro: sweep, operation: $op, from: client.qp, to: server.qp, mode: stream, first: 4096, count: 5}

  - name: latency against size
    use: [two_peers]
    steps:
      - call: {macro: sweep, operation: $op, from: client.qp, to: server.qp, mode: pingpong, first: 8, times: 8, count: 5}

  - name: message rate against size
    use: [two_peers]
    steps:
      - call: {macro: sweep, operation: $op, from: client.qp, to: server.qp, mode: stream, first: 8, count: 4}

  - name: bandwidth within one process against size
    description: It has no peer that the machine could place elsewhere.
    use: [each_op]
    resources:
      other: {type: qp, qp_type: rc}
    steps:
      - connect: [qp, other]
      - call: {macro: sweep, operation: $op, from: qp, to: other, mode: stream, first: 8, times: 16, count: 5}
