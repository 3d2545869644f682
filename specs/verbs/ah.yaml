rdmaspec: 2
driver: verbs
include: [fixtures.yaml]
description: ibv_create_ah(3) and ibv_create_ah_from_wc(3)
needs: [ud]
fixtures:
  sound:
    resources:
      sound: {type: ah}
tests:
  - name: a handle leads to the port that it was made for
    targets: pairs
    tags: [two_devices]
    use: [ud_pair, each_api]
    resources:
      client.way: {type: ah, remote: server.qp}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, ah: client.way, local: client.buf, length: 64}
      - poll_cq: server.cq
      - verify: {memory: server.buf, offset: 40, length: 64, pattern: 1}

  - name: a handle made from a completion leads back to the sender
    targets: pairs
    tags: [two_devices]
    needs: [ib_transport]
    use: [ud_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_recv: {qp: client.qp, local: client.buf}
      - post_send: {qp: client.qp}
      - poll_cq: client.cq
      - {poll_cq: server.cq, as: request}
      - {create: {type: ah, wc: server.cq, grh: server.buf}, peer: server, as: back}
      - post_send: {qp: server.qp, ah: server.back, remote_qpn: $request.src_qp}
      - {poll_cq: client.cq, expect: {opcode: recv, src_qp: $server.qp.qp_num}}

  - name: the traffic class of a handle travels with its datagrams
    needs: [ib_transport]
    use: [ud_pair]
    resources:
      client.way: {type: ah, remote: server.qp, is_global: 1, traffic_class: 0xa8}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, ah: client.way}
      - poll_cq: server.cq
      - {init_ah_from_wc: {wc: server.cq, grh: server.buf}, expect: {assert: result.traffic_class >> 2 == 0xa8 >> 2}}

  - name: queue pairs of one domain can share a handle
    use: [ud_pair]
    resources:
      client.second: {type: qp, qp_type: ud}
      client.way: {type: ah, remote: server.qp}
    steps:
      - advance_qp: client.second
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - post_send: {qp: client.qp, ah: client.way}
      - post_send: {qp: client.second, ah: client.way, remote_qpn: $server.qp.qp_num}
      - {poll_cq: {cq: server.cq, num_entries: 2}, expect: {count: 2}}

  - name: destroying a handle leaves its twin working
    use: [ud_pair]
    resources:
      client.way: {type: ah, remote: server.qp}
      client.twin: {type: ah, remote: server.qp}
    steps:
      - destroy: client.way
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, ah: client.twin}
      - poll_cq: server.cq

  - name: a handle on a port that the device lacks is refused
    use: [sound]
    matrix:
      number: [0, $(device.phys_port_cnt + 1)]
    steps:
      - {create: {type: ah, port_num: $number}, expect: {errno: EINVAL}}

  - name: a RoCE handle needs a GRH
    needs: [roce]
    use: [sound]
    steps:
      - {create: {type: ah, is_global: 0}, expect: {errno: EINVAL}}

  - name: a handle from an empty GID entry is refused
    needs: [roce]
    use: [sound]
    steps:
      - {create: {type: ah, sgid_index: 255}, expect: {errno: [EINVAL, ENODATA]}}
