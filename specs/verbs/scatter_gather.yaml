rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_post_send(3) and ibv_post_recv(3), and IBA 10.7 on data segments
tests:
  - name: a gather list is sent in its own order
    use: [each_transport, each_api, three_entries]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send:
          qp: client.qp
          sg_list:
            - {local: client.buf, offset: 9000, length: 7}
            - {local: client.buf, offset: 1, length: 100}
            - {local: client.buf, offset: 4090, length: 13}
      - {poll_cq: server.cq, expect: {byte_len: $(120 + transport.grh)}}
      - verify: {memory: server.buf, offset: $transport.grh, length: 7, pattern: 1, pattern_start: 9000}
      - verify: {memory: server.buf, offset: $(transport.grh + 7), length: 100, pattern: 1, pattern_start: 1}
      - verify: {memory: server.buf, offset: $(transport.grh + 107), length: 13, pattern: 1, pattern_start: 4090}

  - name: entries of equal length are gathered across packets
    use: [rc_pair, each_api, two_entries]
    matrix:
      opcode: [send, rdma_write]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send:
          qp: client.qp
          opcode: $opcode
          remote: server.buf
          sg_list:
            - {local: client.buf, offset: 10000, length: 4999}
            - {local: client.buf, offset: 0, length: 4999}
      - poll_cq: client.cq
      - verify: {memory: server.buf, offset: 4999, length: 4999, pattern: 1, within: 2s}
      - verify: {memory: server.buf, length: 4999, pattern: 1, pattern_start: 10000}
      - verify: {memory: server.buf, offset: 9998, byte: 0}

  - name: a receive fills its entries in order, and not the gaps between them
    use: [rc_and_uc, three_entries]
    steps:
      - post_recv:
          qp: server.qp
          sg_list:
            - {local: server.buf, offset: 9000, length: 7}
            - {local: server.buf, offset: 0, length: 5000}
            - {local: server.buf, offset: 6000, length: 1000}
      - post_send: {qp: client.qp, local: client.buf, length: 5020}
      - {poll_cq: server.cq, expect: {byte_len: 5020}}
      - verify: {memory: server.buf, offset: 9000, length: 7, pattern: 1}
      - verify: {memory: server.buf, length: 5000, pattern: 1, pattern_start: 7}
      - verify: {memory: server.buf, offset: 6000, length: 13, pattern: 1, pattern_start: 5007}
      - verify: {memory: server.buf, offset: 5000, length: 1000, byte: 0}
      - verify: {memory: server.buf, offset: 6013, length: 2987, byte: 0}
      - verify: {memory: server.buf, offset: 9007, byte: 0}

  - name: a read scatters into its entries in order
    needs: [rdma_read]
    use: [rc_pair, two_entries]
    skip:
      - {when: device.max_sge_rd < 2, reason: the device reads into one entry only}
    steps:
      - post_send:
          qp: server.qp
          opcode: rdma_read
          remote: client.buf
          sg_list:
            - {local: server.buf, offset: 9000, length: 1501}
            - {local: server.buf, offset: 0, length: 4000}
      - {poll_cq: server.cq, expect: {byte_len: 5501}}
      - verify: {memory: server.buf, offset: 9000, length: 1501, pattern: 1}
      - verify: {memory: server.buf, length: 4000, pattern: 1, pattern_start: 1501}
      - verify: {memory: server.buf, offset: 4000, length: 5000, byte: 0}

  - name: entries may lie in different regions
    use: [rc_pair, two_entries]
    resources:
      extra: {type: mr, access: [local_write]}
    steps:
      - fill: {memory: client.extra, pattern: 2}
      - post_recv: {qp: server.qp, sg_list: [{local: server.extra, length: 50}, {local: server.buf}]}
      - post_send: {qp: client.qp, sg_list: [{local: client.buf, length: 100}, {local: client.extra, length: 100}]}
      - {poll_cq: server.cq, expect: {byte_len: 200}}
      - verify: {memory: server.extra, length: 50, pattern: 1}
      - verify: {memory: server.buf, length: 50, pattern: 1, pattern_start: 50}
      - verify: {memory: server.buf, offset: 50, length: 100, pattern: 2}

  - name: gathered entries may overlap
    use: [any_pair, two_entries]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, sg_list: [{local: client.buf, length: 100}, {local: client.buf, offset: 50, length: 100}]}
      - {poll_cq: server.cq, expect: {byte_len: $(200 + server.qp.grh)}}
      - verify: {memory: server.buf, offset: $(100 + server.qp.grh), length: 100, pattern: 1, pattern_start: 50}

  - name: a short message leaves the later entries alone
    use: [rc_pair, two_entries]
    steps:
      - post_recv: {qp: server.qp, sg_list: [{local: server.buf, length: 64}, {local: server.buf, offset: 100, length: 64}]}
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - {poll_cq: server.cq, expect: {byte_len: 64}}
      - verify: {memory: server.buf, offset: 64, byte: 0}

  - name: a send may have as many entries as were granted
    use: [any_pair, each_api]
    resources:
      qp: {max_send_sge: $device.max_sge, max_send_wr: 4}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 11, num_sge: $client.qp.max_send_sge}
      - {poll_cq: server.cq, expect: {byte_len: $(11 * client.qp.max_send_sge + server.qp.grh)}}
      - verify: {memory: server.buf, offset: $(11 * client.qp.max_send_sge - 11 + server.qp.grh), length: 11, pattern: 1}

  - name: a receive may have as many entries as were granted
    use: [rc_pair]
    resources:
      qp: {max_recv_sge: $device.max_sge, max_recv_wr: 4}
    steps:
      - post_recv: {qp: server.qp, local: server.buf, length: 11, num_sge: $server.qp.max_recv_sge}
      - post_send: {qp: client.qp, local: client.buf, length: $(11 * server.qp.max_recv_sge)}
      - {poll_cq: server.cq, expect: {byte_len: $(11 * server.qp.max_recv_sge)}}

  - name: a send with one entry too many is refused
    use: [rc_pair, each_api]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 8, num_sge: $(client.qp.max_send_sge + 1), remote: server.buf}
        expect: {errno: [EINVAL, ENOMEM, ENOSPC]}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2}}
      - verify: {memory: server.buf, byte: 0}

  - name: a receive with one entry too many is refused
    use: [any_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, length: 8, num_sge: $server.qp.max_recv_sge}
      - post_recv: {qp: server.qp, local: server.buf, length: 8, num_sge: $(server.qp.max_recv_sge + 1)}
        expect: {errno: [EINVAL, ENOMEM], bad_wr: 0}
