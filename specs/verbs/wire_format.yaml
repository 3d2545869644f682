rdmaspec: 2
driver: verbs
include: [wire_fixtures.yaml]
description: IBA 9.2 to 9.4 on the transport's headers, and annex A17 on RoCE v2
use: [wired]
fixtures:
  # GID 0 of each port is its link-local address.
  over_ipv6:
    steps:
      - {exec: [cat, /proc/net/if_inet6], as: addresses, expect: {exit: [0, 1]}}
      - {skip: the port has no IPv6 address, when: port.netdev not in addresses.stdout}
      - {query_gid_table: {gid_index: 0}, peer: client, as: client_gid}
      - {query_gid_table: {gid_index: 0}, peer: server, as: server_gid}
tests:
  - name: a message of each length is cut, padded and sealed rightly
    description: IBA 7.8 and 9.2, and commit 2030abddec68 on an ICRC that left out the padding
    tags: [history]
    needs: [$transport]
    matrix:
      transport: [rc, uc, ud]
      opcode: [send, send_with_imm, rdma_write, rdma_write_with_imm, rdma_read]
    exclude:
      - transport == uc and opcode == rdma_read
      - transport == ud and opcode not in [send, send_with_imm]
    resources:
      qp: {qp_type: $transport}
    steps:
      - connect: {ends: [client.qp, server.qp], path_mtu: 256, timeout: 0}
      - {fill: {memory: server.buf, pattern: 1}, when: opcode == rdma_read}
      - post_recv: {qp: server.qp, local: server.buf, copies: 9}
      - let: {lengths: [0, 1, 2, 3, 255, 256, 257, 512, 770]}
      - repeat: 9
        steps:
          - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: "$(lengths[i])", remote: server.buf}
      - poll_cq: {cq: client.cq, num_entries: 9}
      - verify: {memory: server.buf, offset: $server.qp.grh, length: 770, pattern: 1, within: 2s}
      - packets: {wire: client.link, direction: received}
        when: opcode == rdma_read
        expect: {count: 14, bytes: 2056, length: 2, pad: 2}
      - packets: {wire: client.link, direction: sent, transport: $transport}
        when: opcode != rdma_read
        expect:
          - {when: transport == ud, count: 9, bytes: 2056, length: 770, pad: 2}
          - {count: 14, bytes: 2056, length: 2, pad: 2}

  - name: packets are as large as the path's MTU
    needs: [rc]
    matrix:
      mtu: [512, 1024]
    steps:
      - connect: {ends: [client.qp, server.qp], path_mtu: $mtu, timeout: 0}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 4096, remote: server.buf}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: 4096, remote: server.buf}
      - poll_cq: {cq: client.cq, num_entries: 2}
      - {packets: {wire: client.link, opcode: [rdma_write_middle, rdma_read_response_middle]}, expect: {count: $(2 * (4096 / mtu - 2)), length: $mtu}}

  - name: PSNs begin at sq_psn, leave room for a read's responses, and wrap
    needs: [rc]
    steps:
      - connect: {ends: [client.qp, server.qp], path_mtu: 256, sq_psn: 0xfffffd, timeout: 0}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 257, remote: server.buf}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: 513, remote: server.buf}
      - post_send: {qp: client.qp, opcode: rdma_read}
      - post_send: {qp: client.qp, opcode: rdma_write}
      - poll_cq: {cq: client.cq, num_entries: 4}
      - {packets: {wire: client.link, direction: sent}, expect: {count: 5, psns: [0xfffffd, 0xfffffe, 0xffffff, 2, 3]}}

  - name: the headers say what the request does
    use: [no_timer]
    steps:
      - post_recv: {qp: server.qp}
      - post_send: {qp: client.qp, opcode: rdma_write_with_imm, local: client.buf, length: 600, remote: server.buf, remote_offset: 5, imm_data: 0x01020304, send_flags: [signaled, solicited]}
      - poll_cq: client.cq
      - packets: {wire: client.link, opcode: rdma_write_first}
        expect: {dest_qp: $server.qp.qp_num, pkey: 0xffff, remote_addr: $(server.buf.addr + 5), rkey: $server.buf.rkey, dma_length: 600, solicited: 0}
      - {packets: {wire: client.link, opcode: rdma_write_last_with_immediate}, expect: {imm_data: 0x01020304, solicited: 1, ack_request: 1}}
      - {packets: {wire: client.link, direction: received}, expect: {count: {not: 0}, dest_qp: $client.qp.qp_num, syndrome: ack, psn: 1002}}

  - name: a datagram names its sender and its Q_Key
    needs: [ud]
    resources:
      qp: {qp_type: ud}
    steps:
      - connect: {ends: [client.qp, server.qp], qkey: 0x1234567}
      - post_send: {qp: client.qp}
      - {packets: {wire: client.link, await: 1}, expect: {src_qp: $client.qp.qp_num, dest_qp: $server.qp.qp_num, qkey: 0x1234567, ack_request: 0}}

  - name: the MSN counts messages, not packets or duplicates
    description: IBA 9.7
    use: [no_timer]
    steps:
      - call: round_trip
      - {packets: {wire: client.link, syndrome: ack}, as: before}
      - fault: {wire: client.link, action: duplicate, direction: sent, times: 0}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 600}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 600, remote: server.buf}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: 600, remote: server.buf}
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.buf}
      - poll_cq: {cq: client.cq, num_entries: 4}
      - call: round_trip
      - {packets: {wire: client.link, syndrome: ack}, expect: {count: {not: 0}, msn: $(before.msn + 5)}}

  - name: no more reads and atomics are on their way than max_rd_atomic
    description: ibv_modify_qp(3)
    needs: [rc]
    matrix:
      opcode: [rdma_read, atomic_fetch_and_add]
    steps:
      - connect: {ends: [client.qp, server.qp], max_rd_atomic: 2, timeout: 0}
      # The first round has a retry, which must neither keep a place nor make one.
      - fault: {wire: client.link, action: drop, direction: sent}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 8, remote: server.buf, copies: 2}
      - poll_cq: {cq: client.cq, num_entries: 2}
      - {packets: {wire: client.link, direction: sent}, as: before, expect: {count: {not: 0}}}
      - fault: {wire: client.link, action: delay, direction: received, times: 2, duration: 1min}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 8, remote: server.buf, copies: 3}
      - {packets: {wire: client.link, direction: received, await: 5}, expect: {count: 5}}
      - {packets: {wire: client.link, direction: sent, await: $(before.count + 3), within: 30ms}, expect: {count: $(before.count + 2)}}
      - heal: client.link
      - poll_cq: {cq: client.cq, num_entries: 3}

  - name: a fenced request stays back until the read or atomic before it is answered
    description: ibv_post_send(3)
    needs: [fence]
    use: [no_timer]
    matrix:
      opcode: [rdma_read, atomic_fetch_and_add]
    steps:
      - fill: {memory: server.buf, u64: 77}
      - fault: {wire: client.link, action: delay, direction: received, duration: 1min}
      - post_send:
          qp: client.qp
          opcode: $opcode
          local: client.buf
          length: 8
          remote: server.buf
          next: {opcode: rdma_write, local: client.buf, length: 8, remote: server.buf, remote_offset: 8, send_flags: [signaled, fence]}
      - packets: {wire: client.link, direction: received, await: 1}
      - {packets: {wire: client.link, direction: sent, await: 2, within: 30ms}, expect: {count: 1}}
      - heal: client.link
      - poll_cq: {cq: client.cq, num_entries: 2}
      - verify: {memory: server.buf, offset: 8, u64: 77}

  - name: requests and responses carry their path's traffic class
    needs: [rc]
    steps:
      - advance_qp: {qp: client.qp, remote: server.qp, traffic_class: 0x68}
      - advance_qp: {qp: server.qp, remote: client.qp, traffic_class: 0x28}
      - call: round_trip
      - {packets: {wire: client.link, direction: sent}, expect: {count: {not: 0}, traffic_class: 0x68}}
      - {packets: {wire: client.link, direction: received}, expect: {count: {not: 0}, traffic_class: 0x28}}

  - name: an exchange over IPv6 survives the loss of each of its packets
    use: [over_ipv6, each_exchange]
    needs: [rc]
    exclude:
      - op in [write_imm, cmp_swap]
    steps:
      - advance_qp: {qp: client.qp, remote: server.qp, sgid_index: 0, dgid: $server_gid.gid, path_mtu: 256, sq_psn: 1000, timeout: 12, traffic_class: 0x68}
      - advance_qp: {qp: server.qp, remote: client.qp, sgid_index: 0, dgid: $client_gid.gid, path_mtu: 256}
      - repeat: $op.packets
        steps:
          - call: {macro: spoil, packet: $i, first: $(1000 + i * op.psns)}
          - call: {macro: exchange, n: $i}
      - {packets: {wire: client.link, direction: sent}, expect: {count: {not: 0}, ip_version: 6, traffic_class: 0x68}}

  - name: a datagram over IPv6 arrives behind its IPv6 header
    use: [over_ipv6]
    needs: [ud]
    resources:
      qp: {qp_type: ud}
    steps:
      - connect: [client.qp, server.qp]
      - {create: {type: ah, sgid_index: 0, dgid: $server_gid.gid}, peer: client, as: way}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, ah: client.way, local: client.buf, length: 61}
      - {poll_cq: server.cq, expect: {byte_len: 101, wc_flags: grh}}
      - {packets: client.link, as: datagram, expect: {ip_version: 6}}
      # The version, and then the next header, which is UDP, and the hop limit.
      - verify: {memory: server.buf, length: 1, byte: 0x60}
      - verify: {memory: server.buf, offset: 6, length: 1, byte: 17}
      - verify: {memory: server.buf, offset: 7, length: 1, byte: $datagram.hop_limit}
      - verify: {memory: server.buf, offset: 40, length: 61, pattern: 1}

  - name: a flush is sealed rightly
    description: IBA 7.8 and A19
    use: [flushing]
    steps:
      - wr_flush: {qp: client.flusher, remote: server.region}
      - poll_cq: client.cq
      - {packets: {wire: client.link, direction: sent}, expect: {count: {not: 0}}}
