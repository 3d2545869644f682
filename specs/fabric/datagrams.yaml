rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_endpoint(3), FI_EP_DGRAM. Lengths and offsets allow for the provider's message prefix.
fixtures:
  datagrams:
    use: [pair]
    needs: [dgram, untagged]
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
      - $form.send: {ep: client.ep, local: client.buf, length: &sent $(client.ep.tx_prefix_size + 100), context: 22}
      - {cq_read: server.cq, expect: {op_context: 11, len: &received $(server.ep.rx_prefix_size + 100), flags: [recv]}}
      - {cq_read: client.cq, expect: {op_context: 22, flags: [send]}}
      - &payload
        verify: {memory: server.buf, offset: $server.ep.rx_prefix_size, length: 100, pattern: 1, pattern_start: $client.ep.tx_prefix_size}
      - verify: {memory: server.buf, offset: *received, byte: 0}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}

  - name: a datagram's completions say that it is a message
    description: >-
      fi_cq(3), Completion Flags. Disputable: FI_SEND and FI_RECV only "may be combined" with FI_MSG.
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 1KiB}
      - send: {ep: client.ep, local: client.buf, length: *sent}
      - cq_read: server.cq
        expect:
          - {when: profile.strict_reading, flags: [msg, recv]}
          - {assert: 'result.flags in [[msg, recv], [recv]]'}
      - cq_read: client.cq
        expect:
          - {when: profile.strict_reading, flags: [msg, send]}
          - {assert: 'result.flags in [[msg, send], [send]]'}

  - name: an empty datagram arrives
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 1KiB}
      - send: {ep: client.ep, local: client.buf, length: $client.ep.tx_prefix_size}
      - {cq_read: server.cq, expect: {len: $server.ep.rx_prefix_size}}

  - name: the longest datagram arrives
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf, length: '$(min(client.ep.max_send_size, 8KiB))'}
      - cq_read: server.cq
        as: got
        expect:
          assert: result.len - server.ep.rx_prefix_size == min(client.ep.max_send_size, 8KiB) - client.ep.tx_prefix_size
      - verify:
          memory: server.buf
          offset: $server.ep.rx_prefix_size
          length: $(got.len - server.ep.rx_prefix_size)
          pattern: 1
          pattern_start: $client.ep.tx_prefix_size

  - name: an injected datagram frees its buffer at once and gives no completion
    use: [datagrams]
    skip:
      - {when: client.ep.inject_send_size < client.ep.tx_prefix_size + 100, reason: the provider injects too little}
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 1KiB}
      - inject: {ep: client.ep, local: client.buf, length: *sent, overwrite: 0xee}
      - {cq_read: server.cq, expect: {len: *received}}
      - *payload
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: datagrams keep their boundaries
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 1KiB}
      - recv: {ep: server.ep, local: server.buf, offset: 1KiB, length: 1KiB}
      - send: {ep: client.ep, local: client.buf, length: *sent}
      - send: {ep: client.ep, local: client.buf, length: *sent}
      - {cq_read: server.cq, expect: {len: *received}}
      - {cq_read: server.cq, expect: {len: *received}}

  - name: a datagram that is too long stays within the buffer
    description: fi_domain(3), Resource Management, where it may be truncated or dropped
    use: [datagrams]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: *received}
      - send: {ep: client.ep, local: client.buf, length: 500}
      - {cq_read: {cq: server.cq, within: 100ms}, expect: {errno: [0, {not: 0}], count: [0, 1]}}
      - verify: {memory: server.buf, offset: *received, byte: 0}
