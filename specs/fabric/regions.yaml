rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_mr(3)
fixtures:
  keyed:
    needs: [rma_write]
    resources:
      ep: {type: endpoint, caps: [rma, write, remote_write]}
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
  split_region:
    use: [writing]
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
      - cq_read: client.cq
      - verify: {memory: server.split, length: 100, pattern: 1, within: 2s}
      - verify: {memory: server.split, offset: 100, length: 1900, byte: 0}
      - verify: {memory: server.split, offset: 2000, length: 100, pattern: 1, pattern_start: 100, within: 5s}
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
    needs: [rma_read, rma_write]
    resources:
      ep: {type: endpoint, caps: [rma]}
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

  - name: a region works whichever function registered it
    use: [reading_and_writing, round_trip]
    matrix:
      function: [regv, regattr]
    resources:
      buf: {function: $function}

  - name: a region may be registered before the endpoint is opened
    use: [region_first, reading_and_writing, both_types, round_trip]

  - name: a region reached through a key of full width works
    use: [reading_and_writing, round_trip]
    resources:
      buf: {requested_key: '$(0xf1e2d3c4b5a69788 >> (64 - 8 * min(info.mr_key_size, 8)))'}

  - name: a region that starts inside a page is addressed from its own first byte
    use: [writing]
    resources:
      server.part: {type: mr, length: 4KiB, access: [remote_write], iov: {offset: 1001, length: 100}}
    steps:
      - write: {ep: client.ep, local: client.buf, length: 100, remote: server.part}
      - cq_read: client.cq
      - verify: {memory: server.part, offset: 1001, length: 100, pattern: 1, within: 5s}
      - verify: {memory: server.part, length: 1001, byte: 0}

  - name: the segments of a region are addressed as one run of bytes
    description: >-
      fi_mr(3), fi_mr_regv. Disputable under FI_MR_VIRT_ADDR, where the address after the first
      segment is also that of the gap.
    use: [split_region]
    skip:
      - when: virt_addr in server.ep.mr_mode and not profile.strict_reading
        reason: the man pages do not say how virtual addresses reach a second segment

  - name: offsets into a region run on from one segment to the next
    description: fi_mr(3), fi_mr_regv, where regions are addressed from 0
    use: [split_region]
    resources:
      ep: {mr_mode: [local, allocated, prov_key, raw, endpoint]}

  - name: RMA works under each registration mode that an application may impose
    description: fi_mr(3), Memory Registration Modes. Only these are offered, and the provider keeps what it needs.
    use: [reading_and_writing, both_types, round_trip]
    matrix:
      bits:
        variants:
          local: [local, allocated]
          virt_addr: [virt_addr]
          prov_key: [prov_key]
    resources:
      ep: {mr_mode: $bits}

  - name: RMA works with virtual addresses and the provider's keys under basic registration
    description: fi_mr(3), FI_MR_BASIC
    use: [reading_and_writing, both_types, round_trip]
    resources:
      ep: {mr_mode: [basic]}
