rdmaspec: 1
driver: fabric
include: [fixtures.yaml]
use: [lean]
description: fi_rma(3)
fixtures:
  # server.buf holds pattern 2.
  readable:
    use: [rma_pair]
    steps:
      - fill: {memory: server.buf, pattern: 2}
      - fill: {memory: client.buf, byte: 0}
  # Under FI_RX_CQ_DATA, remote CQ data uses up a receive.
  notified:
    use: [rma_pair, with_cq_data]
    steps:
      - {recv: server.ep, when: rx_cq_data in server.ep.mode}
tests:
  - name: a write lands where it is aimed, and only the writer gets a completion
    tags: [quick]
    use: [rma_pair, reliable]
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
    use: [readable, reliable]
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
    use: [rma_pair, reliable]
    resources:
      buf: {length: 1028KiB}
    steps:
      - repeat: 57
        steps:
          - fill: {memory: client.buf, length: &size $((4 << i / 3) + i % 3 - 1), pattern: $i}
          - write: {ep: client.ep, local: client.buf, length: *size, remote: server.buf}
          - cq_read: client.cq
          - verify: {memory: server.buf, length: *size, pattern: $i, within: 5s}
          - verify: {memory: server.buf, offset: *size, length: 1KiB, byte: 0}

  - name: reads of every size around a power of two touch exactly their bytes
    use: [readable, reliable]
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
    use: [rma_pair]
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
          - $form.write: &long {ep: client.ep, local: client.buf, length: &bytes $((4096 << 6 * i) + 1), remote: server.buf, remote_offset: 100001}
          - cq_read: client.cq
          - verify: {memory: server.buf, offset: 100001, length: *bytes, pattern: $i, within: 5s}
          - verify: {memory: server.buf, offset: $((4096 << 6 * i) + 100002), byte: 0}
          - fill: {memory: client.buf, byte: 0}
          - $form.read: *long
          - cq_read: client.cq
          - verify: {memory: client.buf, length: *bytes, pattern: $i}

  - name: a transfer of no bytes completes and changes nothing
    use: [rma_pair, reliable, acquainted]
    matrix:
      op: [write, read]
    steps:
      - $op: {ep: client.ep, local: client.buf, length: 0, remote: server.buf, context: 5}
      - {cq_read: {cq: client.cq, within: 1s}, expect: {op_context: 5}}
      - verify: {memory: server.buf, byte: 0}
      - verify: {memory: client.buf, pattern: 1}
    known:
      - when: target == 'udp;ofi_rxd' and op == read
        fails: count is 0,
        reason: rxd never completes a read of no bytes

  - name: the last byte of a large region can be written and read
    use: [rma_pair]
    resources:
      buf: {length: 1MiB}
      ep: {op_flags: [delivery_complete]}
    steps:
      - write: {ep: client.ep, local: client.buf, offset: 9, length: 1, remote: server.buf, remote_offset: &last $(1MiB - 1)}
      - cq_read: client.cq
      - verify: {memory: server.buf, offset: *last, pattern: 1, pattern_start: 9, within: 5s}
      - verify: {memory: server.buf, length: *last, byte: 0}
      - read: {ep: client.ep, local: client.buf, length: 1, remote: server.buf, remote_offset: *last}
      - cq_read: client.cq
      - verify: {memory: client.buf, length: 1, pattern: 1, pattern_start: 9}

  - name: the key chooses among several regions
    use: [rma_pair]
    resources:
      server.other: {type: mr, length: 4KiB, access: [remote_write]}
    steps:
      - write: {ep: client.ep, local: client.buf, remote: server.other}
      - cq_read: client.cq
      - verify: {memory: server.other, pattern: 1, within: 5s}
      - verify: {memory: server.buf, byte: 0}

  - name: a write gathers local segments
    use: [rma_pair, reliable]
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
    use: [readable, reliable]
    skip: [*one_local_segment]
    steps:
      - readv: {ep: client.ep, remote: server.buf, iov: *halves}
      - cq_read: client.cq
      - verify: {memory: client.buf, offset: 2000, length: 33, pattern: 2}
      - verify: {memory: client.buf, length: 500, pattern: 2, pattern_start: 33}
      - verify: {memory: client.buf, offset: 500, length: 1500, byte: 0}

  - name: a write scatters over remote segments, each with its own key
    use: [rma_pair, reliable]
    resources:
      server.other: {type: mr, length: 4KiB, access: [remote_read, remote_write]}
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
    use: [readable, reliable]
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
    use: [rma_pair, reliable]
    steps:
      - inject_write:
          ep: client.ep
          local: client.buf
          length: &most $(min(client.ep.inject_size, 4000))
          remote: server.buf
          remote_offset: 17
          overwrite: 0xee
      - verify: {memory: server.buf, offset: 17, length: *most, pattern: 1, within: 5s}
      - verify: {memory: server.buf, offset: '$(17 + min(client.ep.inject_size, 4000))', byte: 0}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: a write with the inject flag frees its buffer at once and completes
    use: [rma_pair]
    steps:
      - writemsg: {ep: client.ep, local: client.buf, length: 32, remote: server.buf, flags: [inject], overwrite: 0xee, context: 5}
      - {cq_read: client.cq, expect: {op_context: 5}}
      - verify: {memory: server.buf, length: 32, pattern: 1, within: 5s}

  - name: a write with CQ data tells the target once its bytes are there
    description: fi_cq(3), data and Target Completion Semantics
    use: [notified, reliable]
    matrix:
      op: [writedata, inject_writedata, writemsg]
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
    use: [notified, reliable]
    resources:
      buf: {length: 2MiB}
    steps:
      - writedata: {ep: client.ep, local: client.buf, remote: server.buf, data: 0x89abcdef}
      - {cq_read: server.cq, expect: {data: 0x89abcdef}}
      - verify: {memory: server.buf, pattern: 1}
      - cq_read: client.cq

  - name: the target's completion of a write says that it is RMA
    description: fi_cq(3), Completion Flags
    use: [notified, reliable]
    steps:
      - writedata: {ep: client.ep, local: client.buf, length: 64, remote: server.buf, data: 1}
      - {cq_read: server.cq, expect: {flags: [rma, remote_write, remote_cq_data]}}
    known:
      - when: matches(target, '^(tcp|net)') and library < '2'
        fails: flags is remote_write\|remote_cq_data,
        reason: the completion lacks FI_RMA
        url: https://github.com/ofiwg/libfabric/issues/8472

  - name: the target's completion of a write gives its length
    description: fi_cq(3), len, since libfabric 2
    use: [notified, reliable]
    steps:
      - writedata: {ep: client.ep, local: client.buf, length: 1234, remote: server.buf, data: 1}
      - {cq_read: server.cq, expect: {len: 1234}}
    known:
      - when: matches(target, '^(tcp|net)') and library < '2'
        fails: len is 0,
        reason: the completion has no length
        url: https://github.com/ofiwg/libfabric/issues/8596

  - name: a write with CQ data uses no receive and has no context
    description: fi_cq(3), op_context; fi_getinfo(3), FI_RX_CQ_DATA
    use: [rma_pair, reliable, with_cq_data]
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
      - writedata: {ep: client.ep, remote: server.buf, data: 0x77}
      - {cq_read: server.cq, expect: {data: 0x77, flags: [remote_cq_data]}}
      - cq_read: client.cq
      - verify: {memory: server.buf, byte: 0}

  - name: a read after a write sees the write where that order is granted
    description: fi_endpoint(3), FI_ORDER_RMA_RAW
    use: [rma_pair, reliable]
    resources:
      ep: {msg_order: [rma_raw], max_order_raw_size: 4KiB}
      client.back: {type: mr, length: 4KiB}
    steps:
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - read: {ep: client.ep, local: client.back, remote: server.buf}
      - {cq_read: {cq: client.cq, count: 2}, expect: {count: 2}}
      - verify: {memory: client.back, pattern: 1}

  - name: the later of two writes wins where that order is granted
    description: fi_endpoint(3), FI_ORDER_RMA_WAW
    use: [notified, reliable]
    resources:
      ep: {msg_order: [rma_waw], max_order_waw_size: 256KiB}
      buf: {length: 256KiB}
    steps:
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - writedata: {ep: client.ep, local: client.buf, length: 8, remote: server.buf, remote_offset: 255KiB}
      - cq_read: server.cq
      - {cq_read: {cq: client.cq, count: 2}, expect: {count: 2}}
      - verify: {memory: server.buf, length: 255KiB, pattern: 1}
      - verify: {memory: server.buf, offset: 255KiB, length: 8, pattern: 1}

  - name: a message after a write finds the write done where that order is granted
    description: fi_endpoint(3), FI_ORDER_SAW
    use: [rma_pair, reliable]
    resources:
      ep: {msg_order: [saw]}
      buf: {length: 256KiB}
    steps:
      - recv: server.ep
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - send: client.ep
      - cq_read: server.cq
      - verify: {memory: server.buf, pattern: 1}
      - {cq_read: {cq: client.cq, count: 2}, expect: {count: 2}}

  - name: a fenced message waits for the write before it
    description: fi_msg(3), FI_FENCE
    use: [rma_pair]
    resources:
      ep: {caps: [msg, rma, fence]}
      buf: {length: 1MiB}
    steps:
      - recv: server.ep
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - sendmsg: {ep: client.ep, flags: [fence]}
      - cq_read: server.cq
      - verify: {memory: server.buf, pattern: 1}
      - {cq_read: {cq: client.cq, count: 2}, expect: {count: 2}}
