rdmaspec: 1
driver: fabric
include: [fixtures.yaml]
use: [lean]
description: fi_cq(3), Completion Event Semantics
fixtures:
  delivering:
    use: [rma_pair, reliable, acquainted]
    resources:
      ep: {op_flags: [delivery_complete]}
  # Where the provider or its device progresses by itself, a paused process proves nothing.
  stoppable:
    use: [delivering]
    skip:
      - when: not matches(target, '^(tcp|net|udp|sockets|shm|sm2)\b')
        reason: a device goes on while its process is paused
tests:
  - name: a delivery-complete write is in the target's memory when it completes
    use: [delivering]
    resources:
      buf: {length: 1MiB}
    steps:
      - repeat: 10
        steps:
          - fill: {memory: client.buf, length: &size $(4 << 2 * i), pattern: $i}
          - writemsg: {ep: client.ep, local: client.buf, length: *size, remote: server.buf, flags: [delivery_complete]}
          - cq_read: client.cq
          - verify: {memory: server.buf, length: *size, pattern: $i}

  - name: a delivery-complete write to a paused target does not complete before it lands
    use: [stoppable]
    matrix:
      asked: [by_default, by_flag]
    steps:
      - pause: server
      - {write: &whole {ep: client.ep, local: client.buf, remote: server.buf}, when: asked == by_default}
      - {writemsg: {<<: *whole, flags: [delivery_complete]}, when: asked == by_flag}
      - {cq_read: {cq: client.cq, within: 50ms}, expect: {count: 0}}
      - resume: server
      - cq_read: client.cq
      - verify: {memory: server.buf, pattern: 1}
    known:
      - when: target in ['tcp', 'net'] and library < '2' and asked == by_default
        fails: count is 1, expected 0
        reason: fi_write ignores FI_DELIVERY_COMPLETE among the default flags

  - name: a delivery-complete send to a paused peer waits for it
    use: [stoppable]
    matrix:
      asked: [by_default, by_flag]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - pause: server
      - {send: &short {ep: client.ep, local: client.buf, length: 64}, when: asked == by_default}
      - {sendmsg: {<<: *short, flags: [delivery_complete]}, when: asked == by_flag}
      - {cq_read: {cq: client.cq, within: 50ms}, expect: {count: 0}}
      - resume: server
      - cq_read: client.cq
      - verify: {memory: server.buf, length: 64, pattern: 1}
    known:
      - when: matches(target, 'rxm')
        fails: count is 1, expected 0
        reason: rxm completes a short send once its core provider has it

  - name: a delivery-complete tagged send to a paused peer waits for it
    use: [stoppable]
    resources:
      ep: {caps: [msg, tagged]}
    steps:
      - trecv: {ep: server.ep, local: server.buf}
      - pause: server
      - tsendmsg: {<<: *short, flags: [delivery_complete]}
      - {cq_read: {cq: client.cq, within: 50ms}, expect: {count: 0}}
      - resume: server
      - cq_read: client.cq
      - verify: {memory: server.buf, length: 64, pattern: 1}
    known:
      - when: matches(target, 'rxm') or target == 'sm2'
        fails: count is 1, expected 0
        reason: a short send completes as soon as it has left

  - name: a buffer may be reused once its send completes, though the peer is paused
    use: [pair, reliable, acquainted]
    resources:
      buf: {length: 64KiB}
    matrix:
      size: [64, 64KiB]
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
    use: [rma_pair, reliable, acquainted]
    steps:
      - pause: server
      - read: {ep: client.ep, local: client.buf, remote: server.buf}
      - {cq_read: {cq: client.cq, within: 20ms}, as: early, expect: {count: [0, 1]}}
      - {verify: {memory: client.buf, byte: 0}, when: early.count == 1}
      - resume: server
      - {cq_read: client.cq, when: early.count == 0}
      - verify: {memory: client.buf, byte: 0}

  - name: an injected message reaches a paused peer as it was when injected
    use: [pair, reliable, acquainted]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - pause: server
      - inject: {ep: client.ep, local: client.buf, length: 32, overwrite: 0xee}
      - resume: server
      - cq_read: server.cq
      - verify: {memory: server.buf, length: 32, pattern: 1}

  - name: a match-complete send waits for a receive
    use: [tagged_pair]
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
    known:
      - when: matches(target, 'rxm')
        fails: errno is 0, expected not 0
        reason: rxm completes a short send once its core provider has it
      - when: target == 'sm2'
        fails: errno is 0, expected not 0
        reason: sm2 takes a dead peer for one that has the message

  - name: a read from a dead peer does not succeed
    use: [delivering]
    steps:
      - kill: server
      - {read: {ep: client.ep, local: client.buf, remote: server.buf, within: 50ms}, as: posted, expect: {errno: [0, {not: 0}]}}
      - {cq_read: {cq: client.cq, within: 100ms}, when: posted.errno == 0, expect: *no_success}
      - verify: {memory: client.buf, pattern: 1}

  - name: a read in flight when its target dies does not succeed
    use: [stoppable]
    steps:
      - pause: server
      - read: {ep: client.ep, local: client.buf, remote: server.buf}
      - {cq_read: {cq: client.cq, within: 20ms}, as: early, expect: {count: [0, 1]}}
      - kill: server
      - {cq_read: {cq: client.cq, within: 100ms}, when: early.count == 0, expect: *no_success}

  - name: one peer's death does not disturb traffic with another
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
    use: [pair, reliable, acquainted]
    resources:
      ep: {resource_mgmt: enabled, msg_order: [sas]}
    steps:
      - pause: server
      - repeat: 12
        steps: [{send: {ep: client.ep, local: client.buf, offset: $i, length: 2000}}]
      - resume: server
      - repeat: 12
        steps:
          - recv: {ep: server.ep, local: server.buf}
          - {cq_read: server.cq, expect: {len: 2000}}
          - verify: {memory: server.buf, length: 2000, pattern: 1, pattern_start: $i}
      - {cq_read: {cq: client.cq, count: 12}, expect: {count: 12}}

  - name: automatic progress needs no call from the target
    description: fi_domain(3), FI_PROGRESS_AUTO
    peers: [client, server]
    matrix:
      ep_type: [rdm, msg]
    resources:
      server.idle: {type: cq, polled: false}
      server.ep: {type: endpoint, ep_type: $ep_type, caps: [rma], data_progress: auto, cq: idle}
      client.ep: {type: endpoint, ep_type: $ep_type, caps: [rma], data_progress: auto}
      buf: {type: mr, length: 64KiB, access: [read, remote_read]}
    steps:
      - connect: [client.ep, server.ep]
      - fill: {memory: server.buf, pattern: 2}
      - read: {ep: client.ep, local: client.buf, remote: server.buf, within: 1s}
      - cq_read: {cq: client.cq, within: 1s}
      - verify: {memory: client.buf, pattern: 2}
    known:
      - when: matches(target, '^tcp') and library < '2' or (target == 'net' or target == 'tcp' and library >= '2') and ep_type == rdm
        fails: 'read on client: errno is EAGAIN|cq_read on client: count is 0'
        reason: automatic progress is granted, and nothing moves until the target calls

  - name: traffic flows under manual progress
    description: fi_domain(3), FI_PROGRESS_MANUAL
    use: [rma_pair, reliable]
    resources:
      ep: {data_progress: manual, control_progress: manual}
    steps:
      - assert: client.ep.data_progress in [manual, auto]
      - traffic: {from: client.ep, to: server.ep, op: send, size: [8, 100KiB], iterations: 5}
      - traffic: {from: client.ep, to: server.ep, op: read, size: [8, 100KiB], iterations: 5}

  - name: traffic flows under each threading model
    description: fi_domain(3), Multi-threading Support
    use: [pair]
    matrix:
      threading: [safe, domain, completion]
    resources:
      ep: {threading: $threading}
    steps:
      - traffic: {from: client.ep, to: server.ep, op: send, mode: pingpong, size: 64, iterations: 5}
