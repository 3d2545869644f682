# Set-up that libfabric specs share; pairs.yaml has leaner pairs. A test changes a resource by
# naming it again with the keys that differ, as in `resources: {buf: {length: 1MiB}}`.
rdmaspec: 2
include: [../profiles/net.yaml, ../profiles/rxd.yaml, ../profiles/shm.yaml, ../profiles/sm2.yaml]
fixtures:
  # Left alone, rxm over tcp clears some 100 MB of receive buffers for each endpoint, and over verbs
  # it asks for a larger completion queue than Soft-RoCE has. cxi offers CQ data, but writes none
  # unless it is told to.
  lean:
    env: {FI_OFI_RXM_MSG_RX_SIZE: 128, FI_UNIVERSE_SIZE: 16, FI_CXI_ENABLE_WRITEDATA: 1}

  # Two connected peers. client.buf holds pattern 1, and server.buf is zero.
  pair:
    peers: [client, server]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg]}
      buf: {type: mr, length: 4KiB}
    steps:
      - connect: [client.ep, server.ep]
      - fill: {memory: client.buf, pattern: 1}

  tagged_pair:
    use: [pair]
    resources:
      ep: {caps: [tagged]}

  rma_pair:
    use: [pair]
    resources:
      ep: {caps: [msg, rma]}
      buf: {access: [send, recv, read, write, remote_read, remote_write]}

  atomic_pair:
    use: [rma_pair, net_atomics]
    resources:
      ep: {caps: [msg, atomic]}
      client.old: {type: mr, length: 4KiB}
      client.key: {type: mr, length: 4KiB}

  # After a pair: runs the test on both kinds of reliable endpoint.
  reliable:
    matrix:
      ep_type: [rdm, msg]
    resources:
      ep: {ep_type: $ep_type}

  # After a pair with the msg capability: one message has passed, so that a provider that connects
  # lazily has done so.
  acquainted:
    resources:
      hello: {type: mr, length: 8}
    steps:
      - recv: {ep: server.ep, local: server.hello}
      - send: {ep: client.ep, local: client.hello}
      - cq_read: client.cq
      - cq_read: server.cq

  # After a pair that will use remote CQ data.
  with_cq_data:
    skip:
      - {when: client.ep.cq_data_size == 0, reason: the provider has no remote CQ data}

  # For tests that wait for a truncation error, which some providers get wrong every time.
  truncating:
    use: [rxd_truncation, shm_truncation, sm2_truncation]

  # One peer, with its default fabric and domain.
  alone:
    resources:
      ep: {type: endpoint}
