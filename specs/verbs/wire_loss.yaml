rdmaspec: 2
driver: verbs
include: [wire_fixtures.yaml]
description: IBA 9.7, by which a reliable connection delivers each message once, whole and in order
timeout: 2min
fixtures:
  # A write, a read of what it wrote, an atomic, a send and another read, all on their way at once.
  # They make 9 requests and 9 responses.
  mixed:
    use: [quick_retries]
    steps:
      - fill: {memory: server.buf, offset: 4096, length: 600, pattern: 2}
macros:
  mixed_chain:
    args: [n]
    steps:
      - fill: {memory: client.buf, length: 4096, pattern: $(n + 3)}
      - post_recv: {qp: server.qp, local: server.buf, offset: 2048, length: 700, wr_id: $n}
      - post_send:
          qp: client.qp
          opcode: rdma_write
          local: client.buf
          length: 601
          remote: server.buf
          wr_id: 1
          next:
            opcode: rdma_read
            local: client.buf
            offset: 1024
            length: 601
            remote: server.buf
            wr_id: 2
            next:
              opcode: atomic_fetch_and_add
              local: client.buf
              offset: 2048
              remote: server.buf
              remote_offset: 1024
              compare_add: 1
              wr_id: 3
              next:
                opcode: send
                local: client.buf
                length: 602
                wr_id: 4
                next: {opcode: rdma_read, local: client.buf, offset: 3072, length: 600, remote: server.buf, remote_offset: 4096, wr_id: 5}
      - {poll_cq: {cq: client.cq, num_entries: 5}, expect: {wr_ids: [1, 2, 3, 4, 5]}}
      - {poll_cq: server.cq, expect: {wr_id: $n, byte_len: 602}}
      - verify: {memory: client.buf, offset: 1024, length: 601, pattern: $(n + 3)}
      - verify: {memory: client.buf, offset: 2048, u64: $n}
      - verify: {memory: server.buf, offset: 2048, length: 602, pattern: $(n + 3)}
      - verify: {memory: client.buf, offset: 3072, length: 600, pattern: 2}
      - heal: client.link
tests:
  - name: an exchange survives a fault in each of its packets
    use: [quick_retries, each_exchange]
    matrix:
      action: [drop, duplicate, reorder, delay, corrupt]
    steps:
      - repeat: $op.packets
        steps:
          - call: {macro: spoil, how: $action, packet: $i, first: $(1000 + i * op.psns)}
          - call: {macro: exchange, n: $i}
          - heal: client.link
      - call: {macro: exchange, n: $op.packets}
      - call: nothing_more

  - name: an exchange survives the loss of each pair of its packets, and of one twice
    description: IBA 9.7, and commit 030e46e495af on a read that is resumed more than once
    tags: [history]
    use: [quick_retries, each_exchange]
    steps:
      - let: {done: 0}
      - repeat: $op.packets
        as: later
        steps:
          - repeat: $(later + 1)
            steps:
              - call: {macro: spoil, packet: $i, first: $(1000 + done * op.psns)}
              - call: {macro: spoil, packet: $later, first: $(1000 + done * op.psns)}
              - call: {macro: exchange, n: $done}
              - heal: client.link
              - let: {done: $(done + 1)}
      - call: nothing_more

  - name: an exchange across the PSN's wrap survives a fault in each of its packets
    description: IBA 9.7, by which PSNs count modulo 2^24
    use: [wired, each_exchange]
    needs: [rc]
    matrix:
      action: [drop, duplicate]
    exclude:
      - op in [write_imm, cmp_swap]
    resources:
      fresh: {type: qp, qp_type: rc, instances: $op.packets, max_send_wr: 4, max_recv_wr: 4}
    steps:
      - let: {start: $(0x1000000 - op.psns / 2)}
      - connect: {ends: [client.fresh, server.fresh], path_mtu: 256, sq_psn: $start, timeout: 12}
      - repeat: $op.packets
        steps:
          - call: {macro: spoil, how: $action, packet: $i, first: $start, requester: client.fresh.$i, responder: server.fresh.$i}
          - call: {macro: exchange, n: $i, requester: client.fresh.$i, responder: server.fresh.$i}
          - heal: client.link

  - name: an exchange survives each pair of faults, wherever the PSN wraps
    tags: [slow]
    use: [wired, each_exchange]
    needs: [rc]
    matrix:
      before_wrap: [1, 2, 3, 4]
      action: [drop, duplicate, delay, corrupt]
      one: {range: [0, 4]}
    exclude:
      - one >= op.packets or before_wrap > op.psns
    resources:
      fresh: {type: qp, qp_type: rc, instances: $op.packets, max_send_wr: 4, max_recv_wr: 4}
    steps:
      - let: {start: $(0x1000000 - before_wrap)}
      - connect: {ends: [client.fresh, server.fresh], path_mtu: 256, sq_psn: $start, timeout: 12}
      - repeat: $op.packets
        steps:
          - call: {macro: spoil, packet: $one, first: $start, requester: client.fresh.$i, responder: server.fresh.$i}
          - call: {macro: spoil, how: $action, packet: $i, first: $start, requester: client.fresh.$i, responder: server.fresh.$i}
          - call: {macro: exchange, n: $i, requester: client.fresh.$i, responder: server.fresh.$i}
          - heal: client.link

  - name: requests of every kind complete in order after a fault in each packet
    use: [mixed]
    matrix:
      action: [drop, duplicate, delay]
      direction: [sent, received]
    steps:
      - repeat: 9
        steps:
          - fault: {wire: client.link, action: $action, direction: $direction, nth: $(i + 1)}
          - call: {macro: mixed_chain, n: $i}
      - call: nothing_more

  - name: requests of every kind complete in order after the loss of each pair of packets
    tags: [slow]
    use: [mixed]
    matrix:
      one: {range: [1, 17]}
    steps:
      # There are 18 packets, and a lost ACK need not bring any more.
      - repeat: $(18 - one)
        steps:
          - fault: {wire: client.link, action: drop, nth: $one}
          - fault: {wire: client.link, action: drop, nth: $(one + i + 1)}
          - call: {macro: mixed_chain, n: $i}
      - call: nothing_more

  - name: a message is resumed at the right place in its scatter-gather list
    use: [quick_retries]
    matrix:
      opcode: [send, rdma_write, rdma_read]
    steps:
      # The second packet begins in the first entry, the third in the second, the fourth at the third.
      - repeat: 4
        as: round
        steps:
          - fill: {memory: client.buf, byte: 0}
          - fill: {memory: server.buf, length: 1100, pattern: $(i + 2)}
            when: opcode == rdma_read
          - repeat: 3
            as: entry
            when: opcode != rdma_read
            steps:
              - fill: {memory: client.buf, offset: $(4096 - 2048 * entry), length: 500, pattern: $(round + 2), pattern_start: "$(min(entry, 1) * 300 + entry / 2 * 468)"}
          - post_recv: {qp: server.qp, local: server.buf}
            when: opcode == send
          - fault: {wire: client.link, action: drop, opcode: [send_middle, send_last, rdma_write_middle, rdma_write_last, rdma_read_response_middle, rdma_read_response_last], nth: $(i + 1)}
          - post_send:
              qp: client.qp
              opcode: $opcode
              sg_list:
                - {local: client.buf, offset: 4096, length: 300}
                - {local: client.buf, offset: 2048, length: 468}
                - {local: client.buf, length: 332}
              remote: server.buf
          - poll_cq: client.cq
          - verify: {memory: server.buf, length: 1100, pattern: $(i + 2)}
          - verify: {memory: client.buf, offset: 4096, length: 300, pattern: $(i + 2)}
          - verify: {memory: client.buf, offset: 2048, length: 468, pattern: $(i + 2), pattern_start: 300}
          - verify: {memory: client.buf, length: 332, pattern: $(i + 2), pattern_start: 768}

  - name: inline data is sent again from the queue, not from where it came
    use: [wired]
    needs: [rc, inline]
    matrix:
      lost: [send_first, send_last]
    resources:
      qp: {max_inline_data: 400}
    steps:
      - connect: {ends: [client.qp, server.qp], path_mtu: 256, timeout: 0}
      - post_recv: {qp: server.qp, local: server.buf}
      - fault: {wire: client.link, action: drop, opcode: $lost}
      - fault: {wire: client.link, action: delay, syndrome: sequence_error, duration: 1min}
      - post_send: {qp: client.qp, local: client.buf, length: 400, send_flags: [inline], next: {opcode: rdma_write}}
      - packets: {wire: client.link, syndrome: sequence_error, await: 1}
      - fill: {memory: client.buf, byte: 0}
      - heal: client.link
      - {poll_cq: server.cq, expect: {byte_len: 400}}
      - verify: {memory: server.buf, length: 400, pattern: 1}

  - name: an empty request survives the loss of its request or its response
    description: IBA 9.7, and C9-88, by which it needs no address or key
    use: [quick_retries]
    matrix:
      opcode: [send, rdma_write, rdma_read]
      lost: [sent, received]
    steps:
      - post_recv: {qp: server.qp, copies: 2}
      - fault: {wire: client.link, action: drop, direction: $lost}
      - post_send: {qp: client.qp, opcode: $opcode, remote: server.buf}
      - {poll_cq: {cq: client.cq, within: 2s}}
      - {poll_cq: server.cq, when: opcode == send, expect: {byte_len: 0}}
      - call: nothing_more

  - name: unsignaled requests survive a loss, and stay silent
    use: [quick_retries]
    needs: [unsignaled]
    matrix:
      lost: [sent, received]
    steps:
      - fault: {wire: client.link, action: drop, direction: $lost, nth: 2, times: 2}
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1, copies: 7}
      - post_send: {qp: client.qp, local: client.buf, length: 8, send_flags: [], copies: 6}
      - {poll_cq: {cq: server.cq, num_entries: 6}, expect: {wr_id: 6, consecutive: true}}
      - {packets: {wire: client.link, direction: $lost, await: 3}, expect: {count: {not: 0}}}
      - call: nothing_more

  - name: a message of hundreds of packets survives losses far apart
    use: [wired]
    needs: [rc]
    matrix:
      opcode: [rdma_write, rdma_read]
    resources:
      buf: {length: 80KiB}
    steps:
      - connect: {ends: [client.qp, server.qp], path_mtu: 256, sq_psn: 0xffff80, timeout: 15}
      - {fill: {memory: server.buf, pattern: 2}, when: opcode == rdma_read}
      - repeat: 3
        steps:
          - fault: {wire: client.link, action: drop, opcode: [rdma_write_middle, rdma_read_response_middle], psn: $(0xffff80 + 70 + 100 * i)}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, remote: server.buf}
      - poll_cq: {cq: client.cq, within: 30s}
      - {verify: {memory: server.buf, pattern: 1}, when: opcode == rdma_write}
      - {verify: {memory: client.buf, pattern: 2}, when: opcode == rdma_read}

  - name: a lost message takes one receive from a shared queue
    use: [wired]
    needs: [rc, srq]
    matrix:
      lost: [send_middle, send_last, acknowledge]
    resources:
      server.shared: {type: srq}
      server.member: {type: qp, qp_type: rc, srq: shared}
    steps:
      - connect: {ends: [client.qp, server.member], path_mtu: 256, timeout: 12}
      - post_srq_recv: {srq: server.shared, local: server.buf, wr_id: 1, copies: 3}
      - fault: {wire: client.link, action: drop, opcode: $lost}
      - repeat: 2
        steps:
          - post_send: {qp: client.qp, local: client.buf, length: $(700 + i)}
          - poll_cq: client.cq
          - {poll_cq: server.cq, expect: {wr_id: $(i + 1), byte_len: $(700 + i)}}
          - verify: {memory: server.buf, length: $(700 + i), pattern: 1}

  - name: a loss on one connection does not hold up another
    use: [no_timer]
    resources:
      other: {type: qp, qp_type: rc}
    steps:
      - connect: [client.other, server.other]
      - fault: {wire: client.link, action: drop, direction: sent, dest_qp: $server.qp.qp_num, times: 0}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 1}
      - packets: {wire: client.link, await: 1}
      - post_send: {qp: client.other, opcode: rdma_write, local: client.buf, remote: server.buf, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2}}
      - verify: {memory: server.buf, pattern: 1}

  - name: rdma_cm connects though one of its messages comes twice
    description: IBA 12.9, on the connection manager's retries
    use: [wired]
    needs: [rc, rdma_cm]
    matrix:
      message: {variants: {request: 1, reply: 2, ready: 3}}
    steps:
      - fault: {wire: client.link, action: duplicate, dest_qp: 1, nth: $message}
      - connect: {ends: [client.qp, server.qp], via: rdma_cm}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf}
      - poll_cq: client.cq
      - verify: {memory: server.buf, length: 64, pattern: 1}
