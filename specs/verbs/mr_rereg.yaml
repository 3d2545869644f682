rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_rereg_mr(3)
use: [working_pair]
tests:
  - name: reregistering grants access
    resources:
      server.closed: {type: mr}
    steps:
      - rereg_mr: {mr: server.closed, access: [local_write, remote_write]}
        optional: true
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 4KiB, remote: server.closed}
      - poll_cq: client.cq
      - verify: {memory: server.closed, pattern: 1, within: 2s}

  - name: reregistering takes access away
    steps:
      - rereg_mr: {mr: server.buf, access: [local_write]}
        optional: true
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf}
      - call: refused
      - verify: {memory: server.buf, byte: 0}

  - name: reregistering moves a region to other memory
    resources:
      server.other: {type: buffer, length: 16KiB}
    steps:
      - rereg_mr: {mr: server.buf, addr: $server.other.addr, length: 16KiB}
        optional: true
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf}
      - poll_cq: client.cq
      - verify: {memory: server.other, pattern: 1, within: 2s}
      - verify: {memory: server.buf, byte: 0}

  - name: reregistering moves a region to another domain
    resources:
      server.other: {type: pd}
      server.moving: {type: mr, access: [local_write, remote_write]}
    steps:
      - rereg_mr: {mr: server.moving, pd: other}
        optional: true
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.moving}
      - call: refused
      - verify: {memory: server.moving, byte: 0}

  - name: an unknown flag is an input error that leaves the region valid
    steps:
      - rereg_mr: {mr: server.buf, flags: 0x100}
        expect: {errno: EINVAL, err_code: input}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf}
      - poll_cq: client.cq
      - verify: {memory: server.buf, pattern: 1, within: 2s}
