rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_post_send(3) and ibv_wr_post(3), on inline data
needs: [inline]
skip:
  - {when: client.qp.max_inline_data < 32, reason: the device takes too little inline data}
tests:
  - name: inline data needs no registration
    use: [each_transport, each_api]
    resources:
      client.plain: {type: buffer}
    steps:
      - fill: {memory: client.plain, pattern: 2}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.plain, offset: 3, length: 29, lkey: 0xdeadbeef, send_flags: [signaled, inline]}
      - poll_cq: client.cq
      - {poll_cq: server.cq, expect: {byte_len: $(29 + transport.grh)}}
      - verify: {memory: server.buf, offset: $transport.grh, length: 29, pattern: 2, pattern_start: 3}

  - name: inline data is copied before the post returns
    needs: [rnr]
    use: [rc_pair, each_api]
    steps:
      # With no receive posted, the message is retried until after its buffer has changed.
      - post_send: {qp: client.qp, local: client.buf, length: 32, send_flags: [signaled, inline]}
      - fill: {memory: client.buf, byte: 0xff}
      - post_recv: {qp: server.qp, local: server.buf}
      - poll_cq: server.cq
      - verify: {memory: server.buf, length: 32, pattern: 1}

  - name: inline data goes with every opcode that has a payload
    use: [rc_pair, each_api, opcode_needs]
    matrix:
      opcode: [send_with_imm, rdma_write, rdma_write_with_imm]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 31, lkey: 0, remote: server.buf, send_flags: [signaled, inline]}
      - poll_cq: client.cq
      - verify: {memory: server.buf, length: 31, pattern: 1, within: 2s}
      - verify: {memory: server.buf, offset: 31, byte: 0}

  - name: inline data may be one byte, or all that was granted
    use: [any_pair, each_api]
    matrix:
      size:
        variants: {one: 1, all: $client.qp.max_inline_data}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: $size, send_flags: [signaled, inline]}
      - {poll_cq: server.cq, expect: {byte_len: $(size + server.qp.grh)}}
      - verify: {memory: server.buf, offset: $server.qp.grh, length: $size, pattern: 1}

  - name: one byte more than was granted is refused
    use: [rc_pair, each_api]
    steps:
      # A device may have rounded the grant up, and then says so here.
      - {query_qp: client.qp, as: granted}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: $(granted.max_inline_data + 1), remote: server.buf, send_flags: [signaled, inline]}
        expect: {errno: [EINVAL, ENOMEM, ENOSPC]}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2}}
      - verify: {memory: server.buf, byte: 0}

  - name: inline data is gathered from several pieces
    use: [rc_pair, each_api, two_entries]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send:
          qp: client.qp
          send_flags: [signaled, inline]
          sg_list: [{local: client.buf, offset: 500, length: 5}, {local: client.buf, length: 20}]
      - {poll_cq: server.cq, expect: {byte_len: 25}}
      - verify: {memory: server.buf, length: 5, pattern: 1, pattern_start: 500}
      - verify: {memory: server.buf, offset: 5, length: 20, pattern: 1}

  - name: pieces that together exceed the grant are refused
    use: [rc_pair, each_api, two_entries]
    steps:
      - {query_qp: client.qp, as: granted}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: $(granted.max_inline_data / 2 + 1), num_sge: 2,
                    remote: server.buf, send_flags: [signaled, inline]}
        expect: {errno: [EINVAL, ENOMEM, ENOSPC]}

  - name: inline and registered requests mix in one chain
    needs: [unsignaled]
    use: [rc_pair, each_api]
    steps:
      - post_send:
          {qp: client.qp, opcode: rdma_write, local: client.buf, length: 32, remote: server.buf, send_flags: [inline], next:
            {opcode: rdma_write, local: client.buf, offset: 32, length: 2000, remote: server.buf, remote_offset: 32, send_flags: [], next:
              {opcode: rdma_write, local: client.buf, offset: 2032, length: 9, remote: server.buf, remote_offset: 2032, send_flags: [signaled, inline]}}}
      - poll_cq: client.cq
      - verify: {memory: server.buf, length: 2041, pattern: 1, within: 2s}
