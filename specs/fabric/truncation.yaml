rdmaspec: 1
driver: fabric
include: [fixtures.yaml]
description: fi_cq(3), olen; fi_errno(3), FI_ETRUNC
fixtures:
  overflow:
    use: [pair]
    matrix:
      kind:
        variants:
          untagged: {cap: msg, send: send, recv: recv}
          tagged: {cap: tagged, send: tsend, recv: trecv}
    resources:
      ep: {caps: [$kind.cap], resource_mgmt: enabled}
      buf: {length: 64KiB}
  short_overflow:
    use: [overflow, reliable]
    steps:
      - $kind.recv: {ep: server.ep, local: server.buf, length: 4, tag: 7, context: 11}
      - $kind.send: {ep: client.ep, local: client.buf, length: 8, tag: 7}
  long_overflow:
    use: [overflow]
    steps:
      - $kind.recv: {ep: server.ep, local: server.buf, length: 1000, tag: 7, context: 11}
      - $kind.send: {ep: client.ep, local: client.buf, tag: 7}
tests:
  - name: a message that is too long fails its receive and stays within the buffer
    use: [short_overflow]
    steps:
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, op_context: 11, flags: [recv]}}
      - verify: {memory: server.buf, offset: 4, byte: 0}

  - name: a truncation says how much was placed and how much was lost
    use: [short_overflow]
    steps:
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, len: 4, olen: 4}}
      - verify: {memory: server.buf, length: 4, pattern: 1}

  - name: the message after a truncated one arrives
    description: A reliable datagram endpoint has no connection for the error to end.
    use: [overflow]
    steps:
      - $kind.recv: {ep: server.ep, local: server.buf, length: 4, tag: 7}
      - $kind.send: {ep: client.ep, local: client.buf, length: 8, tag: 7}
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC}}
      - &receive_next
        $kind.recv: {ep: server.ep, local: server.buf, offset: 2KiB, tag: 8, context: 12}
      - &send_next
        $kind.send: {ep: client.ep, local: client.buf, length: 100, tag: 8}
      - &next_completes {cq_read: server.cq, expect: {op_context: 12, len: 100}}
      - verify: {memory: server.buf, offset: 2KiB, length: 100, pattern: 1}

  - name: a long message into a short buffer is truncated too
    use: [long_overflow]
    steps:
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, op_context: 11}}
      - verify: {memory: server.buf, offset: 1000, byte: 0}

  - name: the message after a truncated long one arrives
    use: [long_overflow]
    steps:
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC}}
      - *receive_next
      - *send_next
      - *next_completes

  - name: a message that waited is truncated by one byte like any other
    use: [overflow]
    steps:
      - $kind.send: {ep: client.ep, local: client.buf, length: 101, tag: 7}
      - {cq_read: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - $kind.recv: {ep: server.ep, local: server.buf, length: 100, tag: 7}
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, len: 100, olen: 1}}
      - verify: {memory: server.buf, length: 100, pattern: 1}
      - verify: {memory: server.buf, offset: 100, byte: 0}

  - name: a truncated tagged message still reports its tag
    use: [tagged_pair]
    steps:
      - trecv: {ep: server.ep, local: server.buf, length: 4, tag: 0x1200, ignore: 0xff}
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 0x12cd}
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, tag: 0x12cd, flags: [tagged, recv]}}
