# Two connected peers that ask for no more than one kind of transfer, on the first reliable type of
# endpoint that has it. client.buf holds pattern 1, and server.buf is zero.
rdmaspec: 2
include: [fixtures.yaml]
fixtures:
  linked:
    needs: [reliable]
    peers: [client, server]
    resources:
      ep: {type: endpoint}
      buf: {type: mr, length: 4KiB}
    skip:
      - {when: client.ep.ep_type == dgram, reason: only datagram endpoints offer this}
    steps:
      - connect: [client.ep, server.ep]
      - fill: {memory: client.buf, pattern: 1}

  messaging:
    use: [linked]
    needs: [untagged]
    resources:
      ep: {caps: [msg]}

  tagging:
    use: [linked]
    needs: [tagged]
    resources:
      ep: {caps: [tagged]}

  writing:
    use: [linked]
    needs: [rma_write]
    resources:
      ep: {caps: [rma, write, remote_write]}
      buf: {access: [write, remote_write]}

  # Here server.buf holds pattern 2, and client.buf is zero.
  reading:
    use: [linked]
    needs: [rma_read]
    resources:
      ep: {caps: [rma, read, remote_read]}
      buf: {access: [read, remote_read]}
    steps:
      - fill: {memory: server.buf, pattern: 2}
      - fill: {memory: client.buf, byte: 0}

  reading_and_writing:
    use: [linked]
    needs: [rma_read, rma_write]
    resources:
      ep: {caps: [rma]}
      buf: {access: [read, write, remote_read, remote_write]}

  messaging_and_writing:
    use: [messaging, writing]
    resources:
      ep: {caps: [msg, send, recv, rma, write, remote_write]}
      buf: {access: [send, recv, write, remote_write]}

  updating:
    use: [linked]
    needs: [atomic]
    resources:
      ep: {caps: [atomic]}
      buf: {access: [read, write, remote_read, remote_write]}
      client.old: {type: mr, length: 4KiB}
      client.key: {type: mr, length: 4KiB}

  # Each of the following goes after one of those.
  both_types:
    use: [reliable]
    needs: [$ep_type]

  # Some providers offer CQ data only when they are asked for it.
  cq_data:
    needs: [cq_data]
    resources:
      ep: {cq_data_size: 4}

  # For a test that moves all of `buf` in one operation.
  one_message:
    resources:
      buf: {length: '$(min(4KiB, ep.max_send_size))'}
  one_tagged_message:
    resources:
      buf: {length: '$(min(4KiB, ep.max_tagged_size))'}
  one_transfer:
    resources:
      buf: {length: '$(min(4KiB, ep.max_rma_size))'}

  # For a test that clips what it injects to the limit.
  injecting:
    skip:
      - {when: client.ep.inject_send_size == 0, reason: the provider injects no messages}
