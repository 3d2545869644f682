rdmaspec: 1
driver: verbs
include: [fixtures.yaml]
description: ibv_get_async_event(3), and IBA 11.6 on affiliated events and errors
tests:
  - name: ordinary traffic makes no event
    use: [connected]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf}
      - poll_cq: client.cq
      - {get_async_event: {within: 20ms}, peer: client, expect: {count: 0}}
      - {get_async_event: {within: 0}, peer: server, expect: {count: 0}}

  - name: a queue that overflows reports it
    description: ibv_poll_cq(3)
    resources:
      small: {type: cq, cqe: 1}
      qp: {type: qp, cq: small}
    skip:
      - {when: small.cqe + 2 > qp.max_send_wr, reason: the smallest queue is larger than a work queue}
    steps:
      - advance_qp: qp
      - post_send: {qp: qp, opcode: rdma_write, copies: $(small.cqe + 2)}
      - {get_async_event: {}, expect: {event_type: cq_err, cq: small}}

  - name: a remote access error is reported at the responder
    use: [connected, rxe_responder_events]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, remote_offset: 1}
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
      - {get_async_event: {within: 500ms}, peer: server, expect: {event_type: qp_access_err, qp: qp}}

  - name: an invalid request is reported at the responder
    use: [pair, rxe_responder_events]
    steps:
      - connect: {ends: [client.qp, server.qp], qp_access_flags: []}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, remote: server.buf}
      - {poll_cq: client.cq, expect: {status: [rem_inv_req_err, rem_access_err]}}
      - {get_async_event: {within: 500ms}, peer: server, expect: {event_type: [qp_req_err, qp_access_err], qp: qp}}

  - name: the first packet in RTR reports that communication is established
    use: [pair, rxe_responder_events]
    steps:
      - advance_qp: {qp: server.qp, qp_state: rtr, remote: client.qp}
      - advance_qp: {qp: client.qp, remote: server.qp}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 8, remote: server.buf}
      - poll_cq: client.cq
      - {get_async_event: {within: 500ms}, peer: server, expect: {event_type: comm_est, qp: qp}}

  - name: a send queue that has drained reports it when asked to
    use: [connected]
    steps:
      - modify_qp: {qp: client.qp, qp_state: sqd, en_sqd_async_notify: 1}
      - {get_async_event: {}, peer: client, expect: {event_type: sq_drained, qp: qp}}
      - {query_qp: client.qp, expect: {qp_state: sqd, sq_draining: 0}}

  - name: a send queue that has drained is silent otherwise
    use: [connected, rxe_unasked_drain_event]
    steps:
      - modify_qp: {qp: client.qp, qp_state: sqd, en_sqd_async_notify: 0}
      - {get_async_event: {within: 300ms}, peer: client, expect: {count: 0}}

  - name: a queue pair with an SRQ reports its last request when it fails
    use: [shared_queues, rxe_old_last_wqe]
    resources:
      srq: {type: srq}
      qp: {type: qp, srq: srq}
    steps:
      - advance_qp: qp
      - modify_qp: {qp: qp, qp_state: err}
      - {get_async_event: {within: 2s}, expect: {event_type: qp_last_wqe_reached, qp: qp}}

  - name: a queue pair without an SRQ fails silently when it is told to
    use: [connected]
    steps:
      - modify_qp: {qp: client.qp, qp_state: err}
      - {get_async_event: {within: 30ms}, peer: client, expect: {count: 0}}

  - name: an event goes only to the opening that owns its object
    use: [shared_queues]
    resources:
      second: {type: context}
      srq: {type: srq}
      qp: {type: qp, srq: srq}
    steps:
      - advance_qp: qp
      - post_srq_recv: {srq: srq, copies: 2}
      - modify_srq: {srq: srq, srq_limit: 2}
      - post_send: {qp: qp}
      - {get_async_event: {}, expect: {event_type: srq_limit_reached}}
      - {get_async_event: {context: second, within: 0}, expect: {count: 0}}
