rdmaspec: 1
driver: verbs
include: [fixtures.yaml]
description: ibv_reg_mr(3), on IBV_ACCESS_ON_DEMAND, and ibv_advise_mr(3)
fixtures:
  paged:
    use: [connected]
    skip:
      - {when: support not in device.general_caps, reason: the device does not page on demand}
    resources:
      paged: {type: mr, length: 16KiB, access: [local_write, remote_write, remote_read, on_demand]}
tests:
  - name: a device that does not page on demand refuses the flag
    skip:
      - {when: support in device.general_caps, reason: the device pages on demand}
    steps:
      - create: {type: mr, access: [local_write, on_demand]}
        expect: {errno: [EINVAL, EOPNOTSUPP]}

  - name: a write faults its target pages in
    use: [paged]
    skip:
      - {when: write not in device.rc_odp_caps, reason: writes may not fault on this device}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.paged}
      - poll_cq: client.cq
      - verify: {memory: server.paged, pattern: 1, within: 2s}

  - name: a send and its receive fault their pages in
    use: [paged]
    skip:
      - {when: "[send, recv] not in device.rc_odp_caps", reason: messages may not fault on this device}
    steps:
      - fill: {memory: client.paged, pattern: 2}
      - post_recv: {qp: server.qp, local: server.paged}
      - post_send: {qp: client.qp, local: client.paged}
      - poll_cq: server.cq
      - verify: {memory: server.paged, pattern: 2}

  - name: prefetching leaves the contents alone
    use: [paged]
    matrix:
      advice: [prefetch, prefetch_write]
    steps:
      - fill: {memory: client.paged, pattern: 2}
      - advise_mr: {local: client.paged, advice: $advice, flags: [flush]}
      - verify: {memory: client.paged, pattern: 2}

  - name: an implicit region covers the whole address space
    use: [paged]
    skip:
      - {when: support_implicit not in device.general_caps, reason: the device has no implicit regions}
    resources:
      server.all: {type: mr, addr: 0, length: 0xffffffffffffffff, access: [local_write, remote_write, on_demand]}
      server.plain: {type: buffer, length: 16KiB}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, rkey: $server.all.rkey, remote_addr: $server.plain.addr}
      - poll_cq: client.cq
      - verify: {memory: server.plain, pattern: 1, within: 2s}
