# Broadcom NetXtreme. Nothing here has run on a card: each entry is predicted from the sources of
# Linux 6.12.122 (drivers/infiniband) and rdma-core 65 (providers).
rdmaspec: 2
profile:
  name: bnxt_re
  driver: verbs
  when: device.driver == 'bnxt_re'
  # It has none. From rdma-core 60 it refuses them without setting errno, which no probe can read.
  features: {uc: false, raw_packet: false}
  known:
    - test:
        - "qp_create: one more than a device limit is refused"
        - "qp_create: a limit with every bit set is refused"
        - "qp_create: more inline data than any device takes is refused"
        - "qp_create: an unknown transport is refused"
        - "qp_create: a refused queue pair holds neither its domain nor its queue"
      fails: ibv_create_qp failed without giving a reason
      reason: bnxt_re refuses a queue pair without setting errno
      predicted: providers/bnxt_re/verbs.c, the callers of bnxt_re_check_qp_limits

    - test:
        - "qp_attributes: the access flags read back exactly"
        - "qp_attributes: a refused value changes no attribute"
        - "mr_access: a remote operation needs its own right on the queue pair, and no other"
        - "mr_access: a right that was used can be taken from the queue pair"
        - "async_events: an invalid request is reported at the responder"
      fails: qp_access_flags|status is success, expected .*rem_inv_req_err
      reason: bnxt_re adds remote read and write to every queue pair's rights
      predicted: hw/bnxt_re/ib_verbs.c, bnxt_re_modify_qp

    - test:
        - "qp_states: a receive cannot be posted in RESET"
        - "qp_states: a receive that is refused in RESET comes back as bad_wr"
        - "qp_states: a send cannot be posted before RTS"
        - "qp_states: a send that was refused in INIT is not carried out later"
      fails: errno is 0, expected not 0
      reason: bnxt_re does not check the state when a request is posted
      predicted: providers/bnxt_re/verbs.c, bnxt_re_post_send and bnxt_re_post_recv

    - test: "qp_attributes: the address vector reads back"
      fails: ah_port_num is 0, expected
      reason: bnxt_re's query leaves out the address vector's port
      predicted: hw/bnxt_re/ib_verbs.c, bnxt_re_query_qp

    - test: "qp_attributes: a mask that names no state is checked against the present one"
      fails: errno is 0, expected EINVAL
      reason: bnxt_re checks a mask only if it has IBV_QP_STATE
      predicted: hw/bnxt_re/ib_verbs.c, bnxt_re_modify_qp
