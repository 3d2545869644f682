# Messages that go back and forth, and streams of them. Every byte of every message is verified.
rdmaspec: 2
driver: fabric
tags: [bandwidth]
peers: [client, server]
env: {FI_CXI_ENABLE_WRITEDATA: 1}

fixtures:
  reliable_pair:
    needs: [$ep_type, untagged]
    matrix:
      ep_type: [rdm, msg]
    resources:
      ep: {type: endpoint, ep_type: $ep_type, caps: [msg]}
    steps:
      - connect: [client.ep, server.ep]

  datagram_pair:
    needs: [dgram, untagged]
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
    use: [reliable_pair]
    steps:
      - traffic: {from: client.ep, to: server.ep, size: *sizes, iterations: 10}

  - name: streams in both directions do not disturb each other
    description: fi_msg(3) and fi_rma(3).
    matrix:
      op:
        variants:
          send: {name: send, caps: [msg], cq_data_size: 0}
          read: {name: read, caps: [rma, read, remote_read], cq_data_size: 0}
          write: {name: write, caps: [rma, write, remote_write], cq_data_size: 0}
          writedata: {name: writedata, caps: [msg, send, recv, rma, write, remote_write], cq_data_size: 4}
    needs: [rdm]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: $op.caps, cq_data_size: $op.cq_data_size}
    steps:
      - connect: [client.ep, server.ep]
      - traffic:
          from: [client.ep, server.ep]
          to: [server.ep, client.ep]
          op: $op.name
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
            - &largest $(min(client.ep.max_send_size, 9000))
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
