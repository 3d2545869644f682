rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_reg_mr(3), on ibv_reg_mr_iova and IBV_ACCESS_ZERO_BASED
use: [working_pair]
fixtures:
  moved:
    matrix:
      iova: [0, 0x100000000, 0xffffffff00000000]
    resources:
      moved: {type: mr, length: 8KiB, iova: $iova, access: [local_write, remote_write]}
tests:
  - name: remote access goes by the iova
    use: [moved]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 5000, rkey: $server.moved.rkey, remote_addr: $(iova + 100)}
      - poll_cq: client.cq
      - verify: {memory: server.moved, offset: 100, length: 5000, pattern: 1, within: 2s}
      - verify: {memory: server.moved, length: 100, byte: 0}

  - name: local access goes by the iova
    use: [moved]
    steps:
      - fill: {memory: client.moved, pattern: 2}
      - post_recv: {qp: server.qp, lkey: $server.moved.lkey, addr: $(iova + 8), length: 5000}
      - post_send: {qp: client.qp, lkey: $client.moved.lkey, addr: $(iova + 100), length: 5000}
      - poll_cq: server.cq
      - verify: {memory: server.moved, offset: 8, length: 5000, pattern: 2, pattern_start: 100}

  - name: a region with an iova does not answer to its real address
    use: [moved]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.moved, remote_addr: $server.moved.buffer}
      - call: refused
      - verify: {memory: server.moved, byte: 0}

  - name: a region with an iova ends where its length says
    use: [moved]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 2, remote: server.moved, remote_offset: 8191}
      - call: refused
      - verify: {memory: server.moved, byte: 0}

  - name: a region with an iova keeps its access rights
    resources:
      server.moved: {type: mr, iova: 0x100000000, access: [local_write]}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.moved}
      - call: refused
      - verify: {memory: server.moved, byte: 0}

  - name: offset 0 is the start of a zero-based region
    resources:
      server.zero: {type: mr, access: [local_write, remote_write, zero_based]}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, rkey: $server.zero.rkey, remote_addr: 0}
      - poll_cq: client.cq
      - verify: {memory: server.zero, length: 64, pattern: 1, within: 2s}
