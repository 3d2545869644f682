# Set-up that the libfabric specs share. A test changes a resource by naming it again with the keys
# that differ, as in `resources: {buf: {length: 1MiB}}`.
rdmaspec: 1
fixtures:
  # Left alone, rxm over tcp clears some 100 MB of receive buffers for each endpoint, and over verbs
  # it asks for a larger completion queue than Soft-RoCE has.
  lean:
    env: {FI_OFI_RXM_MSG_RX_SIZE: 128, FI_UNIVERSE_SIZE: 16}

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
    known:
      - when: target == 'net'
        fails: 'atomic\w* on client: errno is ENOSYS'
        reason: net grants the atomic capability and implements none of it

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
    known:
      - when: target == 'udp;ofi_rxd'
        fails: errno is 0, expected FI_ETRUNC
        reason: rxd reports a truncated message as a success
      - when: target == 'sm2' or target == 'shm' and library < '2'
        fails: err is -265,
        reason: the error entry's err is negative

  # One peer, with its default fabric and domain.
  alone:
    resources:
      ep: {type: endpoint}
