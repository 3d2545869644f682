rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_av(3)
fixtures:
  # Three endpoints whose names can be inserted, and a table of its own.
  names:
    needs: [connectionless]
    resources:
      a: {type: endpoint, av_type: table}
      b: {type: endpoint}
      table: {type: av, av_type: table}
    skip:
      - &connected {when: info.ep_type == msg, reason: connected endpoints use no address vector}
  ip_table:
    needs: [connectionless]
    resources:
      table: {type: av, av_type: table}
    skip:
      - *connected
      - {when: info.addr_format != sockaddr_in, reason: the provider's addresses are not IPv4}
  crowd:
    needs: [rdm]
    peers: [left, right, server]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg]}
      buf: {type: mr, length: 64}
    steps:
      - connect: [left.ep, server.ep]
      - connect: [right.ep, server.ep]
      - fill: {memory: left.buf, pattern: 1}
      - fill: {memory: right.buf, pattern: 2}
tests:
  - name: a table numbers addresses from zero, in order, across calls
    use: [names]
    steps:
      - {av_insert: {av: table, addr: b}, expect: {fi_addr: 0}}
      - {av_insert: {av: table, addr: a}, expect: {fi_addr: 1}}

  - name: one call inserts several addresses, and a lookup gives each back
    description: >-
      fi_av(3), fi_av_lookup. Disputable: it gives the format "stored by the AV", which for an
      address in text may lack a part of the name.
    use: [names]
    steps:
      - {av_insert: {av: table, addr: [a, b]}, expect: {count: 2, fi_addrs: [0, 1]}}
      - av_lookup: {av: table, fi_addr: 0}
        optional: true
        expect:
          - {when: &exact profile.strict_reading or a.addr_format != addr_str, addr: $a.name, addrlen: $(len(a.name) / 2)}
          - {assert: result.addr in a.name and result.addr not in b.name}
      - av_lookup: {av: table, fi_addr: 1}
        expect:
          - {when: *exact, addr: $b.name}
          - &is_b {assert: result.addr in b.name and result.addr not in a.name}

  - name: a lookup into too little room truncates, and says how much it needs
    use: [names]
    steps:
      - av_insert: {av: table, addr: a}
      - {av_lookup: {av: table, fi_addr: 0}, optional: true, as: whole, expect: {assert: result.addrlen > 4}}
      - av_lookup: {av: table, fi_addr: 0, addrlen: 4}
        expect: {errno: [0, FI_ETOOSMALL], addrlen: $whole.addrlen, addr: {matches: "^$(capture(whole.addr, '^(.{6})'))"}}

  - name: a removed address frees its index for the next
    use: [names]
    steps:
      - av_insert: {av: table, addr: a}
      - {av_remove: {av: table, fi_addr: 0}, optional: true}
      - {av_insert: {av: table, addr: b}, expect: {fi_addr: 0}}
      - {av_lookup: {av: table, fi_addr: 0}, optional: true, expect: *is_b}

  - name: removing one address leaves the others
    use: [names]
    steps:
      - {av_insert: {av: table, addr: [a, b]}, expect: {count: 2}}
      - {av_remove: {av: table, fi_addr: 0}, optional: true}
      - {av_lookup: {av: table, fi_addr: 1}, optional: true, expect: *is_b}

  - name: inserting no addresses inserts none
    use: [ip_table]
    steps:
      - {av_insert: table, expect: {count: 0}}

  - name: a node and service become an address
    use: [ip_table]
    steps:
      - {av_insertsvc: {av: table, node: 127.0.0.1, service: 47001}, optional: true, expect: {fi_addr: 0}}
      - {av_lookup: {av: table, fi_addr: 0}, optional: true, as: found}
      - {av_straddr: {av: table, addr: $found.addr}, expect: {text: {contains: '127.0.0.1:47001'}}}

  - name: a symmetric insert counts services within nodes
    use: [ip_table]
    steps:
      - av_insertsym: {av: table, node: 127.0.0.1, nodecnt: 2, service: 47001, svccnt: 2}
        optional: true
        expect: {count: 4, fi_addrs: [0, 1, 2, 3]}
      - repeat: 4
        steps:
          - {av_lookup: {av: table, fi_addr: $i}, optional: true, as: found}
          - av_straddr: {av: table, addr: $found.addr}
            expect: {text: {contains: '127.0.0.$(1 + i / 2):$(47001 + i % 2)'}}

  - name: a table grows past the size that it was opened with
    use: [ip_table]
    resources:
      table: {count: 4}
    steps:
      - repeat: 40
        steps:
          - av_insertsvc: {av: table, node: 127.0.0.1, service: $(47001 + i)}
            optional: true
            expect: {fi_addr: $i}

  - name: a bad address is skipped, and its error reported
    use: [ip_table]
    steps:
      - av_insert:
          av: table
          raw_addr: [0200b7997f0000010000000000000000, ffffffffffffffffffffffffffffffff]
          flags: [sync_err]
        optional: true
        expect: {count: 1, fi_addrs: [0, 0xffffffffffffffff], errors: {not: [0, 0]}}

  - name: an address as text is cut to fit, with the full length reported
    use: [names]
    steps:
      - av_straddr: {av: table, addr: $a.name}
        optional: true
        as: whole
        expect: {assert: result.len == len(result.text) + 1}
      - av_straddr: {av: table, addr: $a.name, len: 5}
        expect: {len: $whole.len, assert: len(result.text) <= 5}

  - name: messages flow through either type of vector
    needs: [rdm, untagged]
    matrix:
      type: [table, map]
    peers: [client, server]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg], av_type: $type}
    steps:
      - connect: [client.ep, server.ep]
      - traffic: {from: client.ep, to: server.ep, op: send, mode: pingpong, size: 64, iterations: 3}

  - name: an address that was removed and inserted again works
    use: [messaging, one_message, acquainted]
    needs: [rdm]
    resources:
      ep: {ep_type: rdm}
    steps:
      - {av_remove: {av: client.av, fi_addr: $client.ep.dest_addr}, optional: true}
      - {av_insert: {av: client.av, addr: server.ep}, as: again}
      - recv: {ep: server.ep, local: server.buf}
      - send: {ep: client.ep, local: client.buf, dest_addr: $again.fi_addr}
      - cq_read: server.cq
      - verify: {memory: server.buf, pattern: 1}

  - name: a message goes to the peer that it is addressed to
    use: [crowd]
    steps:
      - recv: {ep: left.ep, local: left.buf}
      - recv: {ep: right.ep, local: right.buf}
      - send: {ep: server.ep, local: server.buf, length: 20, dest: right.ep}
      - send: {ep: server.ep, local: server.buf, length: 10, dest: left.ep}
      - {cq_read: left.cq, expect: {len: 10}}
      - {cq_read: right.cq, expect: {len: 20}}

  - name: every form of send reaches the peer that it is addressed to
    use: [crowd]
    needs: [tagged]
    resources:
      ep: {caps: [msg, tagged]}
    steps:
      - repeat: 6
        steps: [{recv: {ep: right.ep, local: right.buf}}, {trecv: {ep: right.ep, local: right.buf}}]
      - send: &to_right {ep: server.ep, local: server.buf, length: 8, dest: right.ep}
      - sendv: *to_right
      - sendmsg: *to_right
      - tsend: *to_right
      - tsendv: *to_right
      - tsendmsg: *to_right
      - cq_read: {cq: right.cq, count: 6}
      - {senddata: *to_right, when: &with_data server.ep.cq_data_size > 0}
      - {tsenddata: *to_right, when: *with_data}
      - {cq_read: {cq: right.cq, count: 2}, when: *with_data}
      - {inject: *to_right, when: &injects 'min(server.ep.inject_send_size, server.ep.inject_tagged_size) >= 8'}
      - {tinject: *to_right, when: *injects}
      - {cq_read: {cq: right.cq, count: 2}, when: *injects}
      - {injectdata: *to_right, when: &injects_data 'min(server.ep.inject_send_size, server.ep.inject_tagged_size) >= 8 and server.ep.cq_data_size > 0'}
      - {tinjectdata: *to_right, when: *injects_data}
      - {cq_read: {cq: right.cq, count: 2}, when: *injects_data}

  - name: each untagged form of send reaches the peer that it is addressed to
    use: [crowd]
    steps:
      - repeat: 3
        steps: [{recv: {ep: right.ep, local: right.buf}}]
      - sendv: *to_right
      - sendmsg: *to_right
      - cq_read: {cq: right.cq, count: 2}
      - {inject: *to_right, when: server.ep.inject_send_size >= 8}
      - {cq_read: right.cq, when: server.ep.inject_send_size >= 8}

  - name: every form of RMA reaches the peer that it is addressed to
    use: [crowd]
    needs: [rma_read, rma_write]
    resources:
      ep: {caps: [rma]}
      buf: {access: [read, write, remote_read, remote_write]}
    steps:
      - write: &on_right {ep: server.ep, local: server.buf, length: 8, remote: right.buf}
      - writev: {<<: *on_right, remote_offset: 8}
      - writemsg: {<<: *on_right, remote_offset: 16}
      - verify: {memory: right.buf, length: 24, byte: 0, within: 5s}
      - cq_read: {cq: server.cq, count: 3}
      - writedata: {<<: *on_right, remote_offset: 24}
        when: &notifies server.ep.cq_data_size > 0 and rx_cq_data not in right.ep.mode
      - {verify: {memory: right.buf, length: 32, byte: 0, within: 5s}, when: *notifies}
      - {cq_read: server.cq, when: *notifies}
      - {inject_write: {<<: *on_right, remote_offset: 32}, when: server.ep.inject_rma_size >= 8}
      - {verify: {memory: right.buf, offset: 32, length: 8, byte: 0, within: 5s}, when: server.ep.inject_rma_size >= 8}
      - read: {<<: *on_right, offset: 0, remote_offset: 40}
      - readv: {<<: *on_right, offset: 8, remote_offset: 48}
      - readmsg: {<<: *on_right, offset: 16, remote_offset: 56}
      - cq_read: {cq: server.cq, count: 3}
      - verify: {memory: server.buf, length: 24, pattern: 2, pattern_start: 40}
      - verify: {memory: left.buf, pattern: 1}

  - name: a directed receive takes only its sender's message
    description: fi_getinfo(3), FI_DIRECTED_RECV
    use: [crowd]
    matrix:
      kind:
        variants:
          untagged: {cap: msg, send: send, recv: recv}
          untagged_msg: {cap: msg, send: send, recv: recvmsg}
          tagged: {cap: tagged, send: tsend, recv: trecv}
          tagged_msg: {cap: tagged, send: tsend, recv: trecvmsg}
    resources:
      ep: {caps: [$kind.cap, directed_recv]}
      server.other: {type: mr, length: 64}
    steps:
      - $kind.recv: {ep: server.ep, local: server.buf, src: right.ep, context: 2}
      - $kind.recv: {ep: server.ep, local: server.other, src: left.ep, context: 1}
      - $kind.send: {ep: left.ep, local: left.buf}
      - {cq_read: server.cq, expect: {op_context: 1}}
      - $kind.send: {ep: right.ep, local: right.buf}
      - {cq_read: server.cq, expect: {op_context: 2}}
      - verify: {memory: server.other, pattern: 1}
      - verify: {memory: server.buf, pattern: 2}

  - name: a directed receive passes over another sender's waiting message
    use: [crowd]
    resources:
      ep: {caps: [tagged, directed_recv], resource_mgmt: enabled}
    steps:
      - tsend: {ep: left.ep, local: left.buf, tag: 7}
      - {cq_read: {cq: server.cq, within: 20ms}, expect: {count: 0}}
      - tsend: {ep: right.ep, local: right.buf, tag: 7}
      - trecv: {ep: server.ep, local: server.buf, tag: 7, src: right.ep}
      - cq_read: server.cq
      - verify: {memory: server.buf, pattern: 2}
      - trecv: {ep: server.ep, local: server.buf, tag: 7}
      - cq_read: server.cq
      - verify: {memory: server.buf, pattern: 1}

  - name: without directed_recv a receive's source address is ignored
    use: [crowd]
    steps:
      - recv: {ep: server.ep, local: server.buf, src: right.ep}
      - send: {ep: left.ep, local: left.buf}
      - cq_read: server.cq
      - verify: {memory: server.buf, pattern: 1}

  - name: two endpoints can share one vector and one queue
    needs: [rdm, untagged]
    peers: [client, server]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg]}
      server.second: {type: endpoint, ep_type: rdm, caps: [msg]}
      buf: {type: mr, length: 64}
    steps:
      - connect: [client.ep, server.ep]
      - connect: [client.ep, server.second]
      - recv: {ep: server.ep, local: server.buf, context: 1}
      - recv: {ep: server.second, local: server.buf, context: 2}
      - send: {ep: client.ep, local: client.buf, dest: server.second}
      - {cq_read: server.cq, expect: {op_context: 2}}
      - send: {ep: client.ep, local: client.buf, dest: server.ep}
      - {cq_read: server.cq, expect: {op_context: 1}}
