rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_cntr(3); fi_endpoint(3), fi_ep_bind
fixtures:
  two_counters:
    resources:
      sent: {type: cntr, wait_obj: none}
      received: {type: cntr, wait_obj: none}
  counted:
    use: [two_counters, linked]
    resources:
      ep: {tx_cntr: sent, rx_cntr: received}
  lone_counter:
    resources:
      tally: {type: cntr, wait_obj: none}
  waitable_counter:
    resources:
      tally: {type: cntr}
tests:
  - name: a new counter is zero
    use: [lone_counter]
    steps:
      - {cntr_read: tally, expect: {value: 0}}
      - {cntr_readerr: tally, expect: {value: 0}}

  - name: add and set change the count and leave the errors alone
    use: [lone_counter]
    steps:
      - {cntr_add: {cntr: tally, value: 5}, optional: true}
      - cntr_add: {cntr: tally, value: 7}
      - {cntr_read: {cntr: tally, threshold: 12}, expect: {value: 12}}
      - {cntr_set: {cntr: tally, value: 100}, optional: true}
      - {cntr_read: {cntr: tally, threshold: 100}, expect: {value: 100}}
      - {cntr_readerr: tally, expect: {value: 0}}

  - name: adderr and seterr change the errors and leave the count alone
    use: [lone_counter]
    steps:
      - {cntr_adderr: {cntr: tally, value: 5}, optional: true}
      - cntr_adderr: {cntr: tally, value: 7}
      - {cntr_readerr: {cntr: tally, threshold: 12}, expect: {value: 12}}
      - {cntr_seterr: {cntr: tally, value: 100}, optional: true}
      - {cntr_readerr: {cntr: tally, threshold: 100}, expect: {value: 100}}
      - {cntr_read: tally, expect: {value: 0}}

  - name: a counter is 64 bits wide
    use: [lone_counter]
    steps:
      - {cntr_set: {cntr: tally, value: 0x7654321ffffffff}, optional: true}
      - cntr_add: {cntr: tally, value: 1}
      - {cntr_read: {cntr: tally, threshold: 1, within: 1s}, expect: {value: 0x765432200000000}}

  - name: a wait returns at once when the threshold is reached
    use: [waitable_counter]
    steps:
      - {cntr_add: {cntr: tally, value: 3}, optional: true}
      - {cntr_wait: {cntr: tally, threshold: 3}, optional: true}
      - cntr_wait: {cntr: tally, threshold: 2}

  - name: a wait below the threshold times out
    use: [waitable_counter]
    steps:
      - {cntr_add: {cntr: tally, value: 2}, optional: true}
      - cntr_wait: {cntr: tally, threshold: 3, timeout: 30ms}
        optional: true
        expect: {errno: ETIMEDOUT, value: 2, assert: result.elapsed >= 25ms}
      - {cntr_readerr: tally, expect: {value: 0}}

  - name: each message counts exactly once on each side, whatever its size
    use: [counted, messaging, both_types]
    resources:
      buf: {length: 1MiB}
    steps:
      - repeat: 7
        steps:
          - recv: {ep: server.ep, local: server.buf}
          - send: {ep: client.ep, local: client.buf, length: '$(min(4 << 3 * i, client.ep.max_send_size))'}
          - cq_read: server.cq
          - cq_read: client.cq
          - {cntr_read: {cntr: client.sent, threshold: $(i + 1)}, expect: {value: $(i + 1)}}
          - {cntr_read: {cntr: server.received, threshold: $(i + 1)}, expect: {value: $(i + 1)}}
      - {cntr_read: client.received, expect: {value: 0}}
      - {cntr_read: server.sent, expect: {value: 0}}
      - {cntr_readerr: client.sent, expect: {value: 0}}
      - {cntr_readerr: server.received, expect: {value: 0}}

  - name: tagged messages count too
    use: [counted, tagging, one_tagged_message]
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: 7}
      - tsend: {ep: client.ep, local: client.buf, tag: 7}
      - {cntr_read: {cntr: server.received, threshold: 1}, expect: {value: 1}}
      - verify: {memory: server.buf, pattern: 1}
      - {cntr_read: {cntr: client.sent, threshold: 1}, expect: {value: 1}}

  - name: an injected message counts, though it has no completion
    use: [counted, messaging, injecting, both_types]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - inject: {ep: client.ep, local: client.buf, length: '$(min(8, client.ep.inject_send_size))'}
      - cq_read: server.cq
      - {cntr_read: {cntr: client.sent, threshold: 1, within: 1s}, expect: {value: 1}}

  - name: a message counts when it is received, not when it arrives
    use: [counted, messaging]
    resources:
      ep: {resource_mgmt: enabled}
    steps:
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cntr_read: {cntr: server.received, threshold: 1, within: 20ms}, expect: {value: 0}}
      - recv: {ep: server.ep, local: server.buf}
      - {cntr_read: {cntr: server.received, threshold: 1}, expect: {value: 1}}

  - name: operations whose completions are suppressed still count
    use: [counted, messaging]
    resources:
      ep: {selective_completion: [transmit, recv]}
    steps:
      - repeat: 3
        steps:
          - recv: {ep: server.ep, local: server.buf}
          - send: {ep: client.ep, local: client.buf, length: 64}
      - {cntr_read: {cntr: client.sent, threshold: 3}, expect: {value: 3}}
      - {cntr_read: {cntr: server.received, threshold: 3}, expect: {value: 3}}

  - name: a wait drives progress until the message comes
    use: [counted, messaging, one_message, acquainted]
    resources:
      received: {wait_obj: unspec}
    steps:
      # Or the message would be there before the wait began.
      - {polling: false, peer: server}
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf}
      - {cntr_wait: {cntr: server.received, threshold: 2}, optional: true, expect: {value: 2}}
      - verify: {memory: server.buf, pattern: 1}

  - name: sends, writes and reads count on their own counters
    needs: [untagged, rma_read, rma_write]
    peers: [client, server]
    resources:
      sends: {type: cntr, wait_obj: none}
      writes: {type: cntr, wait_obj: none}
      reads: {type: cntr, wait_obj: none}
      client.ep: {type: endpoint, caps: [msg, rma], tx_cntr: sends, tx_cntr_flags: [send], enable: false}
      server.ep: {type: endpoint, caps: [msg, rma]}
      buf: {type: mr, length: '$(min(128KiB, ep.max_rma_size))', access: [read, write, remote_read, remote_write]}
    steps:
      - ep_bind: {ep: client.ep, fid: client.writes, flags: [write]}
      - ep_bind: {ep: client.ep, fid: client.reads, flags: [read]}
      - connect: [client.ep, server.ep]
      - write: {ep: client.ep, local: client.buf, length: 8, remote: server.buf}
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - read: {ep: client.ep, local: client.buf, remote: server.buf}
      - cq_read: {cq: client.cq, count: 3}
      - {cntr_read: {cntr: client.writes, threshold: 2}, expect: {value: 2}}
      - {cntr_read: {cntr: client.reads, threshold: 1}, expect: {value: 1}}
      - {cntr_read: client.sends, expect: {value: 0}}

  - name: a plain atomic counts as a write, and a fetching one does not
    use: [counted, updating]
    resources:
      ep: {tx_cntr_flags: [write]}
    steps:
      - {atomicvalid: client.ep, optional: true, expect: {count: {not: 0}}}
      - {fetch_atomicvalid: client.ep, optional: true, expect: {count: {not: 0}}}
      - atomic: {ep: client.ep, local: client.buf, remote: server.buf}
      - fetch_atomic: {ep: client.ep, local: client.buf, result: client.old, remote: server.buf}
      - cq_read: {cq: client.cq, count: 2}
      - {cntr_read: {cntr: client.sent, threshold: 1}, expect: {value: 1}}

  - name: the target counts a remote write once its bytes are there
    description: fi_endpoint(3), FI_REMOTE_WRITE; fi_getinfo(3), FI_RMA_EVENT
    use: [counted, writing]
    needs: [rma_event]
    resources:
      ep: {caps: [rma, write, remote_write, rma_event], rx_cntr_flags: [remote_write]}
      buf: {length: 128KiB}
    steps:
      - repeat: 2
        steps:
          - write: {ep: client.ep, local: client.buf, length: &size '$(min(8 << 14 * i, client.ep.max_rma_size))', remote: server.buf}
          - {cntr_read: {cntr: server.received, threshold: $(i + 1), within: 1s}, expect: {value: $(i + 1)}}
          - verify: {memory: server.buf, length: *size, pattern: 1}
          - cq_read: client.cq

  - name: the target counts a remote read
    use: [counted, reading, one_transfer]
    needs: [rma_event]
    resources:
      ep: {caps: [rma, read, remote_read, rma_event], rx_cntr_flags: [remote_read]}
    steps:
      - read: {ep: client.ep, local: client.buf, remote: server.buf}
      - cq_read: client.cq
      - {cntr_read: {cntr: server.received, threshold: 1, within: 1s}, expect: {value: 1}}

  - name: a region's counter counts writes to that region alone
    description: fi_mr(3), fi_mr_bind
    use: [writing, one_transfer]
    needs: [rma_event, delivery_complete]
    resources:
      ep: {caps: [rma, write, remote_write, rma_event], op_flags: [delivery_complete]}
      server.hits: {type: cntr, wait_obj: none}
      server.watched: {type: mr, length: 4KiB, access: [remote_write], cntr: hits}
    steps:
      - write: {ep: client.ep, local: client.buf, remote: server.buf}
      - write: {ep: client.ep, local: client.buf, remote: server.watched}
      - cq_read: {cq: client.cq, count: 2}
      - {cntr_read: {cntr: server.hits, threshold: 1}, expect: {value: 1}}

  - name: a truncated receive counts as an error, not as a success
    description: >-
      fi_cntr(3). Disputable: one passage says that an error "may" count, and another that it "will".
    use: [counted, messaging]
    steps:
      - recv: {ep: server.ep, local: server.buf, length: 4}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {errno: {not: 0}}}
      - cntr_readerr: {cntr: server.received, threshold: 1, within: 200ms}
        expect: [{when: profile.strict_reading, value: 1}, {value: [0, 1]}]
      - {cntr_read: server.received, expect: {value: 0}}

  - name: a triggered send waits for its threshold
    description: fi_trigger(3)
    use: [messaging, one_message]
    needs: [trigger]
    resources:
      ep: {caps: [msg, trigger]}
      client.gate: {type: cntr}
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - sendmsg: {ep: client.ep, local: client.buf, flags: [trigger], cntr: client.gate, threshold: 2}
      - cntr_add: {cntr: client.gate, value: 1}
      - {cq_read: {cq: server.cq, within: 30ms}, expect: {count: 0}}
      - cntr_add: {cntr: client.gate, value: 1}
      - cq_read: server.cq
      - verify: {memory: server.buf, pattern: 1}
