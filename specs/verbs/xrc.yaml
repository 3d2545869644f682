rdmaspec: 2
driver: verbs
include: [fixtures.yaml]
description: ibv_open_xrcd(3), ibv_create_srq_ex(3) and ibv_open_qp(3)
needs: [xrc]
fixtures:
  xrc_pair:
    use: [connected]
    resources:
      qp: {qp_type: xrc}
  second_srq:
    resources:
      server.elsewhere: {type: cq}
      server.second: {type: srq, srq_type: xrc, cq: elsewhere}
  # The client only sends, and the server only receives, which it can do from RTR on.
  halves:
    use: [buffers]
    resources:
      client.qp: {type: qp, qp_type: xrc_send}
      server.qp: {type: qp, qp_type: xrc_recv}
      server.srq: {type: srq, srq_type: xrc}
    steps:
      - advance_qp: {qp: server.qp, remote: client.qp, qp_state: rtr}
      - advance_qp: {qp: client.qp, remote: server.qp}
tests:
  - name: a message lands in the SRQ of the receiving half
    use: [xrc_pair, each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 7}
      - post_send: {qp: client.qp, local: client.buf}
      - {poll_cq: client.cq, expect: {opcode: send, qp_num: $client.qp.qp_num}}
      - {poll_cq: server.cq, expect: {opcode: recv, wr_id: 7, byte_len: 16KiB, qp_num: $server.qp.recv_qp_num}}
      - verify: {memory: server.buf, pattern: 1}

  - name: the sender picks an SRQ of the domain by its number
    use: [xrc_pair, second_srq]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1}
      - post_srq_recv: {srq: server.second, local: server.buf, wr_id: 2}
      - post_send: {qp: client.qp, remote_srqn: $server.second.srq_num}
      - {poll_cq: server.elsewhere, expect: {wr_id: 2}}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}

  - name: each request of a chain goes to its own SRQ, and they complete in order
    description: ibv_post_send(3) and ibv_wr_post(3), on remote_srqn
    needs: [unsignaled]
    use: [xrc_pair, second_srq, each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, length: 64, wr_id: 11, next: {local: server.buf, offset: 128, length: 64, wr_id: 13}}
      - post_srq_recv: {srq: server.second, local: server.buf, offset: 64, length: 64, wr_id: 12}
      - post_send:
          {qp: client.qp, local: client.buf, length: 64, wr_id: 1, send_flags: [], next:
            {local: client.buf, offset: 64, length: 64, remote_srqn: $server.second.srq_num, wr_id: 2, next:
              {local: client.buf, offset: 128, length: 64, wr_id: 3}}}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {wr_ids: [2, 3], consecutive: true}}
      - {poll_cq: {cq: server.cq, num_entries: 2}, expect: {wr_ids: [11, 13]}}
      - {poll_cq: server.elsewhere, expect: {wr_id: 12}}
      - verify: {memory: server.buf, length: 192, pattern: 1}

  - name: a receiving half needs no sending half, and no state beyond RTR
    use: [halves]
    steps:
      - &receive {post_srq_recv: {srq: server.srq, local: server.buf, wr_id: 7}}
      - &send {post_send: {qp: client.qp, local: client.buf, remote_srqn: $server.srq.srq_num}}
      - &sent {poll_cq: client.cq}
      - {poll_cq: server.cq, expect: {wr_id: 7, qp_num: $server.qp.qp_num}}
      - &intact {verify: {memory: server.buf, pattern: 1}}

  - name: a message for an empty SRQ fails once its RNR retries are spent, though another has receives
    needs: [rnr]
    use: [pair, second_srq]
    resources:
      qp: {qp_type: xrc}
    steps:
      - connect: {ends: [client.qp, server.qp], rnr_retry: 1, min_rnr_timer: 1}
      - post_recv: {qp: server.qp, local: server.buf, length: 64, copies: 2}
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - poll_cq: client.cq
      - post_send: {qp: client.qp, local: client.buf, length: 64, remote_srqn: $server.second.srq_num}
      - {poll_cq: client.cq, expect: {status: rnr_retry_exc_err}}

  - name: an SRQ of another domain is out of reach
    use: [xrc_pair]
    resources:
      server.other: {type: xrcd}
      server.foreign: {type: srq, srq_type: xrc, xrcd: other}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp}
      - poll_cq: client.cq
      - post_srq_recv: {srq: server.foreign, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, remote_srqn: $server.foreign.srq_num}
      - {poll_cq: client.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, byte: 0}

  - name: remote memory is reached over XRC
    needs: [rdma_read]
    use: [xrc_pair]
    steps:
      - post_send:
          {qp: client.qp, opcode: rdma_write, local: client.buf, length: 8KiB, remote: server.buf, next:
            {opcode: rdma_read, local: client.buf, offset: 8KiB, remote: server.buf}}
      - poll_cq: {cq: client.cq, num_entries: 2}
      - verify: {memory: client.buf, offset: 8KiB, pattern: 1}

  - name: immediate data reaches the SRQ
    needs:
      - {feature: immediate, when: opcode == send_with_imm}
      - {feature: write_immediate, when: opcode == rdma_write_with_imm}
    use: [xrc_pair, each_api]
    matrix:
      opcode: [send_with_imm, rdma_write_with_imm]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 7}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, remote: server.buf, imm_data: 0x01020304}
      - poll_cq: client.cq
      - {poll_cq: server.cq, expect: {wr_id: 7, wc_flags: [with_imm], imm_data: 0x01020304}}
      - verify: {memory: server.buf, pattern: 1}

  - name: atomics work over XRC
    use: [xrc_pair, each_api, atomics]
    steps:
      - post_send:
          {qp: client.qp, opcode: atomic_cmp_and_swp, local: client.buf, remote: server.buf, compare_add: 0, swap: 0x0101010101010101, next:
            {opcode: atomic_fetch_and_add, local: client.buf, offset: 8, remote: server.buf, compare_add: 0x0202020202020202}}
      - poll_cq: {cq: client.cq, num_entries: 2}
      - verify: {memory: client.buf, length: 8, byte: 0}
      - verify: {memory: client.buf, offset: 8, length: 8, byte: 1}
      - verify: {memory: server.buf, length: 8, byte: 3, within: 2s}

  - name: a remote key counts in the protection domain of the SRQ that the request names
    description: ibv_create_srq_ex(3). A receiving half has no protection domain.
    use: [xrc_pair]
    resources:
      server.other: {type: pd}
      server.second: {type: srq, srq_type: xrc, pd: other}
      server.region: {type: mr, pd: other, length: 128, access: [local_write, remote_write]}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.region, remote_srqn: $server.second.srq_num}
      - poll_cq: client.cq
      - verify: {memory: server.region, length: 64, pattern: 1, within: 2s}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.region, remote_offset: 64}
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
      - verify: {memory: server.region, offset: 64, byte: 0}

  - name: a sending half binds and invalidates a window, with no SRQ named
    description: ibv_wr_post(3), whose table gives these two no setters
    use: [xrc_pair, each_api]
    needs: [mw_type_2]
    resources:
      client.region: {type: mr, access: [local_write, mw_bind]}
      client.window: {type: mw, mw_type: 2}
    steps:
      - post_send: {qp: client.qp, opcode: bind_mw, mw: client.window, mr: client.region, mw_access_flags: [remote_write]}
      - {poll_cq: client.cq, expect: {opcode: bind_mw}}
      - post_send: {qp: client.qp, opcode: local_inv, mw: client.window}
      - {poll_cq: client.cq, expect: {opcode: local_inv}}

  - name: a completion queue cannot be destroyed while an SRQ completes on it
    description: ibv_create_cq(3)
    resources:
      queue: {type: cq}
      srq: {type: srq, srq_type: xrc, cq: queue}
    steps:
      - {destroy: queue, expect: {errno: EBUSY}}
      - destroy: srq
      - destroy: queue

  - name: a domain cannot be closed while it has a member
    resources:
      domain: {type: xrcd}
      srq: {type: srq, srq_type: xrc, xrcd: domain}
    steps:
      - {destroy: domain, expect: {errno: EBUSY}}

  - name: a file names one domain
    resources:
      folder: {type: tmpdir}
      domain: {type: xrcd, path: $folder.path/domain}
    steps:
      - {create: {type: xrcd, path: $folder.path/domain, oflags: [creat, excl]}, expect: {errno: [EEXIST, EINVAL]}}
      - create: {type: xrcd, path: $folder.path/domain, oflags: []}

  - name: a receiving half can be opened by its number
    resources:
      original: {type: qp, qp_type: xrc_recv}
      opened: {type: qp, qp_type: xrc_recv, qp_num: $original.qp_num}
    steps:
      - advance_qp: {qp: original, qp_state: init}
      - {query_qp: opened, expect: {qp_state: init}}

  - name: a receiving half cannot be opened from another domain
    resources:
      original: {type: qp, qp_type: xrc_recv}
      other: {type: xrcd}
    steps:
      - create: {type: qp, qp_type: xrc_recv, qp_num: $original.qp_num}
      - {create: {type: qp, qp_type: xrc_recv, qp_num: $original.qp_num, xrcd: other}, expect: {errno: {not: 0}}}

  - name: a receiving half lives until its last handle is destroyed
    use: [halves]
    matrix:
      gone: [first, second]
    resources:
      server.opened: {type: qp, qp_type: xrc_recv, qp_num: $server.qp.qp_num}
    steps:
      - {query_qp: server.opened, expect: {qp_state: rtr}}
      - {destroy: server.qp, when: gone == first}
      - {destroy: server.opened, when: gone == second}
      - *receive
      - *send
      - *sent
      - {poll_cq: server.cq, expect: {wr_id: 7}}
      - *intact

  - name: one receiving half serves the SRQs of every process that has opened the domain's file
    peers: [client, server, neighbour]
    skip:
      - {when: hosts > 1 or neighbour.target != server.target, reason: a domain is shared on one device}
    resources:
      server.folder: {type: tmpdir}
      server.xrcd: {type: xrcd, path: $server.folder.path/domain}
      neighbour.xrcd: {type: xrcd, path: $server.folder.path/domain, oflags: []}
      client.qp: {type: qp, qp_type: xrc_send}
      server.qp: {type: qp, qp_type: xrc_recv}
      neighbour.srq: {type: srq, srq_type: xrc}
      buf: {type: mr, length: 16KiB, access: [local_write]}
    steps:
      - connect: [client.qp, server.qp]
      - fill: {memory: client.buf, pattern: 1}
      - post_srq_recv: {srq: neighbour.srq, local: neighbour.buf, wr_id: 7}
      - post_send: {qp: client.qp, local: client.buf, remote_srqn: $neighbour.srq.srq_num}
      - poll_cq: client.cq
      - {poll_cq: neighbour.cq, expect: {wr_id: 7, qp_num: $server.qp.qp_num}}
      - verify: {memory: neighbour.buf, pattern: 1}
