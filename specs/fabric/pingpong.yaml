# Messages that go back and forth, and streams of them. Every byte of every message is verified.
rdmaspec: 1
driver: fabric
tags: [bandwidth]
peers: [client, server]

fixtures:
  reliable_pair:
    matrix:
      ep_type: [rdm, msg]
    resources:
      ep: {type: endpoint, ep_type: $ep_type, caps: [msg]}
    steps:
      - connect: [client.ep, server.ep]

  backlog:
    known:
      - when: target == 'sockets'
        fails: '^traffic on \w+: stalled: \w+ \d+ \(\d+ bytes\) never (completed|arrived)'
        reason: now and then it peeks for ever at half a header, which holds the TCP window shut

  datagram_pair:
    resources:
      ep: {type: endpoint, ep_type: dgram, caps: [msg]}
    steps:
      - connect: [client.ep, server.ep]

tests:
  - name: a hundred round trips arrive intact
    description: fi_msg(3).
    tags: [quick]
    resources:
      ep: {type: endpoint, caps: [msg]}
    steps:
      - connect: [client.ep, server.ep]
      - traffic: {from: client.ep, to: server.ep, mode: pingpong, size: 512, iterations: 100}

  - name: round trips of every size arrive intact
    description: fi_msg(3).
    use: [reliable_pair]
    steps:
      - traffic:
          from: client.ep
          to: server.ep
          mode: pingpong
          size: &sizes [0, {range: [1, 1MiB], times: 2}, {range: [3, 768KiB], times: 2}]
          iterations: 3

  - name: a stream of sends of every size arrives intact
    description: fi_msg(3). The sender runs ahead of the receives, so some messages are unexpected.
    use: [reliable_pair, backlog]
    steps:
      - traffic: {from: client.ep, to: server.ep, size: *sizes, iterations: 10}

  - name: streams in both directions do not disturb each other
    description: fi_msg(3) and fi_rma(3).
    use: [backlog]
    matrix:
      op: [send, read, write, writedata]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg, rma]}
    steps:
      - connect: [client.ep, server.ep]
      - traffic:
          from: [client.ep, server.ep]
          to: [server.ep, client.ep]
          op: $op
          size: [16, 5000, 100KiB]
          iterations: 50

  - name: datagrams of every size make the round trip
    description: >-
      fi_endpoint(3), FI_EP_DGRAM. A network may lose some, and they are counted; within one host
      nothing does. A provider that needs FI_MSG_PREFIX gets it.
    use: [datagram_pair]
    steps:
      - traffic:
          from: client.ep
          to: server.ep
          mode: pingpong
          size:
            - 0
            - {range: [1, 512], times: 2}
            - {range: [3, 768], times: 2}
            - &largest $(min(client.ep.max_msg_size, 9000))
          iterations: 10
        expect:
          - {when: hosts == 1, lost: 0}

  - name: a stream of datagrams arrives intact
    description: fi_endpoint(3), FI_EP_DGRAM. Each arrives whole and once, or not at all.
    use: [datagram_pair]
    steps:
      - traffic:
          from: client.ep
          to: server.ep
          size: [1, 64, *largest]
          iterations: 500
          window: 16
        expect:
          - {when: hosts == 1, lost: 0}
