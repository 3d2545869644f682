rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_cm(3); fi_eq(3)
fixtures:
  listening:
    needs: [msg, untagged]
    peers: [client, server]
    resources:
      ep: {type: endpoint, ep_type: msg, caps: [msg]}
      server.pep: {type: passive_ep, caps: [msg]}
      buf: {type: mr, length: 256}
    steps:
      - listen: server.pep
  requested:
    use: [listening]
    steps:
      - fi_connect: {ep: client.ep, addr: server.pep, param: hello from the client}
      - {eq_read: server.eq, as: request, expect: {event: connreq, fid: pep}}
  connected:
    use: [messaging]
    needs: [msg]
    resources:
      ep: {ep_type: msg}
  writable:
    resources:
      events: {type: eq, flags: [write], size: 32}
tests:
  - name: an accepted request gives both sides one connected event
    tags: [quick]
    use: [requested]
    steps:
      - {eq_read: {eq: client.eq, within: 10ms}, expect: {count: 0}}
      - accept: server.ep
      - {eq_read: client.eq, expect: {event: connected, fid: ep}}
      - {eq_read: server.eq, expect: {event: connected, fid: ep}}
      - {eq_read: {eq: client.eq, within: 10ms}, expect: {count: 0}}
      - {eq_read: {eq: server.eq, within: 0}, expect: {count: 0}}

  - name: a request and its acceptance carry the caller's data
    use: [requested]
    steps:
      - assert: request.param == 'hello from the client'
      - accept: {ep: server.ep, param: welcome}
      - {eq_read: client.eq, expect: {event: connected, param: welcome}}

  - name: a rejected request is refused, with the listener's data
    use: [requested]
    steps:
      - reject: {pep: server.pep, param: not today}
      - {eq_read: client.eq, expect: {errno: ECONNREFUSED, fid: ep, param: not today}}

  - name: a listener that rejected one request accepts the next
    use: [requested]
    resources:
      client.second: {type: endpoint, ep_type: msg, caps: [msg]}
    steps:
      - reject: server.pep
      - {eq_read: client.eq, expect: {errno: ECONNREFUSED}}
      - fi_connect: {ep: client.second, addr: server.pep}
      - {eq_read: server.eq, expect: {event: connreq}}
      - accept: server.ep
      - {eq_read: client.eq, expect: {event: connected, fid: second}}

  - name: a receive posted before the connection takes its first message
    use: [listening]
    steps:
      - fill: {memory: server.buf, pattern: 2}
      - recv: {ep: client.ep, local: client.buf, context: 5}
      - fi_connect: {ep: client.ep, addr: server.pep}
      - eq_read: server.eq
      - accept: server.ep
      - eq_read: server.eq
      - send: {ep: server.ep, local: server.buf}
      - {cq_read: client.cq, expect: {op_context: 5}}
      - verify: {memory: client.buf, pattern: 2}

  - name: a blocking read returns a connection request
    use: [listening]
    steps:
      - fi_connect: {ep: client.ep, addr: server.pep}
      - {eq_sread: server.eq, optional: true, expect: {event: connreq}}

  - name: a listener reports how much data a request may carry
    use: [listening]
    steps:
      - getopt: {ep: server.pep, optname: cm_data_size}
        expect: {optlen: 8, assert: result.optval > 0 and result.optval < 64KiB}

  - name: each side's peer address is the other's name
    use: [connected]
    steps:
      - {getname: client.ep, as: client_name}
      - {getname: server.ep, as: server_name}
      - {getpeer: client.ep, expect: {addr: $server_name.addr}}
      - {getpeer: server.ep, expect: {addr: $client_name.addr}}

  - name: a shutdown reaches the peer as an event
    use: [connected]
    steps:
      - shutdown: client.ep
      - {eq_read: server.eq, expect: {event: shutdown, fid: ep}}

  - name: closing an endpoint reaches the peer as a shutdown
    use: [connected]
    steps:
      - destroy: client.ep
      - {eq_read: server.eq, expect: {event: shutdown, fid: ep}}

  - name: a peer's death reaches the survivor as a shutdown
    use: [connected]
    steps:
      - kill: client
      - {eq_read: server.eq, expect: {event: shutdown, fid: ep}}

  - name: a shutdown keeps the completions that were already there
    use: [connected]
    steps:
      - recv: {ep: server.ep, local: server.buf, context: 5}
      - sendmsg: {ep: client.ep, local: client.buf, length: 64, flags: [transmit_complete]}
      - verify: {memory: server.buf, length: 64, pattern: 1, within: 5s}
      - cq_read: client.cq
      - shutdown: server.ep
      - {cq_read: server.cq, expect: {op_context: 5, len: 64}}

  - name: two connections between the same peers stay apart
    use: [connected]
    resources:
      second: {type: endpoint, ep_type: msg, caps: [msg]}
    steps:
      - connect: [client.second, server.second]
      - recv: {ep: server.ep, local: server.buf, context: 1}
      - recv: {ep: server.second, local: server.buf, context: 2}
      - send: {ep: client.second, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {op_context: 2}}
      - send: {ep: client.ep, local: client.buf, length: 8}
      - {cq_read: server.cq, expect: {op_context: 1}}

  - name: written events are read back whole and in order
    use: [writable]
    steps:
      - repeat: 5
        steps:
          - eq_write: {eq: events, event: notify, context: $(0x100 + i), data: $(0xfedcba9876543210 + i)}
            optional: true
      - repeat: 5
        steps:
          - eq_read: events
            expect: {event: notify, fid: events, context: $(0x100 + i), data: $(0xfedcba9876543210 + i)}
      - {eq_read: {eq: events, within: 0}, expect: {count: 0}}

  - name: a peek leaves the event in the queue
    use: [writable]
    steps:
      - {eq_write: {eq: events, event: notify, data: 7}, optional: true}
      - {eq_read: {eq: events, flags: [peek]}, expect: {data: 7}}
      - {eq_read: events, expect: {data: 7}}
      - {eq_read: {eq: events, within: 0}, expect: {count: 0}}

  - name: an event queue holds as many events as its size
    use: [writable]
    steps:
      - repeat: 32
        steps: [{eq_write: {eq: events, event: notify, data: $i}, optional: true}]
      - repeat: 32
        steps: [{eq_sread: events, optional: true, expect: {data: $i}}]

  - name: a blocking read of an empty event queue waits out its timeout
    use: [writable]
    steps:
      - eq_sread: {eq: events, timeout: 30ms}
        optional: true
        expect: {count: 0, assert: result.elapsed >= 25ms}
