rdmaspec: 1
driver: fabric
include: [fixtures.yaml]
use: [lean]
description: fi_endpoint(3), FI_EP_DGRAM. Lengths and offsets allow for the provider's message prefix.
fixtures:
  datagrams:
    use: [pair]
    resources:
      ep: {ep_type: dgram}
      buf: {length: 16KiB}
tests:
  - name: a datagram arrives whole, and each side gets one completion
    tags: [quick]
    use: [datagrams]
    matrix:
      form:
        variants:
          plain: {send: send, recv: recv}
          vector: {send: sendv, recv: recvv}
          msg: {send: sendmsg, recv: recvmsg}
    steps:
      - $form.recv: {ep: server.ep, local: server.buf, length: 1KiB, context: 11}
      - $form.send: {ep: client.ep, local: client.buf, length: &size $(client.ep.msg_prefix_size + 100), context: 22}
      - {cq_read: server.cq, expect: {op_context: 11, len: *size, flags: [recv]}}
      - {cq_read: client.cq, expect: {op_context: 22, flags: [send]}}
      - &payload
        verify: {memory: server.buf, offset: &prefix $server.ep.msg_prefix_size, length: 100, pattern: 1, pattern_start: *prefix}
      - verify: {memory: server.buf, offset: *size, byte: 0}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}

  - name: a datagram's completions say that it is a message
    description: fi_cq(3), Completion Flags
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 1KiB}
      - send: {ep: client.ep, local: client.buf, length: *size}
      - {cq_read: server.cq, expect: {flags: [msg, recv]}}
      - {cq_read: client.cq, expect: {flags: [msg, send]}}
    known:
      - when: target == 'udp'
        fails: flags is recv,
        reason: udp leaves FI_MSG out of its completions

  - name: an empty datagram arrives
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 1KiB}
      - send: {ep: client.ep, local: client.buf, length: *prefix}
      - {cq_read: server.cq, expect: {len: *prefix}}

  - name: the longest datagram arrives
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf, length: &longest '$(min(client.ep.max_msg_size, 16KiB))'}
      - {cq_read: server.cq, expect: {len: *longest}}
      - verify: {memory: server.buf, offset: '$(min(client.ep.max_msg_size, 16KiB) - 64)', length: 64, pattern: 1, pattern_start: '$(min(client.ep.max_msg_size, 16KiB) - 64)'}

  - name: an injected datagram frees its buffer at once and gives no completion
    use: [datagrams]
    skip:
      - {when: client.ep.inject_size < client.ep.msg_prefix_size + 100, reason: the provider injects too little}
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 1KiB}
      - inject: {ep: client.ep, local: client.buf, length: *size, overwrite: 0xee}
      - {cq_read: server.cq, expect: {len: *size}}
      - *payload
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: datagrams keep their boundaries
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 1KiB}
      - recv: {ep: server.ep, local: server.buf, offset: 1KiB, length: 1KiB}
      - send: {ep: client.ep, local: client.buf, length: *size}
      - send: {ep: client.ep, local: client.buf, length: *size}
      - {cq_read: server.cq, expect: {len: *size}}
      - {cq_read: server.cq, expect: {len: *size}}

  - name: a datagram that is too long stays within the buffer
    description: fi_domain(3), Resource Management, where it may be truncated or dropped
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: *size}
      - send: {ep: client.ep, local: client.buf, length: 500}
      - {cq_read: {cq: server.cq, within: 100ms}, expect: {errno: [0, {not: 0}], count: [0, 1]}}
      - verify: {memory: server.buf, offset: *size, byte: 0}
