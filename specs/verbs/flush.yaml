rdmaspec: 2
driver: verbs
include: [fixtures.yaml]
description: ibv_wr_post(3) and ibv_reg_mr(3), and IBA A19 on FLUSH
needs: [flush]
fixtures:
  flushing:
    use: [pair]
    resources:
      qp: {api: wr, send_ops_flags: [rdma_write, flush]}
      server.region: {type: mr, length: 16KiB, access: [local_write, remote_write, flush_global]}
  allowed:
    use: [flushing]
    steps:
      - connect: {ends: [client.qp, server.qp], qp_access_flags: [remote_write, flush_global]}
  working:
    use: [allowed]
    steps:
      - wr_flush: {qp: client.qp, remote: server.region}
      - poll_cq: client.cq
tests:
  - name: once a flush completes, the writes before it can be seen
    use: [allowed]
    matrix:
      level: [range, mr]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.region, send_flags: []}
      - wr_flush: {qp: client.qp, remote: server.region, level: $level, wr_id: 0x100000007}
      - {poll_cq: client.cq, expect: {opcode: flush, wr_id: 0x100000007, qp_num: $client.qp.qp_num}}
      - verify: {memory: server.region, pattern: 1}

  - name: a flush completes in its turn, and requests go on after it
    use: [allowed]
    steps:
      - repeat: 3
        steps:
          - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.region, wr_id: $(2 * i)}
          - wr_flush: {qp: client.qp, remote: server.region, wr_id: $(2 * i + 1)}
      - {poll_cq: {cq: client.cq, num_entries: 6}, expect: {consecutive: true, wr_id: 5}}

  - name: a flush changes no memory, and takes no receive
    use: [allowed]
    steps:
      - fill: {memory: server.region, pattern: 2}
      - post_recv: {qp: server.qp, local: server.buf}
      - wr_flush: {qp: client.qp, remote: server.region}
      - poll_cq: client.cq
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}
      - verify: {memory: server.region, pattern: 2}
      - verify: {memory: client.buf, pattern: 1}

  - name: an unsignaled flush does not complete
    needs: [unsignaled]
    use: [allowed]
    steps:
      - wr_flush: {qp: client.qp, remote: server.region, wr_id: 1, send_flags: []}
      - wr_flush: {qp: client.qp, remote: server.region, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2}}

  - name: a flush needs its right on the region
    use: [working]
    matrix:
      level: [range, mr]
    steps:
      - wr_flush: {qp: client.qp, remote: server.buf, level: $level, wr_id: 7}
      - &refused {poll_cq: client.cq, expect: {status: rem_access_err, wr_id: 7}}

  - name: the right to flush for visibility is none to flush for persistence
    use: [flushing]
    skip:
      - {when: flush_persistent not in device.device_cap_flags_ex, reason: the device cannot flush for persistence}
    matrix:
      type: [[persistent], [global, persistent]]
    steps:
      - connect: {ends: [client.qp, server.qp], qp_access_flags: [flush_global, flush_persistent]}
      - wr_flush: {qp: client.qp, remote: server.region}
      - poll_cq: client.cq
      - wr_flush: {qp: client.qp, remote: server.region, type: $type, wr_id: 7}
      - *refused

  - name: a flush needs its right on the responder's queue pair
    use: [working]
    steps:
      - modify_qp: {qp: server.qp, qp_state: rts, qp_access_flags: [remote_write]}
      - wr_flush: {qp: client.qp, remote: server.region}
      - {poll_cq: client.cq, expect: {status: [rem_inv_req_err, rem_access_err]}}

  - name: a flush with the wrong key fails
    use: [working]
    steps:
      - wr_flush: {qp: client.qp, remote: server.region, rkey: $(server.region.rkey ^ 1), wr_id: 7}
      - *refused

  - name: a flush of a range that leaves its region by one byte fails
    use: [working]
    matrix:
      offset: [-1, 1]
    steps:
      - wr_flush: {qp: client.qp, remote: server.region, remote_offset: $offset, len: 16KiB, wr_id: 7}
      - *refused
