rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_create_cq_ex(3)
needs: [extended_cq]
fixtures:
  extended:
    peers: [client, server]
    resources:
      cq: {type: cq, extended: true}
tests:
  - name: an extended queue has at least the entries asked for
    resources:
      queue: {type: cq, extended: true, cqe: "$(min(100, device.max_cqe))"}
    steps:
      - assert: queue.cqe >= min(100, device.max_cqe)

  - name: an extended queue of an impossible size is refused
    matrix:
      entries: [0, $(device.max_cqe + 1)]
    resources:
      possible: {type: cq, extended: true}
    steps:
      - {create: {type: cq, extended: true, cqe: $entries}, expect: {errno: EINVAL}}

  - name: an unknown field is refused
    steps:
      - create: {type: cq, wc_flags: [byte_len]}
      - {create: {type: cq, wc_flags: 0x40000000}, expect: {errno: [EINVAL, EOPNOTSUPP]}}

  - name: an empty extended queue gives nothing, and stays usable
    use: [extended, any_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - {poll_cq: {cq: client.cq, within: 0}, expect: {count: 0}}
      - post_send: {qp: client.qp, wr_id: 7}
      - {poll_cq: client.cq, expect: {wr_id: 7}}

  - name: every standard field of a receive can be read
    needs: [immediate]
    use: [extended, each_transport]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 0xfedcba9876543210}
      - post_send: {qp: client.qp, opcode: send_with_imm, local: client.buf, length: 201, imm_data: 0x89abcdef}
      - poll_cq: server.cq
        expect:
          wr_id: 0xfedcba9876543210
          opcode: recv
          byte_len: $(201 + transport.grh)
          imm_data: 0x89abcdef
          wc_flags: [with_imm]
          qp_num: $server.qp.qp_num
          assert: transport != ud or result.src_qp == client.qp.qp_num
      - verify: {memory: server.buf, offset: $transport.grh, length: 201, pattern: 1}

  - name: each send's opcode can be read
    needs:
      - {feature: rdma_read, when: op == read}
    use: [extended, rc_pair]
    matrix:
      op:
        variants:
          send: {posted: send, completed: send}
          write: {posted: rdma_write, completed: rdma_write}
          read: {posted: rdma_read, completed: rdma_read}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $op.posted, local: client.buf, length: 8, remote: server.buf, wr_id: 0x8000000000000001}
      - poll_cq: client.cq
        expect: {opcode: $op.completed, wr_id: 0x8000000000000001, qp_num: $client.qp.qp_num}

  - name: a field can be asked for alone
    needs:
      - {feature: immediate, when: field == imm}
    use: [extended, rc_pair]
    matrix:
      field:
        variants:
          byte_len: {flag: byte_len, name: byte_len, value: 8, opcode: send}
          imm: {flag: imm, name: imm_data, value: 0x01020304, opcode: send_with_imm}
    resources:
      cq: {wc_flags: $field.flag}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $field.opcode, local: client.buf, length: 8, imm_data: 0x01020304}
      - {poll_cq: server.cq, expect: {$field.name: $field.value}}

  - name: a failure shows its status and wr_id
    needs: [acks]
    use: [extended, rc_pair]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, remote_offset: 1, wr_id: 9}
      - {poll_cq: client.cq, expect: {status: rem_access_err, wr_id: 9, qp_num: $client.qp.qp_num}}

  - name: a batch gives completions in order, and ending it early leaves the rest
    needs: [acks]
    use: [extended, rc_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1, copies: 5}
      - post_send: {qp: client.qp, copies: 5}
      - repeat: 5
        steps:
          - poll_cq: client.cq
      - {poll_cq: {cq: server.cq, num_entries: 3}, expect: {count: 3, wr_ids: [1, 2, 3]}}
      - {poll_cq: server.cq, expect: {wr_id: 4}}
      - {poll_cq: server.cq, expect: {wr_id: 5}}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}

  - name: a batch that runs out of completions is ended as usual
    use: [extended, any_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - post_send: {qp: client.qp, wr_id: 1}
      - {poll_cq: {cq: client.cq, num_entries: 2, within: 300ms}, expect: {count: 1, wr_id: 1}}
      - post_send: {qp: client.qp, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2}}

  - name: a single-threaded queue works as any other
    use: [extended, any_pair]
    resources:
      cq: {flags: [single_threaded]}
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - post_send: {qp: client.qp, wr_id: 7}
      - {poll_cq: client.cq, expect: {wr_id: 7}}

  - name: timestamps follow the order of completions
    use: [extended, any_pair]
    resources:
      cq: {wc_flags: [completion_timestamp]}
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - post_send: {qp: client.qp}
      - {poll_cq: client.cq, as: first}
      - post_send: {qp: client.qp}
      - {poll_cq: client.cq, expect: {assert: result.completion_ts > first.completion_ts}}
