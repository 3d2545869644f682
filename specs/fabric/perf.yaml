# Figures to compare between runs. No speed is right or wrong, so none is expected.
rdmaspec: 2
driver: fabric
include: [pairs.yaml, ../perf.yaml]
use: [timed]
matrix:
  op:
    variants:
      send: {name: send, caps: [msg]}
      write: {name: write, caps: [rma, write, remote_write]}
      read: {name: read, caps: [rma, read, remote_read]}

fixtures:
  each_op:
    needs:
      - reliable
      - {feature: untagged, when: op == send}
      - {feature: rma_write, when: op == write}
      - {feature: rma_read, when: op == read}
    resources:
      ep: {type: endpoint, caps: $op.caps}
  two_peers:
    use: [each_op]
    peers: [client, server]
    steps:
      - connect: [client.ep, server.ep]

tests:
  - name: bandwidth against size
    use: [two_peers]
    steps:
      - call: {macro: sweep, operation: $op.name, from: client.ep, to: server.ep, mode: stream, first: 4096, count: 5}

  - name: latency against size
    use: [two_peers]
    steps:
      - call: {macro: sweep, operation: $op.name, from: client.ep, to: server.ep, mode: pingpong, first: 8, times: 8, count: 5}

  - name: message rate against size
    use: [two_peers]
    steps:
      - call: {macro: sweep, operation: $op.name, from: client.ep, to: server.ep, mode: stream, first: 8, count: 4}

  - name: bandwidth within one process against size
    description: It has no peer that the machine could place elsewhere.
    use: [each_op]
    resources:
      other: {type: endpoint, caps: $op.caps}
    steps:
      - connect: [ep, other]
      - call: {macro: sweep, operation: $op.name, from: ep, to: other, mode: stream, first: 8, times: 16, count: 5}
