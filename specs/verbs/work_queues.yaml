rdmaspec: 1
driver: verbs
include: [fixtures.yaml]
description: ibv_post_send(3), ibv_post_recv(3) and ibv_wr_post(3)
fixtures:
  shallow:
    use: [connected]
    resources:
      qp: {max_send_wr: 7, max_recv_wr: 7}
tests:
  - name: every request of a chain is carried out, in order
    use: [each_transport, each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 100, copies: 20}
      - post_send: {qp: client.qp, local: client.buf, length: 8, wr_id: 1, copies: 20}
      - {poll_cq: {cq: client.cq, num_entries: 20}, expect: {count: 20, wr_id: 20, consecutive: true}}
      - {poll_cq: {cq: server.cq, num_entries: 20}, expect: {count: 20, wr_id: 119, consecutive: true}}

  - name: each receive of a chain has its own memory
    use: [connected]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, offset: 200, length: 10, next: {local: server.buf, length: 20}}
      - post_send: {qp: client.qp, local: client.buf, length: 10, next: {local: client.buf, offset: 10, length: 20}}
      - {poll_cq: server.cq, expect: {byte_len: 10}}
      - {poll_cq: server.cq, expect: {byte_len: 20}}
      - verify: {memory: server.buf, offset: 200, length: 10, pattern: 1}
      - verify: {memory: server.buf, length: 20, pattern: 1, pattern_start: 10}

  - name: a chain of sends stops at its first bad request
    use: [connected]
    steps:
      - post_send:
          {qp: client.qp, opcode: rdma_write, wr_id: 1, copies: 2, next:
            {opcode: rdma_write, local: client.buf, length: 1, num_sge: $(client.qp.max_send_sge + 1), remote: server.buf, wr_id: 3, next:
              {opcode: rdma_write, local: client.buf, remote: server.buf, wr_id: 4}}}
        expect: {errno: [EINVAL, ENOMEM], bad_wr: 2}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 5}
      - {poll_cq: {cq: client.cq, num_entries: 3}, expect: {count: 3, wr_ids: [1, 2, 5]}}
      - verify: {memory: server.buf, byte: 0}

  - name: a chain of receives stops at its first bad request
    use: [connected]
    steps:
      - post_recv: {qp: server.qp, wr_id: 1, next: {local: server.buf, length: 1, num_sge: $(server.qp.max_recv_sge + 1), wr_id: 2, next: {wr_id: 3}}}
        expect: {errno: [EINVAL, ENOMEM], bad_wr: 1}
      - post_recv: {qp: server.qp, wr_id: 4}
      - post_send: {qp: client.qp, copies: 2}
      - {poll_cq: {cq: server.cq, num_entries: 2}, expect: {count: 2, wr_ids: [1, 4]}}

  - name: a send queue holds what was granted, and no more
    use: [shallow, each_api]
    steps:
      # With no receive posted, none of them can finish.
      - post_send: {qp: client.qp, wr_id: 1, copies: $client.qp.max_send_wr}
      - {post_send: {qp: client.qp, wr_id: 9999}, expect: {errno: [ENOMEM, ENOSPC]}}
      - repeat: $client.qp.max_send_wr
        steps:
          - post_recv: {qp: server.qp}
          - {poll_cq: client.cq, expect: {wr_id: $(i + 1)}}
          - poll_cq: server.cq

  - name: a chain that overflows the send queue names the first request left out
    use: [shallow]
    steps:
      - post_send: {qp: client.qp, copies: $(client.qp.max_send_wr + 3)}
        expect: {errno: ENOMEM, bad_wr: $client.qp.max_send_wr}

  - name: a receive queue holds what was granted, and no more
    use: [shallow]
    steps:
      - post_recv: {qp: server.qp, wr_id: 1, copies: $(server.qp.max_recv_wr + 1)}
        expect: {errno: ENOMEM, bad_wr: $server.qp.max_recv_wr}
      - modify_qp: {qp: server.qp, qp_state: err}
      - poll_cq: {cq: server.cq, num_entries: $server.qp.max_recv_wr}
        expect: {count: $server.qp.max_recv_wr, status: wr_flush_err, consecutive: true}

  - name: a completion frees its place in the queue
    use: [shallow, each_api]
    steps:
      - repeat: 6
        steps:
          - post_recv: {qp: server.qp, wr_id: $(i * 5), copies: 5}
          - post_send: {qp: client.qp, wr_id: $(i * 5), copies: 5}
          - {poll_cq: {cq: client.cq, num_entries: 5}, expect: {count: 5, wr_id: $(i * 5 + 4), consecutive: true}}
          - {poll_cq: {cq: server.cq, num_entries: 5}, expect: {count: 5, wr_id: $(i * 5 + 4), consecutive: true}}

  - name: none of two thousand completions is lost, repeated or out of order
    use: [connected]
    steps:
      - repeat: 5
        steps:
          - post_recv: {qp: server.qp, local: server.buf, wr_id: $(i * 210), copies: 210}
          - post_send: {qp: client.qp, local: client.buf, length: 8, wr_id: $(i * 210), copies: 210}
          - {poll_cq: {cq: client.cq, num_entries: 210}, expect: {count: 210, wr_id: $(i * 210 + 209), consecutive: true}}
          - {poll_cq: {cq: server.cq, num_entries: 210}, expect: {count: 210, wr_id: $(i * 210 + 209), consecutive: true}}

  - name: an aborted batch posts nothing
    use: [connected]
    resources:
      qp: {api: wr}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, copies: 2, abort: true}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 7}
      - {poll_cq: client.cq, expect: {wr_id: 7}}
      - verify: {memory: server.buf, byte: 0}

  - name: a batch with a bad request posts nothing
    use: [connected]
    resources:
      qp: {api: wr}
    steps:
      - post_send:
          {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, next:
            {opcode: rdma_write, local: client.buf, length: 1, num_sge: $(client.qp.max_send_sge + 1), remote: server.buf}}
        expect: {errno: [EINVAL, ENOMEM, ENOSPC]}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 7}
      - {poll_cq: client.cq, expect: {wr_id: 7}}
      - verify: {memory: server.buf, byte: 0}

  - name: the two ways to post share one queue
    use: [connected]
    resources:
      qp: {api: wr}
    steps:
      - post_send: {qp: client.qp, api: wr, opcode: rdma_write, wr_id: 1}
      - post_send: {qp: client.qp, api: post_send, opcode: rdma_write, wr_id: 2}
      - post_send: {qp: client.qp, api: wr, opcode: rdma_write, wr_id: 3}
      - {poll_cq: {cq: client.cq, num_entries: 3}, expect: {count: 3, wr_ids: [1, 2, 3]}}

  - name: an opcode that the transport lacks is an error
    use: [connected, rxe_local_error_status]
    matrix:
      transport: [uc, ud]
      opcode: [rdma_write, rdma_read, atomic_fetch_and_add]
    exclude:
      - transport == uc and opcode == rdma_write
    resources:
      qp: {qp_type: $transport}
    steps:
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 8, remote: server.buf, compare_add: 1}
        expect: {errno: [0, EINVAL, EOPNOTSUPP]}
        as: posted
      - poll_cq: client.cq
        when: posted.errno == 0
        expect: {status: {not: success}}
        as: request
      - verify: {memory: server.buf, byte: 0}
      - {assert: request.status == loc_qp_op_err, when: posted.errno == 0}
