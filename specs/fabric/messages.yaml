rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_msg(3)
tests:
  - name: a message arrives whole, and each side gets one completion
    description: fi_msg(3); fi_cq(3), Completion Fields
    tags: [quick]
    use: [messaging, both_types]
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 11}
      - send: {ep: client.ep, local: client.buf, length: 100, context: 22}
      - cq_read: server.cq
        expect: {op_context: 11, len: 100, assert: 'result.flags == [msg, recv]'}
      - cq_read: client.cq
        expect: {op_context: 22, assert: 'result.flags == [msg, send]'}
      - verify: {memory: server.buf, length: 100, pattern: 1}
      - verify: {memory: server.buf, offset: 100, byte: 0}
      - verify: {memory: client.buf, pattern: 1}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
      - {cq_read: {cq: client.cq, within: 0}, expect: {count: 0}}

  - name: the other forms carry short and long messages too
    use: [messaging, both_types]
    matrix:
      form:
        variants:
          vector: {send: sendv, recv: recvv}
          msg: {send: sendmsg, recv: recvmsg}
    resources:
      buf: {length: 256KiB}
    steps:
      - repeat: 3
        steps:
          - $form.recv: {ep: server.ep, local: server.buf, context: 11}
          - $form.send: {ep: client.ep, local: client.buf, length: &form_size '$(min((128 << 5 * i) + 1, client.ep.max_send_size))', context: 22}
          - {cq_read: server.cq, expect: {op_context: 11, len: *form_size, flags: [msg, recv]}}
          - {cq_read: client.cq, expect: {op_context: 22, flags: [msg, send]}}
          - verify: {memory: server.buf, length: *form_size, pattern: 1}
          - verify: {memory: server.buf, offset: *form_size, byte: 0}

  - name: an empty message completes a receive and writes nothing
    use: [messaging, both_types]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf, length: 0}
      - {cq_read: server.cq, expect: {len: 0, flags: [msg, recv]}}
      - cq_read: client.cq
      - verify: {memory: server.buf, byte: 0}

  - name: an empty message needs no buffer on either side
    description: fi_msg(3). Under FI_MR_LOCAL a provider may want a descriptor even then.
    use: [messaging, both_types]
    steps:
      - {recv: server.ep, when: local not in server.ep.mr_mode}
      - {recv: {ep: server.ep, local: server.buf, length: 0}, when: local in server.ep.mr_mode}
      - {send: client.ep, when: local not in client.ep.mr_mode}
      - {send: {ep: client.ep, local: client.buf, length: 0}, when: local in client.ep.mr_mode}
      - {cq_read: server.cq, expect: {len: 0}}
      - cq_read: client.cq

  - name: messages of every size around a power of two arrive with their exact length
    description: fi_cq(3), len. Providers change protocol at such sizes.
    use: [messaging, both_types]
    resources:
      buf: {length: 1028KiB}
    steps:
      - repeat: 57
        steps:
          - fill: {memory: client.buf, length: &size '$(min((4 << i / 3) + i % 3 - 1, client.ep.max_send_size))', pattern: $i}
          - recv: {ep: server.ep, local: server.buf}
          - send: {ep: client.ep, local: client.buf, length: *size}
          - {cq_read: server.cq, expect: {len: *size}}
          - cq_read: client.cq
          - verify: {memory: server.buf, length: *size, pattern: $i}
          - verify: {memory: server.buf, offset: *size, length: 1KiB, byte: 0}

  - name: messages of every small size arrive
    description: Headers, inline data and packet sizes put thresholds at odd places.
    use: [messaging, both_types]
    steps:
      - traffic:
          from: client.ep
          to: server.ep
          op: send
          size: [{range: [0, 320]}, {range: [1240, 1500], step: 4}]
          iterations: 1

  - name: a message that exactly fills its buffer is not truncated
    use: [messaging, one_message, both_types]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf}
      - {cq_read: server.cq, expect: {len: $server.buf.length}}
      - cq_read: client.cq
      - verify: {memory: server.buf, pattern: 1}

  - name: buffers need no alignment
    use: [messaging]
    steps:
      - repeat: 8
        steps:
          - fill: {memory: server.buf, byte: 0}
          - recv: {ep: server.ep, local: server.buf, offset: $(8 - i), length: 1001}
          - send: {ep: client.ep, local: client.buf, offset: $i, length: 1001}
          - cq_read: server.cq
          - cq_read: client.cq
          - verify: {memory: server.buf, length: $(8 - i), byte: 0}
          - verify: {memory: server.buf, offset: $(8 - i), length: 1001, pattern: 1, pattern_start: $i}
          - verify: {memory: server.buf, offset: $(1009 - i), byte: 0}

  - name: messages keep their boundaries and fill receives in the order posted
    description: fi_msg(3); fi_endpoint(3), FI_ORDER_SAS
    use: [messaging, both_types]
    resources:
      ep: {msg_order: [sas]}
    steps:
      - repeat: 16
        steps: [{recv: {ep: server.ep, local: server.buf, offset: $(256 * i), length: 256}}]
      - repeat: 16
        steps: [{send: {ep: client.ep, local: client.buf, offset: $i, length: $(10 + i)}}]
      - repeat: 16
        steps:
          - cq_read: server.cq
            expect: {assert: result.len == 9 + result.op_context}
      - cq_read: {cq: client.cq, count: 16}
      - repeat: 16
        steps:
          - verify: {memory: server.buf, offset: $(256 * i), length: $(10 + i), pattern: 1, pattern_start: $i}

  - name: a short message does not overtake a long one
    description: fi_endpoint(3), FI_ORDER_SAS
    use: [messaging, both_types]
    resources:
      ep: {msg_order: [sas]}
      buf: {length: '$(min(1MiB, ep.max_send_size))'}
      server.second: {type: mr, length: 1MiB}
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - recv: {ep: server.ep, local: server.second}
      - send: {ep: client.ep, local: client.buf}
      - send: {ep: client.ep, local: client.buf, offset: 5, length: 8}
      - cq_read: {cq: server.cq, count: 2}
      - cq_read: {cq: client.cq, count: 2}
      - verify: {memory: server.buf, pattern: 1}
      - verify: {memory: server.second, length: 8, pattern: 1, pattern_start: 5}

  - name: a message waits for a receive that is posted later
    description: fi_domain(3), Resource Management, No Rx Buffer
    use: [messaging, both_types]
    matrix:
      size: [8, 300KiB]
    resources:
      ep: {resource_mgmt: enabled}
      buf: {length: $size}
    skip:
      - {when: size > client.ep.max_send_size, reason: the provider sends nothing so long}
    steps:
      - send: {ep: client.ep, local: client.buf}
      - {cq_read: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - recv: {ep: server.ep, local: server.buf}
      - {cq_read: server.cq, expect: {len: $size, flags: [msg, recv]}}
      - cq_read: client.cq
      - verify: {memory: server.buf, pattern: 1}

  - name: the longest message arrives, whether its receive comes first or last
    description: fi_msg(3), len. For providers whose limit is below the other tests' sizes.
    use: [messaging, both_types]
    needs: [resource_mgmt]
    resources:
      ep: {resource_mgmt: enabled}
      buf: {length: '$(min(1MiB, ep.max_send_size))'}
    skip:
      - {when: client.ep.max_send_size > 1MiB, reason: the provider sends more than 1 MiB}
    steps:
      - repeat: 2
        steps:
          - fill: {memory: server.buf, byte: 0}
          - {recv: &whole {ep: server.ep, local: server.buf}, when: i == 0}
          - send: {ep: client.ep, local: client.buf}
          - {cq_read: {cq: server.cq, within: 20ms}, when: i == 1, expect: {count: 0}}
          - {recv: *whole, when: i == 1}
          - {cq_read: server.cq, expect: {len: $client.ep.max_send_size}}
          - cq_read: client.cq
          - verify: {memory: server.buf, pattern: 1}

  - name: messages that waited are received in the order sent
    description: fi_endpoint(3), FI_ORDER_SAS
    use: [messaging, both_types]
    resources:
      ep: {resource_mgmt: enabled, msg_order: [sas]}
    steps:
      - repeat: 20
        steps: [{send: {ep: client.ep, local: client.buf, offset: $i, length: $(8 + i)}}]
      - {cq_read: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - repeat: 20
        steps:
          - recv: {ep: server.ep, local: server.buf}
          - {cq_read: server.cq, expect: {len: $(8 + i)}}
          - verify: {memory: server.buf, length: $(8 + i), pattern: 1, pattern_start: $i}
      - cq_read: {cq: client.cq, count: 20}

  - name: both sides can send at once
    use: [messaging, both_types]
    resources:
      buf: {length: '$(min(256KiB, ep.max_send_size))'}
      inbox: {type: mr, length: $buf.length}
    steps:
      - fill: {memory: server.buf, pattern: 2}
      - recv: {ep: client.ep, local: client.inbox}
      - recv: {ep: server.ep, local: server.inbox}
      - send: {ep: client.ep, local: client.buf}
      - send: {ep: server.ep, local: server.buf}
      - cq_read: {cq: client.cq, count: 2}
      - cq_read: {cq: server.cq, count: 2}
      - verify: {memory: server.inbox, pattern: 1}
      - verify: {memory: client.inbox, pattern: 2}

  - name: a send gathers its segments in order
    use: [messaging, both_types]
    matrix:
      op: [sendv, sendmsg]
    skip:
      - {when: client.ep.tx_iov_limit < 3, reason: the provider takes fewer than 3 segments}
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - $op:
          ep: client.ep
          iov:
            - {local: client.buf, offset: 3000, length: 7}
            - {local: client.buf, offset: 100, length: 1000}
            - {local: client.buf, offset: 0, length: 1}
      - {cq_read: server.cq, expect: {len: 1008}}
      - cq_read: client.cq
      - verify: {memory: server.buf, length: 7, pattern: 1, pattern_start: 3000}
      - verify: {memory: server.buf, offset: 7, length: 1000, pattern: 1, pattern_start: 100}
      - verify: {memory: server.buf, offset: 1007, length: 1, pattern: 1}
      - verify: {memory: server.buf, offset: 1008, byte: 0}

  - name: a receive scatters over its segments and leaves the gaps alone
    use: [messaging, both_types]
    matrix:
      op: [recvv, recvmsg]
    skip:
      - {when: server.ep.rx_iov_limit < 3, reason: the provider takes fewer than 3 segments}
    steps:
      - $op:
          ep: server.ep
          iov:
            - {local: server.buf, offset: 2000, length: 10}
            - {local: server.buf, offset: 0, length: 500}
            - {local: server.buf, offset: 1000, length: 500}
      - send: {ep: client.ep, local: client.buf, length: 600}
      - {cq_read: server.cq, expect: {len: 600}}
      - cq_read: client.cq
      - verify: {memory: server.buf, offset: 2000, length: 10, pattern: 1}
      - verify: {memory: server.buf, length: 500, pattern: 1, pattern_start: 10}
      - verify: {memory: server.buf, offset: 1000, length: 90, pattern: 1, pattern_start: 510}
      - verify: {memory: server.buf, offset: 500, length: 500, byte: 0}
      - verify: {memory: server.buf, offset: 1090, length: 910, byte: 0}
      - verify: {memory: server.buf, offset: 2010, byte: 0}

  - name: a long message crosses segments that are cut differently on each side
    use: [messaging, both_types]
    matrix:
      half: [20000, 300000]
    resources:
      buf: {length: $(2 * half)}
    skip:
      - when: min(client.ep.tx_iov_limit, server.ep.rx_iov_limit) < 2
        reason: the provider takes only one segment
      - {when: 2 * half > client.ep.max_send_size, reason: the provider sends nothing so long}
    steps:
      - recvv:
          ep: server.ep
          iov: [{local: server.buf, length: 777}, {local: server.buf, offset: 777}]
      - sendv:
          ep: client.ep
          iov: [{local: client.buf, offset: $half}, {local: client.buf, length: $half}]
      - {cq_read: server.cq, expect: {len: $(2 * half)}}
      - cq_read: client.cq
      - verify: {memory: server.buf, length: $half, pattern: 1, pattern_start: $half}
      - verify: {memory: server.buf, offset: $half, pattern: 1}

  - name: a short message crosses two segments that are cut differently on each side
    use: [messaging, both_types]
    matrix:
      form:
        variants:
          vector: {send: sendv, recv: recvv}
          msg: {send: sendmsg, recv: recvmsg}
    skip:
      - when: min(client.ep.tx_iov_limit, server.ep.rx_iov_limit) < 2
        reason: the provider takes only one segment
    steps:
      - $form.recv:
          ep: server.ep
          iov: [{local: server.buf, offset: 1000, length: 30}, {local: server.buf, length: 500}]
      - $form.send:
          ep: client.ep
          iov: [{local: client.buf, offset: 200, length: 70}, {local: client.buf, length: 130}]
      - {cq_read: server.cq, expect: {len: 200}}
      - cq_read: client.cq
      - verify: {memory: server.buf, offset: 1000, length: 30, pattern: 1, pattern_start: 200}
      - verify: {memory: server.buf, length: 40, pattern: 1, pattern_start: 230}
      - verify: {memory: server.buf, offset: 40, length: 130, pattern: 1}
      - verify: {memory: server.buf, offset: 170, length: 830, byte: 0}

  - name: an empty segment is skipped
    use: [messaging]
    skip:
      - when: min(client.ep.tx_iov_limit, server.ep.rx_iov_limit) < 3
        reason: the provider takes fewer than 3 segments
    steps:
      - recvv:
          ep: server.ep
          iov:
            - {local: server.buf, length: 0}
            - {local: server.buf, length: 30}
            - {local: server.buf, offset: 30, length: 70}
      - sendv:
          ep: client.ep
          iov:
            - {local: client.buf, length: 50}
            - {local: client.buf, offset: 900, length: 0}
            - {local: client.buf, offset: 50, length: 50}
      - {cq_read: server.cq, expect: {len: 100}}
      - cq_read: client.cq
      - verify: {memory: server.buf, length: 100, pattern: 1}

  - name: an injected buffer is free at once, and its send gives no completion
    use: [messaging, injecting, both_types]
    steps:
      - repeat: 3
        steps:
          - fill: {memory: client.buf, pattern: $i}
          - recv: {ep: server.ep, local: server.buf}
          - inject:
              ep: client.ep
              local: client.buf
              length: &injected $(max(1, min(client.ep.inject_send_size, 4096) * i / 2))
              overwrite: 0xee
          - {cq_read: server.cq, expect: {len: *injected, flags: [msg, recv]}}
          - verify: {memory: server.buf, length: *injected, pattern: $i}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: the inject flag frees the buffer at once and still gives a completion
    use: [messaging, injecting, both_types]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - sendmsg: {ep: client.ep, local: client.buf, length: &few '$(min(32, client.ep.inject_send_size))', flags: [inject], overwrite: 0xee, context: 5}
      - {cq_read: server.cq, expect: {len: *few}}
      - {cq_read: client.cq, expect: {op_context: 5}}
      - verify: {memory: server.buf, length: *few, pattern: 1}

  - name: remote CQ data arrives at its full width
    description: fi_cq(3), data; fi_domain(3), cq_data_size
    use: [messaging, both_types, cq_data]
    steps:
      - repeat: 3
        until: i == 1 and client.ep.inject_send_size < 16
        steps:
          - recv: {ep: server.ep, local: server.buf}
          - senddata:
              ep: client.ep
              local: client.buf
              length: 16
              data: &data $((0xf1e2d3c4b5a69788 + i) >> (64 - 8 * min(client.ep.cq_data_size, 8)))
            when: i == 0
          - sendmsg: {ep: client.ep, local: client.buf, length: 16, data: *data, flags: [remote_cq_data]}
            when: i == 1
          - injectdata: {ep: client.ep, local: client.buf, length: 16, data: *data}
            when: i == 2
          - {cq_read: server.cq, expect: {len: 16, data: *data, flags: [msg, recv, remote_cq_data]}}
          - {cq_read: client.cq, when: i != 2, expect: {flags: [msg, send]}}
          - verify: {memory: server.buf, length: 16, pattern: 1}
          - fill: {memory: server.buf, byte: 0}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: remote CQ data of zero is still flagged
    use: [messaging, cq_data]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - senddata: {ep: client.ep, local: client.buf, length: 0, data: 0}
      - {cq_read: server.cq, expect: {len: 0, data: 0, flags: [remote_cq_data]}}
      - cq_read: client.cq

  - name: remote CQ data survives waiting and the protocols for long messages
    use: [messaging, cq_data]
    resources:
      ep: {resource_mgmt: enabled}
      buf: {length: 1MiB}
    steps:
      - repeat: 3
        steps:
          - senddata: {ep: client.ep, local: client.buf, length: &long_size '$(min(1024 << 5 * i, client.ep.max_send_size))', data: $(0x89abcd00 + i)}
          - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
          - recv: {ep: server.ep, local: server.buf}
          - {cq_read: server.cq, expect: {len: *long_size, data: $(0x89abcd00 + i), flags: [remote_cq_data]}}
          - cq_read: client.cq

  - name: data without its flag is not sent
    use: [messaging, cq_data]
    steps:
      - recv: {ep: server.ep, local: server.buf}
      - sendmsg: {ep: client.ep, local: client.buf, length: 8, data: 0x1234}
      - {cq_read: server.cq, expect: {flags: {not: [remote_cq_data]}}}
      - cq_read: client.cq

  - name: operations held back by the more flag go out with the last
    use: [messaging, both_types]
    resources:
      ep: {msg_order: [sas]}
    steps:
      - recvmsg: {ep: server.ep, local: server.buf, length: 50, flags: [more]}
      - recvmsg: {ep: server.ep, local: server.buf, offset: 50, length: 50}
      - sendmsg: {ep: client.ep, local: client.buf, length: 50, flags: [more]}
      - sendmsg: {ep: client.ep, local: client.buf, offset: 50, length: 50}
      - cq_read: {cq: server.cq, count: 2}
      - cq_read: {cq: client.cq, count: 2}
      - verify: {memory: server.buf, length: 100, pattern: 1}

  - name: an endpoint can send to itself
    needs: [rdm, untagged]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg]}
      out: {type: mr, length: 64}
      inbox: {type: mr, length: 64}
    steps:
      - {av_insert: {av: av, addr: ep}, as: own}
      - fill: {memory: out, pattern: 1}
      - recv: {ep: ep, local: inbox}
      - send: {ep: ep, local: out, dest_addr: $own.fi_addr}
      - cq_read: {cq: cq, count: 2}
      - verify: {memory: inbox, pattern: 1}

  - name: a long stream loses, repeats and reorders nothing
    description: Sequence numbers and rings wrap only after many messages. Order counts where it is granted.
    use: [messaging, both_types]
    steps:
      - traffic: {from: client.ep, to: server.ep, op: send, size: 24, iterations: 3000, window: 64}
