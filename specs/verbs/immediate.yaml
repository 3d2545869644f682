rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_post_send(3) and ibv_poll_cq(3), on immediate data
tests:
  - name: a send carries its immediate data beside its payload
    needs: [immediate]
    use: [each_transport, each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: send_with_imm, local: client.buf, length: 64, imm_data: 0x89abcdef}
      - {poll_cq: client.cq, expect: {opcode: send}}
      - poll_cq: server.cq
        expect: {opcode: recv, wc_flags: [with_imm], imm_data: 0x89abcdef, byte_len: $(64 + transport.grh)}
      - verify: {memory: server.buf, offset: $transport.grh, length: 64, pattern: 1}

  - name: immediate data may have any value
    use: [rc_pair, opcode_needs]
    matrix:
      opcode: [send_with_imm, rdma_write_with_imm]
      value: [0, 1, 0x80000000, 0xffffffff]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 8, remote: server.buf, imm_data: $value}
      - {poll_cq: server.cq, expect: {wc_flags: [with_imm], imm_data: $value}}

  - name: a write with immediate data completes a receive but leaves its memory alone
    needs: [write_immediate]
    use: [rc_and_uc, each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, offset: 8KiB, wr_id: 7}
      - post_send: {qp: client.qp, opcode: rdma_write_with_imm, local: client.buf, length: 5001, remote: server.buf, imm_data: 0x01020304}
      - {poll_cq: client.cq, expect: {opcode: rdma_write}}
      - poll_cq: server.cq
        expect: {opcode: recv_rdma_with_imm, wr_id: 7, wc_flags: [with_imm], imm_data: 0x01020304, byte_len: 5001}
      - verify: {memory: server.buf, length: 5001, pattern: 1}
      - verify: {memory: server.buf, offset: 5001, byte: 0}

  - name: immediate data needs no payload
    use: [rc_and_uc, opcode_needs]
    matrix:
      opcode: [send_with_imm, rdma_write_with_imm]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $opcode, remote: server.buf, imm_data: 0x01020304}
      - {poll_cq: server.cq, expect: {imm_data: 0x01020304, byte_len: 0}}

  - name: a write with immediate data takes a receive that has no memory
    needs: [empty_receive, write_immediate]
    use: [rc_and_uc]
    steps:
      - post_recv: {qp: server.qp, wr_id: 7}
      - post_send: {qp: client.qp, opcode: rdma_write_with_imm, local: client.buf, remote: server.buf, imm_data: 9}
      - {poll_cq: server.cq, expect: {wr_id: 7, imm_data: 9, byte_len: 16KiB}}
      - verify: {memory: server.buf, pattern: 1}

  - name: immediate data survives a message of several packets
    needs: [immediate]
    use: [rc_and_uc]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: send_with_imm, local: client.buf, imm_data: 0xfedcba98}
      - {poll_cq: server.cq, expect: {wc_flags: [with_imm], imm_data: 0xfedcba98, byte_len: 16KiB}}
      - verify: {memory: server.buf, pattern: 1}

  - name: a plain send after one with immediate data has none
    needs: [immediate]
    use: [each_transport]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - post_send: {qp: client.qp, opcode: send_with_imm, imm_data: 5, next: {opcode: send, imm_data: 6}}
      - {poll_cq: server.cq, expect: {imm_data: 5, assert: with_inv not in result.wc_flags}}
      - {poll_cq: server.cq, expect: {assert: with_imm not in result.wc_flags and with_inv not in result.wc_flags}}

  - name: each message of a chain has its own immediate data
    needs: [immediate, write_immediate]
    use: [rc_pair, each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 3}
      - post_send:
          qp: client.qp
          opcode: send_with_imm
          imm_data: 1
          next: {opcode: rdma_write_with_imm, remote: server.buf, imm_data: 2, next: {opcode: send_with_imm, imm_data: 3}}
      - repeat: 3
        steps:
          - {poll_cq: server.cq, expect: {imm_data: $(i + 1)}}
