rdmaspec: 1
driver: verbs
include: [fixtures.yaml]
description: ibv_create_qp(3)
fixtures:
  each_type:
    matrix:
      transport: [rc, uc, ud]
  each_limit:
    matrix:
      limit:
        variants:
          max_send_wr: {key: max_send_wr, most: $device.max_qp_wr}
          max_recv_wr: {key: max_recv_wr, most: $device.max_qp_wr}
          max_send_sge: {key: max_send_sge, most: $device.max_sge}
          max_recv_sge: {key: max_recv_sge, most: $device.max_sge}
tests:
  - name: a new queue pair is in RESET, with its type and a 24-bit number
    tags: [quick]
    use: [each_type]
    resources:
      qp: {type: qp, qp_type: $transport}
    steps:
      - assert: qp.state == reset and qp.qp_type == transport and qp.qp_num > 1 and qp.qp_num < 0x1000000
      - {query_qp: qp, expect: {qp_state: reset, qp_type: $transport}}

  - name: each queue pair has its own number
    resources:
      first: {type: qp}
      second: {type: qp}
      third: {type: qp, qp_type: ud}
    steps:
      - assert: first.qp_num != second.qp_num and second.qp_num != third.qp_num and first.qp_num != third.qp_num

  - name: a queue pair gets at least the capacity asked for
    use: [each_type]
    matrix:
      depth: [1, 100, 128]
    resources:
      qp: {type: qp, qp_type: $transport, max_send_wr: $depth, max_recv_wr: $(depth + 1), max_send_sge: 2, max_recv_sge: 1, max_inline_data: 17}
    steps:
      - assert: qp.max_send_wr >= depth and qp.max_recv_wr > depth
      - assert: qp.max_send_sge >= 2 and qp.max_recv_sge >= 1 and qp.max_inline_data >= 17

  - name: a query gives the capacity that was granted
    description: ibv_query_qp(3)
    use: [rxe_old_queue_size]
    resources:
      qp: {type: qp, max_send_wr: 20, max_recv_wr: 100, max_send_sge: 2, max_recv_sge: 1, max_inline_data: 32}
    steps:
      - query_qp: qp
        expect:
          max_send_wr: $qp.max_send_wr
          max_recv_wr: $qp.max_recv_wr
          max_send_sge: $qp.max_send_sge
          max_recv_sge: $qp.max_recv_sge
          max_inline_data: $qp.max_inline_data
          init_max_send_wr: $qp.max_send_wr
          init_max_recv_wr: $qp.max_recv_wr
          init_max_send_sge: $qp.max_send_sge
          init_max_recv_sge: $qp.max_recv_sge
          init_max_inline_data: $qp.max_inline_data

  - name: a query tells whether every send is signaled
    description: ibv_query_qp(3)
    matrix:
      all: [0, 1]
    resources:
      qp: {type: qp, sq_sig_all: $all}
    steps:
      - {query_qp: qp, expect: {sq_sig_all: $all}}

  - name: one more than a device limit is refused
    use: [each_limit]
    steps:
      - {create: {type: qp, $limit.key: $(limit.most + 1)}, expect: {errno: [EINVAL, ENOMEM]}}

  - name: a limit with every bit set is refused
    use: [each_limit]
    steps:
      - {create: {type: qp, $limit.key: 0xffffffff}, expect: {errno: [EINVAL, ENOMEM]}}

  - name: the device's limit on scatter-gather entries can be had
    resources:
      qp: {type: qp, max_send_wr: 1, max_recv_wr: 1, max_send_sge: $device.max_sge, max_recv_sge: $device.max_sge}
    steps:
      - assert: min(qp.max_send_sge, qp.max_recv_sge) >= device.max_sge

  - name: more inline data than any device takes is refused
    steps:
      - {create: {type: qp, max_inline_data: 1GiB}, expect: {errno: [EINVAL, ENOMEM]}}

  - name: an unknown transport is refused
    steps:
      - {create: {type: qp, qp_type: 77}, expect: {errno: [EINVAL, EOPNOTSUPP]}}

  - name: an unknown create flag is refused
    description: ibv_create_qp_ex(3)
    steps:
      - {create: {type: qp, create_flags: 0x40000000}, expect: {errno: [EINVAL, EOPNOTSUPP]}}

  - name: a send operation that the transport lacks is refused
    description: ibv_wr_post(3)
    matrix:
      transport: [uc, ud]
    steps:
      - create: {type: qp, qp_type: $transport, send_ops_flags: [send, rdma_read]}
        expect: {errno: [EINVAL, EOPNOTSUPP]}

  - name: a refused queue pair holds neither its domain nor its queue
    resources:
      domain: {type: pd}
      queue: {type: cq}
    steps:
      - {create: {type: qp, pd: domain, cq: queue, max_send_sge: $(device.max_sge + 1)}, expect: {errno: [EINVAL, ENOMEM]}}
      - destroy: queue
      - destroy: domain

  - name: a queue pair can be destroyed in any state
    matrix:
      state: [reset, init, rtr, rts, sqd, err]
    resources:
      queue: {type: cq}
      qp: {type: qp, cq: queue}
    steps:
      - advance_qp: {qp: qp, qp_state: $state}
      - destroy: qp
      - destroy: queue

  - name: a queue pair can be destroyed with work outstanding
    use: [connected]
    steps:
      - post_recv: {qp: client.qp, local: client.buf, copies: 10}
      - post_send: {qp: client.qp, local: client.buf, copies: 10}
      - destroy: client.qp
      - destroy: client.buf
      - destroy: client.cq

  - name: a destroyed queue pair takes no more data
    use: [pair]
    steps:
      - connect: {ends: [client.qp, server.qp], timeout: 10, retry_cnt: 1}
      - destroy: server.qp
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf}
      - {poll_cq: client.cq, expect: {status: retry_exc_err}}
      - verify: {memory: server.buf, byte: 0}
