rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_post_send(3), and IBA 9.4 on RDMA writes and reads
tests:
  - name: a write changes its bytes and no others
    tags: [quick]
    use: [rc_and_uc, each_api]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, offset: 3, length: 5001, remote: server.buf, remote_offset: 101}
      - {poll_cq: client.cq, expect: {opcode: rdma_write}}
      - verify: {memory: server.buf, offset: 101, length: 5001, pattern: 1, pattern_start: 3, within: 2s}
      - verify: {memory: server.buf, length: 101, byte: 0}
      - verify: {memory: server.buf, offset: 5102, byte: 0}
      - verify: {memory: client.buf, pattern: 1}
      - {poll_cq: {cq: client.cq, within: 0}, expect: {count: 0}}

  - name: a read fetches its bytes and no others
    needs: [rdma_read]
    use: [rc_pair, each_api]
    steps:
      - post_send: {qp: server.qp, opcode: rdma_read, local: server.buf, offset: 101, length: 5001, remote: client.buf, remote_offset: 3}
      - {poll_cq: server.cq, expect: {opcode: rdma_read, byte_len: 5001}}
      - verify: {memory: server.buf, offset: 101, length: 5001, pattern: 1, pattern_start: 3}
      - verify: {memory: server.buf, length: 101, byte: 0}
      - verify: {memory: server.buf, offset: 5102, byte: 0}
      - verify: {memory: client.buf, pattern: 1}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}

  - name: a remote operation takes no receive and completes nothing at the responder
    use: [rc_pair, each_remote_op]
    exclude: [op == write_imm]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 7}
      - post_send: {qp: client.qp, opcode: $op.opcode, local: client.buf, length: 8, remote: server.buf, next: {opcode: send}}
      - {poll_cq: server.cq, expect: {wr_id: 7, opcode: recv, byte_len: 0}}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}

  - name: an access of no bytes is not checked against its key
    description: IBA 9.3, on the R_Key of a request of length zero
    use: [rc_pair, each_api, opcode_needs]
    matrix:
      opcode: [rdma_write, rdma_read]
    steps:
      - post_send: {qp: client.qp, opcode: $opcode, remote_addr: 0x1234, rkey: 0x7fffff00}
      - {poll_cq: client.cq, expect: {opcode: $opcode}}
      - {query_qp: server.qp, expect: {qp_state: rts}}

  - name: a write or a read works at any alignment
    use: [rc_pair, opcode_needs]
    matrix:
      opcode: [rdma_write, rdma_read]
    steps:
      - fill: {memory: server.buf, pattern: 2}
      - repeat: 7
        steps:
          - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, offset: $(i * 101), length: 13, remote: server.buf, remote_offset: $(i * 103 + 1)}
          - poll_cq: client.cq
          - verify: {memory: server.buf, offset: $(i * 103 + 1), length: 13, pattern: 1, pattern_start: $(i * 101), within: 2s}
            when: opcode == rdma_write
          - verify: {memory: client.buf, offset: $(i * 101), length: 13, pattern: 2, pattern_start: $(i * 103 + 1)}
            when: opcode == rdma_read

  - name: a write of zeros replaces what was there
    use: [rc_pair]
    steps:
      - post_send: {qp: server.qp, opcode: rdma_write, local: server.buf, remote: client.buf}
      - poll_cq: server.cq
      - verify: {memory: client.buf, byte: 0, within: 2s}

  - name: a read sees what the responder's processor last wrote
    needs: [rdma_read]
    use: [rc_pair]
    steps:
      - repeat: 3
        steps:
          - fill: {memory: server.buf, pattern: $(i + 2)}
          - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, remote: server.buf}
          - poll_cq: client.cq
          - verify: {memory: client.buf, pattern: $(i + 2)}

  - name: more reads than max_rd_atomic wait their turn
    needs: [rc, rdma_read]
    use: [pair]
    matrix:
      depth: [1, 2]
    skip:
      - {when: "depth > min(device.max_qp_rd_atom, device.max_qp_init_rd_atom)", reason: the device has room for fewer reads}
    steps:
      - connect: {ends: [client.qp, server.qp], max_rd_atomic: $depth, max_dest_rd_atomic: $depth}
      - post_send: {qp: server.qp, opcode: rdma_read, local: server.buf, length: 3000, remote: client.buf, wr_id: 1, copies: &many "$(min(20, server.qp.max_send_wr))"}
      - {poll_cq: {cq: server.cq, num_entries: *many}, expect: {count: *many, consecutive: true}}
      - verify: {memory: server.buf, length: 3000, pattern: 1}

  - name: remote access needs nothing from the responder's process
    needs: [rdma_read]
    use: [rc_pair]
    steps:
      - pause: server
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 4KiB, remote: server.buf}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, offset: 8KiB, length: 4KiB, remote: server.buf}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2}}
      - resume: server
      - verify: {memory: client.buf, offset: 8KiB, length: 4KiB, pattern: 1}

  - name: a write reaches far into a large region
    use: [rc_pair]
    skip:
      - {when: device.max_mr_size < 5MiB, reason: the device's regions are smaller}
    resources:
      server.large: {type: mr, length: 5MiB, access: [local_write, remote_write]}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.large, remote_offset: $(5MiB - 16KiB)}
      - poll_cq: client.cq
      - verify: {memory: server.large, offset: $(5MiB - 16KiB), pattern: 1, within: 2s}
      - verify: {memory: server.large, length: $(5MiB - 16KiB), byte: 0}
