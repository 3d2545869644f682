rdmaspec: 1
driver: fabric
include: [fixtures.yaml]
use: [lean]
description: fi_mr(3)
fixtures:
  keyed:
    resources:
      ep: {type: endpoint, caps: [rma]}
  own_keys:
    use: [keyed]
    skip:
      - {when: prov_key in ep.mr_mode, reason: the provider chooses the keys}
  region_first:
    resources:
      buf: {type: mr}
  round_trip:
    steps:
      - write: {ep: client.ep, local: client.buf, length: 100, remote: server.buf, remote_offset: 24}
      - cq_read: client.cq
      - verify: {memory: server.buf, offset: 24, length: 100, pattern: 1, within: 5s}
      - read: {ep: client.ep, local: client.buf, offset: 1000, length: 100, remote: server.buf, remote_offset: 24}
      - cq_read: client.cq
      - verify: {memory: client.buf, offset: 1000, length: 100, pattern: 1}
tests:
  - name: memory of any size registers, and registering leaves it as it was
    tags: [quick]
    steps:
      - repeat: 11
        steps:
          - {create: {type: mr, length: $((1 << 2 * i) + i)}, as: buf}
          - verify: {memory: buf, byte: 0}
          - fill: {memory: buf, pattern: $i}
          - destroy: buf
          - verify: {memory: buf, pattern: $i}

  - name: every combination of access flags registers
    description: fi_mr(3), access. The six flags are bits 8 to 13.
    use: [keyed]
    steps:
      - repeat: 63
        steps:
          - {create: {type: mr, length: 64, access: $((i + 1) << 8)}, as: buf}
          - destroy: buf

  - name: regions that exist together have different keys
    use: [keyed]
    resources:
      a: &remote {type: mr, length: 64, access: [remote_write]}
      b: *remote
    steps:
      - assert: a.key != b.key or raw in ep.mr_mode

  - name: a region has the key that was requested, at the key's full width
    use: [own_keys]
    steps:
      - create: {<<: *remote, requested_key: '$(0xf1e2d3c4b5a69788 >> (64 - 8 * min(ep.mr_key_size, 8)))'}
        as: buf
      - assert: buf.key == 0xf1e2d3c4b5a69788 >> (64 - 8 * min(ep.mr_key_size, 8))

  - name: a key in use is refused with ENOKEY, until its region closes
    use: [own_keys]
    steps:
      - {create: &seven {<<: *remote, requested_key: 7}, as: first}
      - {create: *seven, expect: {errno: FI_ENOKEY}}
      - destroy: first
      - create: *seven

  - name: a domain cannot be closed before its regions
    # Freed memory is overwritten, so that a use of it cannot go unseen.
    env: {MALLOC_PERTURB_: 165}
    resources:
      buf: {type: mr, length: 64}
    steps:
      - {destroy: domain, expect: {errno: EBUSY}}
    known:
      - when: matches(target, 'rx[md]')
        fails: 'teardown: (crashed with SIG(SEGV|ABRT|BUS)|timed out)'
        reason: the close fails with EBUSY, but frees memory that is still in use
        timeout: 3s

  - name: a region works whichever function registered it
    use: [rma_pair, round_trip]
    matrix:
      function: [regv, regattr]
    resources:
      buf: {function: $function}

  - name: a region may be registered before the endpoint is opened
    use: [region_first, rma_pair, reliable, round_trip]

  - name: a region reached through a key of full width works
    use: [rma_pair, round_trip]
    resources:
      buf: {requested_key: '$(0xf1e2d3c4b5a69788 >> (64 - 8 * min(info.mr_key_size, 8)))'}

  - name: a region that starts inside a page is addressed from its own first byte
    use: [rma_pair]
    resources:
      server.part: {type: mr, length: 4KiB, access: [remote_write], iov: {offset: 1001, length: 100}}
    steps:
      - write: {ep: client.ep, local: client.buf, length: 100, remote: server.part}
      - cq_read: client.cq
      - verify: {memory: server.part, offset: 1001, length: 100, pattern: 1, within: 5s}
      - verify: {memory: server.part, length: 1001, byte: 0}

  - name: the segments of a region are addressed as one run of bytes
    description: fi_mr(3), fi_mr_regv
    use: [rma_pair]
    skip:
      - {when: info.mr_iov_limit < 2, reason: a region has only one segment}
    resources:
      server.split:
        type: mr
        length: 4KiB
        access: [remote_write]
        iov: [{offset: 0, length: 100}, {offset: 2000, length: 100}]
    steps:
      - write: {ep: client.ep, local: client.buf, length: 200, remote: server.split}
      - {cq_read: client.cq}
      - verify: {memory: server.split, length: 100, pattern: 1, within: 5s}
      - verify: {memory: server.split, offset: 100, length: 1900, byte: 0}
      - verify: {memory: server.split, offset: 2000, length: 100, pattern: 1, pattern_start: 100}
    known:
      - when: target == 'sockets'
        fails: 'cq_read on client: errno is EACCES'
        reason: sockets reaches only the first segment
      - when: target == 'shm'
        fails: 'split differs at offset 100:'
        reason: shm takes the segments for one, and writes into the gap between them

  - name: RMA works under each registration mode that an application may impose
    description: fi_mr(3), Memory Registration Modes. Hardware needs these; here they are forced on.
    use: [rma_pair, reliable, round_trip]
    matrix:
      bits:
        variants:
          local: [local, allocated]
          virt_addr: [virt_addr]
          prov_key: [prov_key]
    skip:
      - when: bits == virt_addr and matches(target, 'rxm')
        reason: rxm takes this mode from its core provider alone
    resources:
      ep: {force_mr_mode: $bits}

  - name: RMA works with virtual addresses and the provider's keys under basic registration
    description: fi_mr(3), FI_MR_BASIC
    use: [rma_pair, reliable, round_trip]
    resources:
      ep: {mr_mode: [basic]}
