# Set-up that the verbs specs share. "IBA" in their descriptions is the InfiniBand Architecture
# Specification, volume 1.
rdmaspec: 2
include: [known.yaml]
fixtures:
  # The client's memory holds pattern 1. The server's is zero. Both have every right that they can.
  buffers:
    peers: [client, server]
    resources:
      buf: {type: mr, length: 16KiB, access: [local_write, $device.remote_access]}
    steps:
      - fill: {memory: client.buf, pattern: 1}

  pair:
    use: [buffers]
    resources:
      qp: {type: qp, qp_type: rc}

  # For a test that defines its own `qp`.
  connect:
    steps:
      - connect: [client.qp, server.qp]

  connected:
    use: [pair, connect]

  # `grh` is where a received message begins.
  each_transport:
    needs: [$transport.type]
    use: [connected]
    matrix:
      transport:
        variants:
          rc: {type: rc, grh: 0}
          uc: {type: uc, grh: 0}
          ud: {type: ud, grh: 40}
    resources:
      qp: {qp_type: $transport.type}

  rc_and_uc:
    needs: [$transport]
    use: [connected]
    matrix:
      transport: [rc, uc]
    resources:
      qp: {qp_type: $transport}

  uc_pair:
    needs: [uc]
    use: [connected]
    resources:
      qp: {qp_type: uc}

  ud_pair:
    needs: [ud]
    use: [connected]
    resources:
      qp: {qp_type: ud}

  each_api:
    needs:
      - {feature: extended_qp, when: api == wr}
    matrix:
      api: [post_send, wr]
    resources:
      qp: {api: $api}

  # Every operation on remote memory, with the right that it needs.
  each_remote_op:
    matrix:
      op:
        variants:
          write: {opcode: rdma_write, right: remote_write}
          write_imm: {opcode: rdma_write_with_imm, right: remote_write}
          read: {opcode: rdma_read, right: remote_read}
          fetch_add: {opcode: atomic_fetch_and_add, right: remote_atomic}
          cmp_swap: {opcode: atomic_cmp_and_swp, right: remote_atomic}
    needs:
      - {feature: write_immediate, when: op.opcode == rdma_write_with_imm}
      - {feature: rdma_read, when: op.right == remote_read}
      - {feature: atomics, when: op.right == remote_atomic}

  atomics:
    needs: [atomics]

  shared_queues:
    needs: [srq]
