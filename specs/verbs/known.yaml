# Known defects, one fixture each. A test that meets one names it in `use`.
# docs/verbs.md gives the command that shows each. They were seen on kernels 6.1 and 6.12, so
# `kernel < '6.2'` and `kernel >= '6.2'` mean one of those, not the release that changed.
rdmaspec: 1
fixtures:
  # In the Soft-RoCE kernel driver.

  rxe_window_bounds:
    known:
      - when: device.driver == 'rxe'
        fails: status is success, expected rem_access_err
        reason: rxe checks an access through a window against the region's bounds, not the window's

  # Seen on 6.1.176 and 6.12.100. The bounds are the stable releases that took the fix.
  rxe_bind_domain:
    known:
      - when: device.driver == 'rxe' and (kernel < '6.1.193' or kernel >= '6.2' and kernel < '6.12.117')
        fails: "poll_cq on server: status is success, expected not success"
        reason: rxe compares no domains at a bind, but for those of a type 2 window and its queue pair

  rxe_unbound_invalidation:
    known:
      - when: device.driver == 'rxe'
        fails: NULL pointer dereference|the guest's kernel panicked$
        reason: rxe follows a NULL pointer when it invalidates a type 2 window that is not bound

  rxe_local_error_status:
    known:
      - when: device.driver == 'rxe' and kernel >= '6.2'
        fails: status is wr_flush_err, expected (loc_prot_err|mw_bind_err)$|request.status = wr_flush_err$
        reason: rxe flushes a request that fails locally, and its own status is lost

  rxe_old_lkey_status:
    known:
      - when: device.driver == 'rxe' and kernel < '6.2'
        fails: status is loc_qp_op_err, expected loc_prot_err
        reason: rxe reports a bad lkey as an operation error

  rxe_receive_status:
    known:
      - when: device.driver == 'rxe'
        fails: status is loc_qp_op_err, expected loc_len_err|status is rem_op_err, expected rem_inv_req_err|receive.status = loc_qp_op_err$
        reason: rxe reports every receive that it cannot fill as a malformed request

  rxe_invalidate_flag:
    known:
      - when: device.driver == 'rxe'
        fails: wc_flags is grh\|ip_csum_ok, expected with_inv
        reason: rxe sets the kernel's bit for an invalidation, which programs read as IBV_WC_IP_CSUM_OK

  rxe_responder_events:
    known:
      - when: device.driver == 'rxe'
        fails: "get_async_event on server: count is 0"
        reason: rxe raises no event for an error at the responder, nor for the first packet in RTR

  rxe_unasked_drain_event:
    known:
      - when: device.driver == 'rxe'
        fails: "get_async_event on client: count is 1"
        reason: rxe reports a drained send queue without en_sqd_async_notify

  rxe_unsolicited_failure:
    known:
      - when: device.driver == 'rxe'
        fails: "get_cq_event on client: count is 0"
        reason: rxe does not count a failed send as solicited

  rxe_no_sqe:
    known:
      - when: device.driver == 'rxe'
        fails: qp_state is err, expected sqe
        reason: rxe has no SQE state, so a failed UC or UD send stops the receive queue too

  rxe_stays_drained:
    known:
      - when: device.driver == 'rxe'
        fails: "poll_cq on client: count is 0, expected 1"
        reason: rxe starts a send that waited in SQD only when another is posted

  rxe_no_reset_while_draining:
    known:
      - when: device.driver == 'rxe' and to == reset
        fails: "modify_qp on client: errno is EINVAL, expected 0"
        reason: rxe refuses RESET until the send queue has drained

  rxe_late_receive:
    known:
      - when: device.driver == 'rxe'
        fails: "poll_cq on server: count is 0, expected 1"
        reason: rxe never flushes a receive that is posted in ERR

  rxe_endless_retry:
    known:
      - when: device.driver == 'rxe' and retries == 7
        fails: "poll_cq on client: count is 0, expected 1"
        reason: rxe takes retry_cnt 7 to mean no end, as only rnr_retry 7 does

  rxe_unchecked_values:
    known:
      - when: device.driver == 'rxe' and bad in [pkey_index, path_mtu_0, retry_cnt, rnr_retry, min_rnr_timer, max_dest_rd_atomic]
        fails: errno is 0, expected EINVAL
        reason: rxe does not check the range of this attribute

  rxe_unchecked_mask:
    known:
      - when: device.driver == 'rxe' and kernel >= '6.2'
        fails: errno is 0, expected EINVAL
        reason: rxe checks a mask only if it has IBV_QP_STATE

  rxe_alternate_path:
    known:
      - when: device.driver == 'rxe'
        fails: "advance_qp: errno is EINVAL"
        reason: rxe declares automatic path migration, which the kernel refuses on RoCE

  rxe_busy_region:
    known:
      - when: device.driver == 'rxe'
        fails: errno is EINVAL, expected EBUSY
        reason: rxe refuses to deregister a region with a bound window with EINVAL

  rxe_srq_domain:
    known:
      - when: device.driver == 'rxe'
        fails: "poll_cq on server: status is loc_qp_op_err, expected success"
        reason: rxe checks an SRQ's receive against the queue pair's domain

  rxe_armed_at_creation:
    known:
      - when: device.driver == 'rxe'
        fails: "get_async_event on server: count is 1"
        reason: rxe arms an SRQ with the limit given to ibv_create_srq

  rxe_controlled_qkey:
    known:
      - when: device.driver == 'rxe'
        fails: byte_len is 48, expected 104
        reason: rxe sends a Q_Key with its top bit set as it is

  rxe_multicast_join:
    known:
      - when: device.driver == 'rxe'
        fails: "poll_cq on server: count is 0, expected 1"
        reason: rxe does not join the IP group, so the network stack drops its datagrams

  rxe_old_last_wqe:
    known:
      - when: device.driver == 'rxe' and kernel < '6.2'
        fails: "get_async_event: count is 0"
        reason: rxe raises no IBV_EVENT_QP_LAST_WQE_REACHED

  rxe_old_zero_based:
    known:
      - when: device.driver == 'rxe' and kernel < '6.2'
        fails: status is rem_access_err, expected success
        reason: rxe accepts IBV_ACCESS_ZERO_BASED for a region, and ignores it

  rxe_old_queue_size:
    known:
      - when: device.driver == 'rxe' and kernel < '6.2'
        fails: max_send_wr is 31, expected 20|max_recv_wr is 127, expected 100
        reason: rxe rounds a work queue's size up, and does not say so at creation

  rxe_old_srq_size:
    known:
      - when: device.driver == 'rxe' and kernel < '6.2' and depth > 1
        fails: max_wr is (127, expected 100|255, expected 128)
        reason: rxe rounds an SRQ's size up, and does not say so at creation

  rxe_old_short_datagram:
    known:
      - when: device.driver == 'rxe' and kernel < '6.2'
        fails: status is loc_qp_op_err, expected loc_len_err
        reason: rxe reports a UD receive that is too short as a malformed request

  # In rdma-core's Soft-RoCE provider.

  rxe_gather_length:
    known:
      - when: device.driver == 'rxe' and library < '64' and api == wr
        fails: byte_len is (21, expected 120|61, expected 160)
        reason: rxe's ibv_wr_set_sge_list takes every entry to be as long as the first

  rxe_inline_length:
    known:
      - when: device.driver == 'rxe' and library < '64' and api == wr
        fails: "byte_len is 0, expected 25|post_send on client: errno is 0"
        reason: rxe's ibv_wr_set_inline_data_list never adds up the lengths

  rxe_batch_overrun:
    known:
      - when: device.driver == 'rxe' and library < '55'
        fails: count is 2, expected 1
        reason: rxe's ibv_end_poll steps past the last completion after ibv_next_poll finds none

  rxe_bad_wr_unset:
    known:
      - when: device.driver == 'rxe'
        fails: bad_wr is -1, expected 0
        reason: rxe leaves bad_wr NULL when it refuses a receive in RESET
