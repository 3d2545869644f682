rdmaspec: 2
driver: verbs
include: [fixtures.yaml]
description: IBA A19 on ATOMIC WRITE
needs: [atomic_write]
fixtures:
  writing:
    use: [connected]
    resources:
      qp: {api: wr, send_ops_flags: [rdma_write, atomic_write]}
      server.region: {type: mr, length: 20, access: [local_write, remote_write]}
  working:
    use: [writing]
    steps:
      - post_send: {qp: client.qp, opcode: atomic_write, local: client.buf, remote: server.region}
      - poll_cq: client.cq
      - verify: {memory: server.region, length: 8, pattern: 1, within: 2s}
tests:
  - name: an atomic write needs no right to atomics, and touches only its eight bytes
    use: [working]
    steps:
      - verify: {memory: server.region, offset: 8, byte: 0}

  - name: the value of an atomic write needs no registration, and is taken at once
    description: ibv_wr_atomic_write takes an address and no key
    use: [writing]
    resources:
      client.value: {type: buffer, length: 8}
    steps:
      - fill: {memory: client.value, u64: 0x0102030405060708}
      - post_send: {qp: client.qp, opcode: atomic_write, local: client.value, remote: server.region, wr_id: 0x100000007}
      - fill: {memory: client.value, byte: 0xff}
      - {poll_cq: client.cq, expect: {opcode: atomic_write, wr_id: 0x100000007}}
      - verify: {memory: server.region, u64: 0x0102030405060708, within: 2s}

  - name: an atomic write lands after the writes before it
    use: [writing]
    steps:
      - post_send:
          {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, wr_id: 1, next:
            {opcode: atomic_write, local: client.buf, remote: server.region, wr_id: 2}}
      - verify: {memory: server.region, length: 8, pattern: 1, within: 5s}
      - verify: {memory: server.buf, pattern: 1}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {consecutive: true}}

  - name: an atomic write needs the right to write
    use: [working]
    resources:
      server.closed: {type: mr, length: 8, access: [local_write]}
    steps:
      - post_send: {qp: client.qp, opcode: atomic_write, local: client.buf, remote: server.closed}
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
      - verify: {memory: server.closed, byte: 0}

  - name: an atomic write that crosses the end of its region fails
    use: [working]
    steps:
      - post_send: {qp: client.qp, opcode: atomic_write, local: client.buf, remote: server.region, remote_offset: 16}
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
      - verify: {memory: server.region, offset: 8, byte: 0}

  - name: an atomic write to an unaligned address is an invalid request
    use: [working]
    matrix:
      offset: [9, 12]
    steps:
      - post_send: {qp: client.qp, opcode: atomic_write, local: client.buf, remote: server.region, remote_offset: $offset}
      - {poll_cq: client.cq, expect: {status: rem_inv_req_err}}
      - verify: {memory: server.region, offset: 8, byte: 0}
