rdmaspec: 2
driver: verbs
include: [fixtures.yaml]
description: ibv_reg_mr(3), on IBV_ACCESS_ON_DEMAND, and ibv_advise_mr(3)
fixtures:
  # 64 KiB is whole pages on every machine.
  paged:
    needs: [rc, on_demand]
    use: [connected]
    resources:
      buf: {length: 64KiB}
      paged: {type: mr, length: 64KiB, access: [local_write, $device.remote_access, on_demand]}
  writable:
    use: [paged]
    skip:
      - {when: write not in device.rc_odp_caps, reason: writes may not fault on this device}
  readable:
    needs: [rdma_read]
    use: [paged]
    skip:
      - {when: read not in device.rc_odp_caps, reason: reads may not fault on this device}
    steps:
      - fill: {memory: server.paged, pattern: 2}
  # One packet is enough where the size is not the point.
  written:
    use: [writable]
    steps:
      - &write {post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 256, remote: server.paged}}
      - poll_cq: client.cq
      - &arrived {verify: {memory: server.paged, length: 256, pattern: 1, within: 2s}}
tests:
  - name: a device that does not page on demand refuses the flag
    skip:
      - {when: features.on_demand, reason: the device pages on demand}
    steps:
      - create: {type: mr, access: [local_write]}
      - create: {type: mr, access: [local_write, on_demand]}
        expect: {errno: [EINVAL, EOPNOTSUPP]}

  - name: a write faults its target pages in
    use: [writable]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.paged}
      - poll_cq: client.cq
      - verify: {memory: server.paged, pattern: 1, within: 2s}

  - name: a write lands where it is aimed, within a page and across two
    use: [writable]
    matrix:
      offset: [100, 4000]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 256, remote: server.paged, remote_offset: $offset}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 1}
      - poll_cq: server.cq
      - verify: {memory: server.paged, length: $offset, byte: 0}
      - verify: {memory: server.paged, offset: $offset, length: 256, pattern: 1}
      - verify: {memory: server.paged, offset: $(offset + 256), byte: 0}

  - name: a read takes the bytes that it names, within a page and across two
    use: [readable]
    matrix:
      offset: [100, 4000]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: 256, remote: server.paged, remote_offset: $offset}
      - poll_cq: client.cq
      - verify: {memory: client.buf, length: 256, pattern: 2, pattern_start: $offset}

  - name: a write reaches the page that has taken the place of a discarded one
    description: ibv_reg_mr(3). A device that had pinned the old page would write to that.
    use: [written]
    steps:
      - madvise: {memory: server.paged, advice: dontneed}
      - verify: {memory: server.paged, byte: 0}
      - *write
      - poll_cq: client.cq
      - *arrived

  - name: a write one byte past an on-demand region fails
    use: [written]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 2, remote: server.paged, remote_offset: $(64KiB - 1)}
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
      - verify: {memory: server.paged, offset: 256, byte: 0}

  - name: a write to an on-demand region needs its right
    use: [written]
    resources:
      server.closed: {type: mr, access: [local_write, on_demand]}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.closed}
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
      - verify: {memory: server.closed, byte: 0}

  - name: a read follows its source pages as they are discarded and come back
    use: [readable]
    steps:
      - &read {post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: 256, remote: server.paged}}
      - poll_cq: client.cq
      - verify: {memory: client.buf, length: 256, pattern: 2}
      - madvise: {memory: server.paged, advice: dontneed}
      - *read
      - poll_cq: client.cq
      - verify: {memory: client.buf, length: 256, byte: 0}
      - fill: {memory: server.paged, pattern: 3}
      - *read
      - poll_cq: client.cq
      - verify: {memory: client.buf, length: 256, pattern: 3}

  - name: a send and its receive fault their pages in
    use: [paged]
    skip:
      - &no_messages {when: "[send, recv] not in device.rc_odp_caps", reason: messages may not fault on this device}
    steps:
      - fill: {memory: client.paged, pattern: 2}
      - &receive {post_recv: {qp: server.qp, local: server.paged}}
      - post_send: {qp: client.qp, local: client.paged}
      - poll_cq: server.cq
      - verify: {memory: server.paged, pattern: 2}

  - name: a message goes between the pages that have taken the place of discarded ones
    use: [paged]
    skip: [*no_messages]
    steps:
      - repeat: 2
        steps:
          - madvise: {memory: client.paged, advice: dontneed}
          - madvise: {memory: server.paged, advice: dontneed}
          - fill: {memory: client.paged, pattern: $(2 + i)}
          - *receive
          - post_send: {qp: client.qp, local: client.paged, length: 256}
          - poll_cq: client.cq
          - poll_cq: server.cq
          - verify: {memory: server.paged, length: 256, pattern: $(2 + i)}

  - name: an atomic faults its page in, and again once that is discarded
    needs: [atomics]
    use: [paged]
    skip:
      - {when: atomic not in device.rc_odp_caps, reason: atomics may not fault on this device}
    steps:
      - repeat: 2
        steps:
          - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.paged, compare_add: 0x0505050505050505}
          - poll_cq: client.cq
          - verify: {memory: client.buf, u64: 0}
          - verify: {memory: server.paged, length: 8, byte: 5, within: 2s}
          - madvise: {memory: server.paged, advice: dontneed}

  - name: an atomic write faults its page in
    needs: [atomic_write]
    use: [paged]
    skip:
      - {when: atomic_write not in device.rc_odp_caps, reason: atomic writes may not fault on this device}
    resources:
      qp: {api: wr, send_ops_flags: [atomic_write]}
    steps:
      - post_send: {qp: client.qp, opcode: atomic_write, local: client.buf, remote: server.paged}
      - poll_cq: client.cq
      - verify: {memory: server.paged, length: 8, pattern: 1, within: 2s}
      - verify: {memory: server.paged, offset: 8, byte: 0}

  - name: a flush covers pages that were written and pages that were never there
    needs: [flush]
    use: [writable]
    skip:
      - {when: flush not in device.rc_odp_caps, reason: flushes may not fault on this device}
    resources:
      qp: {api: wr, send_ops_flags: [rdma_write, flush]}
      paged: {access: [local_write, remote_write, flush_global, on_demand]}
    steps:
      - modify_qp: {qp: server.qp, qp_state: rts, qp_access_flags: [remote_write, flush_global]}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.paged, send_flags: []}
      - wr_flush: {qp: client.qp, remote: server.paged}
      - {poll_cq: client.cq, expect: {opcode: flush}}
      - verify: {memory: server.paged, length: 64, pattern: 1}

  - name: prefetching leaves the contents alone
    use: [paged]
    matrix:
      advice: [prefetch, prefetch_write]
    steps:
      - fill: {memory: client.paged, pattern: 2}
      # No capability announces it.
      - &prefetch {advise_mr: {local: client.paged, advice: $advice, flags: [flush]}, optional: true}
      - verify: {memory: client.paged, pattern: 2}

  - name: prefetching beyond a region fails
    description: ibv_advise_mr(3), under RETURN VALUE
    use: [paged]
    matrix:
      advice: [prefetch, prefetch_write]
    steps:
      - *prefetch
      - advise_mr: {local: client.paged, offset: 64KiB, length: 1, advice: $advice, flags: [flush]}
        expect: {errno: EFAULT}

  - name: prefetching with a wrong key fails
    description: ibv_advise_mr(3), under RETURN VALUE
    use: [paged]
    matrix:
      advice: [prefetch, prefetch_write]
    steps:
      - *prefetch
      - advise_mr: {local: client.paged, lkey: $(client.paged.lkey ^ 1), advice: $advice, flags: [flush]}
        expect: {errno: [EFAULT, ENOENT]}

  - name: an implicit region covers the whole address space
    needs: [implicit_on_demand]
    use: [writable]
    resources:
      server.all: {type: mr, addr: 0, length: 0xffffffffffffffff, access: [local_write, remote_write, on_demand]}
      server.plain: {type: buffer, length: 64KiB}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, rkey: $server.all.rkey, remote_addr: $server.plain.addr}
      - poll_cq: client.cq
      - verify: {memory: server.plain, pattern: 1, within: 2s}
