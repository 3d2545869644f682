rdmaspec: 1
driver: fabric
include: [fixtures.yaml]
use: [lean]
description: fi_endpoint(3), fi_cancel; fi_msg(3), FI_MULTI_RECV
fixtures:
  # The buffer is far larger than any provider's default minimum.
  multi:
    peers: [client, server]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg, multi_recv], msg_order: [sas]}
      buf: {type: mr, length: 64KiB}
    steps:
      - connect: [client.ep, server.ep]
      - fill: {memory: client.buf, pattern: 1}
tests:
  - name: a cancelled receive completes with ECANCELED and takes no message
    use: [pair, reliable]
    steps:
      - recv: {ep: server.ep, local: server.buf, offset: 2KiB, context: 1}
      - cancel: {ep: server.ep, context: 1}
      - {cq_read: server.cq, expect: {errno: ECANCELED, op_context: 1, flags: [recv]}}
      - recv: {ep: server.ep, local: server.buf, length: 2KiB, context: 2}
      - send: {ep: client.ep, local: client.buf, length: 64}
      - {cq_read: server.cq, expect: {op_context: 2}}
      - verify: {memory: server.buf, offset: 64, byte: 0}

  - name: a cancelled tagged receive completes with ECANCELED and takes no message
    use: [tagged_pair]
    steps:
      - trecv: {ep: server.ep, local: server.buf, offset: 2KiB, tag: 7, context: 1}
      - cancel: {ep: server.ep, context: 1}
      - {cq_read: server.cq, expect: {errno: ECANCELED, op_context: 1, flags: [tagged, recv]}}
      - trecv: {ep: server.ep, local: server.buf, length: 2KiB, tag: 7, context: 2}
      - tsend: {ep: client.ep, local: client.buf, length: 64, tag: 7}
      - {cq_read: server.cq, expect: {op_context: 2}}
      - verify: {memory: server.buf, offset: 64, byte: 0}

  - name: cancelling one receive leaves those around it posted
    use: [pair]
    steps:
      - repeat: 3
        steps: [{recv: {ep: server.ep, local: server.buf, context: $(1 + i)}}]
      - cancel: {ep: server.ep, context: 2}
      - {cq_read: server.cq, expect: {errno: ECANCELED, op_context: 2}}
      - repeat: 2
        steps:
          - send: {ep: client.ep, local: client.buf, length: 8}
          - {cq_read: server.cq, expect: {op_context: $(1 + 2 * i)}}

  - name: cancelling a receive that has completed adds no completion
    use: [pair]
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 1}
      - recv: {ep: server.ep, local: server.buf, context: 2}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {op_context: 1}}
      - {cancel: {ep: server.ep, context: 1}, expect: {errno: [0, ENOENT]}}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}

  - name: a cancellation counts as an error on the counter
    description: fi_cntr(3), fi_cntr_readerr
    resources:
      received: {type: cntr}
      ep: {type: endpoint, ep_type: rdm, caps: [msg], rx_cntr: received}
      buf: {type: mr, length: 64}
    steps:
      - recv: {ep: ep, local: buf}
      - cancel: ep
      - {cq_read: cq, expect: {errno: ECANCELED}}
      - {cntr_readerr: {cntr: received, threshold: 1, within: 200ms}, expect: {value: 1}}
      - {cntr_read: received, expect: {value: 0}}
    known:
      - when: matches(target, '^(tcp|net|shm|sm2)|rx[md]')
        fails: 'cntr_readerr: value is 0,'
        reason: a cancelled receive is not counted as an error

  - name: a multi-receive packs messages one after another and says where each is
    use: [multi]
    steps:
      - recvmsg: {ep: server.ep, local: server.buf, flags: [multi_recv], context: 9}
      - repeat: 4
        steps:
          - send: {ep: client.ep, local: client.buf, offset: $(256 * i), length: 256}
          - cq_read: server.cq
            expect:
              op_context: 9
              len: 256
              buf: $(server.buf.addr + 256 * i)
              flags: [msg, recv]
              assert: multi_recv not in result.flags
      - verify: {memory: server.buf, length: 1KiB, pattern: 1}
      - verify: {memory: server.buf, offset: 1KiB, byte: 0}

  - name: a multi-receive is released once less than the minimum is left
    description: fi_cq(3), FI_MULTI_RECV, on the last message or in a completion of its own
    peers: [client, server]
    matrix:
      enabled: [false, true]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg, multi_recv], enable: $enabled}
      buf: {type: mr, length: 8KiB}
    steps:
      - setopt: {ep: server.ep, optname: min_multi_recv, optval: 3KiB}
      - connect: [client.ep, server.ep]
      - recvmsg: {ep: server.ep, local: server.buf, length: 4KiB, flags: [multi_recv], context: 9}
      - recv: {ep: server.ep, local: server.buf, offset: 4KiB, context: 10}
      - send: {ep: client.ep, local: client.buf, length: 1016}
      - {cq_read: server.cq, expect: {op_context: 9, flags: {not: [multi_recv]}}}
      - send: {ep: client.ep, local: client.buf, length: 16}
      - {cq_read: server.cq, as: last, expect: {op_context: 9, len: 16}}
      - cq_read: server.cq
        when: multi_recv not in last.flags
        expect: {op_context: 9, flags: [multi_recv]}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {op_context: 10, len: 8}}
    known:
      - when: '(target == ''sm2'' or target == ''shm'' and library < ''2'') and enabled == ''false'''
        fails: '(setopt on server|teardown on client): crashed with SIGSEGV'
        reason: the option is kept in a receive context that does not exist yet
        url: https://github.com/ofiwg/libfabric/issues/10591
      - when: '(target == ''shm'' or matches(target, ''rxm'')) and library >= ''2'' and enabled == ''true'''
        fails: len is 0, expected 16|flags is .*multi_recv, expected not
        reason: the option is accepted and ignored once the endpoint is enabled

  - name: a multi-receive takes messages that were waiting
    use: [multi]
    resources:
      ep: {resource_mgmt: enabled}
    steps:
      - repeat: 3
        steps: [{send: {ep: client.ep, local: client.buf, offset: $(64 * i), length: 64}}]
      - {cq_read: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - recvmsg: {ep: server.ep, local: server.buf, flags: [multi_recv], context: 9}
      - repeat: 3
        steps:
          - {cq_read: server.cq, expect: {op_context: 9, len: 64, buf: $(server.buf.addr + 64 * i)}}
      - verify: {memory: server.buf, length: 192, pattern: 1}

  - name: multi_recv among the default flags makes a plain receive a multi-receive
    use: [multi]
    resources:
      ep: {rx_op_flags: [multi_recv]}
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 9}
      - repeat: 2
        steps:
          - send: {ep: client.ep, local: client.buf, offset: $(64 * i), length: 64}
          - {cq_read: server.cq, expect: {op_context: 9, buf: $(server.buf.addr + 64 * i)}}
      - verify: {memory: server.buf, length: 128, pattern: 1}

  - name: cancelling a multi-receive says that its buffer is released
    description: fi_cq(3), FI_MULTI_RECV
    use: [multi]
    steps:
      - recvmsg: {ep: server.ep, local: server.buf, flags: [multi_recv], context: 9}
      - cancel: {ep: server.ep, context: 9}
      - {cq_read: server.cq, expect: {errno: ECANCELED, op_context: 9, flags: [multi_recv]}}
    known:
      - when: matches(target, 'sockets|rxd') or matches(target, 'net|rxm') and library < '2'
        fails: flags is msg\|recv, expected multi_recv
        reason: the completion lacks FI_MULTI_RECV
        url: https://github.com/ofiwg/libfabric/issues/10734

  - name: a receive without the flag takes one message even where multi_recv is granted
    use: [multi]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 2KiB, context: 1}
      - recv: {ep: server.ep, local: server.buf, offset: 2KiB, context: 2}
      - repeat: 2
        steps:
          - send: {ep: client.ep, local: client.buf, length: 8}
          - {cq_read: server.cq, expect: {op_context: $(1 + i)}}
