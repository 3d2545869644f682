rdmaspec: 1
driver: verbs
include: [fixtures.yaml]
description: ibv_open_xrcd(3), ibv_create_srq_ex(3) and ibv_open_qp(3)
skip:
  - {when: xrc not in device.device_cap_flags, reason: the device has no XRC}
fixtures:
  xrc_pair:
    use: [connected]
    resources:
      qp: {qp_type: xrc}
tests:
  - name: a message lands in the SRQ of the receiving half
    use: [xrc_pair, each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 7}
      - post_send: {qp: client.qp, local: client.buf}
      - {poll_cq: client.cq, expect: {opcode: send, qp_num: $client.qp.qp_num}}
      - {poll_cq: server.cq, expect: {opcode: recv, wr_id: 7, byte_len: 16KiB, qp_num: $server.qp.recv_qp_num}}
      - verify: {memory: server.buf, pattern: 1}

  - name: the sender picks an SRQ of the domain by its number
    use: [xrc_pair]
    resources:
      server.elsewhere: {type: cq}
      server.second: {type: srq, srq_type: xrc, cq: elsewhere}
    steps:
      - post_recv: {qp: server.qp, wr_id: 1}
      - post_srq_recv: {srq: server.second, wr_id: 2}
      - post_send: {qp: client.qp, remote_srqn: $server.second.srq_num}
      - {poll_cq: server.elsewhere, expect: {wr_id: 2}}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}

  - name: an SRQ of another domain is out of reach
    use: [xrc_pair]
    resources:
      server.other: {type: xrcd}
      server.foreign: {type: srq, srq_type: xrc, xrcd: other}
    steps:
      - post_srq_recv: {srq: server.foreign, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, remote_srqn: $server.foreign.srq_num}
      - {poll_cq: client.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, byte: 0}

  - name: remote memory is reached over XRC
    use: [xrc_pair]
    steps:
      - post_send:
          {qp: client.qp, opcode: rdma_write, local: client.buf, length: 8KiB, remote: server.buf, next:
            {opcode: rdma_read, local: client.buf, offset: 8KiB, remote: server.buf}}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2}}
      - verify: {memory: client.buf, offset: 8KiB, pattern: 1}

  - name: a domain cannot be closed while it has a member
    resources:
      domain: {type: xrcd}
      srq: {type: srq, srq_type: xrc, xrcd: domain}
    steps:
      - {destroy: domain, expect: {errno: EBUSY}}

  - name: a file names one domain
    resources:
      folder: {type: tmpdir}
      domain: {type: xrcd, path: $folder.path/domain}
    steps:
      - {create: {type: xrcd, path: $folder.path/domain, oflags: [creat, excl]}, expect: {errno: [EEXIST, EINVAL]}}
      - create: {type: xrcd, path: $folder.path/domain, oflags: []}

  - name: a receiving half can be opened by its number
    resources:
      original: {type: qp, qp_type: xrc_recv}
      opened: {type: qp, qp_type: xrc_recv, qp_num: $original.qp_num}
    steps:
      - advance_qp: {qp: original, qp_state: init}
      - {query_qp: opened, expect: {qp_state: init}}
