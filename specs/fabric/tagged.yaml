rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_tagged(3)
fixtures:
  forms:
    matrix:
      form:
        variants:
          plain: {send: tsend, recv: trecv}
          vector: {send: tsendv, recv: trecvv}
          msg: {send: tsendmsg, recv: trecvmsg}
  # A message with tag 7 has reached the server, where no receive matched it.
  waiting:
    use: [tagging]
    resources:
      ep: {msg_order: [sas], resource_mgmt: enabled}
    steps:
      - tsend: {ep: client.ep, local: client.buf, length: 100, tag: 7}
      - trecv: {ep: server.ep, local: server.buf, length: 0, tag: 99}
      - tsend: {ep: client.ep, local: client.buf, length: 0, tag: 99}
      - {cq_read: server.cq, expect: {tag: 99}}
tests:
  - name: a tagged message arrives whole, and each side gets one completion
    description: >-
      fi_tagged(3); fi_cq(3), Completion Flags. Disputable: whether FI_MSG may come with FI_TAGGED.
    tags: [quick]
    use: [tagging, both_types]
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: 0x1234, context: 11}
      - tsend: {ep: client.ep, local: client.buf, length: 100, tag: 0x1234, context: 22}
      - cq_read: server.cq
        expect:
          op_context: 11
          len: 100
          tag: 0x1234
          assert: result.flags == [tagged, recv] or result.flags == [msg, tagged, recv] and not profile.strict_reading
      - cq_read: client.cq
        expect:
          op_context: 22
          assert: result.flags == [tagged, send] or result.flags == [msg, tagged, send] and not profile.strict_reading
      - verify: {memory: server.buf, length: 100, pattern: 1}
      - verify: {memory: server.buf, offset: 100, byte: 0}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
      - {cq_read: {cq: client.cq, within: 0}, expect: {count: 0}}

  - name: every form honours the tag and the ignored bits, for short and long messages
    use: [tagging, forms]
    resources:
      buf: {length: 256KiB}
    steps:
      - $form.recv: {ep: server.ep, local: server.buf, tag: 0x5600, ignore: 0xff, context: 1}
      - repeat: 3
        steps:
          - $form.recv: {ep: server.ep, local: server.buf, tag: 0x1200, ignore: 0xff, context: 2}
          - $form.send: {ep: client.ep, local: client.buf, length: &form_size '$(min((128 << 5 * i) + 1, client.ep.max_tagged_size))', tag: 0x12cd, context: 3}
          - {cq_read: server.cq, expect: {op_context: 2, tag: 0x12cd, len: *form_size, flags: [tagged, recv]}}
          - {cq_read: client.cq, expect: {op_context: 3, flags: [tagged, send]}}
          - verify: {memory: server.buf, length: *form_size, pattern: 1}
          - verify: {memory: server.buf, offset: *form_size, byte: 0}

  - name: each tag bit tells posted receives apart
    description: fi_endpoint(3), mem_tag_format, whose highest bit is the highest in use
    use: [tagging, forms]
    steps:
      - trecv: {ep: server.ep, local: server.buf, length: 0, tag: 0, context: 1000}
      - repeat: 64
        until: client.ep.tag_mask >> i == 1
        steps:
          - $form.recv: {ep: server.ep, local: server.buf, length: 0, tag: $(1 << i), context: $(1 + i)}
          - $form.send: {ep: client.ep, local: client.buf, length: 0, tag: $(1 << i)}
          - {cq_read: server.cq, expect: {op_context: $(1 + i), tag: $(1 << i)}}
          - cq_read: client.cq

  - name: each tag bit tells waiting messages apart
    use: [tagging]
    resources:
      ep: {resource_mgmt: enabled}
    steps:
      - tsend: {ep: client.ep, local: client.buf, length: 0, tag: 0}
      - repeat: 64
        until: client.ep.tag_mask >> i == 1
        steps:
          - tsend: {ep: client.ep, local: client.buf, length: 0, tag: $(1 << i)}
          - trecv: {ep: server.ep, local: server.buf, length: 0, tag: $(1 << i)}
          - {cq_read: server.cq, expect: {tag: $(1 << i)}}
          - cq_read: client.cq

  - name: each bit of the ignore mask ignores that bit, and no higher one
    use: [tagging, forms]
    steps:
      - repeat: 64
        until: client.ep.tag_mask >> i == 1
        steps:
          - $form.recv: {ep: server.ep, local: server.buf, length: 0, tag: 0, ignore: $((1 << i) - 1), context: 1000}
          - $form.recv: {ep: server.ep, local: server.buf, length: 0, tag: 0, ignore: $(1 << i), context: $(1 + i)}
          - $form.send: {ep: client.ep, local: client.buf, length: 0, tag: $(1 << i)}
          - {cq_read: server.cq, expect: {op_context: $(1 + i), tag: $(1 << i)}}
          - cq_read: client.cq

  - name: ignored bits of the receive's own tag do not count
    use: [tagging]
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: 0x12ff, ignore: 0x0ff}
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 0x1200}
      - {cq_read: server.cq, expect: {tag: 0x1200}}
      - cq_read: client.cq

  - name: a receive that ignores every bit takes any tag and reports it
    use: [tagging]
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: 1, ignore: $client.ep.tag_mask}
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: &any_tag $(client.ep.tag_mask - 0x55)}
      - {cq_read: server.cq, expect: {tag: *any_tag}}
      - cq_read: client.cq

  - name: a message that matches nothing leaves the posted receive alone
    use: [tagging]
    resources:
      ep: {resource_mgmt: enabled}
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: 0x1200, ignore: 0xff}
      - tsend: {ep: client.ep, local: client.buf, length: 64, tag: 0x1300}
      - {cq_read: {cq: server.cq, within: 30ms}, expect: {count: 0}}
      - verify: {memory: server.buf, byte: 0}

  - name: the oldest of the receives that match wins, exact or not
    use: [tagging]
    steps:
      - trecv: {ep: server.ep, local: server.buf, length: 0, tag: 0, ignore: 0xff, context: 1}
      - trecv: {ep: server.ep, local: server.buf, length: 0, tag: 5, context: 2}
      - trecv: {ep: server.ep, local: server.buf, length: 0, tag: 0, ignore: 0x0f, context: 3}
      - trecv: {ep: server.ep, local: server.buf, length: 0, tag: 5, context: 4}
      - repeat: 4
        steps:
          - tsend: {ep: client.ep, local: client.buf, length: 0, tag: 5}
          - {cq_read: server.cq, expect: {op_context: $(1 + i)}}
          - cq_read: client.cq

  - name: a waiting message matches through the ignore mask and reports its own tag
    use: [waiting]
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: 0x10, ignore: 0x0f, context: 5}
      - trecv: {ep: server.ep, local: server.buf, tag: 0x08, ignore: 0x0f, context: 6}
      - {cq_read: server.cq, expect: {op_context: 6, tag: 7, len: 100, flags: [tagged, recv]}}
      - verify: {memory: server.buf, length: 100, pattern: 1}
      - verify: {memory: server.buf, offset: 100, byte: 0}

  - name: waiting messages with one tag are received in the order sent
    use: [waiting]
    steps:
      - tsend: {ep: client.ep, local: client.buf, length: 101, tag: 7}
      - tsend: {ep: client.ep, local: client.buf, length: 102, tag: 7}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
      - repeat: 3
        steps:
          - trecv: {ep: server.ep, local: server.buf, tag: 7}
          - {cq_read: server.cq, expect: {len: $(100 + i)}}

  - name: a wide ignore mask applies to waiting messages too
    use: [waiting]
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: $client.ep.tag_mask, ignore: $(client.ep.tag_mask - 7)}
      - {cq_read: server.cq, expect: {tag: 7, len: 100}}

  - name: waiting messages of any size can be received in reverse order
    use: [tagging]
    resources:
      ep: {resource_mgmt: enabled}
      buf: {length: 512KiB}
    steps:
      - repeat: 5
        steps: [{tsend: {ep: client.ep, local: client.buf, offset: $i, length: '$(min(4 << 4 * i, client.ep.max_tagged_size))', tag: $i}}]
      - repeat: 5
        steps:
          - trecv: {ep: server.ep, local: server.buf, tag: $(4 - i)}
          - {cq_read: {cq: server.cq, within: 1s}, expect: {len: &reversed '$(min(4 << 4 * (4 - i), client.ep.max_tagged_size))', tag: $(4 - i)}}
          - verify: {memory: server.buf, length: *reversed, pattern: 1, pattern_start: $(4 - i)}
      - cq_read: {cq: client.cq, count: 5}

  - name: tagged and untagged messages never match each other's receives
    use: [tagging]
    needs: [untagged]
    resources:
      ep: {caps: [msg, tagged]}
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 1}
      - trecv: {ep: server.ep, local: server.buf, ignore: $client.ep.tag_mask, context: 2}
      - tsend: {ep: client.ep, local: client.buf, length: 20, tag: 0}
      - {cq_read: server.cq, expect: {op_context: 2, len: 20, flags: [tagged]}}
      - trecv: {ep: server.ep, local: server.buf, ignore: $client.ep.tag_mask, context: 3}
      - send: {ep: client.ep, local: client.buf, length: 10}
      - {cq_read: server.cq, expect: {op_context: 1, len: 10, flags: {not: [tagged]}}}

  - name: tagged messages of every size around a power of two arrive with their tag
    use: [tagging]
    resources:
      buf: {length: 1028KiB}
    steps:
      - repeat: 57
        steps:
          - fill: {memory: client.buf, length: &size '$(min((4 << i / 3) + i % 3 - 1, client.ep.max_tagged_size))', pattern: $i}
          - trecv: {ep: server.ep, local: server.buf, tag: 0xab00, ignore: 0xff}
          - tsend: {ep: client.ep, local: client.buf, length: *size, tag: $(0xab00 + i)}
          - {cq_read: server.cq, expect: {len: *size, tag: $(0xab00 + i)}}
          - cq_read: client.cq
          - verify: {memory: server.buf, length: *size, pattern: $i}
          - verify: {memory: server.buf, offset: *size, length: 1KiB, byte: 0}

  - name: a tagged message is gathered and scattered
    use: [tagging]
    matrix:
      form:
        variants:
          vector: {send: tsendv, recv: trecvv}
          msg: {send: tsendmsg, recv: trecvmsg}
    skip:
      - when: min(client.ep.tx_iov_limit, server.ep.rx_iov_limit) < 2
        reason: the provider takes only one segment
    steps:
      - $form.recv:
          ep: server.ep
          tag: 3
          iov: [{local: server.buf, offset: 1000, length: 30}, {local: server.buf, length: 500}]
      - $form.send:
          ep: client.ep
          tag: 3
          iov: [{local: client.buf, offset: 200, length: 30}, {local: client.buf, length: 70}]
      - {cq_read: server.cq, expect: {len: 100, tag: 3}}
      - cq_read: client.cq
      - verify: {memory: server.buf, offset: 1000, length: 30, pattern: 1, pattern_start: 200}
      - verify: {memory: server.buf, length: 70, pattern: 1}
      - verify: {memory: server.buf, offset: 70, length: 930, byte: 0}

  - name: an injected tagged buffer is free at once, and its send gives no completion
    use: [tagging]
    skip:
      - {when: client.ep.inject_tagged_size == 0, reason: the provider injects no tagged messages}
    steps:
      - trecv: {ep: server.ep, local: server.buf, tag: &wide_tag $(client.ep.tag_mask - 0x55)}
      - tinject:
          ep: client.ep
          local: client.buf
          length: &injected $(min(client.ep.inject_tagged_size, 4096))
          tag: *wide_tag
          overwrite: 0xee
      - {cq_read: server.cq, expect: {len: *injected, tag: *wide_tag}}
      - verify: {memory: server.buf, length: *injected, pattern: 1}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: a tagged message carries remote CQ data and its tag at their full width
    use: [tagging, cq_data]
    steps:
      - repeat: 3
        until: i == 1 and client.ep.inject_tagged_size < 16
        steps:
          - trecv: {ep: server.ep, local: server.buf, tag: &data_tag $(client.ep.tag_mask - 0x55 - i)}
          - tsenddata:
              <<: &message {ep: client.ep, local: client.buf, length: 16, tag: *data_tag}
              data: &data $((0xf1e2d3c4b5a69788 + i) >> (64 - 8 * min(client.ep.cq_data_size, 8)))
            when: i == 0
          - {tsendmsg: {<<: *message, data: *data, flags: [remote_cq_data]}, when: i == 1}
          - {tinjectdata: {<<: *message, data: *data}, when: i == 2}
          - cq_read: server.cq
            expect: {len: 16, tag: *data_tag, data: *data, flags: [tagged, recv, remote_cq_data]}
          - {cq_read: client.cq, when: i != 2, expect: {flags: [tagged, send]}}
          - verify: {memory: server.buf, length: 16, pattern: 1}
          - fill: {memory: server.buf, byte: 0}
      - {cq_read: {cq: client.cq, within: 10ms}, expect: {count: 0}}

  - name: a peek that finds nothing fails with ENOMSG and does not stay posted
    use: [tagging]
    steps:
      - trecvmsg: {ep: server.ep, tag: 7, flags: [peek], context: 1}
      - {cq_read: server.cq, expect: {errno: ENOMSG, op_context: 1}}
      - trecv: {ep: server.ep, local: server.buf, tag: 7, context: 2}
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 7}
      - {cq_read: server.cq, expect: {op_context: 2, len: 8}}

  - name: a peek reports a waiting message and leaves it there
    use: [waiting]
    steps:
      - trecvmsg: {ep: server.ep, tag: 0, ignore: 0x0f, flags: [peek], context: 5}
      - {cq_read: server.cq, expect: {op_context: 5, len: 100, tag: 7, flags: [tagged, recv]}}
      - trecv: {ep: server.ep, local: server.buf, tag: 7, context: 6}
      - {cq_read: server.cq, expect: {op_context: 6, len: 100}}
      - verify: {memory: server.buf, length: 100, pattern: 1}

  - name: a peek does not see a message with another tag
    use: [waiting]
    steps:
      - trecvmsg: {ep: server.ep, tag: 8, flags: [peek]}
      - {cq_read: server.cq, expect: {errno: ENOMSG}}

  - name: a claimed message goes to its claimer and to nobody else
    use: [waiting]
    steps:
      - trecvmsg: {ep: server.ep, tag: 7, flags: [peek, claim], context: 5}
      - {cq_read: server.cq, expect: {op_context: 5, len: 100, tag: 7}}
      - trecv: {ep: server.ep, local: server.buf, offset: 2KiB, tag: 7, context: 6}
      - {cq_read: {cq: server.cq, within: 10ms}, expect: {count: 0}}
      - trecvmsg: {ep: server.ep, local: server.buf, length: 2KiB, tag: 7, flags: [claim], context: 5}
      - {cq_read: server.cq, expect: {op_context: 5, len: 100, tag: 7}}
      - verify: {memory: server.buf, length: 100, pattern: 1}
      - verify: {memory: server.buf, offset: 100, byte: 0}

  - name: a peek with discard drops the message
    use: [waiting]
    steps:
      - trecvmsg: {ep: server.ep, tag: 7, flags: [peek, discard], context: 5}
      - {cq_read: server.cq, expect: {op_context: 5}}
      - &next_is_received
        trecv: {ep: server.ep, local: server.buf, tag: 7, context: 6}
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 7}
      - {cq_read: server.cq, expect: {op_context: 6, len: 8}}

  - name: a claimed message can be discarded
    use: [waiting]
    steps:
      - trecvmsg: {ep: server.ep, tag: 7, flags: [peek, claim], context: 5}
      - {cq_read: server.cq, expect: {op_context: 5}}
      - trecvmsg: {ep: server.ep, local: server.buf, tag: 7, flags: [claim, discard], context: 5}
      - {cq_read: server.cq, expect: {op_context: 5}}
      - verify: {memory: server.buf, byte: 0}
      - *next_is_received
      - tsend: {ep: client.ep, local: client.buf, length: 8, tag: 7}
      - {cq_read: server.cq, expect: {op_context: 6, len: 8}}

  - name: a long message can be peeked, with its length and data, and then claimed
    use: [waiting, cq_data]
    resources:
      buf: {length: '$(min(512KiB, ep.max_tagged_size))'}
    steps:
      - tsenddata: {ep: client.ep, local: client.buf, tag: 8, data: 0xfeedf00d}
      # Five seconds.
      - repeat: 5000
        until: peeked.errno == 0
        steps:
          - trecvmsg: {ep: server.ep, tag: 8, flags: [peek, claim], context: 5}
          - {cq_read: server.cq, as: peeked, expect: {errno: [0, ENOMSG]}}
          - {cq_read: {cq: server.cq, within: 1ms}, when: peeked.errno != 0, expect: {count: 0}}
      - assert: peeked.errno == 0 and peeked.len == server.buf.length and peeked.data == 0xfeedf00d
      - trecvmsg: {ep: server.ep, local: server.buf, tag: 8, flags: [claim], context: 5}
      - {cq_read: server.cq, expect: {len: $server.buf.length, tag: 8, data: 0xfeedf00d}}
      - verify: {memory: server.buf, pattern: 1}
      - cq_read: {cq: client.cq, count: 3}
