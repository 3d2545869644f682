rdmaspec: 2
driver: verbs
include: [common.yaml]
description: IBA 9.7, by which a reliable connection delivers each message once, whole and in order
# These change the link between the two devices, so they run only on the guest's own.
targets: pairs
tags: [two_devices]
serial: true
needs: [acks]
skip:
  - {when: env.RDMASPEC_GUEST != '1' or server.env.RDMASPEC_GUEST != '1', reason: "a link is only impaired in the guest: use --vm"}
  - {when: port.netdev == server.port.netdev, reason: "both ends are on one device: give a second --device"}
timeout: 60s
fixtures:
  impaired:
    use: [pair]
    steps:
      - connect: {ends: [client.qp, server.qp], timeout: 11, retry_cnt: 7}
      - exec:
          argv: [tc, qdisc, replace, dev, $link.netdev, root, netem, $link.fault, $link.amount]
          undo: [tc, qdisc, del, dev, $link.netdev, root]
  each_fault:
    use: [impaired]
    matrix:
      link:
        variants:
          lost_requests: {netdev: $client.port.netdev, fault: loss, amount: 5%}
          lost_replies: {netdev: $server.port.netdev, fault: loss, amount: 5%}
          doubled_requests: {netdev: $client.port.netdev, fault: duplicate, amount: 20%}
          corrupt_requests: {netdev: $client.port.netdev, fault: corrupt, amount: 5%}
tests:
  - name: every byte arrives over a bad link
    use: [each_fault, traffic_needs]
    matrix:
      op: [send, write, read]
    steps:
      - traffic: {from: client.qp, to: server.qp, op: $op, size: 3000, iterations: 40, window: 4, warmup: 0}

  - name: each message completes once, in order, over a bad link
    use: [each_fault]
    skip:
      - {when: "min(device.max_qp_wr, device.max_cqe) < 101", reason: the device's queues are smaller}
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1, copies: 101}
      - post_send: {qp: client.qp, local: client.buf, length: 64, wr_id: 1, copies: 100}
      - {poll_cq: {cq: client.cq, num_entries: 100, within: 30s}, expect: {count: 100, consecutive: true}}
      - {poll_cq: {cq: server.cq, num_entries: 100}, expect: {count: 100, wr_id: 100, consecutive: true}}
      - {poll_cq: {cq: server.cq, within: 30ms}, expect: {count: 0}}

  - name: an atomic that is sent again is not carried out again
    use: [each_fault, atomics]
    skip:
      - {when: "min(device.max_qp_wr, device.max_cqe) < 101", reason: the device's queues are smaller}
    steps:
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.buf, compare_add: 1, copies: 100}
      - {poll_cq: {cq: client.cq, num_entries: 100, within: 30s}, expect: {count: 100}}
      - verify: {memory: server.buf, u64: 100}
      - verify: {memory: client.buf, u64: 99}

  - name: a write survives a short outage
    use: [rc_pair]
    steps:
      - exec:
          argv: [tc, qdisc, replace, dev, $port.netdev, root, netem, loss, 100%]
          undo: [tc, qdisc, del, dev, $port.netdev, root]
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf}
      - {poll_cq: {cq: client.cq, within: 50ms}, expect: {count: 0}}
      - verify: {memory: server.buf, byte: 0}
      - exec: {argv: [tc, qdisc, change, dev, $port.netdev, root, netem, loss, 0%]}
      - poll_cq: client.cq
      - verify: {memory: server.buf, pattern: 1}
