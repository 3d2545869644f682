rdmaspec: 2
driver: verbs
include: [wire_fixtures.yaml]
description: IBA 9.7, on duplicate requests and their responses
use: [no_timer]
macros:
  # The wire keeps a copy of the packet until `heal`.
  keep_copy:
    args: [of]
    steps:
      - fault: {wire: client.link, action: duplicate, opcode: $of, duration: 1min}
tests:
  - name: a late copy of a write changes nothing
    matrix:
      late: {variants: {only: {opcode: rdma_write_only, length: 100}, first: {opcode: rdma_write_first, length: 700}, last: {opcode: rdma_write_last, length: 700}}}
    steps:
      - call: {macro: keep_copy, of: $late.opcode}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: $late.length, remote: server.buf}
      - poll_cq: client.cq
      - fill: {memory: server.buf, byte: 7}
      - heal: client.link
      - call: nothing_more
      - verify: {memory: server.buf, length: 700, byte: 7}

  - name: a late copy of a message takes no receive, and is acknowledged
    matrix:
      opcode: [send, rdma_write_with_imm]
    steps:
      - post_recv: {qp: server.qp, local: server.buf, copies: 2}
      - call: {macro: keep_copy, of: [send_only, rdma_write_only_with_immediate]}
      - post_send: {qp: client.qp, opcode: $opcode, local: client.buf, length: 100, remote: server.buf}
      - poll_cq: client.cq
      - poll_cq: server.cq
      - heal: client.link
      - {packets: {wire: client.link, syndrome: ack, await: 2}, expect: {count: 2, psn: 1000}}
      - call: nothing_more

  - name: a late copy of a message needs no receive
    steps:
      - post_recv: {qp: server.qp}
      - call: {macro: keep_copy, of: send_only}
      - post_send: {qp: client.qp}
      - poll_cq: client.cq
      - heal: client.link
      - {packets: {wire: client.link, direction: received, await: 2}, expect: {count: 2, syndrome: ack}}

  - name: a flush whose answer is lost is answered again, and completes once
    description: IBA A19
    use: [flushing]
    steps:
      - fault: {wire: client.link, action: drop, direction: received}
      - wr_flush: {qp: client.flusher, remote: server.region, wr_id: 7}
      - {poll_cq: client.cq, expect: {opcode: flush, wr_id: 7}}
      - {poll_cq: {cq: client.cq, within: 50ms}, expect: {count: 0}}
      - heal: client.link

  - name: each repeated atomic gets its own first answer
    description: 'IBA 9.7, and the commit "IB/rxe: Fix duplicate atomic request handling"'
    needs: [atomics]
    steps:
      - fault: {wire: client.link, action: drop, opcode: atomic_acknowledge, times: 4}
      - fault: {wire: client.link, action: duplicate, opcode: fetch_add, times: 4, duration: 1min}
      - repeat: 4
        steps:
          - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, offset: $(8 * i), remote: server.buf, compare_add: 10, wr_id: $i}
      - {packets: {wire: client.link, opcode: atomic_acknowledge, await: 4}, expect: {count: 4}}
      - heal: client.link
      - {poll_cq: {cq: client.cq, num_entries: 4}, expect: {wr_ids: [0, 1, 2, 3]}}
      - repeat: 4
        steps:
          - verify: {memory: client.buf, offset: $(8 * i), u64: $(10 * i)}
      - verify: {memory: server.buf, u64: 40}

  - name: a copy of an atomic that the responder has long forgotten does not act
    needs: [atomics]
    steps:
      - connect: {ends: [client.qp, server.qp], timeout: 0, max_rd_atomic: 1, max_dest_rd_atomic: 1}
      - call: {macro: keep_copy, of: fetch_add}
      - post_send: {qp: client.qp, opcode: atomic_fetch_and_add, local: client.buf, remote: server.buf, compare_add: 1, copies: 3}
      - poll_cq: {cq: client.cq, num_entries: 3}
      - heal: client.link
      - call: nothing_more
      - verify: {memory: server.buf, u64: 3}

  - name: a repeated read does not disturb the message that it lands in
    description: IBA 9.7, and commit b97db58557f4 on the responder's state after a duplicate
    tags: [history]
    matrix:
      opcode: [send, rdma_write]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - fault: {wire: client.link, action: duplicate, opcode: rdma_read_request, behind: 2}
      - post_send:
          qp: client.qp
          opcode: rdma_read
          local: client.buf
          offset: 4096
          length: 600
          remote: server.buf
          remote_offset: 4096
          next: {opcode: $opcode, local: client.buf, length: 1000, remote: server.buf}
      - poll_cq: {cq: client.cq, num_entries: 2}
      - verify: {memory: server.buf, length: 1000, pattern: 1}
      - {packets: {wire: client.link, opcode: rdma_read_response_last}, expect: {count: 2}}

  - name: a repeated read does not take the responder's PSN back
    description: 'IBA 9.7, and the commit "IB/rxe: Don''t update the response PSN unless it''s going forwards"'
    steps:
      - call: {macro: keep_copy, of: rdma_read_request}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: 600, remote: server.buf, next: {opcode: rdma_write, local: client.buf, offset: 4096, length: 8, remote: server.buf, remote_offset: 8192}}
      - poll_cq: {cq: client.cq, num_entries: 2}
      - heal: client.link
      - call: nothing_more
      - {packets: {wire: client.link, syndrome: sequence_error}, expect: {count: 0}}

  - name: the ACK of a repeated write does not stand in for a later read's response
    description: IBA 9.7, and commit b97db58557f4 on the PSN of a duplicate's ACK
    tags: [history]
    steps:
      - fill: {memory: server.buf, offset: 4096, pattern: 2}
      - call: {macro: keep_copy, of: rdma_write_only}
      - fault: {wire: client.link, action: drop, opcode: rdma_read_response_only}
      - post_send:
          qp: client.qp
          opcode: rdma_write
          wr_id: 1
          next: {opcode: rdma_read, local: client.buf, length: 100, remote: server.buf, remote_offset: 4096, wr_id: 2}
      - {poll_cq: client.cq, expect: {wr_id: 1}}
      - packets: {wire: client.link, opcode: rdma_read_response_only, await: 1}
      - heal: client.link
      - {packets: {wire: client.link, opcode: acknowledge, await: 2}, expect: {count: 2}}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, offset: 4096, length: 8, remote: server.buf, remote_offset: 8192, wr_id: 3}
      - {poll_cq: {cq: client.cq, num_entries: 2}, expect: {wr_ids: [2, 3]}}
      - verify: {memory: client.buf, length: 100, pattern: 2}

  - name: an ACK that completes a write does not pass over the unanswered read behind it
    description: IBA 9.7, and commit 030e46e495af on the PSN from which a requester goes on
    tags: [history]
    steps:
      - fill: {memory: server.buf, offset: 4096, pattern: 2}
      - fault: {wire: client.link, action: drop, direction: received, times: 2}
      - post_send:
          qp: client.qp
          opcode: rdma_write
          wr_id: 1
          next:
            opcode: rdma_read
            local: client.buf
            length: 100
            remote: server.buf
            remote_offset: 4096
            wr_id: 2
            next: {opcode: rdma_write, local: client.buf, offset: 4096, length: 8, remote: server.buf, wr_id: 3}
      - {poll_cq: {cq: client.cq, num_entries: 3}, expect: {wr_ids: [1, 2, 3]}}
      - verify: {memory: client.buf, length: 100, pattern: 2}

  - name: a read is repeated from its own region, whatever came after it
    matrix:
      next: {variants: {write: 64, empty_write: 0}}
    resources:
      server.elsewhere: {type: mr, length: 64, access: [local_write, remote_write]}
    steps:
      - fill: {memory: server.buf, pattern: 2}
      - fault: {wire: client.link, action: drop, opcode: rdma_read_response_first}
      - post_send:
          qp: client.qp
          opcode: rdma_read
          local: client.buf
          length: 600
          remote: server.buf
          next: {opcode: rdma_write, local: client.buf, offset: 4096, length: $next, remote: server.elsewhere}
      - poll_cq: {cq: client.cq, num_entries: 2}
      - verify: {memory: client.buf, length: 600, pattern: 2}

  - name: a repeated read of a region that has gone gives none of its bytes
    description: commit 8a1a0be894da on looking the region up again, and 5ac814e02ece on a NAK within a read
    tags: [history]
    matrix:
      lost: {variants: {first: {opcode: rdma_read_response_first, kept: 0}, middle: {opcode: rdma_read_response_middle, kept: 256}}}
    steps:
      - fault: {wire: client.link, action: drop, opcode: $lost.opcode}
      - fault: {wire: client.link, action: delay, opcode: rdma_read_request, nth: 2, duration: 1min}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: 600, remote: server.buf, next: {opcode: rdma_write, local: client.buf, offset: 4096, length: 8, remote: server.buf, remote_offset: 8192}}
      - {packets: {wire: client.link, opcode: rdma_read_request, await: 2}, expect: {count: 2}}
      - destroy: server.buf
      - heal: client.link
      - {poll_cq: client.cq, expect: {status: rem_access_err}}
      - verify: {memory: client.buf, offset: $lost.kept, pattern: 1, pattern_start: $lost.kept}

  - name: a late copy of a response completes nothing
    use: [each_remote_op]
    exclude:
      - op in [write_imm, cmp_swap]
    steps:
      - fault: {wire: client.link, action: duplicate, direction: received, duration: 1min}
      - post_send: {qp: client.qp, opcode: $op.opcode, local: client.buf, length: 8, remote: server.buf}
      - poll_cq: client.cq
      - fill: {memory: client.buf, pattern: 2}
      - fault: {wire: client.link, action: drop, direction: sent}
      - post_send: {qp: client.qp, opcode: $op.opcode, local: client.buf, length: 8, remote: server.buf}
      - {packets: {wire: client.link, direction: sent, await: 2}, expect: {count: 2}}
      - heal: client.link
      - {poll_cq: {cq: client.cq, within: 30ms}, expect: {count: 0}}
      - verify: {memory: client.buf, pattern: 2}

  - name: a late copy of a NAK does no harm
    steps:
      - fault: {wire: client.link, action: drop, opcode: rdma_write_middle}
      - fault: {wire: client.link, action: duplicate, syndrome: sequence_error, duration: 1min}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 700, remote: server.buf}
      - poll_cq: client.cq
      - fault: {wire: client.link, action: delay, syndrome: ack, duration: 1min}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 1400, remote: server.buf}
      - {packets: {wire: client.link, syndrome: ack, await: 2}, expect: {count: 2}}
      - heal: client.link
      - poll_cq: client.cq
      - verify: {memory: server.buf, length: 1400, pattern: 1}
      - call: nothing_more

  - name: one ACK completes every send and write before it
    description: IBA 9.7, on coalesced acknowledges
    steps:
      - post_recv: {qp: server.qp}
      - fault: {wire: client.link, action: drop, opcode: acknowledge, psn: 1000}
      - fault: {wire: client.link, action: drop, opcode: acknowledge, psn: 1001}
      - post_send: {qp: client.qp, wr_id: 1, next: {opcode: rdma_write, wr_id: 2, copies: 2}}
      - {poll_cq: {cq: client.cq, num_entries: 3}, expect: {wr_ids: [1, 2, 3]}}
      - {packets: {wire: client.link, direction: sent}, expect: {count: 3}}

  - name: a repeated send invalidates a window only once
    needs: [mw_type_2]
    resources:
      server.bindable: {type: mr, length: 64, access: [local_write, mw_bind]}
      server.window: {type: mw, mw_type: 2}
    steps:
      - post_send: {qp: server.qp, opcode: bind_mw, mw: server.window, mr: server.bindable, mw_access_flags: remote_write}
      - poll_cq: server.cq
      - post_recv: {qp: server.qp, copies: 2}
      - fault: {wire: client.link, action: duplicate, opcode: send_only_with_invalidate}
      - post_send: {qp: client.qp, opcode: send_with_inv, remote: server.window}
      - poll_cq: client.cq
      - poll_cq: server.cq
      - call: nothing_more
