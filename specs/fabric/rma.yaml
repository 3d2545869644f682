rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_rma(3)
fixtures:
  # Under FI_RX_CQ_DATA, remote CQ data uses up a receive.
  notified:
    use: [messaging_and_writing, cq_data]
    steps:
      - {recv: {ep: server.ep, local: server.buf, length: 0}, when: rx_cq_data in server.ep.mode}
  injecting_writes:
    use: [writing]
    skip:
      - {when: client.ep.inject_rma_size == 0, reason: the provider injects no writes}
tests:
  - name: a write lands where it is aimed, and only the writer gets a completion
    tags: [quick]
    use: [writing, both_types]
    matrix:
      op: [write, writev, writemsg]
    steps:
      - $op: {ep: client.ep, local: client.buf, offset: 3, length: 100, remote: server.buf, remote_offset: 1001, context: 5}
      - {cq_read: client.cq, expect: {op_context: 5, assert: 'result.flags == [rma, write]'}}
      - verify: {memory: server.buf, offset: 1001, length: 100, pattern: 1, pattern_start: 3, within: 5s}
      - verify: {memory: server.buf, length: 1001, byte: 0}
      - verify: {memory: server.buf, offset: 1101, byte: 0}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
      - {cq_read: {cq: client.cq, within: 0}, expect: {count: 0}}

  - name: a read has its data when it completes, and only the reader gets a completion
    use: [reading, both_types]
    matrix:
      op: [read, readv, readmsg]
    steps:
      - $op: {ep: client.ep, local: client.buf, offset: 3, length: 100, remote: server.buf, remote_offset: 1001, context: 5}
      - {cq_read: client.cq, expect: {op_context: 5, assert: 'result.flags == [rma, read]'}}
      - verify: {memory: client.buf, offset: 3, length: 100, pattern: 2, pattern_start: 1001}
      - verify: {memory: client.buf, length: 3, byte: 0}
      - verify: {memory: client.buf, offset: 103, byte: 0}
      - verify: {memory: server.buf, pattern: 2}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}

  - name: writes of every size around a power of two touch exactly their bytes
    use: [writing, both_types]
    resources:
      buf: {length: 1028KiB}
    steps:
      - repeat: 57
        steps:
          - fill: {memory: client.buf, length: &size '$(min((4 << i / 3) + i % 3 - 1, client.ep.max_rma_size))', pattern: $i}
          - write: {ep: client.ep, local: client.buf, length: *size, remote: server.buf}
          - cq_read: client.cq
          - verify: {memory: server.buf, length: *size, pattern: $i, within: 5s}
          - verify: {memory: server.buf, offset: *size, length: 1KiB, byte: 0}

  - name: reads of every size around a power of two touch exactly their bytes
    use: [reading, both_types]
    resources:
      buf: {length: 1028KiB}
    steps:
      - repeat: 57
        steps:
          - read: {ep: client.ep, local: client.buf, length: *size, remote: server.buf, remote_offset: $i}
          - cq_read: client.cq
          - verify: {memory: client.buf, length: *size, pattern: 2, pattern_start: $i}
          - verify: {memory: client.buf, offset: *size, length: 1KiB, byte: 0}

  - name: the vector and msg forms move long transfers exactly
    use: [reading_and_writing]
    matrix:
      form:
        variants:
          vector: {write: writev, read: readv}
          msg: {write: writemsg, read: readmsg}
    resources:
      buf: {length: 512KiB}
    steps:
      - repeat: 2
        steps:
          - fill: {memory: client.buf, pattern: $i}
          - $form.write: &long {ep: client.ep, local: client.buf, length: &bytes '$(min((4096 << 6 * i) + 1, client.ep.max_rma_size))', remote: server.buf, remote_offset: 100001}
          - cq_read: client.cq
          - verify: {memory: server.buf, offset: 100001, length: *bytes, pattern: $i, within: 5s}
          - verify: {memory: server.buf, offset: '$(min((4096 << 6 * i) + 1, client.ep.max_rma_size) + 100001)', byte: 0}
          - fill: {memory: client.buf, byte: 0}
          - $form.read: *long
          - cq_read: client.cq
          - verify: {memory: client.buf, length: *bytes, pattern: $i}

  - name: a transfer of no bytes completes and changes nothing
    use: [linked, both_types]
    matrix:
      op: [write, read]
    needs: [rma_$op]
    resources:
      ep: {caps: [rma, $op, remote_$op]}
      buf: {access: [$op, remote_$op]}
      spare: {type: mr, length: 8, access: [$op, remote_$op]}
    steps:
      - $op: {ep: client.ep, local: client.spare, remote: server.spare}
      - cq_read: client.cq
      - $op: {ep: client.ep, local: client.buf, length: 0, remote: server.buf, context: 5}
      - {cq_read: {cq: client.cq, within: 1s}, expect: {op_context: 5}}
      - verify: {memory: server.buf, byte: 0}
      - verify: {memory: client.buf, pattern: 1}

  - name: the last byte of a large region can be written and read
    use: [reading_and_writing]
    resources:
      buf: {length: 1MiB}
    steps:
      - write: {ep: client.ep, local: client.buf, offset: 9, length: 1, remote: server.buf, remote_offset: &last $(1MiB - 1)}
      - cq_read: client.cq
      - verify: {memory: server.buf, offset: *last, pattern: 1, pattern_start: 9, within: 5s}
      - verify: {memory: server.buf, length: *last, byte: 0}
      - read: {ep: client.ep, local: client.buf, length: 1, remote: server.buf, remote_offset: *last}
      - cq_read: client.cq
      - verify: {memory: client.buf, length: 1, pattern: 1, pattern_start: 9}

  - name: the key chooses among several regions
    use: [writing, one_transfer]
    resources:
      server.other: {type: mr, length: $server.buf.length, access: [remote_write]}
    steps:
      - write: {ep: client.ep, local: client.buf, remote: server.other}
      - cq_read: client.cq
      - verify: {memory: server.other, pattern: 1, within: 5s}
      - verify: {memory: server.buf, byte: 0}

  - name: a write gathers local segments
    use: [writing, both_types]
    skip:
      - &one_local_segment {when: client.ep.tx_iov_limit < 2, reason: the provider takes only one segment}
    steps:
      - writev:
          ep: client.ep
          remote: server.buf
          iov: &halves [{local: client.buf, offset: 2000, length: 33}, {local: client.buf, length: 500}]
      - cq_read: client.cq
      - verify: {memory: server.buf, offset: 33, length: 500, pattern: 1, within: 5s}
      - verify: {memory: server.buf, length: 33, pattern: 1, pattern_start: 2000, within: 5s}
      - verify: {memory: server.buf, offset: 533, byte: 0}

  - name: a read scatters over local segments
    use: [reading, both_types]
    skip: [*one_local_segment]
    steps:
      - readv: {ep: client.ep, remote: server.buf, iov: *halves}
      - cq_read: client.cq
      - verify: {memory: client.buf, offset: 2000, length: 33, pattern: 2}
      - verify: {memory: client.buf, length: 500, pattern: 2, pattern_start: 33}
      - verify: {memory: client.buf, offset: 500, length: 1500, byte: 0}

  - name: a write scatters over remote segments, each with its own key
    use: [writing, both_types]
    resources:
      server.other: {type: mr, length: 4KiB, access: [remote_write]}
    skip:
      - &one_remote_segment {when: client.ep.rma_iov_limit < 2, reason: the provider takes only one remote segment}
    steps:
      - writemsg:
          ep: client.ep
          local: client.buf
          length: 300
          rma_iov: &two_regions
            - {remote: server.other, remote_offset: 50, length: 100}
            - {remote: server.buf, length: 200}
      - cq_read: client.cq
      - verify: {memory: server.buf, length: 200, pattern: 1, pattern_start: 100, within: 5s}
      - verify: {memory: server.other, offset: 50, length: 100, pattern: 1, within: 5s}
      - verify: {memory: server.buf, offset: 200, byte: 0}
      - verify: {memory: server.other, offset: 150, byte: 0}

  - name: a read gathers remote segments, each with its own key
    use: [reading, both_types]
    resources:
      server.other: {type: mr, length: 4KiB, access: [remote_read]}
    skip: [*one_remote_segment]
    steps:
      - fill: {memory: server.other, pattern: 3}
      - readmsg: {ep: client.ep, local: client.buf, length: 300, rma_iov: *two_regions}
      - cq_read: client.cq
      - verify: {memory: client.buf, length: 100, pattern: 3, pattern_start: 50}
      - verify: {memory: client.buf, offset: 100, length: 200, pattern: 2}
      - verify: {memory: client.buf, offset: 300, byte: 0}

  - name: an injected write frees its buffer at once and gives no completion
    use: [injecting_writes, both_types]
    steps:
      - inject_write:
          ep: client.ep
          local: client.buf
          length: &most $(min(client.ep.inject_rma_size, 4000))
          remote: server.buf
          remote_offset: 17
          overwrite: 0xee
      - verify: {memory: server.buf, offset: 17, length: *most, pattern: 1, within: 5s}
      - verify: {memory: server.buf, offset: '$(17 + min(client.ep.inject_rma_size, 4000))', byte: 0}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: a write with the inject flag frees its buffer at once and completes
    use: [injecting_writes]
    steps:
      - writemsg: {ep: client.ep, local: client.buf, length: &few '$(min(32, client.ep.inject_rma_size))', remote: server.buf, flags: [inject], overwrite: 0xee, context: 5}
      - {cq_read: client.cq, expect: {op_context: 5}}
      - verify: {memory: server.buf, length: *few, pattern: 1, within: 5s}

  - name: a write with CQ data tells the target once its bytes are there
    description: fi_cq(3), data and Target Completion Semantics
    use: [notified, both_types]
    matrix:
      op: [writedata, inject_writedata, writemsg]
    skip:
      - {when: op == inject_writedata and client.ep.inject_rma_size < 32, reason: the provider injects no such write}
    steps:
      - $op:
          <<: &notifying
            ep: client.ep
            local: client.buf
            length: 32
            remote: server.buf
            remote_offset: 5
            data: &data $(0xf1e2d3c4b5a69788 >> (64 - 8 * min(client.ep.cq_data_size, 8)))
        when: op != writemsg
      - {writemsg: {<<: *notifying, flags: [remote_cq_data]}, when: op == writemsg}
      - {cq_read: server.cq, expect: {data: *data, flags: [remote_write, remote_cq_data]}}
      - verify: {memory: server.buf, offset: 5, length: 32, pattern: 1}
      - verify: {memory: server.buf, offset: 37, byte: 0}
      - {cq_read: client.cq, when: op != inject_writedata, expect: {flags: [rma, write]}}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
      - {cq_read: {cq: client.cq, within: 0}, expect: {count: 0}}

  - name: a long write with CQ data tells the target only after its last byte
    use: [notified, both_types]
    resources:
      buf: {length: '$(min(2MiB, ep.max_rma_size))'}
    steps:
      - writedata: {ep: client.ep, local: client.buf, remote: server.buf, data: 0x89abcdef}
      - {cq_read: server.cq, expect: {data: 0x89abcdef}}
      - verify: {memory: server.buf, pattern: 1}
      - cq_read: client.cq

  - name: the target's completion of a write says that it is RMA
    description: fi_cq(3), Completion Flags
    use: [notified, both_types]
    steps:
      - writedata: {ep: client.ep, local: client.buf, length: 64, remote: server.buf, data: 1}
      - {cq_read: server.cq, expect: {flags: [rma, remote_write, remote_cq_data]}}

  - name: the target's completion of a write gives its length
    description: fi_cq(3), len
    use: [notified, both_types]
    steps:
      - writedata: {ep: client.ep, local: client.buf, length: 1000, remote: server.buf, data: 1}
      - {cq_read: server.cq, as: got}
      - {skip: this release's fi_cq(3) gives len only to receives, when: got.len != 1000 and not features.write_length}
      - assert: got.len == 1000

  - name: a write with CQ data uses no receive and has no context
    description: fi_cq(3), op_context; fi_getinfo(3), FI_RX_CQ_DATA
    use: [messaging_and_writing, both_types, cq_data]
    resources:
      ep: {mode: [context, context2]}
    steps:
      - recv: {ep: server.ep, local: server.buf, offset: 2KiB, context: 7}
      - writedata: {ep: client.ep, local: client.buf, length: 64, remote: server.buf, data: 1}
      - {cq_read: server.cq, expect: {op_context: 0, flags: [remote_cq_data]}}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {op_context: 7, len: 8}}

  - name: CQ data can be written with no bytes
    use: [notified]
    steps:
      - writedata: {ep: client.ep, local: client.buf, length: 0, remote: server.buf, data: 0x77}
      - {cq_read: server.cq, expect: {data: 0x77, flags: [remote_cq_data]}}
      - cq_read: client.cq
      - verify: {memory: server.buf, byte: 0}

  - name: a read after a write sees the write where that order is granted
    description: fi_endpoint(3), FI_ORDER_RMA_RAW
    use: [reading_and_writing, both_types]
    resources:
      ep: {msg_order: [rma_raw], max_order_raw_size: 64}
      buf: {length: '$(min(4KiB, ep.max_rma_size, ep.max_order_raw_size))'}
      client.back: {type: mr, length: $client.buf.length}
    steps:
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - read: {ep: client.ep, local: client.back, remote: server.buf}
      - cq_read: {cq: client.cq, count: 2}
      - verify: {memory: client.back, pattern: 1}

  - name: the later of two writes wins where that order is granted
    description: fi_endpoint(3), FI_ORDER_RMA_WAW
    use: [writing, both_types]
    resources:
      ep: {msg_order: [rma_waw], max_order_waw_size: 64}
      buf: {length: '$(min(256KiB, ep.max_rma_size, ep.max_order_waw_size))'}
      client.later: {type: mr, length: 8, access: [write]}
    steps:
      - fill: {memory: client.later, pattern: 3}
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - write: {ep: client.ep, local: client.later, remote: server.buf, remote_offset: &tail $(server.buf.length - 8)}
      - cq_read: {cq: client.cq, count: 2}
      - verify: {memory: server.buf, length: *tail, pattern: 1, within: 5s}
      - verify: {memory: server.buf, offset: *tail, pattern: 3, within: 5s}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
      - verify: {memory: server.buf, offset: *tail, pattern: 3}

  - name: CQ data finds an earlier write done where that order is granted
    description: fi_endpoint(3), FI_ORDER_RMA_WAW
    use: [notified, both_types]
    resources:
      ep: {msg_order: [rma_waw], max_order_waw_size: 64}
      buf: {length: '$(min(256KiB, ep.max_rma_size, ep.max_order_waw_size))'}
    steps:
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - writedata: {ep: client.ep, local: client.buf, length: 8, remote: server.buf, remote_offset: *tail}
      - cq_read: server.cq
      - cq_read: {cq: client.cq, count: 2}
      - verify: {memory: server.buf, length: *tail, pattern: 1}
      - verify: {memory: server.buf, offset: *tail, pattern: 1}

  - name: a message after a write finds the write done where that order is granted
    description: fi_endpoint(3), FI_ORDER_SAW
    use: [messaging_and_writing, both_types]
    resources:
      ep: {msg_order: [saw]}
      buf: {length: '$(min(256KiB, ep.max_rma_size))'}
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 0}
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - send: {ep: client.ep, local: client.buf, length: 0}
      - cq_read: server.cq
      - verify: {memory: server.buf, pattern: 1}
      - cq_read: {cq: client.cq, count: 2}

  - name: a fenced message waits for the write before it
    description: fi_msg(3), FI_FENCE
    use: [messaging_and_writing]
    needs: [fence]
    resources:
      ep: {caps: [msg, send, recv, rma, write, remote_write, fence]}
      buf: {length: '$(min(1MiB, ep.max_rma_size))'}
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 0}
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - sendmsg: {ep: client.ep, local: client.buf, length: 0, flags: [fence]}
      - cq_read: server.cq
      - verify: {memory: server.buf, pattern: 1}
      - cq_read: {cq: client.cq, count: 2}
