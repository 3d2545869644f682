rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_modify_qp(3), and IBA 9.7 on RNR NAKs and the transport timer
needs: [rc, acks]
use: [pair]
tests:
  - name: a message with no receive fails once its RNR retries are spent
    needs: [rnr]
    use: [opcode_needs]
    matrix:
      opcode: [send, rdma_write_with_imm]
      retries: [0, 1, 6]
    steps:
      - connect: {ends: [client.qp, server.qp], rnr_retry: $retries, min_rnr_timer: 1}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 64, remote: server.buf, wr_id: 1, next: {wr_id: 2}}
      - {poll_cq: client.cq, expect: {status: rnr_retry_exc_err, wr_id: 1}}
      - {poll_cq: client.cq, expect: {status: wr_flush_err, wr_id: 2}}
      - {query_qp: {qp: client.qp, await_state: err}, expect: {qp_state: err}}
      - {query_qp: server.qp, expect: {qp_state: rts}}

  - name: with rnr_retry 7 a message waits for its receive without end
    needs: [rnr]
    steps:
      - connect: {ends: [client.qp, server.qp], rnr_retry: 7, min_rnr_timer: 1}
      - post_send: {qp: client.qp, local: client.buf}
      - {poll_cq: {cq: client.cq, within: 100ms}, expect: {count: 0}}
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - poll_cq: client.cq
      - {poll_cq: server.cq, expect: {byte_len: 16KiB}}
      - verify: {memory: server.buf, pattern: 1}
      - {poll_cq: {cq: server.cq, within: 20ms}, expect: {count: 0}}

  - name: the requester waits as long as the responder's RNR timer says
    needs: [rnr]
    steps:
      # Timer 0 is the longest, 655 ms.
      - connect: {ends: [client.qp, server.qp], rnr_retry: 6, min_rnr_timer: 0, timeout: 20}
      - post_send: {qp: client.qp}
      - {poll_cq: {cq: client.cq, within: 100ms}, expect: {count: 0}}

  - name: RNR NAKs do not spend the transport retries
    needs: [rnr]
    steps:
      - connect: {ends: [client.qp, server.qp], retry_cnt: 0, timeout: 20, rnr_retry: 7, min_rnr_timer: 1}
      - post_send: {qp: client.qp}
      - {poll_cq: {cq: client.cq, within: 50ms}, expect: {count: 0}}
      - post_recv: {qp: server.qp, local: server.buf}
      - poll_cq: client.cq

  - name: a write with immediate data is repeated whole after an RNR NAK
    needs: [rnr, write_immediate]
    use: [connect]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write_with_imm, local: client.buf, remote: server.buf, imm_data: 7}
      - {poll_cq: {cq: client.cq, within: 30ms}, expect: {count: 0}}
      - post_recv: {qp: server.qp, local: server.buf}
      - {poll_cq: server.cq, expect: {imm_data: 7, byte_len: 16KiB}}
      - verify: {memory: server.buf, pattern: 1}

  - name: a request that is never answered fails once its retries are spent
    use: [opcode_needs]
    matrix:
      opcode: [send, rdma_read]
      retries: [0, 3, 7]
    exclude:
      - opcode == rdma_read and retries == 7
    steps:
      - connect: {ends: [client.qp, server.qp], timeout: 10, retry_cnt: $retries}
      - modify_qp: {qp: server.qp, qp_state: reset}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 64, remote: server.buf, wr_id: 1, next: {wr_id: 2}}
      # A device may raise a short timeout to a floor of its own, such as half a second.
      - poll_cq: {cq: client.cq, num_entries: 2, within: 6s}
        expect: {count: 2, status: retry_exc_err, wr_ids: [1, 2], statuses: [retry_exc_err, wr_flush_err]}
      - {query_qp: {qp: client.qp, await_state: err}, expect: {qp_state: err}}
      - verify: {memory: client.buf, pattern: 1}

  - name: a request does not fail before its timeout
    matrix:
      # 0 is no timeout at all, and 22 is 17 s.
      timeout: [0, 22]
    steps:
      - connect: {ends: [client.qp, server.qp], timeout: $timeout, retry_cnt: 0}
      - modify_qp: {qp: server.qp, qp_state: reset}
      - post_send: {qp: client.qp, opcode: rdma_write}
      - {poll_cq: {cq: client.cq, within: 150ms}, expect: {count: 0}}

  - name: a retry reaches a responder that became ready late
    steps:
      - advance_qp: {qp: client.qp, remote: server.qp, timeout: 15, retry_cnt: 7}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf}
      - advance_qp: {qp: server.qp, remote: client.qp}
      - poll_cq: client.cq
      - verify: {memory: server.buf, pattern: 1, within: 2s}

  - name: a peer that dies shows as exhausted retries
    steps:
      - connect: {ends: [client.qp, server.qp], timeout: 10, retry_cnt: 1}
      - kill: server
      - post_send: {qp: client.qp}
      - {poll_cq: client.cq, expect: {status: retry_exc_err}}
