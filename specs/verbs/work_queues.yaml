rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_post_send(3), ibv_post_recv(3) and ibv_wr_post(3)
fixtures:
  shallow:
    use: [any_pair]
    resources:
      qp: {max_send_wr: 7, max_recv_wr: 7}
tests:
  - name: every request of a chain is carried out, in order
    use: [each_transport, each_api]
    steps:
      - let: {many: "$(min(20, client.qp.max_send_wr, server.qp.max_recv_wr))"}
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 100, copies: $many}
      - post_send: {qp: client.qp, local: client.buf, length: 8, wr_id: 1, copies: $many}
      - {poll_cq: {cq: client.cq, num_entries: $many}, expect: {count: $many, wr_id: $many, consecutive: true}}
      - {poll_cq: {cq: server.cq, num_entries: $many}, expect: {count: $many, wr_id: $(99 + many), consecutive: true}}

  - name: each receive of a chain has its own memory
    use: [rc_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, offset: 200, length: 10, next: {local: server.buf, length: 20}}
      - post_send: {qp: client.qp, local: client.buf, length: 10, next: {local: client.buf, offset: 10, length: 20}}
      - {poll_cq: server.cq, expect: {byte_len: 10}}
      - {poll_cq: server.cq, expect: {byte_len: 20}}
      - verify: {memory: server.buf, offset: 200, length: 10, pattern: 1}
      - verify: {memory: server.buf, length: 20, pattern: 1, pattern_start: 10}

  - name: a chain of sends stops at its first bad request
    use: [rc_pair]
    steps:
      - post_send:
          {qp: client.qp, opcode: rdma_write, wr_id: 1, copies: 2, next:
            {opcode: rdma_write, local: client.buf, length: 1, num_sge: "$(max(client.qp.max_send_sge, device.max_sge) + 1)", remote: server.buf, wr_id: 3, next:
              {opcode: rdma_write, local: client.buf, remote: server.buf, wr_id: 4}}}
        expect: {errno: [EINVAL, ENOMEM], bad_wr: 2}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 5}
      - {poll_cq: {cq: client.cq, num_entries: 3}, expect: {count: 3, wr_ids: [1, 2, 5]}}
      - verify: {memory: server.buf, byte: 0}

  - name: a chain of receives stops at its first bad request
    use: [any_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1, next: {local: server.buf, length: 1, num_sge: "$(max(server.qp.max_recv_sge, device.max_sge) + 1)", wr_id: 2, next: {local: server.buf, wr_id: 3}}}
        expect: {errno: [EINVAL, ENOMEM], bad_wr: 1}
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 4}
      - post_send: {qp: client.qp, copies: 2}
      - {poll_cq: {cq: server.cq, num_entries: 2}, expect: {count: 2, wr_ids: [1, 4]}}

  - name: a send queue holds what was granted, and no more
    needs: [rnr]
    use: [shallow, each_api]
    steps:
      # With no receive posted, none of them can finish. The queue may have been rounded up, but it has an end.
      - post_send: {qp: client.qp, wr_id: 1, copies: $client.qp.max_send_wr}
      - repeat: $(4 * client.qp.max_send_wr + 1024)
        until: more.errno != 0
        steps:
          - {post_send: {qp: client.qp, wr_id: $(client.qp.max_send_wr + i + 1)}, as: more, expect: {errno: [0, ENOMEM, ENOSPC]}}
      - assert: more.errno != 0
      - repeat: $client.qp.max_send_wr
        steps:
          - post_recv: {qp: server.qp, local: server.buf}
          - {poll_cq: client.cq, expect: {wr_id: $(i + 1)}}
          - poll_cq: server.cq

  - name: a chain that overflows the send queue names the first request left out
    needs: [rnr]
    use: [shallow]
    steps:
      - post_send: {qp: client.qp, wr_id: 1, copies: $(4 * client.qp.max_send_wr + 1024)}
        as: posted
        expect: {errno: ENOMEM, assert: result.bad_wr >= client.qp.max_send_wr}
      - repeat: $posted.bad_wr
        steps:
          - post_recv: {qp: server.qp, local: server.buf}
          - {poll_cq: client.cq, expect: {wr_id: $(i + 1)}}
          - poll_cq: server.cq
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, wr_id: 0}
      - {poll_cq: client.cq, expect: {wr_id: 0}}

  - name: a receive queue holds what was granted, and no more
    use: [shallow]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1, copies: $(4 * server.qp.max_recv_wr + 1024)}
        as: posted
        expect: {errno: ENOMEM, assert: result.bad_wr >= server.qp.max_recv_wr}
      - modify_qp: {qp: server.qp, qp_state: err}
      - poll_cq: {cq: server.cq, num_entries: $posted.bad_wr}
        expect: {count: $posted.bad_wr, status: wr_flush_err, wr_id: 1, consecutive: true}
      - {poll_cq: {cq: server.cq, within: 20ms}, expect: {count: 0}}

  - name: a completion frees its place in the queue
    use: [shallow, each_api]
    steps:
      - repeat: 6
        steps:
          - post_recv: {qp: server.qp, local: server.buf, wr_id: $(i * 5), copies: 5}
          - post_send: {qp: client.qp, wr_id: $(i * 5), copies: 5}
          - {poll_cq: {cq: client.cq, num_entries: 5}, expect: {count: 5, wr_id: $(i * 5 + 4), consecutive: true}}
          - {poll_cq: {cq: server.cq, num_entries: 5}, expect: {count: 5, wr_id: $(i * 5 + 4), consecutive: true}}

  - name: none of two thousand completions is lost, repeated or out of order
    use: [any_pair]
    steps:
      - let: {batch: "$(min(210, client.qp.max_send_wr, server.qp.max_recv_wr, client.cq.cqe))"}
      - repeat: $(1049 / batch + 1)
        steps:
          - post_recv: {qp: server.qp, local: server.buf, wr_id: $(i * 1000), copies: $batch}
          - post_send: {qp: client.qp, local: client.buf, length: 8, wr_id: $(i * 1000), copies: $batch}
          - poll_cq: {cq: client.cq, num_entries: $batch}
            expect: &whole {count: $batch, consecutive: true, assert: result.wr_ids.0 == i * 1000}
          - {poll_cq: {cq: server.cq, num_entries: $batch}, expect: *whole}

  - name: an aborted batch posts nothing
    needs: [extended_qp]
    use: [rc_pair]
    resources:
      qp: {api: wr}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, copies: 2, abort: true}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 7}
      - {poll_cq: client.cq, expect: {wr_id: 7}}
      - verify: {memory: server.buf, byte: 0}

  - name: a batch with a bad request posts nothing
    needs: [extended_qp]
    use: [rc_pair]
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
    needs: [extended_qp]
    use: [rc_pair]
    resources:
      qp: {api: wr}
    steps:
      - post_send: {qp: client.qp, api: wr, opcode: rdma_write, wr_id: 1}
      - post_send: {qp: client.qp, api: post_send, opcode: rdma_write, wr_id: 2}
      - post_send: {qp: client.qp, api: wr, opcode: rdma_write, wr_id: 3}
      - {poll_cq: {cq: client.cq, num_entries: 3}, expect: {count: 3, wr_ids: [1, 2, 3]}}

  - name: an opcode that the transport lacks is an error
    needs: [$transport]
    use: [connected]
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
