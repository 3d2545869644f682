rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: >-
  fi_cq(3), olen; fi_errno(3), FI_ETRUNC; fi_domain(3), Rx Buffer Overrun, where a provider may also
  fail the receive with an error of its own.
fixtures:
  overflow:
    use: [linked]
    matrix:
      kind:
        variants:
          untagged: {cap: msg, feature: untagged, send: send, recv: recv}
          tagged: {cap: tagged, feature: tagged, send: tsend, recv: trecv}
    needs: [$kind.feature]
    resources:
      ep: {caps: [$kind.cap]}
    steps:
      # A message that just fits arrives, and a provider that connects lazily has then done so.
      - $kind.recv: {ep: server.ep, local: server.buf, length: 4}
      - $kind.send: {ep: client.ep, local: client.buf, length: 4}
      - {cq_read: server.cq, expect: {len: 4}}
      - cq_read: client.cq
      - verify: {memory: server.buf, length: 4, pattern: 1}
      - fill: {memory: server.buf, byte: 0}
  short_overflow:
    use: [overflow, both_types]
    steps:
      - $kind.recv: {ep: server.ep, local: server.buf, length: 4, context: 11}
      - $kind.send: {ep: client.ep, local: client.buf, length: 8}
  long_overflow:
    use: [overflow]
    resources:
      buf: {length: 64KiB}
    steps:
      - $kind.recv: {ep: server.ep, local: server.buf, length: 1000, context: 11}
      - $kind.send: {ep: client.ep, local: client.buf, length: '$(min(64KiB, client.ep.max_send_size, client.ep.max_tagged_size))'}
  surviving:
    needs: [rdm]
    resources:
      ep: {ep_type: rdm}
tests:
  - name: a message that is too long fails its receive and stays within the buffer
    use: [short_overflow]
    steps:
      - &cut
        cq_read: server.cq
        as: cut
        expect:
          - {when: profile.strict_reading or result.errno == 0, errno: FI_ETRUNC}
          - {errno: {not: 0}}
      - assert: cut.op_context == 11 and recv in cut.flags
      - verify: {memory: server.buf, offset: 4, byte: 0}

  - name: a truncation says how much was lost
    use: [short_overflow]
    steps:
      - *cut
      - &only_truncated {skip: 'the provider fails such a receive, and does not truncate', when: cut.errno != FI_ETRUNC}
      - assert: cut.olen == 4

  - name: a truncation says how much was placed
    description: >-
      fi_cq(3), len. Disputable: the page says so, but providers that set it give the message's length.
    use: [short_overflow]
    steps:
      - *cut
      - *only_truncated
      - assert: cut.len == 4 or cut.len == 8 and not profile.strict_reading
      - verify: {memory: server.buf, length: 4, pattern: 1}

  - name: the message after a truncated one arrives
    description: A reliable datagram endpoint has no connection for the error to end.
    use: [overflow, surviving]
    resources:
      ep: {msg_order: [sas]}
    steps:
      - $kind.recv: {ep: server.ep, local: server.buf, length: 4}
      - &receive_next
        $kind.recv: {ep: server.ep, local: server.buf, offset: 2KiB, context: 12}
        expect: &unless_disabled [{when: not features.survives_errors, errno: [0, {not: 0}]}]
      - pause: server
      - $kind.send: {ep: client.ep, local: client.buf, length: 8}
      - &send_next
        $kind.send: {ep: client.ep, local: client.buf, length: 100}
        expect: *unless_disabled
      - resume: server
      # fi_cq(3) keeps errors in a queue of their own, so the next message's completion may come first.
      - &cut_or_next
        cq_read: server.cq
        as: first
        expect:
          - {when: result.errno == 0 and result.count == 1 and result.op_context == 12, len: 100}
          - {when: profile.strict_reading or result.errno == 0, errno: FI_ETRUNC}
          - {errno: {not: 0}}
      - &cut_if_overtaken {<<: *cut, when: first.errno == 0}
      - cq_read: {cq: server.cq, within: 1s}
        when: first.errno != 0
        as: next
        expect: &next_completes
          - {when: features.survives_errors or result.count == 1 and result.errno == 0, op_context: 12, len: 100}
          - {errno: [0, {not: 0}], count: [0, 1]}
      - skip: &disabled this release's fi_domain(3) lets a truncation disable the endpoint
        when: first.errno != 0 and (next.count == 0 or next.errno != 0)
      - verify: {memory: server.buf, offset: 2KiB, length: 100, pattern: 1}

  - name: after a truncation, a connection goes on or says that it has ended
    description: fi_domain(3), Resource Management; fi_cm(3), FI_SHUTDOWN
    use: [messaging, acquainted]
    needs: [msg]
    resources:
      ep: {ep_type: msg}
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 4}
      - recv: {ep: server.ep, local: server.buf, context: 12}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {send: {ep: client.ep, local: client.buf, length: 100}, expect: {errno: [0, {not: 0}]}}
      - *cut_or_next
      - *cut_if_overtaken
      - {cq_read: {cq: server.cq, within: 1s}, when: first.errno != 0, as: next, expect: {errno: [0, ECANCELED], op_context: 12}}
      - {eq_read: server.eq, when: first.errno != 0 and next.errno != 0, expect: {event: shutdown}}

  - name: a long message into a short buffer is truncated too
    use: [long_overflow]
    steps:
      - *cut
      - assert: cut.op_context == 11
      - verify: {memory: server.buf, offset: 1000, byte: 0}
      - &send_ends {cq_read: client.cq, expect: {errno: [0, {not: 0}]}}

  - name: the message after a truncated long one arrives
    use: [long_overflow, surviving]
    steps:
      - *cut
      - *send_ends
      - *receive_next
      - *send_next
      - {cq_read: {cq: server.cq, within: 1s}, as: next, expect: *next_completes}
      - {skip: *disabled, when: next.count == 0 or next.errno != 0}

  - name: a message that waited is truncated by one byte like any other
    use: [overflow]
    needs: [resource_mgmt]
    resources:
      ep: {resource_mgmt: enabled}
    steps:
      - $kind.send: {ep: client.ep, local: client.buf, length: 101}
      - {cq_read: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - $kind.recv: {ep: server.ep, local: server.buf, length: 100}
      - *cut
      - verify: {memory: server.buf, offset: 100, byte: 0}
      - *only_truncated
      - assert: cut.olen == 1
      - assert: cut.len == 100 or cut.len == 101 and not profile.strict_reading
      - verify: {memory: server.buf, length: 100, pattern: 1}

  - name: a truncated tagged message still reports its tag
    use: [tagging]
    steps:
      - trecv: {ep: server.ep, local: server.buf, length: 4, tag: 0x1200, ignore: 0xff}
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 0x12cd}
      - *cut
      - *only_truncated
      - assert: cut.tag == 0x12cd and tagged in cut.flags and recv in cut.flags

  - name: the vector and msg forms of receive stay within their buffers too
    use: [messaging, acquainted]
    matrix:
      form: [recvv, recvmsg]
    steps:
      - $form: {ep: server.ep, local: server.buf, length: 7}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - *cut
      - verify: {memory: server.buf, offset: 7, byte: 0}
