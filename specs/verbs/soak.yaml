# Each test warms up with 12 cycles, then runs `cycles` more, after which a process must hold no more
# than before. For a real soak: --set cycles=100000 --timeout-scale 100
rdmaspec: 2
driver: verbs
tags: [soak]
targets: first
timeout: 2min

tests:
  - name: creating and destroying an object leaks nothing
    needs:
      - {feature: srq, when: object == srq}
    matrix:
      cycles: [40]
      object:
        variants:
          pd: {type: pd}
          mr: {type: mr, length: 16KiB, access: [local_write]}
          cq: {type: cq, cqe: "$(min(64, device.max_cqe))"}
          srq: {type: srq}
          qp: {type: qp, qp_type: $device.qp_type}
    steps:
      - repeat: $(12 + cycles)
        steps:
          - {create: $object, as: it}
          - destroy: it
          - {usage_mark: {}, when: i == 11}
      - usage_growth: {}
        expect: &flat
          descriptors: 0
          threads: 0
          pinned_bytes: 0
          rdma_objects: 0
          assert: result.heap_bytes < 1KiB and result.mapped_bytes < 256KiB and result.mappings < 8

  - name: connecting and disconnecting leaks nothing
    needs:
      - rc
      - {feature: qp_states, when: via == verbs}
      - {feature: rdma_cm, when: via == rdma_cm}
    matrix:
      cycles: [8]
      via: [verbs, rdma_cm]
    peers: [client, server]
    steps:
      - repeat: $(12 + cycles)
        steps:
          - {create: {type: qp, qp_type: rc}, as: client.qp}
          - {create: {type: qp, qp_type: rc}, as: server.qp}
          - connect: {ends: [client.qp, server.qp], via: $via}
          - destroy: client.qp
          - destroy: server.qp
          - {usage_mark: {}, peer: client, when: i == 11}
          - {usage_mark: {}, peer: server, when: i == 11}
      - {usage_growth: {}, peer: client, expect: *flat}
      - {usage_growth: {}, peer: server, expect: *flat}

  - name: traffic leaks nothing
    needs: [rc]
    matrix:
      cycles: [8]
      op: [send, write]
    peers: [client, server]
    resources:
      qp: {type: qp, qp_type: rc}
    steps:
      - connect: [client.qp, server.qp]
      - repeat: $(12 + cycles)
        steps:
          - traffic: {from: client.qp, to: server.qp, op: $op, size: 1000, iterations: 4}
          - {usage_mark: {}, peer: client, when: i == 11}
          - {usage_mark: {}, peer: server, when: i == 11}
      - {usage_growth: {}, peer: client, expect: *flat}
      - {usage_growth: {}, peer: server, expect: *flat}
