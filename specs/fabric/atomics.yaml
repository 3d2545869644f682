rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_atomic(3)
fixtures:
  # Each row holds for every datatype that has the operation.
  arithmetic:
    matrix:
      rule:
        variants:
          min: {op: min, target: [6, 3, 0], operand: [3, 5, 0], after: [3, 3, 0]}
          max: {op: max, target: [6, 3, 0], operand: [3, 5, 0], after: [6, 5, 0]}
          sum: {op: sum, target: [6, 3, 0], operand: [3, 5, 0], after: [9, 8, 0]}
          prod: {op: prod, target: [6, 3, 7], operand: [3, 5, 0], after: [18, 15, 0]}
          lor: {op: lor, target: [6, 0, 0], operand: [0, 5, 0], after: [1, 1, 0]}
          land: {op: land, target: [6, 0, 4], operand: [1, 5, 0], after: [1, 0, 0]}
          lxor: {op: lxor, target: [6, 0, 4], operand: [1, 5, 0], after: [0, 1, 1]}
          bor: {op: bor, target: [6, 3, 0], operand: [3, 5, 0], after: [7, 7, 0]}
          band: {op: band, target: [6, 3, 7], operand: [3, 5, 0], after: [2, 1, 0]}
          bxor: {op: bxor, target: [6, 3, 7], operand: [3, 5, 0], after: [5, 6, 7]}
          write: {op: atomic_write, target: [6, 3, 7], operand: [3, 5, 0], after: [3, 5, 0]}
  one_element:
    use: [updating]
    steps:
      - fetch_atomicvalid: {ep: client.ep, op: $case.op, datatype: $case.type}
        as: valid
        # fi_atomic(3) does not say how a valid call refuses.
        expect: &valid_or_not
          - {when: result.errno == 0, count: {not: 0}}
          - &invalid {errno: [EOPNOTSUPP, ENOSYS, EINVAL], count: 0}
      - {skip: the operation is not valid for this datatype, when: valid.count == 0}
      - fill_values: {memory: server.buf, datatype: $case.type, values: $case.target}
      - fill_values: {memory: client.buf, datatype: $case.type, values: $case.operand}
      - fetch_atomic: {ep: client.ep, local: client.buf, result: client.old, remote: server.buf, op: $case.op, datatype: $case.type}
      - cq_read: client.cq
      - verify_values: {memory: client.old, datatype: $case.type, values: $case.target}
      - verify_values: {memory: server.buf, datatype: $case.type, values: $case.after}
  # server.buf holds 100, 200, 300, 400, and client.buf 1, 2, 3, 4.
  numbers:
    use: [updating]
    steps:
      - fill_values: {memory: server.buf, values: [100, 200, 300, 400]}
      - fill_values: {memory: client.buf, values: [1, 2, 3, 4]}
  # These skip unless one operation of their family takes that many numbers.
  adding:
    use: [numbers]
    steps:
      - {atomicvalid: client.ep, optional: true, as: valid, expect: &some {count: {not: 0}}}
      - &few {skip: an atomic takes fewer than 4 elements, when: valid.count < 4}
  fetching:
    use: [numbers]
    steps:
      - {fetch_atomicvalid: client.ep, optional: true, as: valid, expect: *some}
      - *few
tests:
  - name: each operation gives its result in every datatype that is valid for it
    description: fi_atomic(3), Atomic Operations
    use: [updating, arithmetic]
    steps:
      - repeat: 16
        as: type
        until: any_fetch.count + any_update.count > 0
        steps:
          - &ask_fetches
            fetch_atomicvalid: {ep: client.ep, op: $rule.op, datatype: $type}
            as: any_fetch
            expect: *valid_or_not
          - &ask_updates {atomicvalid: {ep: client.ep, op: $rule.op, datatype: $type}, as: any_update, expect: *valid_or_not}
      - {skip: the operation is valid for no datatype, when: any_fetch.count + any_update.count == 0}
      - repeat: 16
        as: type
        steps:
          - {<<: *ask_fetches, as: fetches}
          - {<<: *ask_updates, as: updates}
          - fill_values: {memory: client.buf, datatype: $type, values: $rule.operand}
          - when: fetches.count > 0
            repeat: 1
            steps:
              - fill_values: {memory: server.buf, datatype: $type, values: $rule.target}
              - fetch_atomic:
                  <<: &elements {ep: client.ep, local: client.buf, remote: server.buf, op: $rule.op, datatype: $type}
                  count: &fetched '$(min(fetches.count, 3))'
                  result: client.old
              - cq_read: client.cq
              - verify_values: {memory: client.old, datatype: $type, values: $rule.target, count: *fetched}
              - verify_values: {memory: server.buf, datatype: $type, values: $rule.after, count: *fetched}
          - when: updates.count > 0
            repeat: 1
            steps:
              - fill_values: {memory: server.buf, datatype: $type, values: $rule.target}
              - atomic: {<<: *elements, count: &updated '$(min(updates.count, 3))'}
              - cq_read: client.cq
              - verify_values: {memory: server.buf, datatype: $type, values: $rule.after, count: *updated, within: 5s}

  - name: each comparison swaps exactly where it holds, in every datatype that is valid for it
    description: fi_atomic(3), Atomic Operations. Targets 4, 5, 6 are compared with 5, and 9 swapped in.
    use: [updating]
    matrix:
      rule:
        variants:
          eq: {op: cswap, after: [4, 9, 6]}
          ne: {op: cswap_ne, after: [9, 5, 9]}
          le: {op: cswap_le, after: [4, 9, 9]}
          lt: {op: cswap_lt, after: [4, 5, 9]}
          ge: {op: cswap_ge, after: [9, 9, 6]}
          gt: {op: cswap_gt, after: [9, 5, 6]}
          mask: {op: mswap, after: [1, 1, 3]}
    steps:
      - repeat: 16
        as: type
        until: any_swap.count > 0
        steps:
          - &ask_swaps {compare_atomicvalid: {ep: client.ep, op: $rule.op, datatype: $type}, as: any_swap, expect: *valid_or_not}
      - {skip: the comparison is valid for no datatype, when: any_swap.count == 0}
      - repeat: 16
        as: type
        steps:
          - {<<: *ask_swaps, as: swaps}
          - when: swaps.count > 0
            repeat: 1
            steps:
              - fill_values: {memory: server.buf, datatype: $type, values: [4, 5, 6]}
              - fill_values: {memory: client.key, datatype: $type, values: 5, count: 3}
              - fill_values: {memory: client.buf, datatype: $type, values: 9, count: 3}
              - compare_atomic: {<<: *elements, count: &swapped '$(min(swaps.count, 3))', compare: client.key, result: client.old}
              - cq_read: client.cq
              - verify_values: {memory: client.old, datatype: $type, values: [4, 5, 6], count: *swapped}
              - verify_values: {memory: server.buf, datatype: $type, values: $rule.after, count: *swapped}

  - name: a provider that grants atomics can add or swap 64-bit or 32-bit integers
    description: fi_getinfo(3), FI_ATOMIC. Without this, one that refused every atomic would only skip.
    needs: [atomic]
    resources:
      ep: {type: endpoint, caps: [atomic]}
    steps:
      - {fetch_atomicvalid: ep, as: adds, expect: *valid_or_not}
      - {fetch_atomicvalid: {ep: ep, datatype: uint32}, as: adds_narrow, expect: *valid_or_not}
      - {atomicvalid: ep, as: updates, expect: *valid_or_not}
      - {compare_atomicvalid: {ep: ep, op: cswap}, as: swaps, expect: *valid_or_not}
      - assert: adds.count > 0 or adds_narrow.count > 0 or updates.count > 0 or swaps.count > 0

  - name: each form of atomic works on a single element
    description: fi_atomic(3). Much hardware takes no more.
    use: [numbers]
    matrix:
      form: [atomic, atomicv, atomicmsg]
    steps:
      - {fetch_atomicvalid: client.ep, optional: true, expect: *some}
      - fetch_$form: {<<: &second {ep: client.ep, local: client.buf, remote: server.buf, remote_offset: 8}, result: client.old}
      - cq_read: client.cq
      - verify_values: {memory: client.old, values: [200, 0]}
      - verify_values: {memory: server.buf, values: [100, 201, 300]}
      - {compare_atomicvalid: {ep: client.ep, op: cswap}, as: swaps, expect: *valid_or_not}
      - when: swaps.count > 0
        repeat: 1
        steps:
          - fill_values: {memory: client.key, values: 201}
          - compare_$form: {<<: *second, op: cswap, compare: client.key, result: client.old}
          - cq_read: client.cq
          - verify_values: {memory: client.old, values: [201, 0]}
          - verify_values: {memory: server.buf, values: [100, 1, 300]}

  - name: arithmetic follows the datatype's sign, width and fraction
    use: [one_element]
    matrix:
      case:
        variants:
          signed_min: {type: int32, op: min, target: 5, operand: -3, after: -3}
          unsigned_max: {type: uint64, op: max, target: 5, operand: 0x8000000000000000, after: 0x8000000000000000}
          carry: {type: uint64, op: sum, target: 0x1234ffffffff, operand: 0x100000001, after: 0x123600000000}
          wrap: {type: uint8, op: sum, target: 250, operand: 10, after: 4}
          fraction: {type: double, op: prod, target: 1.5, operand: -0.25, after: -0.375}
          complex: {type: float_complex, op: prod, target: 1+2i, operand: 3+4i, after: -5+10i}
    steps:
      - verify: {memory: server.buf, offset: 8, byte: 0}

  - name: each integer type has its own sign and width, in every family of atomics
    description: The loop's counter is the datatype, and the even ones are signed. -3 wraps in the others.
    use: [updating]
    steps:
      - repeat: 8
        steps:
          - {atomicvalid: {ep: client.ep, op: min, datatype: $i}, as: least_ok, expect: *valid_or_not}
          - {atomicvalid: {ep: client.ep, op: sum, datatype: $i}, as: sum_ok, expect: *valid_or_not}
          - {fetch_atomicvalid: {ep: client.ep, op: min, datatype: $i}, as: fetch_ok, expect: *valid_or_not}
          - {compare_atomicvalid: {ep: client.ep, op: cswap_lt, datatype: $i}, as: swap_ok, expect: *valid_or_not}
          - skip: one of these operations is not valid for every integer type
            when: min(least_ok.count, sum_ok.count, fetch_ok.count, swap_ok.count) == 0
          - fill_values: {memory: server.buf, datatype: $i, values: [5, 5, 5, -1, 7]}
          - fill_values: {memory: client.buf, datatype: $i, values: [-3, 1]}
          - atomic: {<<: &typed {ep: client.ep, local: client.buf, remote: server.buf, datatype: $i}, op: min}
          - fetch_atomic: {<<: *typed, op: min, remote_offset: &width $(1 << i / 2), result: client.old}
          - compare_atomic: {<<: *typed, op: cswap_lt, remote_offset: $(2 << i / 2), compare: client.buf, result: client.key}
          - atomic: {<<: *typed, op: sum, offset: *width, remote_offset: $(3 << i / 2)}
          - cq_read: {cq: client.cq, count: 4}
          - verify_values:
              memory: server.buf
              datatype: $i
              values: [&least $(8 * (i % 2) - 3), *least, *least, 0, 7]
              within: 5s

  - name: a comparison uses all 64 bits
    use: [updating]
    steps:
      - {compare_atomicvalid: {ep: client.ep, op: cswap}, optional: true, expect: *some}
      - fill_values: {memory: server.buf, values: [0x100000005, 0x8000000000000005]}
      - fill_values: {memory: client.key, values: [5, 0x8000000000000005]}
      - fill_values: {memory: client.buf, values: 0xfedcba9876543210}
      - repeat: 2
        steps:
          - compare_atomic:
              ep: client.ep
              local: client.buf
              compare: client.key
              compare_offset: $(8 * i)
              result: client.old
              result_offset: $(8 * i)
              remote: server.buf
              remote_offset: $(8 * i)
              op: cswap
          - cq_read: client.cq
      - verify_values: {memory: client.old, values: [0x100000005, 0x8000000000000005]}
      - verify_values: {memory: server.buf, values: [0x100000005, 0xfedcba9876543210]}

  - name: an atomic changes only its elements, and completes as an atomic write
    tags: [quick]
    use: [adding]
    matrix:
      form: [atomic, atomicv, atomicmsg]
    steps:
      - $form: {ep: client.ep, local: client.buf, count: 2, remote: server.buf, remote_offset: 8, op: sum, context: 5}
      - {cq_read: client.cq, expect: {op_context: 5, flags: [atomic, write]}}
      - verify_values: {memory: server.buf, values: [100, 201, 302, 400], within: 5s}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
      - verify_values: {memory: server.buf, values: [100, 201, 302, 400]}

  - name: a fetching atomic returns the old values, and completes as an atomic read
    use: [fetching]
    matrix:
      form: [fetch_atomic, fetch_atomicv, fetch_atomicmsg]
    steps:
      - $form: {ep: client.ep, local: client.buf, count: 2, result: client.old, remote: server.buf, remote_offset: 8, op: sum, context: 5}
      - {cq_read: client.cq, expect: {op_context: 5, flags: [atomic, read]}}
      - verify_values: {memory: client.old, values: [200, 300, 0]}
      - verify_values: {memory: server.buf, values: [100, 201, 302, 400]}
      - verify_values: {memory: client.buf, values: [1, 2, 3, 4]}

  - name: a comparing atomic returns the old values whether it swaps or not
    use: [numbers]
    matrix:
      form: [compare_atomic, compare_atomicv, compare_atomicmsg]
    steps:
      - {compare_atomicvalid: {ep: client.ep, op: cswap}, optional: true, as: valid, expect: *some}
      - *few
      - fill_values: {memory: client.key, values: [200, 7]}
      - $form: {ep: client.ep, local: client.buf, count: 2, compare: client.key, result: client.old, remote: server.buf, remote_offset: 8, op: cswap, context: 5}
      - {cq_read: client.cq, expect: {op_context: 5, flags: [atomic, read]}}
      - verify_values: {memory: client.old, values: [200, 300, 0]}
      - verify_values: {memory: server.buf, values: [100, 1, 300, 400]}
      - verify_values: {memory: client.key, values: [200, 7]}

  - name: an atomic read changes nothing and needs no operand
    use: [numbers]
    steps:
      - {fetch_atomicvalid: {ep: client.ep, op: atomic_read}, optional: true, as: valid, expect: *some}
      - *few
      - fetch_atomic: {ep: client.ep, count: 4, result: client.old, remote: server.buf, op: atomic_read}
      - cq_read: client.cq
      - verify_values: {memory: client.old, values: [100, 200, 300, 400, 0]}
      - verify_values: {memory: server.buf, values: [100, 200, 300, 400]}

  - name: an injected atomic frees its operand at once and gives no completion
    use: [adding]
    skip:
      - {when: client.ep.inject_atomic_size < 16, reason: the provider injects fewer than 2 elements}
    steps:
      - inject_atomic: {ep: client.ep, local: client.buf, count: 2, remote: server.buf, remote_offset: 8, op: sum, overwrite: 0xee, within: 1s}
      - verify_values: {memory: server.buf, values: [100, 201, 302, 400], within: 5s}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: operands are gathered and results scattered
    use: [fetching]
    skip:
      - {when: client.ep.tx_iov_limit < 2, reason: the provider takes only one segment}
    steps:
      - fetch_atomicv:
          ep: client.ep
          iov: [{local: client.buf, offset: 24, count: 1}, {local: client.buf, count: 2}]
          resultv: [{local: client.old, offset: 24, count: 1}, {local: client.old, count: 2}]
          remote: server.buf
          op: sum
      - cq_read: client.cq
      - verify_values: {memory: server.buf, values: [104, 201, 302, 400]}
      - verify_values: {memory: client.old, values: [200, 300, 0, 100]}

  - name: an atomic can cover several remote segments
    use: [adding]
    skip:
      - {when: 'min(client.ep.tx_iov_limit, client.ep.rma_iov_limit) < 2', reason: the provider takes only one segment}
    steps:
      - atomicmsg:
          ep: client.ep
          iov: [{local: client.buf, count: 1}, {local: client.buf, offset: 8, count: 2}]
          rma_iov: [{remote: server.buf, remote_offset: 24, count: 1}, {remote: server.buf, count: 2}]
          op: sum
      - cq_read: client.cq
      - verify_values: {memory: server.buf, values: [102, 203, 300, 401], within: 5s}

  - name: an atomic works on as many elements as its valid call allows
    use: [updating]
    steps:
      - {fetch_atomicvalid: {ep: client.ep, op: sum}, optional: true, as: valid, expect: *some}
      - fill_values: {memory: client.buf, values: [1, 2, 3], count: &most '$(min(valid.count, 512))'}
      - fill_values: {memory: server.buf, values: [10, 20, 30], count: *most}
      - fetch_atomic: {ep: client.ep, local: client.buf, count: *most, result: client.old, remote: server.buf, op: sum}
      - cq_read: client.cq
      - verify_values: {memory: server.buf, values: [11, 22, 33], count: *most}
      - verify_values: {memory: client.old, values: [10, 20, 30], count: *most}

  - name: increments from two peers are all counted once
    needs: [rdm, atomic]
    peers: [left, right, server]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [atomic]}
      buf: {type: mr, length: 16, access: [read, write, remote_read, remote_write]}
    steps:
      - {fetch_atomicvalid: left.ep, optional: true, expect: *some}
      - connect: [left.ep, server.ep]
      - connect: [right.ep, server.ep]
      - fill_values: {memory: left.buf, values: 1}
      - fill_values: {memory: right.buf, values: 1000}
      - repeat: 50
        steps:
          - fetch_atomic: {ep: left.ep, local: left.buf, result: left.buf, result_offset: 8, remote: server.buf}
          - fetch_atomic: {ep: right.ep, local: right.buf, result: right.buf, result_offset: 8, remote: server.buf}
      - cq_read: {cq: left.cq, count: 50}
      - cq_read: {cq: right.cq, count: 50}
      - verify_values: {memory: server.buf, values: [50050, 0]}

  - name: operations that make no sense are not valid
    needs: [atomic]
    resources:
      ep: {type: endpoint, caps: [atomic]}
    steps:
      - {atomicvalid: {ep: ep, op: bor, datatype: float}, expect: *invalid}
      - {atomicvalid: {ep: ep, op: min, datatype: float_complex}, expect: *invalid}
      - {atomicvalid: {ep: ep, op: cswap}, expect: &refused {errno: {not: 0}, count: 0}}
      - {atomicvalid: {ep: ep, op: atomic_read}, expect: *refused}
      - {fetch_atomicvalid: {ep: ep, op: cswap}, expect: *refused}
      - {compare_atomicvalid: {ep: ep, op: sum}, expect: *refused}

  - name: the domain reports each integer's size
    needs: [atomic]
    resources:
      ep: {type: endpoint, caps: [atomic]}
    steps:
      - {query_atomic: {datatype: uint64, op: sum}, optional: true, expect: {size: 8, count: {not: 0}}}
      - repeat: 8
        steps:
          - {atomicvalid: {ep: ep, datatype: $i}, as: valid, expect: *valid_or_not}
          - {query_atomic: {datatype: $i, op: sum}, when: valid.count > 0, expect: {size: $(1 << i / 2), count: {not: 0}}}
