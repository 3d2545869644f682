# Set-up that the libfabric specs share. A test changes a resource by naming it again with the keys
# that differ, as in `resources: {buf: {length: 1MiB}}`.
rdmaspec: 1
fixtures:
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
    use: [rma_pair]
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
      - cq_read: server.cq
      - cq_read: client.cq

  # After a pair that will use remote CQ data.
  with_cq_data:
    skip:
      - {when: client.ep.cq_data_size == 0, reason: the provider has no remote CQ data}

  # One peer, with its default fabric and domain.
  alone:
    resources:
      ep: {type: endpoint}
