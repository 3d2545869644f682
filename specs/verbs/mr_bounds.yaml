rdmaspec: 2
driver: verbs
include: [common.yaml]
description: IBA 10.6, by which every byte of an access lies inside its region
use: [working_pair]
fixtures:
  # `part` is the middle of `buf`, on no page boundary, so that a stray access hits mapped memory.
  part:
    resources:
      part: {type: mr, addr: $(buf.buffer + 1000), length: 3000, access: [local_write, $device.remote_access]}
  inside:
    use: [part]
    matrix:
      range:
        variants:
          first_byte: {offset: 0, length: 1}
          last_byte: {offset: 2999, length: 1}
          all: {offset: 0, length: 3000}
  outside:
    use: [part]
    matrix:
      range:
        variants:
          byte_before: {offset: -1, length: 1}
          across_start: {offset: -1, length: 2}
          across_end: {offset: 2999, length: 2}
          byte_after: {offset: 3000, length: 1}
tests:
  - name: a write reaches the edges of a region
    use: [inside]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: $range.length, remote: server.part, remote_offset: $range.offset}
      - poll_cq: client.cq
      - verify: {memory: server.buf, offset: $(1000 + range.offset), length: $range.length, pattern: 1, within: 2s}

  - name: a read reaches the edges of a region
    needs: [rdma_read]
    use: [inside]
    steps:
      - fill: {memory: server.buf, pattern: 2}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: $range.length, remote: server.part, remote_offset: $range.offset}
      - poll_cq: client.cq
      - verify: {memory: client.buf, length: $range.length, pattern: 2, pattern_start: $(1000 + range.offset)}

  - name: a send and a receive reach the edges of their regions
    use: [inside]
    steps:
      - post_recv: {qp: server.qp, local: server.part, offset: $range.offset, length: $range.length}
      - post_send: {qp: client.qp, local: client.part, offset: $range.offset, length: $range.length}
      - poll_cq: server.cq
      - verify: {memory: server.buf, offset: $(1000 + range.offset), length: $range.length, pattern: 1, pattern_start: $(1000 + range.offset)}

  - name: remote access one byte outside a region fails
    use: [outside, opcode_needs]
    matrix:
      opcode: [rdma_write, rdma_write_with_imm, rdma_read]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: $range.length, remote: server.part, remote_offset: $range.offset}
      - call: refused
      - verify: {memory: server.buf, byte: 0}
      - verify: {memory: client.buf, pattern: 1}

  - name: a write of several packets that ends one byte too late changes nothing outside
    use: [part]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 3001, remote: server.part}
      - call: refused
      - verify: {memory: server.buf, offset: 4000, byte: 0}

  - name: an atomic reaches the first and last words of a region, and none beyond
    use: [part, atomics]
    matrix:
      offset: [-8, 0, 2992, 3000]
    steps:
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.part, remote_offset: $offset, compare_add: 5}
      - poll_cq: client.cq
        when: not (offset in [-8, 3000])
      - call: refused
        when: offset in [-8, 3000]
      - verify: {memory: server.buf, byte: 0}
        when: offset in [-8, 3000]
      - verify: {memory: server.buf, offset: $(1000 + offset), u64: 5, within: 2s}
        when: offset in [0, 2992]

  - name: an atomic on a word that is partly outside fails
    use: [atomics]
    resources:
      server.short: {type: mr, addr: $server.buf.buffer, length: 15, access: [local_write, remote_atomic]}
    steps:
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.short, remote_offset: 8, compare_add: 5}
      - call: refused
      - verify: {memory: server.buf, byte: 0}

  - name: gathering one byte outside a region fails
    use: [outside]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.part, offset: $range.offset, length: $range.length, remote: server.buf}
      - {poll_cq: client.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, byte: 0}

  - name: reading into one byte outside a region fails
    needs: [rdma_read]
    use: [outside]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.part, offset: $range.offset, length: $range.length, remote: server.buf}
      - call: bad_sink
      - verify: {memory: client.buf, length: 1000, pattern: 1}
      - verify: {memory: client.buf, offset: 4000, pattern: 1, pattern_start: 4000}

  - name: receiving into one byte outside a region fails
    use: [outside]
    steps:
      # 100 bytes longer, towards the inside: a tiny message may come in its completion, and need no key.
      - post_recv: {qp: server.qp, local: server.part, offset: "$(max(range.offset - 100, -1))", length: $(range.length + 100)}
      - post_send: {qp: client.qp, local: client.buf, length: $(range.length + 100)}
      - {poll_cq: server.cq, expect: {status: {not: success}}}
      - {poll_cq: client.cq, when: features.acks, expect: {status: rem_op_err}}
      - verify: {memory: server.buf, length: 1000, byte: 0}
      - verify: {memory: server.buf, offset: 4000, byte: 0}

  - name: every bit of a remote address counts
    matrix:
      bit: [31, 32, 47, 63]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf, remote_addr: $(server.buf.addr ^ (1 << bit))}
      - call: refused
      - verify: {memory: server.buf, byte: 0}

  - name: a remote range that wraps around the address space fails
    use: [opcode_needs]
    matrix:
      opcode: [rdma_write, rdma_read]
    steps:
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 64, remote: server.buf, remote_addr: 0xfffffffffffffff0}
      - call: refused
      - verify: {memory: server.buf, byte: 0}
      - verify: {memory: client.buf, pattern: 1}

  - name: a key does not reach into the region next to it
    resources:
      server.low: {type: mr, addr: $server.buf.buffer, length: 4KiB, access: [local_write, remote_write]}
      server.high: {type: mr, addr: $(server.buf.buffer + 4096), length: 4KiB, access: [local_write, remote_write]}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.high, rkey: $server.low.rkey}
      - call: refused
      - verify: {memory: server.buf, byte: 0}

  - name: an optional flag does not widen a region
    use: [outside]
    resources:
      part: {access: [local_write, remote_write, relaxed_ordering]}
    steps:
      - assert: server.part.addr == server.buf.buffer + 1000 and server.part.length == 3000
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: $range.length, remote: server.part, remote_offset: $range.offset}
      - call: refused
      - verify: {memory: server.buf, byte: 0}
