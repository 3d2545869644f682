# What `rdmaspec explore` has found: behaviour that depends on what came before, or on a rare mix.
rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
fixtures:
  each_kind:
    use: [linked]
    needs: [rdm, $kind.feature]
    matrix:
      kind:
        variants:
          untagged: {feature: untagged, cap: msg, send: send, recv: recv}
          tagged: {feature: tagged, cap: tagged, send: tsend, recv: trecv}
tests:
  - name: an atomic with the inject flag still gives a completion
    description: fi_atomic(3), FI_INJECT; fi_msg(3), where only fi_inject has no completion
    use: [updating]
    skip:
      - {when: client.ep.inject_atomic_size < 8, reason: the provider injects no atomics}
    steps:
      - {atomicvalid: client.ep, optional: true, expect: {count: {not: 0}}}
      - fill_values: {memory: client.buf, values: 5}
      - atomicmsg: {ep: client.ep, local: client.buf, remote: server.buf, flags: [inject], context: 7}
      - verify_values: {memory: server.buf, values: 5, within: 5s}
      - {cq_read: {cq: client.cq, within: 1s}, expect: {op_context: 7}}

  - name: the ignore mask of a finished receive does not apply to a later message
    description: fi_tagged(3)
    use: [tagging]
    needs: [resource_mgmt]
    resources:
      ep: {msg_order: [sas], resource_mgmt: enabled}
    steps:
      - trecv: {ep: server.ep, local: server.buf, length: 8, tag: 0, ignore: 0xf}
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 0}
      - cq_read: server.cq
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 1}
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 2}
      - {cq_read: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - trecv: {ep: server.ep, local: server.buf, length: 8, tag: 2}
      - {cq_read: server.cq, expect: {tag: 2}}
      - trecv: {ep: server.ep, local: server.buf, length: 8, tag: 1}
      - {cq_read: server.cq, expect: {tag: 1}}

  - name: a blocking read works after one of the queue's endpoints has closed
    description: fi_cq(3), fi_cq_sread
    # Freed memory is overwritten, so that a use of it cannot go unseen.
    env: {MALLOC_PERTURB_: 165}
    resources:
      queue: {type: cq, wait_obj: unspec}
      first: {type: endpoint, cq: queue}
      second: {type: endpoint, cq: queue}
    steps:
      - destroy: first
      - {cq_sread: {cq: queue, timeout: 10ms}, optional: true, expect: {count: 0}}

  - name: the target's completion of a write to several segments gives their whole length
    description: fi_cq(3), len
    use: [messaging_and_writing, cq_data]
    needs: [write_length]
    skip:
      - {when: client.ep.rma_iov_limit < 2, reason: the provider takes only one remote segment}
    steps:
      - {recv: {ep: server.ep, local: server.buf, length: 0}, when: rx_cq_data in server.ep.mode}
      - writemsg:
          ep: client.ep
          local: client.buf
          length: 30
          rma_iov: [{remote: server.buf, length: 10}, {remote: server.buf, remote_offset: 100, length: 20}]
          data: 1
          flags: [remote_cq_data]
      - {cq_read: server.cq, expect: {len: 30}}

  - name: the target's completion of a write has no context, however much came before
    description: fi_cq(3), op_context
    use: [messaging_and_writing, cq_data]
    skip:
      - {when: rx_cq_data in server.ep.mode, reason: the completion is that of a receive}
    steps:
      - repeat: 700
        steps:
          - recv: {ep: server.ep, local: server.buf, length: 8, context: 5}
          - send: {ep: client.ep, local: client.buf, length: 8}
          - {cq_read: server.cq, expect: {op_context: 5}}
          - writedata: {ep: client.ep, local: client.buf, length: 8, remote: server.buf, data: 1}
          - {cq_read: server.cq, expect: {op_context: 0, data: 1}}
          - cq_read: {cq: client.cq, count: 2}

  - name: an untagged message takes the older receive, whether or not it names the sender
    description: fi_msg(3); fi_getinfo(3), FI_DIRECTED_RECV
    use: [messaging]
    needs: [rdm]
    resources:
      ep: {ep_type: rdm, caps: [msg, directed_recv]}
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 8, context: 1}
      - recv: {ep: server.ep, local: server.buf, length: 8, src: client.ep, context: 2}
      - recv: {ep: server.ep, local: server.buf, length: 8, context: 3}
      - repeat: 3
        steps:
          - send: {ep: client.ep, local: client.buf, length: 8}
          - {cq_read: server.cq, expect: {op_context: $(1 + i)}}

  - name: a receive that names its sender can be cancelled
    description: fi_endpoint(3), fi_cancel; fi_getinfo(3), FI_DIRECTED_RECV
    use: [each_kind]
    resources:
      ep: {ep_type: rdm, caps: [$kind.cap, directed_recv]}
    steps:
      - $kind.recv: {ep: server.ep, local: server.buf, length: 8, src: client.ep, context: 1}
      - {cancel: {ep: server.ep, context: 1}, optional: true}
      - {cq_read: server.cq, expect: {op_context: 1, errno: ECANCELED}}
      - $kind.recv: {ep: server.ep, local: server.buf, length: 8, src: client.ep, context: 2}
      - $kind.send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {op_context: 2}}

  - name: messages that wait at two endpoints of a domain stay with their own
    description: fi_domain(3), Resource Management; fi_msg(3)
    use: [each_kind]
    needs: [resource_mgmt]
    resources:
      ep: &waiting {type: endpoint, ep_type: rdm, caps: [$kind.cap], resource_mgmt: enabled}
      other_av: {type: av}
      other_cq: {type: cq}
      other: {<<: *waiting, av: other_av, cq: other_cq}
    skip:
      - {when: endpoint in client.ep.mr_mode, reason: a region serves one endpoint}
    steps:
      - connect: [client.other, server.other]
      - $kind.send: {ep: client.other, local: client.buf, length: 16}
      - {cq_read: {cq: server.other_cq, within: 50ms}, expect: {count: 0}}
      - $kind.send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: {cq: server.cq, within: 50ms}, expect: {count: 0}}
      - $kind.recv: {ep: server.ep, local: server.buf, length: 64, context: 1}
      - {cq_read: server.cq, expect: {op_context: 1, len: 8}}
      - $kind.recv: {ep: server.other, local: server.buf, length: 64, context: 2}
      - {cq_read: server.other_cq, expect: {op_context: 2, len: 16}}

  - name: an address that was never sent to can be removed
    description: fi_av(3), fi_av_remove
    use: [linked]
    needs: [rdm]
    resources:
      ep: {ep_type: rdm}
    steps:
      - {av_remove: {av: client.av, fi_addr: $client.ep.dest_addr}, optional: true}

  - name: a fetching atomic that follows a read of several packets completes, and so does the read
    description: fi_atomic(3); fi_rma(3)
    use: [updating, reading_and_writing]
    resources:
      ep: {caps: [atomic, rma]}
    steps:
      - {fetch_atomicvalid: client.ep, optional: true, expect: {count: {not: 0}}}
      - fill_values: {memory: client.key, values: 1}
      - fill: {memory: server.buf, byte: 0}
      - repeat: 40
        steps:
          - read: {ep: client.ep, local: client.buf, length: '$(min(2KiB, client.ep.max_rma_size))', remote: server.buf, remote_offset: 8}
          - {cq_read: client.cq, when: i % 2 == 0}
          - fetch_atomic: {ep: client.ep, local: client.key, length: 8, result: client.old, remote: server.buf}
          - cq_read: {cq: client.cq, count: $(1 + i % 2)}
          - verify_values: {memory: client.old, values: $i}

  - name: atomics that wait at their target keep their own operands, after one that was delivery-complete
    description: fi_atomic(3)
    use: [updating]
    needs: [rdm]
    resources:
      ep: {ep_type: rdm}
    steps:
      - {atomicvalid: {ep: client.ep, op: sum}, optional: true, expect: {count: {not: 0}}}
      - fill: {memory: server.buf, byte: 0}
      - fill_values: {memory: client.key, values: [1, 2, 3, 4, 5]}
      - atomicmsg: {ep: client.ep, local: client.key, length: 8, remote: server.buf, op: sum, flags: [delivery_complete]}
      - cq_read: client.cq
      - pause: server
      - let: {taken: 0}
      - repeat: 4
        until: posted.errno != 0
        steps:
          - atomicmsg:
              ep: client.ep
              local: client.key
              offset: $(8 + 8 * i)
              length: 8
              remote: server.buf
              remote_offset: $(8 + 8 * i)
              op: sum
              flags: [delivery_complete]
              within: 100ms
            as: posted
            expect: {errno: [0, EAGAIN]}
          - {let: {taken: $(taken + 1)}, when: posted.errno == 0}
      - resume: server
      - {skip: the provider takes nothing for a peer that is stopped, when: taken == 0}
      - cq_read: {cq: client.cq, count: $taken}
      - repeat: $taken
        steps:
          - verify_values: {memory: server.buf, offset: $(8 + 8 * i), values: $(2 + i)}

  - name: a waiting message can be taken while a later long write is arriving
    description: fi_tagged(3); fi_rma(3)
    use: [linked]
    needs: [rdm, tagged, rma_write, resource_mgmt]
    resources:
      ep: {ep_type: rdm, caps: [tagged, rma], resource_mgmt: enabled}
      wide: {type: mr, length: 4MiB, access: [write, remote_write]}
    steps:
      - let: {size: '$(min(4MiB, client.ep.max_rma_size))'}
      - fill: {memory: client.wide, pattern: 2}
      - tsend: {ep: client.ep, local: client.buf, length: 33, tag: 1}
      - {cq_read: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - write: {ep: client.ep, local: client.wide, length: $size, remote: server.wide}
      - trecv: {ep: server.ep, local: server.buf, length: 33, tag: 1}
      - {cq_read: server.cq, expect: {len: 33}}
      - cq_read: {cq: client.cq, count: 2}
      - verify: {memory: server.buf, length: 33, pattern: 1}
      - verify: {memory: server.wide, length: $size, pattern: 2, within: 5s}
