rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_get_async_event(3), and IBA 11.6 on affiliated events and errors
tests:
  - name: ordinary traffic makes no event
    use: [any_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf}
      - poll_cq: client.cq
      - {get_async_event: {within: 20ms}, peer: client, expect: {count: 0}}
      - {get_async_event: {within: 0}, peer: server, expect: {count: 0}}

  - name: a queue that overflows reports it
    description: ibv_poll_cq(3)
    needs: [rc]
    use: [buffers, connect]
    resources:
      small: {type: cq, cqe: 1}
      qp: {type: qp, cq: small}
    skip:
      - {when: client.small.cqe + 2 > client.qp.max_send_wr, reason: the smallest queue is larger than a work queue}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, copies: $(client.small.cqe + 2)}
      - {get_async_event: {}, peer: client, expect: {event_type: cq_err, cq: small}}

  - name: a remote access error is reported at the responder
    use: [rc_pair]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, remote_offset: 1}
      - {poll_cq: client.cq, when: features.acks, expect: {status: rem_access_err}}
      - {get_async_event: {within: 500ms}, peer: server, expect: {event_type: qp_access_err, qp: qp}}

  - name: an invalid request is reported at the responder
    needs: [rc, acks, rdma_read]
    use: [pair]
    steps:
      - connect: {ends: [client.qp, server.qp], qp_access_flags: []}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, remote: server.buf}
      - {poll_cq: client.cq, expect: {status: [rem_inv_req_err, rem_access_err]}}
      - {get_async_event: {within: 500ms}, peer: server, expect: {event_type: [qp_req_err, qp_access_err], qp: qp}}

  - name: the first packet in RTR reports that communication is established
    needs: [rc, qp_states]
    use: [pair]
    steps:
      - advance_qp: {qp: server.qp, qp_state: rtr, remote: client.qp}
      - advance_qp: {qp: client.qp, remote: server.qp}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 8, remote: server.buf}
      - poll_cq: client.cq
      - {get_async_event: {within: 500ms}, peer: server, expect: {event_type: comm_est, qp: qp}}

  - name: a send queue that has drained reports it when asked to
    needs: [sqd]
    use: [rc_pair]
    steps:
      - modify_qp: {qp: client.qp, qp_state: sqd, en_sqd_async_notify: 1}
      - {get_async_event: {}, peer: client, expect: {event_type: sq_drained, qp: qp}}
      - {query_qp: client.qp, expect: {qp_state: sqd, sq_draining: 0}}

  - name: a send queue that has drained is silent otherwise
    needs: [sqd]
    use: [rc_pair]
    steps:
      - modify_qp: {qp: client.qp, qp_state: sqd, en_sqd_async_notify: 0}
      - {get_async_event: {within: 300ms}, peer: client, expect: {count: 0}}

  - name: a queue pair with an SRQ reports its last request when it fails
    needs: [rc, qp_states]
    use: [shared_queues]
    resources:
      srq: {type: srq}
      qp: {type: qp, srq: srq}
    steps:
      - advance_qp: qp
      - modify_qp: {qp: qp, qp_state: err}
      - {get_async_event: {within: 2s}, expect: {event_type: qp_last_wqe_reached, qp: qp}}

  - name: a queue pair without an SRQ fails silently when it is told to
    use: [any_pair]
    steps:
      - modify_qp: {qp: client.qp, qp_state: err}
      - {get_async_event: {within: 30ms}, peer: client, expect: {count: 0}}

  - name: an event goes only to the opening that owns its object
    needs: [rc]
    use: [shared_queues, buffers, connect]
    resources:
      server.second: {type: context}
      srq: {type: srq}
      qp: {type: qp, srq: srq}
    steps:
      - post_srq_recv: {srq: server.srq, local: server.buf, copies: 2}
      - {modify_srq: {srq: server.srq, srq_limit: 2}, optional: true}
      - post_send: {qp: client.qp}
      - {get_async_event: {}, peer: server, expect: {event_type: srq_limit_reached}}
      - {get_async_event: {context: server.second, within: 0}, expect: {count: 0}}
