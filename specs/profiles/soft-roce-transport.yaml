# Soft-RoCE's defects that only a faulty link shows. docs/wire.md gives the command for each.
rdmaspec: 2
profile:
  name: Soft-RoCE's transport
  driver: verbs
  when: device.driver == 'rxe'
  known:
    # rxe_resp.c: qp_resp_from_reth keeps rkey 0 for an empty request, and duplicate_request compares with it.
    - test: "wire_loss: an empty request survives the loss of its request or its response"
      when: kernel >= '6.12' and opcode == rdma_read and lost == 'received'
      fails: "poll_cq on client: count is 0, expected 1"
      reason: rxe never answers an empty read again, unless its key is 0
      seen: kernel 6.12.122, and not 6.1.195

    # rxe_resp.c: read_reply goes by qp->resp.length, which is the latest request's.
    - test: "wire_replay: a read is repeated from its own region, whatever came after it"
      when: kernel >= '6.12' and next == empty_write
      fails: "(?s)WARNING: .*rxe_mr_copy|poll_cq on client: status is rem_access_err, expected success"
      reason: rxe repeats a read from no region if an empty request has come since
      seen: kernel 6.12.122, and not 6.1.195

    # rxe_comp.c: COMPST_RNR_RETRY leaves the retransmit timer running.
    - test: "wire_timers: an RNR wait spends no transport retry"
      fails: "poll_cq on client: status is retry_exc_err, expected success"
      reason: rxe counts a timeout during an RNR wait against retry_cnt
      seen: kernels 6.1.195 and 6.12.122

    # rxe_resp.c: RESPST_ERR_RNR does not set sent_psn_nak.
    - test: "wire_timers: the packets behind an RNR NAK spend no transport retry"
      fails: "poll_cq on client: status is retry_exc_err, expected success"
      reason: rxe follows an RNR NAK with a sequence error for the next packet
      seen: kernels 6.1.195 and 6.12.122

    # rxe_resp.c: do_class_d1e_error drops the packet that begins the next message.
    - test: "wire_unreliable: the message after a broken one arrives, in the receive that was next"
      when: lost != first
      fails: "poll_cq on server: count is 0, expected 1"
      reason: rxe drops the UC message after one that has lost its end
      seen: kernels 6.1.195 and 6.12.122

    # rxe_resp.c: do_class_d1e_error forgets the open message only if that holds a receive.
    - test: "wire_unreliable: a broken message never completes, and the connection recovers"
      when: opcode == rdma_write_with_imm and lost != first
      fails: "poll_cq on server: count is 0, expected 1"
      reason: rxe takes nothing more on a UC connection once a write has lost its end
      seen: kernels 6.1.195 and 6.12.122

    # rxe_comp.c: check_psn compares with the oldest request alone.
    - test: "wire_malformed: an ACK of a PSN that was never sent completes nothing"
      fails: "poll_cq on client: count is 1, expected 0"
      reason: rxe takes an ACK of any later PSN for its own
      seen: kernels 6.1.195 and 6.12.122

    # rxe_recv.c: rxe_rcv.
    - test: "wire_malformed: a packet that cannot be what its header says is never carried out"
      when: kernel < '6.1.175' or kernel >= '6.2' and kernel < '6.12.88'
      run: false
      reason: rxe takes a packet's opcode and padding on trust, and a reserved opcode crashes the kernel
      seen: kernel 6.1.170; the bounds are the stable releases that took the fixes

    # rxe_comp.c: check_ack.
    - test: "wire_malformed: a response of the wrong kind is a bad response"
      when: forgery == read_response_to_write
      fails: "poll_cq on client: status is fatal_err, expected bad_resp_err"
      reason: rxe reports a read response to a write as a fatal error
      seen: kernels 6.1.195 and 6.12.122

    - test: "wire_malformed: a response of the wrong kind is a bad response"
      when: forgery == last_without_first
      fails: "(?s)WARNING: .*rxe_completer|poll_cq on client: status is success, expected bad_resp_err"
      reason: rxe completes a read as a success when its response is out of sequence
      seen: kernels 6.1.195 and 6.12.122

    # rxe_comp.c: check_ack, before commit 5ac814e02ece.
    - test: "wire_replay: a repeated read of a region that has gone gives none of its bytes"
      when: kernel <= '6.1' and lost == middle
      fails: "(?s)WARNING: .*rxe_completer|poll_cq on client: status is success, expected rem_access_err"
      reason: rxe completes a read as a success when a NAK comes between its responses
      seen: kernel 6.1.195, and not 6.12.122

    # rxe_comp.c: complete_ack compares the PSNs before it has counted the ACK.
    - test: "wire_timers: a send queue drains only once its lost request has been answered"
      when: kernel <= '6.1'
      fails: "get_async_event on client: count is 0, expected 1"
      reason: rxe does not notice that the last ACK has drained a send queue
      seen: kernel 6.1.195, and not 6.12.122

    - test: "wire_withdrawn: rdma_cm connects once the link is back"
      when: kernel >= '6.12'
      fails: '^connect on (client|server): timed out'
      timeout: 5s
      reason: taking the interface down leaves rxe's queue pair 1 in the error state for good
      seen: kernel 6.12.122, and not 6.1.195

    # rxe_opcode.c gives FLUSH no offset for its payload, so the ICRC takes the headers for one.
    - test: "wire_format: a flush is sealed*"
      when: kernel <= '7.3'
      fails: 'packet 1 \(RC FLUSH .* its ICRC is'
      reason: the ICRC of a FLUSH counts its headers twice, at both ends alike
      seen: kernel 6.12.122 and 7.3.8

    # rxe_resp.c: rxe_prepare_res gives a FLUSH's resource no PSN, so find_resource never finds it.
    - test: "wire_replay: a flush whose answer is lost*"
      when: kernel <= '7.3'
      fails: '^poll_cq on client: count is 0, expected 1|packet 1 \(RC FLUSH .* its ICRC is'
      reason: a repeated FLUSH is never answered, and its ICRC is wrong
      seen: kernel 6.12.122 and 7.3.8
