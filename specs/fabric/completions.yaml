rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_cq(3)
fixtures:
  two_queues:
    resources:
      sent: {type: cq}
      received: {type: cq}
  split_pair:
    use: [two_queues, linked]
    resources:
      ep: {tx_cq: sent, rx_cq: received}
  waitable:
    resources:
      queue: {type: cq, wait_obj: unspec}
      ep: {type: endpoint, cq: queue}
  waitable_pair:
    use: [waitable, messaging]
    resources:
      ep: {cq: queue}
  data_queue:
    resources:
      queue: {type: cq, format: data}
  descriptor:
    resources:
      queue: {type: cq, wait_obj: fd}
  selective:
    resources:
      ep: {selective_completion: [transmit]}
tests:
  - name: each format gives its own fields and no more bytes
    needs: [untagged]
    matrix:
      format: [context, msg, data, tagged]
    peers: [client, server]
    resources:
      queue: {type: cq, format: $format}
      ep: {type: endpoint, caps: [msg], cq: queue}
      buf: {type: mr, length: 256}
    steps:
      - connect: [client.ep, server.ep]
      - repeat: 3
        steps:
          - recv: {ep: server.ep, local: server.buf, context: $(1 + i)}
          - send: {ep: client.ep, local: client.buf, length: 200}
      - cq_read: {cq: client.queue, count: 3}
      - cq_read: {cq: server.queue, count: 3}
        expect:
          - {when: format != context, len: 200, flags: [recv]}
        as: got
      - {assert: 'got.op_contexts.0 == 1 and got.op_context == 3', when: sas in server.ep.msg_order}

  - name: the data format carries remote CQ data
    use: [data_queue, messaging, cq_data]
    resources:
      ep: {cq: queue}
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - senddata: {ep: client.ep, local: client.buf, length: 64, data: 0x89abcdef}
      - {cq_read: server.queue, expect: {len: 64, data: 0x89abcdef}}

  - name: an empty queue gives nothing, and has no error either
    use: [alone]
    steps:
      - {cq_read: {cq: cq, within: 0}, expect: {count: 0}}
      - {cq_readerr: {cq: cq, within: 0}, expect: {count: 0}}

  - name: a queue opens at any reasonable size
    steps:
      - repeat: 13
        steps:
          - {create: {type: cq, size: $(1 << i)}, as: queue}
          - destroy: queue

  - name: a queue with an unknown format is refused
    steps:
      - {create: {type: cq, format: 99}, expect: {errno: {not: 0}}}

  - name: a read takes no more completions than it asks for, and loses none
    description: fi_cq(3). The driver fails any completion that comes twice.
    use: [messaging]
    steps:
      - repeat: 7
        steps:
          - recv: {ep: server.ep, local: server.buf}
          - sendmsg: {ep: client.ep, local: client.buf, length: 8}
      - cq_read: {cq: client.cq, count: 7}
      - {cq_read: {cq: server.cq, count: 2}, expect: [{when: &ordered sas in server.ep.msg_order, op_contexts: [1, 2]}]}
      - {cq_read: {cq: server.cq, count: 4}, expect: [{when: *ordered, op_contexts: [3, 4, 5, 6]}]}
      - {cq_read: server.cq, expect: [{when: *ordered, op_context: 7}]}
      - {cq_read: {cq: server.cq, within: 0}, expect: {count: 0}}

  - name: sends and receives complete on their own queues
    description: fi_endpoint(3), fi_ep_bind
    use: [split_pair, messaging, both_types]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.received, expect: {flags: [recv]}}
      - {cq_read: client.sent, expect: {flags: [send]}}
      - {cq_read: {cq: server.sent, within: 0}, expect: {count: 0}}
      - {cq_read: {cq: client.received, within: 0}, expect: {count: 0}}

  - name: remote CQ data completes on the receive queue
    description: fi_endpoint(3), fi_ep_bind, FI_RECV
    use: [split_pair, messaging_and_writing, cq_data]
    steps:
      - {recv: {ep: server.ep, local: server.buf}, when: rx_cq_data in server.ep.mode}
      - writedata: {ep: client.ep, local: client.buf, length: 64, remote: server.buf, data: 3}
      - {cq_read: server.received, expect: {data: 3}}
      - cq_read: client.sent

  - name: a full queue loses no completion
    description: fi_domain(3), Resource Management, Rx CQ
    needs: [rdm, untagged, resource_mgmt]
    peers: [client, server]
    resources:
      server.small: {type: cq, size: 4}
      server.ep: {type: endpoint, ep_type: rdm, caps: [msg], resource_mgmt: enabled, rx_cq: small}
      client.ep: {type: endpoint, ep_type: rdm, caps: [msg], resource_mgmt: enabled}
      buf: {type: mr, length: 64}
    steps:
      - connect: [client.ep, server.ep]
      - repeat: 24
        until: posted.errno == EAGAIN
        steps:
          - {recv: {ep: server.ep, local: server.buf, within: 0}, as: posted, expect: {errno: [0, EAGAIN]}}
          - {send: {ep: client.ep, local: client.buf, length: 8}, when: posted.errno == 0}
      - cq_read: client.cq
      - {cq_read: {cq: client.cq, count: 23, within: 200ms}, as: more, expect: {count: [0, {not: 0}]}}
      - {cq_read: {cq: server.small, count: &sent $(1 + more.count)}, expect: {count: *sent}}

  - name: an error does not hide the completions around it
    use: [messaging]
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 1}
      - recv: {ep: server.ep, local: server.buf, context: 2}
      - recv: {ep: server.ep, local: server.buf, context: 3}
      - {cancel: {ep: server.ep, context: 3}, optional: true}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - cq_read: {cq: client.cq, count: 2}
      - {cq_readerr: server.cq, as: error, expect: {errno: ECANCELED, op_context: 3}}
      - {cq_strerror: {cq: server.cq, prov_errno: $error.prov_errno}, expect: {text: {matches: '.'}}}
      - {cq_read: {cq: server.cq, count: 2}, expect: {assert: 'result.op_contexts == [1, 2]'}}

  - name: a blocking read returns a completion
    use: [waitable_pair, both_types]
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 5}
      - send: {ep: client.ep, local: client.buf, length: 64}
      - {cq_sread: server.queue, optional: true, expect: {op_context: 5, len: 64}}
      - cq_sread: client.queue

  - name: a blocking read of an empty queue waits out its timeout
    use: [waitable]
    steps:
      - cq_sread: {cq: queue, timeout: 30ms}
        optional: true
        expect: {count: 0, assert: result.elapsed >= 25ms}

  - name: a signal ends a blocking read early
    use: [waitable]
    steps:
      - {cq_signal: queue, optional: true}
      - cq_sread: {cq: queue, timeout: 1s}
        optional: true
        expect: {errno: [0, ECANCELED, EINTR], count: 0, assert: result.elapsed < 900ms}

  - name: a blocking read reports an error completion
    use: [waitable_pair]
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 5}
      - {cancel: server.ep, optional: true}
      - {cq_sread: {cq: server.queue, timeout: 1s}, optional: true, expect: {errno: ECANCELED, op_context: 5}}

  - name: trywait never lets an application sleep on a queue that holds a completion
    description: fi_poll(3), fi_trywait
    use: [descriptor, messaging, both_types]
    resources:
      ep: {rx_cq: queue}
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf, length: 64}
      - verify: {memory: server.buf, length: 64, pattern: 1, within: 5s}
      - {trywait: server.queue, optional: true, as: tried, expect: {errno: [0, EAGAIN]}}
      - {getwait: {cq: server.queue, within: 1s}, when: tried.errno == 0, expect: {readable: true}}
      - cq_read: server.queue

  - name: a queue's descriptor wakes for a message
    description: fi_poll(3), fi_trywait; fi_cq(3), FI_GETWAIT
    use: [descriptor, messaging, both_types]
    resources:
      queue: {polled: false}
      ep: {rx_cq: queue}
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf, length: 64}
      # Five seconds.
      - repeat: 5000
        until: taken.count == 1
        steps:
          - {trywait: server.queue, optional: true, as: tried, expect: {errno: [0, EAGAIN]}}
          - {getwait: server.queue, when: tried.errno == 0, expect: {readable: true}}
          - {cq_read: {cq: server.queue, within: 1ms}, as: taken, expect: {count: [0, 1]}}
      - assert: taken.count == 1

  - name: under selective completion only flagged transmits complete
    description: fi_endpoint(3), FI_SELECTIVE_COMPLETION
    use: [messaging, selective, both_types]
    steps:
      - repeat: 3
        steps: [{recv: {ep: server.ep, local: server.buf, offset: $(64 * i), length: 64}}]
      - send: {<<: &short {ep: client.ep, local: client.buf, length: 64}, context: 1}
      - sendmsg: {<<: *short, context: 2}
      - sendmsg: {<<: *short, flags: [completion], context: 3}
      - cq_read: {cq: server.cq, count: 3}
      - {cq_read: client.cq, expect: {op_context: 3}}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}
      - repeat: 3
        steps: [{verify: {memory: server.buf, offset: $(64 * i), length: 64, pattern: 1}}]

  - name: under selective completion only flagged writes and reads complete
    use: [reading_and_writing, selective, both_types]
    steps:
      - write: {ep: client.ep, local: client.buf, length: 64, remote: server.buf, context: 1}
      - verify: {memory: server.buf, length: 64, pattern: 1, within: 5s}
      - read: {ep: client.ep, local: client.buf, offset: 64, length: 64, remote: server.buf, context: 2}
      - verify: {memory: client.buf, offset: 64, length: 64, pattern: 1, within: 5s}
      - writemsg: &silent {ep: client.ep, local: client.buf, length: 8, remote: server.buf, context: 1}
      - readmsg: *silent
      - writemsg: {<<: *silent, flags: [completion], context: 3}
      - {cq_read: client.cq, expect: {op_context: 3}}
      - readmsg: {<<: *silent, flags: [completion], context: 4}
      - {cq_read: client.cq, expect: {op_context: 4}}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: under selective completion only flagged receives complete
    use: [messaging, both_types]
    resources:
      ep: {selective_completion: [recv]}
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 64, context: 1}
      - recvmsg: {ep: server.ep, local: server.buf, offset: 64, flags: [completion], context: 2}
      - send: *short
      - verify: {memory: server.buf, length: 64, pattern: 1, within: 5s}
      - send: {ep: client.ep, local: client.buf, offset: 64, length: 64}
      - {cq_read: server.cq, expect: {op_context: 2}}
      - verify: {memory: server.buf, length: 128, pattern: 1, within: 5s}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}

  - name: under selective completion only flagged tagged operations complete
    use: [tagging]
    resources:
      ep: {selective_completion: [transmit, recv]}
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: 1, context: 1}
      - trecvmsg: {ep: server.ep, local: server.buf, tag: 2, context: 2}
      - trecvmsg: {ep: server.ep, local: server.buf, tag: 3, flags: [completion], context: 3}
      - tsend: {<<: *short, tag: 1, context: 1}
      - tsendmsg: {<<: *short, tag: 2, context: 2}
      - tsendmsg: {<<: *short, tag: 3, flags: [completion], context: 3}
      - {cq_read: server.cq, expect: {op_context: 3}}
      - {cq_read: client.cq, expect: {op_context: 3}}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
      - {cq_read: {cq: client.cq, within: 0}, expect: {count: 0}}

  - name: under selective completion only flagged atomics complete
    use: [updating]
    resources:
      ep: {selective_completion: [transmit]}
    steps:
      - {atomicvalid: client.ep, optional: true, expect: {count: {not: 0}}}
      - fill_values: {memory: client.buf, values: 1}
      - atomic: {<<: &increment {ep: client.ep, local: client.buf, remote: server.buf}, context: 1}
      - atomicmsg: {<<: *increment, context: 2}
      - atomicmsg: {<<: *increment, flags: [completion], context: 3}
      - verify_values: {memory: server.buf, values: 3, within: 5s}
      - {cq_read: client.cq, expect: {op_context: 3}}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: completion among the default flags reaches plain calls but not msg calls
    description: fi_endpoint(3), Operation Flags
    use: [messaging, selective]
    resources:
      ep: {op_flags: [completion]}
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - recv: {ep: server.ep, local: server.buf}
      - sendmsg: {ep: client.ep, local: client.buf, length: 8, context: 1}
      - send: {ep: client.ep, local: client.buf, length: 8, context: 2}
      - {cq_read: client.cq, expect: {op_context: 2}}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: selective completion never hides an error
    use: [messaging]
    resources:
      ep: {selective_completion: [transmit, recv]}
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 4}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: [{when: profile.strict_reading, errno: FI_ETRUNC}, {errno: {not: 0}}]}

  - name: a completion names its sender
    description: fi_cq(3), fi_cq_readfrom
    needs: [connectionless, source]
    peers: [left, right, server]
    resources:
      ep: {type: endpoint, caps: [msg, source]}
      buf: {type: mr, length: 128}
    skip:
      - {when: server.ep.ep_type == msg, reason: a connected endpoint has only one sender}
    steps:
      - {av_insert: {av: server.av, addr: [left.ep, right.ep]}, as: known, expect: {count: 2}}
      - {av_insert: {av: left.av, addr: server.ep}, as: from_left}
      - {av_insert: {av: right.av, addr: server.ep}, as: from_right}
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: right.ep, local: right.buf, dest_addr: $from_right.fi_addr}
      - cq_readfrom: server.cq
        expect: {assert: result.src_addr != known.fi_addr and result.src_addr in known.fi_addrs}
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: left.ep, local: left.buf, dest_addr: $from_left.fi_addr}
      - {cq_readfrom: server.cq, expect: {src_addr: $known.fi_addr}}

  - name: a sender that is not in the address vector has no address
    description: fi_cq(3), fi_cq_readfrom
    needs: [connectionless, source]
    peers: [client, server]
    resources:
      ep: {type: endpoint, caps: [msg, source]}
      buf: {type: mr, length: 128}
    skip:
      - {when: server.ep.ep_type == msg, reason: a connected endpoint has only one sender}
    steps:
      - {av_insert: {av: client.av, addr: server.ep}, as: known}
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf, dest_addr: $known.fi_addr}
      - {cq_readfrom: server.cq, expect: {src_addr: 0xffffffffffffffff}}
