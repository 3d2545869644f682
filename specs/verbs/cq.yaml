rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_create_cq(3) and ibv_poll_cq(3)
fixtures:
  small_queue:
    use: [buffers, connect]
    resources:
      small: {type: cq, cqe: 15}
      qp: {type: qp, qp_type: $device.qp_type, send_cq: small}
  five_waiting:
    use: [any_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 5}
      - post_send: {qp: client.qp, local: client.buf, length: 8, wr_id: 1, copies: 5}
  entries_fit:
    skip:
      - {when: entries > device.max_cqe, reason: the device's queues are smaller}
tests:
  - name: a queue has at least the entries asked for
    tags: [quick]
    use: [entries_fit]
    matrix:
      entries: [1, 2, 63, 64, 1000]
    resources:
      queue: {type: cq, cqe: $entries}
    steps:
      - assert: queue.cqe >= entries

  - name: the largest queue is the one that the device declares
    steps:
      # ibv_query_device(3): the machine's memory may not allow it.
      - create: {type: cq, cqe: $device.max_cqe}
        expect:
          - {when: result.errno == ENOMEM, errno: ENOMEM}
          - {assert: result.cqe >= device.max_cqe}
      - {create: {type: cq, cqe: $(device.max_cqe + 1)}, expect: {errno: EINVAL}}

  - name: a queue of no entries is refused
    matrix:
      entries: [0, -1]
    steps:
      - create: {type: cq, cqe: 1}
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
      qp: {type: qp, qp_type: $device.qp_type, $role: queue}
    steps:
      - {destroy: queue, expect: {errno: EBUSY}}
      - destroy: qp
      - destroy: queue

  - name: a queue that refused to be destroyed still works
    use: [small_queue]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - {destroy: client.small, expect: {errno: EBUSY}}
      - post_send: {qp: client.qp, wr_id: 7}
      - {poll_cq: client.small, expect: {wr_id: 7}}

  - name: a queue with completions in it can be destroyed
    use: [small_queue]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 5}
      - post_send: {qp: client.qp, copies: 5}
      - poll_cq: client.small
      - destroy: client.qp
      - destroy: client.small

  - name: a queue holds as many completions as it says
    use: [small_queue]
    skip:
      - {when: "client.small.cqe > min(client.qp.max_send_wr, server.qp.max_recv_wr)", reason: the smallest queue is larger than a work queue}
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: $client.small.cqe}
      - post_send: {qp: client.qp, wr_id: 1, copies: $client.small.cqe}
      - {get_async_event: {within: 50ms}, expect: {count: 0}}
      - poll_cq: {cq: client.small, num_entries: $client.small.cqe}
        expect: {count: $client.small.cqe, wr_id: $client.small.cqe, consecutive: true}

  - name: a queue keeps its order as it wraps around
    use: [small_queue]
    steps:
      - repeat: 8
        steps:
          - post_recv: {qp: server.qp, local: server.buf, copies: 11}
          - post_send: {qp: client.qp, wr_id: $(i * 11), copies: 11}
          - poll_cq: {cq: client.small, num_entries: 11}
            expect: {count: 11, wr_id: $(i * 11 + 10), consecutive: true}
          - {poll_cq: {cq: server.cq, num_entries: 11}, expect: {count: 11}}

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
      qp: {type: qp, qp_type: $device.qp_type, send_cq: sends, recv_cq: receives}
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1}
      - post_send: {qp: client.qp, local: client.buf, length: 8, wr_id: 2}
      - {poll_cq: server.receives, expect: {wr_id: 1}}
      - {poll_cq: client.sends, expect: {wr_id: 2}}
      - {poll_cq: {cq: server.sends, within: 0}, expect: {count: 0}}
      - {poll_cq: {cq: client.receives, within: 0}, expect: {count: 0}}

  - name: queue pairs that share a queue are told apart by qp_num
    use: [any_pair]
    resources:
      second: {type: qp, qp_type: $device.qp_type}
    steps:
      - connect: [client.second, server.second]
      - post_recv: {qp: server.second, local: server.buf}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.second, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2, qp_num: $client.second.qp_num}}
      - post_send: {qp: client.qp, wr_id: 1}
      - {poll_cq: client.cq, expect: {wr_id: 1, qp_num: $client.qp.qp_num}}

  - name: destroying a queue pair leaves the others' completions
    use: [five_waiting]
    resources:
      client.idle: {type: qp, qp_type: $device.qp_type}
    steps:
      - poll_cq: client.cq
      - destroy: client.idle
      - {poll_cq: {cq: client.cq, num_entries: 4}, expect: {count: 4, wr_ids: [2, 3, 4, 5]}}

  - name: a resized queue has at least the entries asked for
    description: ibv_resize_cq(3)
    needs: [resize_cq]
    use: [entries_fit]
    matrix:
      entries: [1, 100, 1000]
    resources:
      queue: {type: cq, cqe: "$(min(100, device.max_cqe))"}
    steps:
      - resize_cq: {cq: queue, cqe: $entries}
      - assert: queue.cqe >= entries

  - name: a grown queue really holds more
    description: ibv_resize_cq(3)
    needs: [resize_cq]
    resources:
      buf: {type: mr, access: [local_write]}
      small: {type: cq, cqe: 7}
      qp: {type: qp, qp_type: $device.qp_type, recv_cq: small}
    skip:
      - {when: "small.cqe >= min(qp.max_recv_wr, device.max_cqe)", reason: the smallest queue holds a whole work queue}
    steps:
      - advance_qp: {qp: qp, qp_state: init}
      - resize_cq: {cq: small, cqe: &more "$(min(200, qp.max_recv_wr, device.max_cqe))"}
      - post_recv: {qp: qp, local: buf, wr_id: 1, copies: *more}
      - modify_qp: {qp: qp, qp_state: err}
      - {get_async_event: {within: 20ms}, expect: {count: 0}}
      - poll_cq: {cq: small, num_entries: *more}
        expect: {count: *more, status: wr_flush_err, consecutive: true}

  - name: resizing keeps the completions that are waiting
    description: ibv_resize_cq(3)
    needs: [resize_cq]
    use: [five_waiting]
    matrix:
      entries: [8, 4000]
    steps:
      - poll_cq: client.cq
      - resize_cq: {cq: client.cq, cqe: "$(min(entries, device.max_cqe))"}
      - {poll_cq: {cq: client.cq, num_entries: 4}, expect: {count: 4, wr_ids: [2, 3, 4, 5]}}

  - name: shrinking below the waiting completions loses none
    description: ibv_resize_cq(3)
    needs: [resize_cq]
    use: [five_waiting]
    steps:
      - poll_cq: client.cq
      - {get_async_event: {within: 50ms}, expect: {count: 0}}
      - {resize_cq: {cq: client.cq, cqe: 1}, expect: {errno: [0, EINVAL]}}
      - {poll_cq: {cq: client.cq, num_entries: 4}, expect: {count: 4, wr_ids: [2, 3, 4, 5]}}

  - name: an impossible size leaves the queue as it was
    description: ibv_resize_cq(3)
    needs: [resize_cq]
    matrix:
      entries: [0, $(device.max_cqe + 1)]
    resources:
      queue: {type: cq, cqe: 10}
    steps:
      - resize_cq: {cq: queue, cqe: "$(min(100, device.max_cqe))"}
      - {resize_cq: {cq: queue, cqe: $entries}, expect: {errno: EINVAL}}
      - assert: queue.cqe >= min(100, device.max_cqe)

  - name: a queue's events can be moderated up to the device's limits
    description: ibv_modify_cq(3)
    needs: [cq_moderation]
    steps:
      - modify_cq: {cq_count: $device.max_cq_count, cq_period: $device.max_cq_period}
