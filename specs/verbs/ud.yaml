rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_post_send(3) and ibv_post_recv(3), and IBA 9.8 on datagrams
use: [ud_pair]
tests:
  - name: a datagram's completion names its sender
    tags: [quick]
    use: [each_api]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - {poll_cq: server.cq, expect: {src_qp: $client.qp.qp_num, qp_num: $server.qp.qp_num, byte_len: 104}}

  - name: a datagram with a GRH says so, and delivers it
    needs: [ib_transport]
    steps:
      - connect: {ends: [client.qp, server.qp], is_global: 1}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - {poll_cq: server.cq, expect: {wc_flags: [grh]}}
      - {init_ah_from_wc: {wc: server.cq, grh: server.buf}, expect: {is_global: 1, dgid: $client.port.gid, sgid_index: $server.port.gid_index}}

  - name: on InfiniBand a datagram's completion has its source LID and service level
    needs: [infiniband]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp}
      - {poll_cq: server.cq, expect: {slid: $client.port.lid, sl: $port.service_level, dlid_path_bits: 0}}

  - name: a datagram may have any size up to the MTU
    matrix:
      size:
        variants: {one: 1, three: 3, below: $(port.active_mtu - 1), mtu: $(port.active_mtu + 0)}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: $size}
      - {poll_cq: server.cq, expect: {byte_len: $(size + 40)}}
      - verify: {memory: server.buf, offset: 40, length: $size, pattern: 1}
      - verify: {memory: server.buf, offset: $(size + 40), byte: 0}

  - name: a datagram above the MTU is not delivered
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: $(port.active_mtu + 1)}
        expect: {errno: [0, EINVAL]}
      - {poll_cq: {cq: server.cq, within: 50ms}, expect: {count: 0}}
      - verify: {memory: server.buf, byte: 0}

  - name: the header and the payload may go to different entries
    use: [two_entries]
    steps:
      - post_recv: {qp: server.qp, sg_list: [{local: server.buf, offset: 8000, length: 40}, {local: server.buf, length: 64}]}
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - poll_cq: server.cq
      - verify: {memory: server.buf, length: 64, pattern: 1}

  - name: a receive with no room for header and payload never succeeds
    matrix:
      room: [39, 103]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, length: $room}
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - poll_cq: client.cq
      # The datagram may be dropped, as any may, or fail the receive.
      - poll_cq: {cq: server.cq, within: 200ms}
        expect:
          - {when: result.count == 0, count: 0}
          - {status: loc_len_err}
      - verify: {memory: server.buf, offset: $room, byte: 0}

  - name: a datagram with the wrong Q_Key is dropped
    use: [each_api]
    matrix:
      bit: [0, 16, 30]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64, remote_qkey: $(server.qp.qkey ^ (1 << bit)), next: {local: client.buf, length: 8}}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2}}
      - {poll_cq: server.cq, expect: {byte_len: 48}}

  - name: a wrong Q_Key is counted
    description: ibv_query_port(3)
    skip:
      - {when: bad_qkey_cntr not in device.device_cap_flags, reason: the device does not count them}
      - {when: port.qkey_viol_cntr >= 0xffff, reason: the counter is full}
    steps:
      - {query_port: {}, peer: server, as: before}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, remote_qkey: 1, next: {opcode: send}}
      - poll_cq: server.cq
      - {query_port: {}, peer: server, expect: {assert: result.qkey_viol_cntr > before.qkey_viol_cntr}}

  - name: a Q_Key with its top bit set stands for the sender's own
    description: IBA 10.2, on Q_Keys
    needs: [ib_transport]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64, remote_qkey: 0x80000000, next: {local: client.buf, length: 8}}
      - {poll_cq: server.cq, expect: {byte_len: 104}}

  - name: a new Q_Key takes the old one's place
    steps:
      - modify_qp: {qp: server.qp, qkey: 0x7654321}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64, next: {local: client.buf, length: 8, remote_qkey: 0x7654321}}
      - {poll_cq: server.cq, expect: {byte_len: 48}}

  - name: a datagram for a queue pair that does not exist is dropped
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64, remote_qpn: $(server.qp.qp_num ^ 0x800000), next: {local: client.buf, length: 8}}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2}}
      - {poll_cq: server.cq, expect: {byte_len: 48}}

  - name: a datagram with no receive is dropped, not kept
    resources:
      server.witness: {type: qp, qp_type: ud}
    steps:
      - advance_qp: server.witness
      - post_recv: {qp: server.witness, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64, next: {remote_qpn: $server.witness.qp_num}}
      - {poll_cq: server.cq, expect: {qp_num: $server.witness.qp_num}}
      - {poll_cq: {cq: server.cq, within: 100ms}, expect: {count: 0}}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - {poll_cq: server.cq, expect: {byte_len: 48}}

  - name: each datagram goes to the queue pair that it names
    use: [each_api]
    resources:
      server.second: {type: qp, qp_type: ud}
    steps:
      - advance_qp: {qp: server.second, qkey: 0x2222}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_recv: {qp: server.second, local: server.buf}
      - post_send: {qp: client.qp, remote_qpn: $server.second.qp_num, remote_qkey: 0x2222}
      - {poll_cq: server.cq, expect: {qp_num: $server.second.qp_num}}
      - post_send: {qp: client.qp}
      - {poll_cq: server.cq, expect: {qp_num: $server.qp.qp_num}}

  - name: one queue pair hears from many
    resources:
      client.second: {type: qp, qp_type: ud}
    steps:
      - advance_qp: {qp: client.second, remote: server.qp}
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - post_send: {qp: client.second}
      - {poll_cq: server.cq, expect: {src_qp: $client.second.qp_num}}
      - post_send: {qp: client.qp}
      - {poll_cq: server.cq, expect: {src_qp: $client.qp.qp_num}}

  - name: a datagram does not reach a connected queue pair
    needs: [rc]
    resources:
      server.reliable: {type: qp, qp_type: rc}
    steps:
      - advance_qp: {qp: server.reliable, remote: client.qp}
      - post_recv: {qp: server.reliable, local: server.buf, offset: 100}
      - post_recv: {qp: server.qp, local: server.buf, length: 40}
      - post_send: {qp: client.qp, local: client.buf, length: 64, remote_qpn: $server.reliable.qp_num, next: {opcode: send}}
      - {poll_cq: server.cq, expect: {qp_num: $server.qp.qp_num}}
      - verify: {memory: server.buf, offset: 40, byte: 0}

  - name: a queue pair keeps its receives when it turns to another peer
    resources:
      client.second: {type: qp, qp_type: ud}
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 7}
      - connect: [client.second, server.qp]
      - post_send: {qp: client.second}
      - {poll_cq: server.cq, expect: {wr_id: 7, src_qp: $client.second.qp_num}}
