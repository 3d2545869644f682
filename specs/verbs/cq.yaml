rdmaspec: 1
driver: verbs
include: [fixtures.yaml]
description: ibv_create_cq(3) and ibv_poll_cq(3)
fixtures:
  # A queue pair that is connected to itself. A write of no bytes needs no memory.
  small_queue:
    resources:
      small: {type: cq, cqe: 15}
      qp: {type: qp, cq: small}
    steps:
      - advance_qp: qp
  five_waiting:
    use: [connected]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 8, remote: server.buf, wr_id: 1, copies: 5}
tests:
  - name: a queue has at least the entries asked for
    tags: [quick]
    matrix:
      entries: [1, 2, 63, 64, 1000]
    resources:
      queue: {type: cq, cqe: $entries}
    steps:
      - assert: queue.cqe >= entries

  - name: the largest queue is the one that the device declares
    steps:
      - {create: {type: cq, cqe: $device.max_cqe}, as: largest}
      - assert: largest.cqe >= device.max_cqe
      - {create: {type: cq, cqe: $(device.max_cqe + 1)}, expect: {errno: EINVAL}}

  - name: a queue of no entries is refused
    matrix:
      entries: [0, -1]
    steps:
      - {create: {type: cq, cqe: $entries}, expect: {errno: EINVAL}}

  - name: the completion vectors end where the device says
    steps:
      - create: {type: cq, comp_vector: $(device.num_comp_vectors - 1)}
      - {create: {type: cq, comp_vector: $device.num_comp_vectors}, expect: {errno: EINVAL}}
      - {create: {type: cq, comp_vector: -1}, expect: {errno: EINVAL}}

  - name: a new queue is empty
    resources:
      queue: {type: cq}
    steps:
      - {poll_cq: {cq: queue, within: 0}, expect: {count: 0}}

  - name: a queue cannot be destroyed while a queue pair uses it
    matrix:
      role: [send_cq, recv_cq]
    resources:
      queue: {type: cq}
      qp: {type: qp, $role: queue}
    steps:
      - {destroy: queue, expect: {errno: EBUSY}}
      - destroy: qp
      - destroy: queue

  - name: a queue that refused to be destroyed still works
    use: [small_queue]
    steps:
      - {destroy: small, expect: {errno: EBUSY}}
      - post_send: {qp: qp, opcode: rdma_write, wr_id: 7}
      - {poll_cq: small, expect: {wr_id: 7}}

  - name: a queue with completions in it can be destroyed
    use: [small_queue]
    steps:
      - post_send: {qp: qp, opcode: rdma_write, copies: 5}
      - poll_cq: small
      - destroy: qp
      - destroy: small

  - name: a queue holds as many completions as it says
    use: [small_queue]
    skip:
      - {when: small.cqe > qp.max_send_wr, reason: the smallest queue is larger than a work queue}
    steps:
      - post_send: {qp: qp, opcode: rdma_write, wr_id: 1, copies: $small.cqe}
      - {get_async_event: {within: 50ms}, expect: {count: 0}}
      - poll_cq: {cq: small, num_entries: $small.cqe}
        expect: {count: $small.cqe, wr_id: $small.cqe, consecutive: true}

  - name: a queue keeps its order as it wraps around
    use: [small_queue]
    steps:
      - repeat: 8
        steps:
          - post_send: {qp: qp, opcode: rdma_write, wr_id: $(i * 11), copies: 11}
          - poll_cq: {cq: small, num_entries: 11}
            expect: {count: 11, wr_id: $(i * 11 + 10), consecutive: true}

  - name: each completion is given once
    use: [five_waiting]
    steps:
      - repeat: 5
        steps:
          - {poll_cq: client.cq, expect: {wr_id: $(i + 1)}}
      - {poll_cq: {cq: client.cq, within: 20ms}, expect: {count: 0}}

  - name: a poll takes no more than it asks for, and leaves the rest
    use: [five_waiting]
    steps:
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2, wr_ids: [1, 2]}}
      - {poll_cq: {cq: client.cq, num_entries: 3}, expect: {count: 3, wr_ids: [3, 4, 5]}}

  - name: a poll for more than there are gives those there are
    use: [five_waiting]
    steps:
      - poll_cq: client.cq
      - poll_cq: {cq: client.cq, num_entries: 16, within: 300ms}
        expect: {count: 4, wr_ids: [2, 3, 4, 5]}

  - name: a poll for no entries takes none
    use: [five_waiting]
    steps:
      - poll_cq: client.cq
      - {poll_cq: {cq: client.cq, num_entries: 0}, expect: {count: 0}}
      - {poll_cq: client.cq, expect: {wr_id: 2}}

  - name: sends and receives complete on their own queues
    use: [buffers, connect]
    resources:
      sends: {type: cq}
      receives: {type: cq}
      qp: {type: qp, send_cq: sends, recv_cq: receives}
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1}
      - post_send: {qp: client.qp, local: client.buf, length: 8, wr_id: 2}
      - {poll_cq: server.receives, expect: {wr_id: 1}}
      - {poll_cq: client.sends, expect: {wr_id: 2}}
      - {poll_cq: {cq: server.sends, within: 0}, expect: {count: 0}}
      - {poll_cq: {cq: client.receives, within: 0}, expect: {count: 0}}

  - name: queue pairs that share a queue are told apart by qp_num
    use: [connected]
    resources:
      second: {type: qp}
    steps:
      - connect: [client.second, server.second]
      - post_send: {qp: client.second, opcode: rdma_write, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2, qp_num: $client.second.qp_num}}
      - post_send: {qp: client.qp, opcode: rdma_write, wr_id: 1}
      - {poll_cq: client.cq, expect: {wr_id: 1, qp_num: $client.qp.qp_num}}

  - name: destroying a queue pair leaves the others' completions
    use: [five_waiting]
    resources:
      client.idle: {type: qp}
    steps:
      - poll_cq: client.cq
      - destroy: client.idle
      - {poll_cq: {cq: client.cq, num_entries: 4}, expect: {count: 4, wr_ids: [2, 3, 4, 5]}}

  - name: a resized queue has at least the entries asked for
    description: ibv_resize_cq(3)
    matrix:
      entries: [1, 100, 1000]
    resources:
      queue: {type: cq, cqe: 100}
    steps:
      - resize_cq: {cq: queue, cqe: $entries}
      - assert: queue.cqe >= entries

  - name: a grown queue really holds more
    description: ibv_resize_cq(3)
    use: [small_queue]
    steps:
      - resize_cq: {cq: small, cqe: 200}
      - post_recv: {qp: qp, wr_id: 1, copies: 200}
      - modify_qp: {qp: qp, qp_state: err}
      - {get_async_event: {within: 20ms}, expect: {count: 0}}
      - poll_cq: {cq: small, num_entries: 200}
        expect: {count: 200, status: wr_flush_err, consecutive: true}

  - name: resizing keeps the completions that are waiting
    description: ibv_resize_cq(3)
    use: [five_waiting]
    matrix:
      entries: [8, 4000]
    steps:
      - poll_cq: client.cq
      - resize_cq: {cq: client.cq, cqe: $entries}
      - {poll_cq: {cq: client.cq, num_entries: 4}, expect: {count: 4, wr_ids: [2, 3, 4, 5]}}

  - name: shrinking below the waiting completions loses none
    description: ibv_resize_cq(3)
    use: [five_waiting]
    steps:
      - poll_cq: client.cq
      - {get_async_event: {within: 50ms}, expect: {count: 0}}
      - {resize_cq: {cq: client.cq, cqe: 1}, expect: {errno: [0, EINVAL]}}
      - {poll_cq: {cq: client.cq, num_entries: 4}, expect: {count: 4, wr_ids: [2, 3, 4, 5]}}

  - name: an impossible size leaves the queue as it was
    description: ibv_resize_cq(3)
    matrix:
      entries: [0, $(device.max_cqe + 1)]
    resources:
      queue: {type: cq, cqe: 100}
    steps:
      - {resize_cq: {cq: queue, cqe: $entries}, expect: {errno: EINVAL}}
      - assert: queue.cqe >= 100

  - name: a queue's events can be moderated up to the device's limits
    description: ibv_modify_cq(3)
    skip:
      - {when: device.max_cq_count == 0, reason: the device does not moderate events}
    steps:
      - modify_cq: {cq_count: $device.max_cq_count, cq_period: $device.max_cq_period}
