rdmaspec: 1
driver: fabric
include: [fixtures.yaml]
use: [lean, truncating]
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

  - name: a truncation says how much was lost
    use: [short_overflow]
    steps:
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, olen: 4}}
    known:
      - &no_lengths
        when: target in ['tcp', 'net'] or target == 'tcp;ofi_rxm' and library < '2' or target == 'shm' and library >= '2'
        fails: o?len is 0,
        reason: len and olen are 0
        url: https://github.com/ofiwg/libfabric/issues/8274

  - name: a truncation says how much was placed
    description: fi_cq(3), len
    use: [short_overflow]
    steps:
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, len: 4}}
      - verify: {memory: server.buf, length: 4, pattern: 1}
    known:
      - *no_lengths
      - when: target in ['sockets', 'net;ofi_rxm'] or matches(target, 'rxm') and library >= '2'
        fails: len is 8, expected 4
        reason: len is the length of the message, not of what was placed

  - name: the message after a truncated one arrives
    description: A reliable datagram endpoint has no connection for the error to end.
    use: [overflow, acquainted]
    resources:
      ep: {caps: [msg, $kind.cap], msg_order: [sas]}
    steps:
      - $kind.recv: {ep: server.ep, local: server.buf, length: 4, tag: 7}
      - &receive_next
        $kind.recv: {ep: server.ep, local: server.buf, offset: 2KiB, tag: 7, context: 12}
      - pause: server
      - $kind.send: {ep: client.ep, local: client.buf, length: 8, tag: 7}
      - &send_next
        $kind.send: {ep: client.ep, local: client.buf, length: 100, tag: 7}
      - resume: server
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC}}
      - &next_completes {cq_read: {cq: server.cq, within: 1s}, expect: {op_context: 12, len: 100}}
      - verify: {memory: server.buf, offset: 2KiB, length: 100, pattern: 1}
    known:
      - when: target in ['net', 'tcp;ofi_rxm'] and library < '2'
        fails: count is 0,
        reason: the next message is lost
        url: https://github.com/ofiwg/libfabric/issues/8274

  - name: after a truncation, a connection goes on or says that it has ended
    description: fi_domain(3), Resource Management; fi_cm(3), FI_SHUTDOWN
    use: [pair]
    resources:
      ep: {ep_type: msg}
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 4}
      - recv: {ep: server.ep, local: server.buf, context: 12}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {send: {ep: client.ep, local: client.buf, length: 100}, expect: {errno: [0, {not: 0}]}}
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC}}
      - {cq_read: {cq: server.cq, within: 1s}, as: next, expect: {errno: [0, ECANCELED], op_context: 12}}
      - {eq_read: server.eq, when: next.errno != 0, expect: {event: shutdown}}

  - name: a long message into a short buffer is truncated too
    use: [long_overflow]
    steps:
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, op_context: 11}}
      - verify: {memory: server.buf, offset: 1000, byte: 0}
      - &send_ends {cq_read: client.cq, expect: {errno: [0, {not: 0}]}}
    known:
      - &long_hangs
        when: target in ['shm', 'sm2']
        fails: timed out
        reason: the receiver hangs inside the library
        timeout: 200ms
      - &long_crashes
        when: target == 'net;ofi_rxm'
        fails: crashed with SIGSEGV
        reason: the receiver crashes

  - name: the message after a truncated long one arrives
    use: [long_overflow]
    steps:
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC}}
      - *send_ends
      - *receive_next
      - *send_next
      - *next_completes
    known:
      - *long_hangs
      - *long_crashes
      - when: matches(target, 'rxm') and library >= '2'
        fails: 'errno is FI_ETRUNC, expected 0|count is 0,|teardown on server: crashed with SIGSEGV'
        reason: the rest of the long message takes the next receive, and fi_close may crash

  - name: a message that waited is truncated by one byte like any other
    use: [overflow]
    steps:
      - $kind.send: {ep: client.ep, local: client.buf, length: 101, tag: 7}
      - {cq_read: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - $kind.recv: {ep: server.ep, local: server.buf, length: 100, tag: 7}
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, len: 100, olen: 1}}
      - verify: {memory: server.buf, length: 100, pattern: 1}
      - verify: {memory: server.buf, offset: 100, byte: 0}
    known:
      - when: '(target == ''net'' or target == ''tcp'' and library >= ''2'') or target == ''shm'' and library >= ''2'''
        fails: o?len is 0,
        reason: len and olen are 0
      - when: target == 'sockets' or matches(target, 'rxm')
        fails: len is 101, expected 100
        reason: len is the length of the message, not of what was placed

  - name: a truncated tagged message still reports its tag
    use: [tagged_pair]
    steps:
      - trecv: {ep: server.ep, local: server.buf, length: 4, tag: 0x1200, ignore: 0xff}
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 0x12cd}
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC, tag: 0x12cd, flags: [tagged, recv]}}
    known:
      - when: target == 'shm' and library >= '2'
        fails: tag is 0x1200,
        reason: the error has the receive's tag, not the message's

  - name: the vector and msg forms of receive stay within their buffers too
    use: [pair]
    matrix:
      form: [recvv, recvmsg]
    steps:
      - $form: {ep: server.ep, local: server.buf, length: 7}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {errno: FI_ETRUNC}}
      - verify: {memory: server.buf, offset: 7, byte: 0}
