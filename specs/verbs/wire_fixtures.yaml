# What the tests on the wire share. "IBA" is the InfiniBand Architecture Specification, volume 1, and a
# commit is one of Linux that fixed such a defect in Soft-RoCE.
rdmaspec: 2
include: [common.yaml]
fixtures:
  guest_link:
    targets: pairs
    tags: [two_devices]
    serial: true
    needs: [roce]
    skip:
      - {when: env.RDMASPEC_GUEST != '1' or server.env.RDMASPEC_GUEST != '1', reason: "a link is only impaired in the guest: use --vm"}
      - {when: port.netdev == server.port.netdev, reason: "both ends are on one device: give a second --device"}

  # The queue pairs are not yet connected.
  wired:
    use: [guest_link, pair]
    resources:
      client.link: {type: wire}

  # Packets hold 256 bytes, the first has PSN 1000, and a lost one is sent again after 17 ms.
  quick_retries:
    use: [wired]
    needs: [rc]
    steps:
      - connect: {ends: [client.qp, server.qp], path_mtu: 256, sq_psn: 1000, timeout: 12}

  # The same with no timer, so that a slow machine causes no packet that a test would count.
  no_timer:
    use: [wired]
    needs: [rc]
    steps:
      - connect: {ends: [client.qp, server.qp], path_mtu: 256, sq_psn: 1000, timeout: 0}

  flushing:
    use: [wired]
    needs: [flush]
    resources:
      flusher: {type: qp, qp_type: rc, api: wr, send_ops_flags: [flush]}
      server.region: {type: mr, length: 4KiB, access: [local_write, flush_global]}
    steps:
      - connect: {ends: [client.flusher, server.flusher], timeout: 16, qp_access_flags: [flush_global]}

  # An exchange takes `psns` sequence numbers, and has `packets`, of which the first are `requests`.
  each_exchange:
    matrix:
      op:
        variants:
          send: {opcode: send, psns: 4, requests: 4, packets: 5}
          write: {opcode: rdma_write, psns: 4, requests: 4, packets: 5}
          write_imm: {opcode: rdma_write_with_imm, psns: 4, requests: 4, packets: 5}
          read: {opcode: rdma_read, psns: 4, requests: 1, packets: 5}
          fetch_add: {opcode: atomic_fetch_and_add, psns: 2, requests: 2, packets: 4}
          cmp_swap: {opcode: atomic_cmp_and_swp, psns: 2, requests: 2, packets: 4}

macros:
  # Spoils packet number `packet`, from 0, of the exchange that begins with the PSN `first`.
  spoil:
    args: {how: drop, packet: ~, first: ~, requester: client.qp, responder: server.qp}
    steps:
      - fault: {wire: client.link, action: $how, direction: sent, dest_qp: $responder.qp_num, psn: $(first + packet)}
        when: packet < op.requests
      - fault:
          wire: client.link
          action: $how
          direction: received
          dest_qp: $requester.qp_num
          psn: $(first + op.psns - op.packets + packet)
        when: packet >= op.requests

  # Exchange number `n`, from 0, of those on the peers' memory. It must act once, and wholly.
  exchange:
    args: {n: ~, requester: client.qp, responder: server.qp}
    steps:
      - call: {macro: move_bytes, n: $n, requester: $requester, responder: $responder, from: client, to: server}
        when: op in [send, write, write_imm]
      - call: {macro: move_bytes, n: $n, requester: $requester, responder: $responder, from: server, to: client}
        when: op == read
      - call: {macro: count_twice, n: $n, requester: $requester}
        when: op in [fetch_add, cmp_swap]

  # Three full packets, and one that needs padding.
  move_bytes:
    args: [n, requester, responder, from, to]
    steps:
      - fill: {memory: $from.buf, length: 869, pattern: $(n + 2)}
      - post_recv: {qp: $responder, local: server.buf, length: 869, wr_id: $n}
        when: op in [send, write_imm]
      - post_send: {qp: $requester, opcode: $op.opcode, local: client.buf, length: 869, remote: server.buf, wr_id: $n}
      - {poll_cq: client.cq, expect: {wr_id: $n}}
      - poll_cq: server.cq
        when: op in [send, write_imm]
        expect: {wr_id: $n, byte_len: 869}
      - verify: {memory: $to.buf, length: 869, pattern: $(n + 2)}

  # Two atomics at once, each of which takes the server's counter one further.
  count_twice:
    args: [n, requester]
    steps:
      - post_send:
          qp: $requester
          opcode: atomic_fetch_and_add
          local: client.buf
          remote: server.buf
          compare_add: 1
          wr_id: 1
          next: {opcode: atomic_fetch_and_add, local: client.buf, offset: 8, remote: server.buf, compare_add: 1, wr_id: 2}
        when: op == fetch_add
      - post_send:
          qp: $requester
          opcode: atomic_cmp_and_swp
          local: client.buf
          remote: server.buf
          compare_add: $(2 * n)
          swap: $(2 * n + 1)
          wr_id: 1
          next: {opcode: atomic_cmp_and_swp, local: client.buf, offset: 8, remote: server.buf, compare_add: $(2 * n + 1), swap: $(2 * n + 2), wr_id: 2}
        when: op == cmp_swap
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {wr_ids: [1, 2]}}
      - verify: {memory: client.buf, u64: $(2 * n)}
      - verify: {memory: client.buf, offset: 8, u64: $(2 * n + 1)}
      - verify: {memory: server.buf, u64: $(2 * n + 2)}

  # A write of the last byte, behind all that the client has sent so far.
  round_trip:
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 1, remote: server.buf, remote_offset: 16383, wr_id: 99}
      - {poll_cq: client.cq, expect: {wr_id: 99}}

  nothing_more:
    steps:
      - call: round_trip
      - {poll_cq: {cq: client.cq, within: 0}, expect: {count: 0}}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}
