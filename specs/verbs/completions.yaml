rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_poll_cq(3), and IBA 10.7 on signaled completions
tests:
  - name: a wr_id comes back with all its 64 bits
    use: [any_pair, each_api]
    matrix:
      id: [0, 0x100000000, 0x8000000000000000, 0xffffffffffffffff, 0x0123456789abcdef]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: $(id ^ 0xffffffffffffffff)}
      - post_send: {qp: client.qp, wr_id: $id}
      - {poll_cq: client.cq, expect: {wr_id: $id}}
      - {poll_cq: server.cq, expect: {wr_id: $(id ^ 0xffffffffffffffff)}}

  - name: requests may share a wr_id
    use: [any_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - post_send: {qp: client.qp, wr_id: 7, next: {wr_id: 7}}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2, wr_ids: [7, 7]}}

  - name: each request completes once, with its opcode, wr_id and queue pair
    needs:
      - {feature: immediate, when: op == send_imm}
      - {feature: write_immediate, when: op == write_imm}
      - {feature: rdma_read, when: op == read}
      - {feature: atomics, when: "op in [fetch_add, cmp_swap]"}
    use: [rc_pair, each_api]
    matrix:
      op:
        variants:
          send: {posted: send, completed: send}
          send_imm: {posted: send_with_imm, completed: send}
          write: {posted: rdma_write, completed: rdma_write}
          write_imm: {posted: rdma_write_with_imm, completed: rdma_write}
          read: {posted: rdma_read, completed: rdma_read}
          fetch_add: {posted: atomic_fetch_and_add, completed: fetch_add}
          cmp_swap: {posted: atomic_cmp_and_swp, completed: comp_swap}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $op.posted, local: client.buf, length: 8, remote: server.buf, wr_id: 0xfedcba9876543210}
      - {poll_cq: client.cq, expect: {opcode: $op.completed, wr_id: 0xfedcba9876543210, qp_num: $client.qp.qp_num}}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2}}

  - name: a receive's completion names the queue pair that received
    use: [each_transport]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp}
      - {poll_cq: server.cq, expect: {qp_num: $server.qp.qp_num}}
      - {poll_cq: client.cq, expect: {qp_num: $client.qp.qp_num}}

  - name: an unsignaled request is carried out but does not complete
    needs: [unsignaled]
    use: [rc_pair, each_api, opcode_needs]
    matrix:
      opcode: [send, rdma_write, rdma_read]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, remote: server.buf, wr_id: 1, send_flags: []}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2}}
      - {verify: {memory: server.buf, pattern: 1, within: 2s}, when: opcode != rdma_read}
      - {verify: {memory: client.buf, byte: 0}, when: opcode == rdma_read}

  - name: only the signaled requests of a chain complete
    needs: [unsignaled]
    use: [each_transport]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 4}
      - post_send: {qp: client.qp, wr_id: 1, send_flags: [], next: {wr_id: 2, next: {wr_id: 3, send_flags: [], next: {wr_id: 4}}}}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2, wr_ids: [2, 4]}}
      - {poll_cq: {cq: server.cq, num_entries: 4}, expect: {count: 4}}

  - name: no other flag signals a request
    needs: [unsignaled, $flag]
    use: [rc_pair]
    matrix:
      flag: [fence, solicited, inline]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, wr_id: 1, send_flags: $flag, next: {opcode: rdma_write, wr_id: 2}}
      - {poll_cq: client.cq, expect: {wr_id: 2}}

  - name: with sq_sig_all every request completes
    use: [each_transport, each_api]
    resources:
      qp: {sq_sig_all: true}
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - post_send: {qp: client.qp, wr_id: 1, send_flags: [], next: {wr_id: 2}}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2, wr_ids: [1, 2]}}

  - name: a signaled completion frees the unsignaled requests before it
    needs: [unsignaled]
    use: [rc_pair]
    resources:
      qp: {max_send_wr: 7}
    steps:
      - repeat: 4
        steps:
          - post_send: {qp: client.qp, opcode: rdma_write, send_flags: [], copies: $(client.qp.max_send_wr - 1), next: {opcode: rdma_write, wr_id: $i}}
          - {poll_cq: client.cq, expect: {wr_id: $i}}

  - name: an unsignaled request that fails completes all the same
    needs: [acks, unsignaled]
    use: [rc_pair, each_api]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, remote_offset: 1, wr_id: 0xfedcba9876543210, send_flags: []}
      - {poll_cq: client.cq, expect: {status: rem_access_err, wr_id: 0xfedcba9876543210, qp_num: $client.qp.qp_num}}
