# IBV_ACCESS_RELAXED_ORDERING lets a device reorder its writes to memory. A completion must still
# mean that all of them are done. A device that lacks the feature ignores the flag.
rdmaspec: 2
driver: verbs
needs: [$transport]
peers: [client, server]
resources:
  qp: {type: qp, qp_type: $transport}
steps:
  - connect: [client.qp, server.qp]

tests:
  - name: relaxed-ordering regions carry round trips
    description: ibv_reg_mr(3).
    tags: [quick]
    matrix:
      transport: [rc, ud, xrc]
    steps:
      - traffic:
          from: client.qp
          to: server.qp
          op: send
          mode: pingpong
          size: 512
          iterations: 100
          access: [local_write, relaxed_ordering]
        expect: {messages: 100, lost: 0}

  - name: relaxed-ordering regions carry RDMA operations
    description: "ibv_reg_mr(3): the flag leaves the meaning of a completion unchanged."
    matrix:
      transport: [rc, xrc]
      op: [write, writedata, read]
    needs:
      - {feature: write_immediate, when: op == writedata}
      - {feature: rdma_read, when: op == read}
    steps:
      - traffic:
          from: client.qp
          to: server.qp
          op: $op
          size: [1, 4097, 20000]
          iterations: 10
          access: [local_write, remote_write, remote_read, relaxed_ordering]
