rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_post_send(3) and ibv_post_recv(3)
tests:
  - name: a message arrives whole, and changes nothing else
    tags: [quick]
    use: [each_transport, each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, offset: 100, length: 1000}
      - post_send: {qp: client.qp, local: client.buf, offset: 7, length: 200}
      - {poll_cq: client.cq, expect: {opcode: send}}
      - {poll_cq: server.cq, expect: {opcode: recv, byte_len: $(200 + transport.grh)}}
      - verify: {memory: server.buf, offset: $(100 + transport.grh), length: 200, pattern: 1, pattern_start: 7}
      - verify: {memory: server.buf, length: 100, byte: 0}
      - verify: {memory: server.buf, offset: $(300 + transport.grh), byte: 0}
      - verify: {memory: client.buf, pattern: 1}
      - {poll_cq: {cq: client.cq, within: 0}, expect: {count: 0}}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}

  - name: a message of no bytes takes a receive
    use: [each_transport, each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp}
      - poll_cq: client.cq
      - {poll_cq: server.cq, expect: {opcode: recv, byte_len: $transport.grh}}
      - verify: {memory: server.buf, offset: $transport.grh, byte: 0}

  - name: a receive with no memory takes a message of no bytes
    needs: [empty_receive]
    use: [rc_and_uc]
    steps:
      - post_recv: {qp: server.qp, wr_id: 7}
      - post_send: {qp: client.qp}
      - {poll_cq: server.cq, expect: {wr_id: 7, byte_len: 0}}

  - name: a message fits a receive of exactly its size
    use: [each_transport]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, length: $(201 + transport.grh)}
      - post_send: {qp: client.qp, local: client.buf, length: 201}
      - {poll_cq: server.cq, expect: {byte_len: $(201 + transport.grh)}}
      - verify: {memory: server.buf, offset: $transport.grh, length: 201, pattern: 1}

  - name: each message takes a receive of its own, oldest first
    use: [each_transport]
    steps:
      - repeat: 3
        steps:
          - post_recv: {qp: server.qp, local: server.buf, offset: $(i * 1000), length: 1000, wr_id: $i}
      - repeat: 3
        steps:
          - post_send: {qp: client.qp, local: client.buf, offset: $(i * 10), length: $(50 + i)}
          - {poll_cq: server.cq, expect: {wr_id: $i, byte_len: $(50 + i + transport.grh)}}
          - verify: {memory: server.buf, offset: $(i * 1000 + transport.grh), length: $(50 + i), pattern: 1, pattern_start: $(i * 10)}

  - name: messages cross in both directions at once
    use: [rc_and_uc]
    steps:
      - fill: {memory: server.buf, length: 8KiB, pattern: 2}
      - post_recv: {qp: client.qp, local: client.buf, offset: 8KiB}
      - post_recv: {qp: server.qp, local: server.buf, offset: 8KiB}
      - post_send: {qp: client.qp, local: client.buf, length: 8KiB}
      - post_send: {qp: server.qp, local: server.buf, length: 8KiB}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2}}
      - {poll_cq: {cq: server.cq, num_entries: 2}, expect: {count: 2}}
      - verify: {memory: server.buf, offset: 8KiB, pattern: 1}
      - verify: {memory: client.buf, offset: 8KiB, pattern: 2}

  - name: a queue pair can send to itself
    needs: [rc, qp_states]
    resources:
      buf: {type: mr, length: 8KiB, access: [local_write]}
      qp: {type: qp}
    steps:
      - advance_qp: qp
      - fill: {memory: buf, length: 4KiB, pattern: 1}
      - post_recv: {qp: qp, local: buf, offset: 4KiB}
      - post_send: {qp: qp, local: buf, length: 4KiB}
      - {poll_cq: {cq: cq, num_entries: 2}, expect: {count: 2}}
      - verify: {memory: buf, offset: 4KiB, pattern: 1}

  - name: a message goes only to the connected queue pair
    needs: [rc]
    use: [rc_pair]
    resources:
      second: {type: qp}
    steps:
      - connect: [client.second, server.second]
      - post_recv: {qp: server.qp, local: server.buf, length: 64, wr_id: 1}
      - post_recv: {qp: server.second, local: server.buf, offset: 64, wr_id: 2}
      - post_send: {qp: client.second, local: client.buf, length: 64}
      - {poll_cq: server.cq, expect: {wr_id: 2, qp_num: $server.second.qp_num}}
      - verify: {memory: server.buf, length: 64, byte: 0}

  - name: a message crosses between two devices
    targets: pairs
    tags: [two_devices]
    use: [each_transport]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 200}
      - poll_cq: server.cq
      - verify: {memory: server.buf, offset: $transport.grh, length: 200, pattern: 1}

  - name: a posted receive stays quiet until a message comes
    use: [each_transport]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - {poll_cq: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - verify: {memory: server.buf, byte: 0}

  - name: what InfiniBand requires of a reliable connection is not refused as invalid
    description: >-
      IBA 11.4, on Post Send Request. Other tests skip where these are refused; EOPNOTSUPP says that a
      device lacks one, and EINVAL that the request was wrong.
    needs: [ib_transport]
    use: [rc_pair]
    matrix:
      request:
        variants:
          immediate: {opcode: send_with_imm, flags: [signaled]}
          write_immediate: {opcode: rdma_write_with_imm, flags: [signaled]}
          unsignaled: {opcode: send, flags: []}
          solicited: {opcode: send, flags: [signaled, solicited]}
          fence: {opcode: send, flags: [signaled, fence]}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $request.opcode, remote: server.buf, send_flags: $request.flags}
        optional: true
      - poll_cq: server.cq

  - name: a sent buffer can be reused once its send has completed
    use: [rc_and_uc]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf}
      - poll_cq: client.cq
      - fill: {memory: client.buf, byte: 0xff}
      - poll_cq: server.cq
      - verify: {memory: server.buf, pattern: 1}
