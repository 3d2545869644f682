rdmaspec: 1
driver: fabric
include: [fixtures.yaml]
use: [lean]
description: fi_domain(3), Resource Management, Unmatched RMA and RMA Overrun; fi_mr(3), access
known:
  - when: target == 'udp;ofi_rxd' or target == 'shm' and library < '2'
    fails: outcome.count == 1 is false
    reason: the target drops the operation, which never completes
  - when: target in ['shm', 'sm2'] and library >= '2'
    fails: outcome.errno != 0 is false
    reason: the operation moves no data, and reports success
fixtures:
  # Under delivery_complete, success would mean that the target carried the operation out.
  guarded:
    use: [rma_pair]
    matrix:
      op: [writemsg, readmsg]
    resources:
      ep: {op_flags: [delivery_complete]}
    steps:
      - fill: {memory: server.buf, pattern: 2}
  refused:
    steps:
      # Five seconds, but only 25 ms where no answer is known to come.
      - &outcome
        repeat: 200
        until: outcome.count == 1 or target == 'udp;ofi_rxd' or target == 'shm' and library < '2'
        steps:
          - cq_read: {cq: client.cq, within: 25ms}
            as: outcome
            expect: {errno: [0, {not: 0}], count: [0, 1]}
      - verify: {memory: server.buf, pattern: 2}
      - verify: {memory: client.buf, pattern: 1}
      - &completed {assert: outcome.count == 1}
      - &failed {assert: outcome.errno != 0}
  wrong_key:
    steps:
      - $op:
          <<: &delivered {ep: client.ep, local: client.buf, flags: [delivery_complete]}
          length: 64
          remote: server.buf
          key: $(server.buf.key ^ 0x1100)
  past_the_end:
    steps:
      - $op: {<<: *delivered, length: 64, remote: server.buf, remote_offset: $(4KiB - 63)}
  before_the_start:
    steps:
      - $op: {<<: *delivered, length: 64, remote: server.buf, remote_offset: -1}
tests:
  - name: a wrong key is an error and moves no data
    use: [guarded, reliable, wrong_key, refused]

  - name: one byte past the end of a region is an error and moves no data
    use: [guarded, reliable, past_the_end, refused]

  - name: one byte before the start of a region is an error and moves no data
    use: [guarded, before_the_start, refused]

  - name: a region refuses the access that it was not registered for
    use: [rma_pair, reliable]
    matrix:
      attempt:
        variants:
          write: {op: writemsg, access: remote_read}
          read: {op: readmsg, access: remote_write}
    resources:
      ep: {op_flags: [delivery_complete]}
      server.limited: {type: mr, length: 4KiB, access: [$attempt.access]}
    steps:
      - $attempt.op: {<<: *delivered, remote: server.limited}
      - *outcome
      - verify: {memory: server.limited, byte: 0}
      - verify: {memory: client.buf, pattern: 1}
      - *completed
      - *failed

  - name: a region refuses writes whichever function registered it
    use: [rma_pair]
    matrix:
      function: [regv, regattr]
    resources:
      server.limited: {type: mr, length: 4KiB, access: [remote_read], function: $function}
    steps:
      - writemsg: {<<: *delivered, remote: server.limited}
      - *outcome
      - verify: {memory: server.limited, byte: 0}
      - *completed
      - *failed

  - name: the key of a closed region is refused
    description: fi_mr(3), fi_close
    use: [guarded]
    steps:
      - destroy: server.buf
      - $op: {<<: *delivered, remote: server.buf}
      - *outcome
      - verify: {memory: server.buf, pattern: 2}
      - verify: {memory: client.buf, pattern: 1}
      - *completed
      - *failed

  - name: a key that differs only in its highest bit is refused
    use: [guarded]
    exclude: [op == readmsg]
    steps:
      - $op:
          <<: *delivered
          remote: server.buf
          key: $(server.buf.key ^ 1 << 8 * min(server.ep.mr_key_size, 8) - 1)
      - *outcome
      - verify: {memory: server.buf, pattern: 2}
      - *completed
      - *failed

  - name: an atomic needs permission too
    description: fi_atomic(3); fi_mr(3), access
    use: [atomic_pair]
    resources:
      ep: {op_flags: [delivery_complete]}
      server.limited: {type: mr, length: 64, access: [remote_read]}
    steps:
      - fetch_atomicmsg: {<<: *delivered, result: client.old, remote: server.limited, op: sum}
      - *outcome
      - verify: {memory: server.limited, byte: 0}
      - *completed
      - *failed
    known:
      - when: target == 'udp;ofi_rxd' and library < '2'
        fails: outcome.errno != 0 is false
        reason: rxd completes a fetching atomic before its result comes

  - name: an atomic cannot reach past the end of a region
    use: [atomic_pair]
    resources:
      ep: {op_flags: [delivery_complete]}
    steps:
      - atomicmsg: {<<: *delivered, count: 2, remote: server.buf, remote_offset: $(4KiB - 8), op: sum}
      - *outcome
      - verify: {memory: server.buf, byte: 0}
      - *completed
      - *failed
