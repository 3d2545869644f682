rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_req_notify_cq(3) and ibv_get_cq_event(3)
needs: [cq_events]
fixtures:
  channel:
    resources:
      channel: {type: comp_channel}
      cq: {type: cq, channel: channel, cq_context: 0x1122334455667788}
  listening:
    use: [channel, any_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 4}
tests:
  - name: an armed queue reports its next completion
    tags: [quick]
    needs:
      - {feature: extended_cq, when: extended}
    use: [listening]
    matrix:
      extended: [false, true]
    resources:
      cq: {extended: $extended}
    steps:
      - req_notify_cq: server.cq
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - {get_cq_event: server.channel, expect: {cq: cq, cq_context: 0x1122334455667788}}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {opcode: recv}}

  - name: a send's completion makes an event too
    use: [listening]
    steps:
      - req_notify_cq: client.cq
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - get_cq_event: client.channel
      - {poll_cq: {cq: client.cq, within: 0}, expect: {opcode: send}}

  - name: a queue that is not armed makes no event
    use: [listening]
    steps:
      - post_send: {qp: client.qp, local: client.buf, length: 8, send_flags: [signaled, solicited]}
        when: features.solicited
      - post_send: {qp: client.qp, local: client.buf, length: 8}
        when: not features.solicited
      - poll_cq: server.cq
      - {get_cq_event: {channel: server.channel, within: 30ms}, expect: {count: 0}}

  - name: arming an empty queue makes no event
    use: [channel]
    steps:
      - req_notify_cq: cq
      - {get_cq_event: {channel: channel, within: 30ms}, expect: {count: 0}}

  - name: one request gives one event
    use: [listening]
    steps:
      - req_notify_cq: server.cq
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - get_cq_event: server.channel
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - {poll_cq: {cq: server.cq, num_entries: 2}, expect: {count: 2}}
      - {get_cq_event: {channel: server.channel, within: 30ms}, expect: {count: 0}}

  - name: arming twice still gives one event
    description: IBA 11.4, on requesting completion notification
    use: [listening]
    steps:
      - req_notify_cq: server.cq
      - req_notify_cq: server.cq
      - post_send: {qp: client.qp, local: client.buf, length: 8, copies: 2}
      - {poll_cq: {cq: server.cq, num_entries: 2}, expect: {count: 2}}
      - get_cq_event: server.channel
      - {get_cq_event: {channel: server.channel, within: 30ms}, expect: {count: 0}}

  - name: a queue can be armed again and again
    use: [listening]
    steps:
      - repeat: 4
        steps:
          - req_notify_cq: server.cq
          - post_send: {qp: client.qp, local: client.buf, length: 8}
          - get_cq_event: server.channel
          - poll_cq: {cq: server.cq, within: 0}

  - name: a solicited-only queue waits for a solicited message
    needs: [rc, solicited]
    use: [listening, each_api, opcode_needs]
    matrix:
      opcode: [send, send_with_imm, rdma_write_with_imm]
    steps:
      - req_notify_cq: {cq: server.cq, solicited_only: true}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 8, remote: server.buf}
      - poll_cq: server.cq
      - {get_cq_event: {channel: server.channel, within: 30ms}, expect: {count: 0}}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 5000, remote: server.buf, send_flags: [signaled, solicited]}
      - get_cq_event: server.channel

  - name: a solicited datagram makes an event
    needs: [ud, solicited]
    use: [listening]
    resources:
      qp: {qp_type: ud}
    steps:
      - req_notify_cq: {cq: server.cq, solicited_only: true}
      - post_send: {qp: client.qp, local: client.buf, length: 8, send_flags: [signaled, solicited]}
      - get_cq_event: server.channel

  - name: a send's own completion is never solicited
    needs: [solicited]
    use: [listening]
    steps:
      - req_notify_cq: {cq: client.cq, solicited_only: true}
      - post_send: {qp: client.qp, local: client.buf, length: 8, send_flags: [signaled, solicited]}
      - poll_cq: client.cq
      - {get_cq_event: {channel: client.channel, within: 30ms}, expect: {count: 0}}

  - name: a failure counts as solicited
    needs: [acks]
    use: [listening]
    steps:
      - req_notify_cq: {cq: client.cq, solicited_only: true}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, remote_offset: 1}
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
      - get_cq_event: {channel: client.channel, within: 500ms}

  - name: a request for any completion outranks one for solicited ones
    description: IBA 11.4, on requesting completion notification
    use: [listening]
    matrix:
      first: [true, false]
    steps:
      - req_notify_cq: {cq: server.cq, solicited_only: $first}
      - req_notify_cq: {cq: server.cq, solicited_only: $(not first)}
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - poll_cq: server.cq
      - get_cq_event: {channel: server.channel, within: 500ms}

  - name: an unsignaled send makes no event
    needs: [unsignaled]
    use: [listening]
    steps:
      - req_notify_cq: client.cq
      - post_send: {qp: client.qp, local: client.buf, length: 8, send_flags: []}
      - poll_cq: server.cq
      - {get_cq_event: {channel: client.channel, within: 30ms}, expect: {count: 0}}

  - name: queues that share a channel are told apart
    use: [channel, buffers, connect]
    resources:
      other: {type: cq, channel: channel, cq_context: 2}
      qp: {type: qp, qp_type: $device.qp_type, send_cq: cq, recv_cq: other}
    steps:
      - req_notify_cq: server.cq
      - req_notify_cq: server.other
      - post_recv: {qp: server.qp, local: server.buf}
      - post_recv: {qp: client.qp, local: client.buf}
      - post_send: {qp: client.qp}
      - {get_cq_event: server.channel, expect: {cq: other, cq_context: 2}}
      - post_send: {qp: server.qp}
      - {get_cq_event: server.channel, expect: {cq: cq}}

  - name: events can be acknowledged together
    use: [listening]
    steps:
      - repeat: 3
        steps:
          - req_notify_cq: server.cq
          - post_send: {qp: client.qp, local: client.buf, length: 8}
          - get_cq_event: {channel: server.channel, ack: false}
          - poll_cq: server.cq
      - ack_cq_events: {cq: server.cq, nevents: 3}
      - destroy: server.qp
      - destroy: server.cq

  - name: an event that was never taken goes with its queue
    use: [listening]
    steps:
      - req_notify_cq: server.cq
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - poll_cq: server.cq
      - destroy: server.qp
      - destroy: server.cq
      - {get_cq_event: {channel: server.channel, within: 0}, expect: {count: 0}}

  - name: a channel cannot be destroyed while a queue uses it
    description: ibv_create_comp_channel(3)
    use: [channel]
    steps:
      - {destroy: channel, expect: {errno: EBUSY}}
      - destroy: cq
      - destroy: channel
