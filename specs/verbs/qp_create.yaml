rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_create_qp(3)
fixtures:
  each_type:
    needs: [$transport]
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
  sound:
    resources:
      sound: {type: qp, qp_type: $device.qp_type}
tests:
  - name: a new queue pair is in RESET, with its type and a 24-bit number
    tags: [quick]
    use: [each_type]
    resources:
      qp: {type: qp, qp_type: $transport}
    steps:
      - assert: qp.state == reset and qp.qp_type == transport
      - {assert: qp.qp_num > 1 and qp.qp_num < 0x1000000, when: features.ib_transport}
      # iWARP has one idle state for both.
      - query_qp: qp
        expect:
          - {when: features.iwarp, qp_state: [reset, init], qp_type: $transport}
          - {qp_state: reset, qp_type: $transport}

  - name: each queue pair has its own number
    resources:
      first: {type: qp, qp_type: $device.qp_type}
      second: {type: qp, qp_type: $device.qp_type}
    steps:
      - assert: first.qp_num != second.qp_num
      - {create: {type: qp, qp_type: ud}, as: third, when: features.ud}
      - {assert: "third.qp_num not in [first.qp_num, second.qp_num]", when: features.ud}

  - name: a queue pair gets at least the capacity asked for
    use: [each_type]
    matrix:
      depth: [1, 100, 128]
    skip:
      - {when: depth >= device.max_qp_wr, reason: the device's queues are smaller}
    resources:
      usual: {type: qp, qp_type: $transport}
      qp: {type: qp, qp_type: $transport, max_send_wr: $depth, max_recv_wr: $(depth + 1), max_recv_sge: 1,
           max_send_sge: "$(min(2, device.max_sge))", max_inline_data: "$(min(17, usual.max_inline_data))"}
    steps:
      - assert: qp.max_send_wr >= depth and qp.max_recv_wr > depth
      - assert: qp.max_send_sge >= min(2, device.max_sge) and qp.max_recv_sge >= 1
      - assert: qp.max_inline_data >= min(17, usual.max_inline_data)

  - name: a query gives the capacity that was granted
    description: ibv_query_qp(3)
    use: [sound]
    resources:
      qp: {type: qp, qp_type: $device.qp_type, max_send_wr: "$(min(20, device.max_qp_wr))", max_recv_wr: "$(min(100, device.max_qp_wr))",
           max_send_sge: "$(min(2, device.max_sge))", max_recv_sge: 1, max_inline_data: "$(min(32, sound.max_inline_data))"}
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
      qp: {type: qp, qp_type: $device.qp_type, sq_sig_all: $all}
    steps:
      - {query_qp: qp, expect: {sq_sig_all: $all}}

  - name: one more than a device limit is refused
    use: [each_limit, sound]
    steps:
      # One number stands for both queues and every transport, so this one may take more. Then it grants it.
      - create: {type: qp, qp_type: $device.qp_type, $limit.key: $(limit.most + 1)}
        expect:
          - when: result.errno == 0
            assert:
              - limit != max_send_wr or result.max_send_wr > limit.most
              - limit != max_recv_wr or result.max_recv_wr > limit.most
              - limit != max_send_sge or result.max_send_sge > limit.most
              - limit != max_recv_sge or result.max_recv_sge > limit.most
          - {errno: [EINVAL, ENOMEM]}

  - name: a limit with every bit set is refused
    use: [each_limit, sound]
    steps:
      - {create: {type: qp, qp_type: $device.qp_type, $limit.key: 0xffffffff}, expect: {errno: [EINVAL, ENOMEM]}}

  - name: the device's limit on scatter-gather entries can be had
    resources:
      qp: {type: qp, qp_type: $device.qp_type, max_send_wr: 1, max_recv_wr: 1, max_send_sge: $device.max_sge, max_recv_sge: $device.max_sge}
    steps:
      - assert: min(qp.max_send_sge, qp.max_recv_sge) >= device.max_sge

  - name: more inline data than any device takes is refused
    use: [sound]
    steps:
      - {create: {type: qp, qp_type: $device.qp_type, max_inline_data: 1GiB}, expect: {errno: [EINVAL, ENOMEM]}}

  - name: an unknown transport is refused
    use: [sound]
    steps:
      - {create: {type: qp, qp_type: 77}, expect: {errno: [EINVAL, EOPNOTSUPP]}}

  - name: an unknown create flag is refused
    description: ibv_create_qp_ex(3)
    use: [sound]
    steps:
      - {create: {type: qp, qp_type: $device.qp_type, create_flags: 0x40000000}, expect: {errno: [EINVAL, EOPNOTSUPP]}}

  - name: a send operation that the transport lacks is refused
    description: ibv_wr_post(3)
    needs: [$transport, extended_qp]
    matrix:
      transport: [uc, ud]
    steps:
      - create: {type: qp, qp_type: $transport, send_ops_flags: [send]}
      - create: {type: qp, qp_type: $transport, send_ops_flags: [send, rdma_read]}
        expect: {errno: [EINVAL, EOPNOTSUPP]}

  - name: a refused queue pair holds neither its domain nor its queue
    use: [sound]
    resources:
      domain: {type: pd}
      queue: {type: cq}
    steps:
      - {create: {type: qp, qp_type: $device.qp_type, pd: domain, cq: queue, max_send_sge: 0xffffffff}, expect: {errno: [EINVAL, ENOMEM]}}
      - destroy: queue
      - destroy: domain

  - name: a queue pair can be destroyed in any state
    needs:
      - {feature: qp_states, when: "state not in [reset, init]"}
      - {feature: sqd, when: state == sqd}
    matrix:
      state: [reset, init, rtr, rts, sqd, err]
    resources:
      queue: {type: cq}
      qp: {type: qp, qp_type: $device.qp_type, cq: queue}
    steps:
      - advance_qp: {qp: qp, qp_state: $state}
      - destroy: qp
      - destroy: queue

  - name: a queue pair can be destroyed with work outstanding
    use: [any_pair]
    steps:
      - post_recv: {qp: client.qp, local: client.buf, copies: 10}
      - post_send: {qp: client.qp, local: client.buf, copies: 10}
      - destroy: client.qp
      - destroy: client.buf
      - destroy: client.cq

  - name: a destroyed queue pair takes no more data
    needs: [rc, acks]
    use: [pair]
    steps:
      - connect: {ends: [client.qp, server.qp], timeout: 10, retry_cnt: 1}
      - destroy: server.qp
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf}
      - {poll_cq: client.cq, expect: {status: retry_exc_err}}
      - verify: {memory: server.buf, byte: 0}
