rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_post_send(3), and IBA 9.4 on atomic operations
use: [atomics, rc_pair]
tests:
  - name: fetch and add gives the old value and stores the sum
    tags: [quick]
    use: [each_api]
    steps:
      - fill: {memory: server.buf, offset: 16, u64: 0x0102030405060708}
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.buf, remote_offset: 16, compare_add: 0x1020304050607080}
      - {poll_cq: client.cq, expect: {opcode: fetch_add, byte_len: 8}}
      - verify: {memory: client.buf, u64: 0x0102030405060708}
      - verify: {memory: server.buf, offset: 16, u64: 0x1122334455667788, within: 2s}

  - name: an addition carries through all 64 bits
    matrix:
      sum:
        variants:
          into_bit_32: {old: 0xffffffff, add: 1, new: 0x100000000}
          into_bit_63: {old: 0x7fffffffffffffff, add: 1, new: 0x8000000000000000}
          around: {old: 0xffffffffffffffff, add: 2, new: 1}
          minus_one: {old: 0x100000000, add: 0xffffffffffffffff, new: 0xffffffff}
          nothing: {old: 77, add: 0, new: 77}
    steps:
      - fill: {memory: server.buf, u64: $sum.old}
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.buf, compare_add: $sum.add, swap: 99}
      - poll_cq: client.cq
      - verify: {memory: client.buf, u64: $sum.old}
      - verify: {memory: server.buf, u64: $sum.new, within: 2s}

  - name: compare and swap stores its value when the comparison holds
    use: [each_api]
    steps:
      - fill: {memory: server.buf, offset: 16, u64: 0x8102030405060708}
      - post_send: {qp: client.qp, opcode: atomic_cmp_and_swp, local: client.buf, remote: server.buf, remote_offset: 16,
                    compare_add: 0x8102030405060708, swap: 0xf1e2d3c4b5a69788}
      - {poll_cq: client.cq, expect: {opcode: comp_swap, byte_len: 8}}
      - verify: {memory: client.buf, u64: 0x8102030405060708}
      - verify: {memory: server.buf, offset: 16, u64: 0xf1e2d3c4b5a69788, within: 2s}

  - name: a difference in any bit prevents the swap
    use: [each_api]
    matrix:
      bit: [0, 31, 32, 63]
    steps:
      - fill: {memory: server.buf, u64: 0x1234}
      - post_send: {qp: client.qp, opcode: atomic_cmp_and_swp, local: client.buf, remote: server.buf, compare_add: $(0x1234 ^ (1 << bit)), swap: 99}
      - poll_cq: client.cq
      - verify: {memory: client.buf, u64: 0x1234}
      - verify: {memory: server.buf, u64: 0x1234}

  - name: an atomic touches eight bytes on each side
    matrix:
      opcode: [atomic_fetch_and_add, atomic_cmp_and_swp]
    steps:
      - fill: {memory: server.buf, pattern: 2}
      - fill: {memory: server.buf, offset: 8, u64: 0xffffffffffffffff}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, offset: 8, remote: server.buf, remote_offset: 8, compare_add: 0xffffffffffffffff}
      - poll_cq: client.cq
      - verify: {memory: client.buf, length: 8, pattern: 1}
      - verify: {memory: client.buf, offset: 16, pattern: 1, pattern_start: 16}
      - verify: {memory: server.buf, length: 8, pattern: 2}
      - verify: {memory: server.buf, offset: 16, pattern: 2, pattern_start: 16}

  - name: the result may land at any alignment
    steps:
      - fill: {memory: server.buf, u64: 0x0102030405060708}
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, offset: 4093, remote: server.buf}
      - poll_cq: client.cq
      - verify: {memory: client.buf, offset: 4093, u64: 0x0102030405060708}

  - name: a misaligned target is an invalid request
    needs: [acks]
    use: [each_api]
    matrix:
      offset: [1, 4]
    steps:
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.buf, remote_offset: $offset, compare_add: 1}
        expect: {errno: [0, EINVAL]}
        as: posted
      - poll_cq: client.cq
        when: posted.errno == 0
        expect: {status: rem_inv_req_err}
      - verify: {memory: server.buf, byte: 0}

  - name: a result buffer of under eight bytes is an error
    steps:
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, length: 7, remote: server.buf}
        expect: {errno: [0, EINVAL]}
        as: posted
      - poll_cq: client.cq
        when: posted.errno == 0
        expect: {status: loc_len_err}
      - verify: {memory: client.buf, offset: 7, pattern: 1, pattern_start: 7}

  - name: atomics in a chain each see the one before
    steps:
      - post_send:
          {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.buf, compare_add: 5, next:
            {opcode: atomic_cmp_and_swp, local: client.buf, offset: 8, remote: server.buf, compare_add: 5, swap: 70, next:
              {opcode: atomic_fetch_and_add, local: client.buf, offset: 16, remote: server.buf, compare_add: 1}}}
      - {poll_cq: {cq: client.cq, num_entries: 3}, expect: {count: 3}}
      - verify: {memory: client.buf, u64: 0}
      - verify: {memory: client.buf, offset: 8, u64: 5}
      - verify: {memory: client.buf, offset: 16, u64: 70}
      - verify: {memory: server.buf, u64: 71, within: 2s}

  - name: additions from two queue pairs are all counted once
    resources:
      second: {type: qp}
    steps:
      - let: {each: "$(min(200, client.qp.max_send_wr, client.cq.cqe / 2))"}
      - connect: [client.second, server.second]
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.buf, compare_add: 1, copies: $each}
      - post_send: {qp: client.second, opcode: atomic_fetch_and_add, local: client.buf, offset: 8, remote: server.buf, compare_add: 1000, copies: $each}
      - {poll_cq: {cq: client.cq, num_entries: $(2 * each), within: 20s}, expect: {count: $(2 * each)}}
      - verify: {memory: server.buf, u64: $(1001 * each), within: 2s}

  - name: an atomic write stores eight bytes
    description: ibv_wr_post(3)
    needs: [atomic_write, extended_qp]
    resources:
      qp: {api: wr, send_ops_flags: [atomic_write]}
    steps:
      - post_send: {qp: client.qp, opcode: atomic_write, local: client.buf, remote: server.buf, remote_offset: 8}
      - {poll_cq: client.cq, expect: {opcode: atomic_write}}
      - verify: {memory: server.buf, offset: 8, length: 8, pattern: 1, within: 2s}
      - verify: {memory: server.buf, offset: 16, byte: 0}
