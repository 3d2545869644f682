rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_cq(3), Completion Event Semantics
fixtures:
  delivering:
    use: [both_types]
    needs: [delivery_complete]
    resources:
      ep: {op_flags: [delivery_complete]}
  # A device may deliver to a paused process, so an early completion is right if the bytes are
  # there. Manual progress keeps the provider's threads from hiding that they were not.
  stoppable:
    use: [delivering]
    resources:
      ep: {data_progress: manual}
  # After `writing` or `reading`: one transfer has passed, so that a provider that connects lazily has done so.
  written_once:
    resources:
      hello: {type: mr, length: 8, access: [write, remote_write]}
    steps:
      - write: {ep: client.ep, local: client.hello, remote: server.hello}
      - cq_read: client.cq
  read_once:
    resources:
      hello: {type: mr, length: 8, access: [read, remote_read]}
    steps:
      - read: {ep: client.ep, local: client.hello, remote: server.hello}
      - cq_read: client.cq
tests:
  - name: a delivery-complete write is in the target's memory when it completes
    use: [writing, delivering]
    resources:
      buf: {length: 1MiB}
    steps:
      - repeat: 10
        steps:
          - fill: {memory: client.buf, length: &size '$(min(4 << 2 * i, client.ep.max_rma_size))', pattern: $i}
          - writemsg: {ep: client.ep, local: client.buf, length: *size, remote: server.buf, flags: [delivery_complete]}
          - cq_read: client.cq
          - verify: {memory: server.buf, length: *size, pattern: $i}

  - name: a delivery-complete write to a paused target does not complete before it lands
    use: [writing, stoppable, written_once]
    matrix:
      asked: [by_default, by_flag]
    steps:
      - &stop_polling {polling: false, peer: server}
      - pause: server
      - {write: {<<: &short {ep: client.ep, local: client.buf, length: 64}, remote: server.buf}, when: asked == by_default}
      - {writemsg: {<<: *short, remote: server.buf, flags: [delivery_complete]}, when: asked == by_flag}
      - &early {cq_read: {cq: client.cq, within: 50ms}, as: early, expect: {count: [0, 1]}}
      - resume: server
      - &landed_early {verify: &landed {memory: server.buf, length: 64, pattern: 1}, when: early.count == 1}
      - &poll {polling: true, peer: server}
      - &late {cq_read: client.cq, when: early.count == 0}
      - verify: *landed

  - name: a delivery-complete send to a paused peer waits for it
    use: [messaging, stoppable, acquainted]
    matrix:
      asked: [by_default, by_flag]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - *stop_polling
      - pause: server
      - {send: *short, when: asked == by_default}
      - {sendmsg: {<<: *short, flags: [delivery_complete]}, when: asked == by_flag}
      - *early
      - resume: server
      - *landed_early
      - *poll
      - *late
      - verify: *landed

  - name: a delivery-complete tagged send to a paused peer waits for it
    use: [tagging, stoppable]
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: 1, offset: 2KiB}
      - tsend: {<<: *short, tag: 1}
      - cq_read: server.cq
      - cq_read: client.cq
      - trecv: {ep: server.ep, local: server.buf}
      - *stop_polling
      - pause: server
      - tsendmsg: {<<: *short, flags: [delivery_complete]}
      - *early
      - resume: server
      - *landed_early
      - *poll
      - *late
      - verify: *landed

  - name: a buffer may be reused once its send completes, though the peer is paused
    use: [messaging, both_types, acquainted]
    resources:
      buf: {length: 64KiB}
    matrix:
      size: [64, 64KiB]
    skip:
      - {when: size > client.ep.max_send_size, reason: the provider sends nothing so long}
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - pause: server
      - send: {ep: client.ep, local: client.buf, length: $size}
      - {cq_read: {cq: client.cq, within: 20ms}, as: early, expect: {count: [0, 1]}}
      - {fill: {memory: client.buf, byte: 0xee}, when: early.count == 1}
      - resume: server
      - cq_read: server.cq
      - verify: {memory: server.buf, length: $size, pattern: 1}
      - {cq_read: client.cq, when: early.count == 0}

  - name: a read from a paused target completes only with the data
    use: [reading, one_transfer, both_types, read_once]
    steps:
      - pause: server
      - read: {ep: client.ep, local: client.buf, remote: server.buf}
      - {cq_read: {cq: client.cq, within: 20ms}, as: early, expect: {count: [0, 1]}}
      - {verify: {memory: client.buf, pattern: 2}, when: early.count == 1}
      - resume: server
      - {cq_read: client.cq, when: early.count == 0}
      - verify: {memory: client.buf, pattern: 2}

  - name: an injected message reaches a paused peer as it was when injected
    use: [messaging, injecting, both_types, acquainted]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - pause: server
      - inject: {ep: client.ep, local: client.buf, length: &few '$(min(32, client.ep.inject_send_size))', overwrite: 0xee}
      - resume: server
      - cq_read: server.cq
      - verify: {memory: server.buf, length: *few, pattern: 1}

  - name: a match-complete send waits for a receive
    use: [tagging]
    resources:
      ep: {op_flags: [match_complete]}
    steps:
      - tsend: {ep: client.ep, local: client.buf, length: 64, tag: 7}
      - {cq_read: {cq: client.cq, within: 50ms}, expect: {count: 0}}
      - trecv: {ep: server.ep, local: server.buf, tag: 7}
      - cq_read: server.cq
      - cq_read: client.cq

  - name: a delivery-complete send to a dead peer does not succeed
    description: The sender makes no call, and so learns nothing, between the death and its send.
    needs: [$ep_type, untagged, delivery_complete]
    peers: [client, server]
    matrix:
      ep_type: [rdm, msg]
    resources:
      client.queue: {type: cq, polled: false}
      client.ep: {type: endpoint, ep_type: $ep_type, caps: [msg], op_flags: [delivery_complete], cq: queue}
      server.ep: {type: endpoint, ep_type: $ep_type, caps: [msg]}
      buf: {type: mr, length: 64}
    steps:
      - connect: [client.ep, server.ep]
      - recv: {ep: server.ep, local: server.buf}
      - repeat: 5000
        until: first.errno == 0
        steps:
          - {cq_read: {cq: client.queue, within: 1ms}, expect: {count: 0}}
          - {send: {ep: client.ep, local: client.buf, within: 0}, as: first, expect: {errno: [0, EAGAIN]}}
      - cq_read: client.queue
      - cq_read: server.cq
      - kill: server
      - {send: {ep: client.ep, local: client.buf, length: 64, within: 50ms}, as: posted, expect: {errno: [0, {not: 0}]}}
      - cq_read: {cq: client.queue, within: 100ms}
        when: posted.errno == 0
        expect: &no_success [{when: result.count == 0, count: 0}, {errno: {not: 0}}]

  - name: a read from a dead peer does not succeed
    use: [reading, one_transfer, both_types, read_once]
    steps:
      - kill: server
      - {read: {ep: client.ep, local: client.buf, remote: server.buf, within: 50ms}, as: posted, expect: {errno: [0, {not: 0}]}}
      - {cq_read: {cq: client.cq, within: 100ms}, when: posted.errno == 0, expect: *no_success}
      - verify: {memory: client.buf, byte: 0}

  - name: a read in flight when its target dies does not succeed
    description: A device may answer for the paused process, and then the read has its data.
    use: [reading, one_transfer, both_types, read_once]
    steps:
      - pause: server
      - read: {ep: client.ep, local: client.buf, remote: server.buf}
      - {cq_read: {cq: client.cq, within: 20ms}, as: early, expect: {count: [0, 1]}}
      - kill: server
      - {cq_read: {cq: client.cq, within: 100ms}, as: late, expect: {errno: [0, {not: 0}], count: [0, 1]}}
      - {verify: {memory: client.buf, pattern: 2}, when: early.count == 1 or late.count == 1 and late.errno == 0}

  - name: one peer's death does not disturb traffic with another
    needs: [rdm, untagged]
    peers: [client, server, doomed]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg]}
      buf: {type: mr, length: 64}
    steps:
      - connect: [client.ep, doomed.ep]
      - connect: [client.ep, server.ep]
      - recv: {ep: doomed.ep, local: doomed.buf}
      - send: {ep: client.ep, local: client.buf, dest: doomed.ep}
      - cq_read: doomed.cq
      - cq_read: client.cq
      - kill: doomed
      - traffic: {from: client.ep, to: server.ep, op: send, mode: pingpong, size: 64, iterations: 20}

  - name: messages sent to a paused peer all arrive, in order, when it resumes
    description: fi_domain(3), Resource Management, Target EP
    use: [messaging, both_types, acquainted]
    resources:
      ep: {resource_mgmt: enabled, msg_order: [sas]}
    steps:
      - pause: server
      - repeat: 12
        steps: [{send: {ep: client.ep, local: client.buf, offset: $i, length: &size_each '$(min(2000, client.ep.max_send_size))'}}]
      - resume: server
      - repeat: 12
        steps:
          - recv: {ep: server.ep, local: server.buf}
          - {cq_read: server.cq, expect: {len: *size_each}}
          - verify: {memory: server.buf, length: *size_each, pattern: 1, pattern_start: $i}
      - cq_read: {cq: client.cq, count: 12}

  - name: automatic progress needs no call from the target
    description: fi_domain(3), FI_PROGRESS_AUTO
    use: [reading, both_types]
    resources:
      ep: {data_progress: auto, control_progress: auto}
      buf: {length: '$(min(64KiB, ep.max_rma_size))'}
    steps:
      - *stop_polling
      - read: {ep: client.ep, local: client.buf, remote: server.buf, within: 1s}
      - cq_read: {cq: client.cq, within: 1s}
      - verify: {memory: client.buf, pattern: 2}

  - name: traffic flows under manual progress
    description: fi_domain(3), FI_PROGRESS_MANUAL
    use: [messaging, both_types]
    resources:
      ep: {data_progress: manual, control_progress: manual}
    steps:
      - assert: client.ep.data_progress in [manual, auto]
      - traffic: {from: client.ep, to: server.ep, op: send, size: [8, 100KiB], iterations: 5}

  - name: reads flow under manual progress
    description: fi_domain(3), FI_PROGRESS_MANUAL
    use: [reading, both_types]
    resources:
      ep: {data_progress: manual, control_progress: manual}
    steps:
      - traffic: {from: client.ep, to: server.ep, op: read, size: [8, 100KiB], iterations: 5}

  - name: traffic flows under each threading model
    description: fi_domain(3), Multi-threading Support
    use: [messaging]
    matrix:
      threading: [safe, domain, completion]
    resources:
      ep: {threading: $threading}
    steps:
      - traffic: {from: client.ep, to: server.ep, op: send, mode: pingpong, size: 64, iterations: 5}
