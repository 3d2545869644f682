rdmaspec: 2
driver: verbs
include: [common.yaml]
description: IBA 9.9 and 10.10, on each error, its status and the state that it leaves
fixtures:
  overrun:
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 2, remote: server.buf, remote_offset: 16383, wr_id: 1}
  bad_lkey:
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64, lkey: $(client.buf.lkey ^ 1), wr_id: 1}
  too_long:
    needs:
      - {feature: empty_receive, when: room == 0}
    matrix:
      room: [0, 63, 5000]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, length: $room, num_sge: "$(min(room, 1))", wr_id: 7}
      - post_send: {qp: client.qp, local: client.buf, length: $(room + 1), wr_id: 1}
tests:
  - name: a remote access error puts both queue pairs in ERR
    use: [rc_pair, overrun]
    steps:
      - {poll_cq: client.cq, when: features.acks, expect: {status: rem_access_err, wr_id: 1}}
      - {query_qp: {qp: client.qp, await_state: err}, expect: {qp_state: err}}
      - {query_qp: {qp: server.qp, await_state: err}, expect: {qp_state: err}}
      - verify: {memory: server.buf, byte: 0}

  - name: requests before a failure succeed, and those after it are flushed unperformed
    needs: [acks]
    use: [rc_pair, each_api]
    steps:
      - post_send:
          {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf, wr_id: 1, next:
            {opcode: rdma_write, local: client.buf, length: 64, remote: server.buf, remote_offset: 16383, wr_id: 2, next:
              {opcode: rdma_write, local: client.buf, length: 64, remote: server.buf, remote_offset: 64, wr_id: 3, copies: 2}}}
      - poll_cq: {cq: client.cq, num_entries: 4}
        expect: {count: 4, status: rem_access_err, wr_ids: [1, 2, 3, 4], statuses: [success, rem_access_err, wr_flush_err, wr_flush_err]}
      - verify: {memory: server.buf, length: 64, pattern: 1}
      - verify: {memory: server.buf, offset: 64, byte: 0}

  - name: a failed send flushes the requester's receives
    needs: [rdma_read]
    use: [rc_pair]
    steps:
      - post_recv: {qp: client.qp, local: client.buf, wr_id: 7}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, remote: server.buf, remote_offset: 1, wr_id: 1}
      - poll_cq: {cq: client.cq, num_entries: 2}
        expect: {count: 2, status: {not: success}, assert: [7 in result.wr_ids, wr_flush_err in result.statuses, success not in result.statuses,
                 rem_access_err in result.statuses or not features.acks]}

  - name: a remote access error flushes the responder's receives
    needs: [rdma_read]
    use: [rc_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 7}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, remote: server.buf, remote_offset: 1}
      - {poll_cq: server.cq, expect: {status: wr_flush_err, wr_id: 7}}

  - name: a failure leaves other queue pairs working
    use: [rc_pair, overrun]
    resources:
      second: {type: qp}
    steps:
      - connect: [client.second, server.second]
      - call: refused
      - post_send: {qp: client.second, opcode: rdma_write, local: client.buf, remote: server.buf}
      - poll_cq: client.cq
      - verify: {memory: server.buf, pattern: 1, within: 2s}

  - name: failed queue pairs work again after RESET
    needs: [qp_states, acks]
    use: [rc_pair, overrun]
    steps:
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
      - connect: [client.qp, server.qp]
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 2}}
      - verify: {memory: server.buf, pattern: 1, within: 2s}

  - name: a bad lkey on a send is a local protection error
    use: [each_transport, bad_lkey]
    steps:
      - {poll_cq: client.cq, expect: {status: loc_prot_err, wr_id: 1}}

  - name: a local error stops the requester, and the responder never hears of it
    needs: [qp_states, post_in_err]
    use: [rc_pair, bad_lkey]
    steps:
      - {poll_cq: client.cq, expect: {status: {not: success}, wr_id: 1}}
      - post_send: {qp: client.qp, wr_id: 2}
      - {poll_cq: client.cq, expect: {status: wr_flush_err, wr_id: 2}}
      - {query_qp: {qp: client.qp, await_state: err}, expect: {qp_state: err}}
      - {query_qp: server.qp, expect: {qp_state: rts}}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}
      - verify: {memory: server.buf, byte: 0}

  - name: a local error on an unreliable transport stops only the send queue
    needs: [post_in_err]
    use: [each_transport, bad_lkey]
    exclude: [transport == rc]
    steps:
      - {poll_cq: client.cq, expect: {status: {not: success}}}
      - post_send: {qp: client.qp, wr_id: 2}
      - {poll_cq: client.cq, expect: {status: wr_flush_err, wr_id: 2}}
      - {query_qp: {qp: client.qp, await_state: sqe}, expect: {qp_state: sqe}}

  - name: a message one byte too long fails on both sides, and stays inside its receive
    use: [rc_pair, too_long]
    steps:
      - {poll_cq: client.cq, when: features.acks, expect: {status: {not: success}, wr_id: 1}}
      - {poll_cq: server.cq, expect: {status: {not: success}, wr_id: 7}}
      - verify: {memory: server.buf, offset: $room, byte: 0}

  - name: a message too long is a local length error at the responder
    use: [rc_pair, too_long]
    steps:
      - {poll_cq: server.cq, expect: {status: loc_len_err}}

  - name: a message too long is an invalid request at the requester
    needs: [acks]
    use: [rc_pair, too_long]
    steps:
      - {poll_cq: client.cq, expect: {status: rem_inv_req_err}}

  - name: a receive that fails flushes those behind it
    use: [rc_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, length: 8, wr_id: 1, next: {local: server.buf, offset: 64, wr_id: 2}}
      - post_send: {qp: client.qp, local: client.buf, length: 9, copies: 2}
      - {poll_cq: server.cq, expect: {status: {not: [success, wr_flush_err]}, wr_id: 1}}
      - {poll_cq: server.cq, expect: {status: wr_flush_err, wr_id: 2}}
      - {query_qp: {qp: server.qp, await_state: err}, expect: {qp_state: err}}
      - verify: {memory: server.buf, offset: 8, byte: 0}

  - name: a read from a responder with no resources for it is an invalid request
    needs: [rc, acks, rdma_read]
    use: [pair]
    steps:
      - connect: {ends: [client.qp, server.qp], max_dest_rd_atomic: 0, max_rd_atomic: 1}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: 64, remote: server.buf}
      - {poll_cq: client.cq, expect: {status: rem_inv_req_err}}
      - verify: {memory: client.buf, pattern: 1}

  - name: a packet above the responder's path MTU is an invalid request
    needs: [rc, qp_states]
    use: [pair]
    steps:
      - advance_qp: {qp: client.qp, remote: server.qp, path_mtu: 512}
      - advance_qp: {qp: server.qp, remote: client.qp, path_mtu: 256}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 2000, remote: server.buf}
      - {poll_cq: client.cq, expect: {status: rem_inv_req_err}}

  - name: entering ERR flushes every receive, in order
    use: [each_transport]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 0x100000001, copies: 3}
      - modify_qp: {qp: server.qp, qp_state: err}
      - repeat: 3
        steps:
          - {poll_cq: server.cq, expect: {status: wr_flush_err, wr_id: $(0x100000001 + i), qp_num: $server.qp.qp_num}}
      - {poll_cq: {cq: server.cq, within: 0}, expect: {count: 0}}
      - verify: {memory: server.buf, byte: 0}

  - name: entering ERR flushes every send, signaled or not
    needs: [rnr, unsignaled]
    use: [rc_pair, each_api]
    steps:
      - post_send: {qp: client.qp, wr_id: 1, next: {wr_id: 2, send_flags: [], next: {wr_id: 3}}}
      - modify_qp: {qp: client.qp, qp_state: err}
      - poll_cq: {cq: client.cq, num_entries: 3}
        expect: {count: 3, status: wr_flush_err, wr_ids: [1, 2, 3], statuses: [wr_flush_err, wr_flush_err, wr_flush_err]}

  - name: a send posted in ERR is flushed
    needs: [post_in_err]
    use: [each_transport]
    steps:
      - modify_qp: {qp: client.qp, qp_state: err}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64, wr_id: 7}
      - {poll_cq: {cq: client.cq, within: 1s}, expect: {status: wr_flush_err, wr_id: 7}}
      - verify: {memory: server.buf, byte: 0}

  - name: a receive posted in ERR is flushed
    needs: [post_in_err]
    use: [any_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1}
      - modify_qp: {qp: server.qp, qp_state: err}
      - {poll_cq: server.cq, expect: {status: wr_flush_err}}
      - {poll_cq: {cq: server.cq, within: 50ms}, expect: {count: 0}}
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 2, copies: 2}
      - {poll_cq: {cq: server.cq, num_entries: 2, within: 500ms}, expect: {count: 2, status: wr_flush_err, wr_ids: [2, 3]}}

  - name: entering ERR leaves earlier completions as they were
    use: [rc_pair]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, wr_id: 1, copies: 2}
      # The write lands after the message has been received.
      - post_send: {qp: client.qp, local: client.buf, length: 8, next: {opcode: rdma_write, local: client.buf, length: 8, remote: server.buf, remote_offset: 64}}
      - verify: {memory: server.buf, offset: 64, length: 8, pattern: 1, within: 2s}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2}}
      - modify_qp: {qp: server.qp, qp_state: err}
      - {poll_cq: server.cq, expect: {status: success, wr_id: 1, byte_len: 8}}
      - {poll_cq: server.cq, expect: {status: wr_flush_err, wr_id: 2}}
