rdmaspec: 2
driver: verbs
include: [fixtures.yaml]
description: IBA 9.8, on unreliable connections
use: [uc_pair]
tests:
  - name: a send completes though nobody hears it
    steps:
      - destroy: server.qp
      - post_send: {qp: client.qp, local: client.buf}
      - {poll_cq: client.cq, expect: {opcode: send}}

  - name: a message with no receive is dropped, and the next one arrives
    steps:
      - post_send: {qp: client.qp, local: client.buf, length: 5000, next: {opcode: rdma_write, local: client.buf, length: 8, remote: server.buf}}
      - verify: {memory: server.buf, length: 8, pattern: 1, within: 1s}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - {poll_cq: server.cq, expect: {byte_len: 64}}

  - name: a forbidden write is dropped without a word to the requester
    matrix:
      fault:
        variants:
          no_right: {rkey: $server.closed.rkey, addr: $server.closed.addr}
          bad_key: {rkey: $(server.buf.rkey ^ 1), addr: $server.buf.addr}
          past_the_end: {rkey: $server.buf.rkey, addr: $(server.buf.addr + 16321)}
    resources:
      server.closed: {type: mr, access: [local_write]}
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, rkey: $fault.rkey, remote_addr: $fault.addr, next: {opcode: send}}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {count: 2}}
      - {poll_cq: server.cq, expect: {status: [success, wr_flush_err]}}
      - verify: {memory: server.buf, byte: 0}
      - verify: {memory: server.closed, byte: 0}

  - name: a write needs its right on the queue pair
    steps:
      - modify_qp: {qp: server.qp, qp_access_flags: []}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf, next: {opcode: send}}
      - {poll_cq: server.cq, expect: {status: [success, wr_flush_err]}}
      - verify: {memory: server.buf, byte: 0}

  - name: a message too long stays inside its receive
    steps:
      - post_recv: {qp: server.qp, local: server.buf, length: 63}
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - poll_cq: client.cq
      - {poll_cq: server.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, offset: 63, byte: 0}

  - name: the responder follows the requester's sequence numbers
    steps:
      - connect: {ends: [client.qp, server.qp], sq_psn: 5000, rq_psn: 1000}
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf}
      - poll_cq: server.cq
      - verify: {memory: server.buf, pattern: 1}
