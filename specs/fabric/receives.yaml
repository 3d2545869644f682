rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_endpoint(3), fi_cancel; fi_msg(3), FI_MULTI_RECV
fixtures:
  # The buffer is far larger than any provider's default minimum.
  multi:
    use: [messaging]
    needs: [multi_recv]
    resources:
      ep: {caps: [msg, multi_recv]}
      buf: {length: 64KiB}
tests:
  - name: a cancelled receive completes with ECANCELED and takes no message
    use: [messaging, both_types]
    steps:
      - recv: {ep: server.ep, local: server.buf, offset: 2KiB, context: 1}
      - {cancel: {ep: server.ep, context: 1}, optional: true}
      - {cq_read: server.cq, expect: {errno: ECANCELED, op_context: 1, flags: [recv]}}
      - recv: {ep: server.ep, local: server.buf, length: 2KiB, context: 2}
      - send: {ep: client.ep, local: client.buf, length: 64}
      - {cq_read: server.cq, expect: {op_context: 2}}
      - verify: {memory: server.buf, offset: 64, byte: 0}

  - name: a cancelled tagged receive completes with ECANCELED and takes no message
    use: [tagging]
    steps:
      - trecv: {ep: server.ep, local: server.buf, offset: 2KiB, tag: 7, context: 1}
      - {cancel: {ep: server.ep, context: 1}, optional: true}
      - {cq_read: server.cq, expect: {errno: ECANCELED, op_context: 1, flags: [tagged, recv]}}
      - trecv: {ep: server.ep, local: server.buf, length: 2KiB, tag: 7, context: 2}
      - tsend: {ep: client.ep, local: client.buf, length: 64, tag: 7}
      - {cq_read: server.cq, expect: {op_context: 2}}
      - verify: {memory: server.buf, offset: 64, byte: 0}

  - name: cancelling one receive leaves those around it posted
    use: [messaging]
    steps:
      - repeat: 3
        steps: [{recv: {ep: server.ep, local: server.buf, context: $(1 + i)}}]
      - {cancel: {ep: server.ep, context: 2}, optional: true}
      - {cq_read: server.cq, expect: {errno: ECANCELED, op_context: 2}}
      - repeat: 2
        steps:
          - send: {ep: client.ep, local: client.buf, length: 8}
          - {cq_read: server.cq, expect: {op_context: $(1 + 2 * i)}}

  - name: cancelling a receive that has completed adds no completion
    use: [messaging]
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 1}
      - recv: {ep: server.ep, local: server.buf, context: 2}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {op_context: 1}}
      - {cancel: {ep: server.ep, context: 1}, optional: true, expect: {errno: [0, ENOENT]}}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}

  - name: a cancellation counts as an error on the counter
    description: >-
      fi_cntr(3). Disputable: one passage says that an error "may" count and another that it "will",
      and fi_cancel promises only an entry in the queue.
    needs: [rdm, untagged]
    resources:
      received: {type: cntr, wait_obj: none}
      ep: {type: endpoint, ep_type: rdm, caps: [msg], rx_cntr: received}
      buf: {type: mr, length: 64}
    steps:
      - recv: {ep: ep, local: buf}
      - {cancel: ep, optional: true}
      - {cq_read: cq, expect: {errno: ECANCELED}}
      - cntr_readerr: {cntr: received, threshold: 1, within: 200ms}
        expect: [{when: profile.strict_reading, value: 1}, {value: [0, 1]}]
      - {cntr_read: received, expect: {value: 0}}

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
    needs: [rdm, multi_recv, {feature: late_options, when: enabled == 'true'}]
    peers: [client, server]
    matrix:
      enabled: [false, true]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg, multi_recv], enable: $enabled}
      buf: {type: mr, length: 8KiB}
    steps:
      - {setopt: {ep: server.ep, optname: min_multi_recv, optval: 3KiB}, optional: true}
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

  - name: a multi-receive takes messages that were waiting
    use: [multi]
    resources:
      ep: {resource_mgmt: enabled, msg_order: [sas]}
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
    description: fi_cq(3), FI_MULTI_RECV. Disputable, since the flag is defined for a buffer that was consumed.
    use: [multi]
    steps:
      - recvmsg: {ep: server.ep, local: server.buf, flags: [multi_recv], context: 9}
      - {cancel: {ep: server.ep, context: 9}, optional: true}
      - cq_read: server.cq
        expect:
          - {when: profile.strict_reading, errno: ECANCELED, op_context: 9, flags: [multi_recv]}
          - {errno: ECANCELED, op_context: 9}

  - name: a receive without the flag takes one message even where multi_recv is granted
    use: [multi]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 2KiB, context: 1}
      - recv: {ep: server.ep, local: server.buf, offset: 2KiB, context: 2}
      - repeat: 2
        steps:
          - send: {ep: client.ep, local: client.buf, length: 8}
          - {cq_read: server.cq, expect: {op_context: $(1 + i)}}
