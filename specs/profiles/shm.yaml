# Shared memory between processes: fi_shm(7).
rdmaspec: 2
# For fixtures.yaml, so that the specs that use its fixtures know of these too.
fixtures:
  shm_truncation:
    known:
      - &truncation
        when: info.prov_name == 'shm' and library < '2.1'
        fails: err is -265,
        reason: a truncation's err is negative
profile:
  name: shm
  driver: fabric
  when: info.prov_name == 'shm'
  # Before 2.6 it never reports a forbidden operation, so each such test waits this long.
  values:
    strict_reading: true
    error_wait: 500ms
    empty_rma_wait: 2s
  # It has these in releases whose man pages do not promise them.
  features: {write_length: true, survives_errors: true}
  known:
    - test: 'getinfo: a name that nothing has gives ENODATA'
      when: library < '1.22' and name != prov_name
      fails: errno is 0, expected ENODATA
      reason: a fabric or domain name that nothing has is ignored
      seen: libfabric 1.17
    - test: 'addressing: one call inserts several addresses*'
      when: library > '1.22' and library <= '2.6'
      fails: 'av_lookup: addr(len)? is'
      reason: "disputable: a lookup drops the name's prefix"
      seen: libfabric 2.1, 2.6
    - test:
        - 'completions: a blocking read of an empty queue*'
        - 'connections: a blocking read of an empty event queue*'
        - 'counters: a wait below the threshold times out'
      when: library < '1.22'
      fails: '^(cq_sread|eq_sread|cntr_wait): timed out'
      timeout: 300ms
      reason: a blocking call ignores its timeout under FI_WAIT_YIELD
      seen: libfabric 1.17
    - test: 'completions: a sender that is not in*'
      when: library < '1.22'
      fails: src_addr is 0,
      reason: an unknown sender gets address 0
      seen: libfabric 1.17
    - test: 'counters: a truncated receive counts*'
      when: library > '1.22' and library <= '2.6'
      fails: 'cntr_readerr on server: value is 0,'
      reason: 'disputable: a truncation is not counted as an error'
      seen: libfabric 2.1, 2.6
    - test: 'receives: a cancellation counts*'
      when: library <= '2.6'
      fails: 'cntr_readerr: value is 0,'
      reason: 'disputable: a cancellation is not counted as an error'
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test:
        - 'endpoints: closing an endpoint drops*'
        - 'history: closing an endpoint drops*'
      when: library < '1.22'
      fails: 'cq_read( on server)?: errno is ECANCELED,'
      reason: the receives of an endpoint that closes are reported as cancelled
      seen: libfabric 1.17
    - test: 'endpoints: the multi-receive minimum*'
      when: library <= '2.6' and enabled == 'false'
      fails: '^[sg]etopt: crashed with SIGSEGV'
      reason: FI_OPT_MIN_MULTI_RECV is kept in a receive context that does not exist before fi_enable
      url: https://github.com/ofiwg/libfabric/issues/10591
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'receives: a multi-receive is released*'
      when: library < '2.1' and enabled == 'false'
      fails: '^(setopt on server|teardown on client): crashed with SIGSEGV'
      reason: setting FI_OPT_MIN_MULTI_RECV before fi_enable crashes
      url: https://github.com/ofiwg/libfabric/issues/10591
      seen: libfabric 1.17, 1.22
    - test:
        - 'protection: a wrong key*'
        - 'protection: one byte *'
        - 'protection: a region refuses *'
        - 'protection: the key of a closed*'
        - 'protection: a key that differs*'
        - 'protection: an atomic *'
      when: library < '2.6'
      fails: '^assert on client: outcome.count == 1 is false'
      reason: the target drops a forbidden operation, which never completes
      seen: libfabric 1.17, 1.22, 2.1
    - test:
        - 'protection: a wrong key*'
        - 'protection: one byte *'
        - 'protection: a region refuses *'
        - 'protection: the key of a closed*'
        - 'protection: a key that differs*'
        - 'protection: an atomic *'
      when: library > '2.1' and library <= '2.6'
      fails: '^assert on client: outcome.errno != 0 is false'
      reason: a forbidden delivery-complete operation reports success
      seen: libfabric 2.6
    - test:
        - 'protection: a forbidden write*'
        - 'protection: a forbidden read*'
      when: library <= '2.6'
      fails: '^verify on (client|server): \w+ differs|^teardown on server: 1 guard byte after buf changed'
      reason: RMA at the default completion level checks no key, bound or permission, and moves the data
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'regions: the segments of a region*'
      when: library <= '2.6'
      fails: 'split differs at offset 100:'
      reason: a write that checks no bounds runs into the gap between a region's segments
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test:
        - 'tagged: a waiting message matches through*'
        - 'tagged: a wide ignore mask*'
      when: library < '1.22'
      fails: '^cq_read on server: timed out'
      timeout: 500ms
      reason: the ignore mask is not applied to waiting messages
      seen: libfabric 1.17
    - test:
        - 'tagged: a peek *'
        - 'tagged: a claimed message *'
        - 'tagged: a long message can be peeked*'
      when: library < '1.22'
      fails: 'err is -265|errno is 0, expected ENOMSG|^(cq_read|trecvmsg) on server: timed out'
      timeout: 500ms
      reason: FI_PEEK is ignored, and an ordinary receive is posted
      seen: libfabric 1.17
    - test:
        - 'truncation: *'
        - 'history: messages right behind*'
        - 'completions: selective completion never hides an error'
        - 'counters: a truncated receive counts*'
      <<: *truncation
      seen: libfabric 1.17, 1.22
    - test:
        - 'truncation: a truncation says how much *'
        - 'truncation: a message that waited*'
      when: library > '1.22' and library <= '2.6'
      fails: cut.o?len = 0\b
      reason: a truncation's len and olen are 0
      url: https://github.com/ofiwg/libfabric/issues/8274
      seen: libfabric 2.1, 2.6
    - test:
        - 'truncation: a long message into*'
        - 'truncation: the message after a truncated long*'
      when: library <= '2.6'
      fails: '^(cq_read on server|teardown on (server|client)): timed out'
      timeout: 300ms
      reason: a long message into a short buffer hangs the receiver
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'truncation: a truncated tagged message*'
      when: library > '1.22' and library <= '2.6'
      fails: cut.tag = 0x1200
      reason: a truncation has the receive's tag, not the message's
      seen: libfabric 2.1, 2.6
    - test: 'regions: offsets into a region*'
      when: library <= '2.6'
      fails: 'split differs at offset 0:'
      reason: a write that reaches past a region's first segment is dropped
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'semantics: a read from a dead peer*'
      when: library < '1.22'
      fails: 'cq_read on client: err is -5,'
      reason: a failed read's err is negative
      seen: libfabric 1.17
    - test: 'protection: no other form of write*'
      when: library < '2.6' and op == inject_write
      fails: '^verify on server: one_way differs'
      reason: an injected write checks no permission, and moves the data
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'protection: no other form of write*'
      when: library <= '2.6' and op in [writev, writemsg]
      fails: '^verify on server: one_way differs'
      reason: RMA at the default completion level checks no key, bound or permission, and moves the data
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'receives: cancelling a multi-receive*'
      when: library > '1.17' and library < '2.1'
      fails: flags is msg\|recv, expected multi_recv
      reason: 'disputable: a cancelled multi-receive lacks FI_MULTI_RECV'
      url: https://github.com/ofiwg/libfabric/issues/10734
      seen: libfabric 1.22
    - test:
        - 'rma: a write with CQ data tells*'
        - "rma: the target's completion of a write says*"
      when: library > '1.22' and library < '2.6'
      fails: 'cq_read on server: flags is remote_cq_data,'
      reason: the target's completion of a write lacks FI_RMA and FI_REMOTE_WRITE
      seen: libfabric 2.1
    - test: 'pingpong: streams in both directions*'
      when: library > '1.22' and library < '2.6' and op == writedata
      fails: a completion came for a request that this step did not post
      reason: the target's completion of a write lacks FI_RMA and FI_REMOTE_WRITE
      seen: libfabric 2.1
    - test: 'rma_bandwidth: sizes around the protocol thresholds arrive intact without inject'
      when: library < '1.22' and op != read and completion == delivery_complete and sizes == to_64
      fails: '^traffic on \w+: stalled: \w+ 0 \(0 bytes\) never (completed|arrived)'
      reason: a delivery-complete write of no bytes never completes
      seen: libfabric 1.17
    - test: 'rma_bandwidth: *'
      when: library > '1.22' and library < '2.6' and op == writedata
      fails: a completion came for a request that this step did not post
      reason: the target's completion of a write lacks FI_RMA and FI_REMOTE_WRITE
      seen: libfabric 2.1
    - test: 'endpoints: a queue can be read while one of its endpoints is not yet enabled'
      when: library < '2.6'
      fails: '^cq_read: crashed with SIGSEGV'
      reason: reading a queue drives the progress of an endpoint that is not enabled
      seen: libfabric 1.17, 1.22
    - test: 'restarts: a peer that restarts and is given its old name*'
      when: library <= '2.6'
      fails: '^(repeat|send|cq_read)( on \w+)?: timed out'
      timeout: 300ms
      reason: the survivor goes on writing to the memory of the process that died
      seen: libfabric 1.17, 1.22, 2.6
    - test:
        - 'waiting: a claimed message*'
        - 'waiting: a discarded message*'
        - 'waiting: an empty message*'
        - 'pressure: a peek gives*'
      when: library < '1.22'
      run: false
      reason: FI_PEEK is ignored, as the known cases show
      seen: libfabric 1.17
    - test:
        - 'waiting: several messages wait*'
        - 'waiting: untagged messages of mixed*'
      when: library < '1.22' and path == 'pieces'
      fails: '^t?send on client: timed out'
      timeout: 300ms
      reason: without cross-memory attach, one waiting message stops all later sends
      seen: libfabric 1.17
    - test: 'waiting: a stranger''s message does not match*'
      when: library < '1.22'
      fails: '^cq_read on server: count is 1, expected 0'
      reason: a stranger's message matches a receive that names another sender
      seen: libfabric 1.17
    - test: 'protocols: an empty message that asks*'
      when: library < '1.22'
      fails: '^cq_read on client: timed out'
      timeout: 300ms
      reason: a delivery-complete message of no bytes never completes
      seen: libfabric 1.17
    - test: 'protocols: a message above the limit*'
      when: library < '2.6'
      fails: '^send on client: errno is EINVAL'
      reason: a message above FI_SHM_SAR_THRESHOLD is refused, since its file's name has slashes
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'protocols: a write with CQ data tells*'
      when: library > '1.22' and library < '2.6'
      fails: '^cq_read on server: flags is remote_cq_data,'
      reason: the target's completion of a write lacks FI_RMA and FI_REMOTE_WRITE
      seen: libfabric 2.1
    - test: 'pressure: a full receive queue*'
      when: library < '1.22'
      fails: '^recv on server: errno is ENOMEM'
      reason: a full receive queue gives ENOMEM where FI_EAGAIN is due
      seen: libfabric 1.17
    - test: 'history: a queue can be read before*'
      when: library < '2.6'
      fails: '^cq_read: crashed with SIGSEGV'
      reason: reading the queue of an endpoint that is not enabled crashes
      seen: libfabric 1.17, 1.22, 2.1
    - test:
        - 'history: a blocking read after*'
        - 'history: a counter''s wait*'
      when: library < '1.22'
      fails: '^(cq_sread|cntr_wait) on server: timed out'
      timeout: 300ms
      reason: a blocking call ignores its timeout under FI_WAIT_YIELD
      seen: libfabric 1.17
    - test:
        - 'history: an address that was removed*'
        - 'history: an address that was never*'
      when: library <= '2.6'
      fails: '^av_(lookup|remove): crashed with SIGSEGV'
      reason: an address that the vector does not hold crashes
      seen: libfabric 2.6
    - test: 'history: cancelling the second*'
      when: library > '1.17' and library < '2.1'
      fails: '^assert on client: multi_recv in cancelled.flags'
      reason: 'disputable: a cancelled multi-receive lacks FI_MULTI_RECV'
      seen: libfabric 1.22
    - test: 'history: the multi-receive minimum*'
      when: library < '2.1'
      fails: '^setopt: crashed with SIGSEGV'
      reason: setting FI_OPT_MIN_MULTI_RECV before fi_enable crashes
      seen: libfabric 1.17, 1.22
    - test: 'history: a read that fails*'
      when: library < '1.22'
      fails: '^cq_read on client: err is -5,'
      reason: a failed read's err is negative
      seen: libfabric 1.17
    - test: 'history: a read that fails*'
      when: library > '1.17' and library <= '2.6'
      fails: '^read on client: errno is EAGAIN'
      reason: a read of memory that is not mapped gives FI_EAGAIN for ever
      seen: libfabric 1.22, 2.1, 2.6
    - test: 'history: an atomic that is not valid*'
      when: library < '2.6'
      fails: '(on|:) server:? crashed with SIGSEGV|^cq_read on client: errno is 0, expected not 0'
      reason: 'disputable: an atomic that is not valid goes out, and crashes its target'
      seen: libfabric 1.17, 1.22, 2.1
    - test: "explored: a blocking read works after one of the queue's endpoints*"
      when: library <= '2.6'
      fails: '^cq_sread: crashed with SIGSEGV'
      reason: a closed endpoint stays in its queue's wait set, and a blocking read calls into it
      seen: libfabric 1.17, 1.22, 2.6
    - test: 'explored: the ignore mask of a finished receive*'
      when: library < '1.22'
      fails: '^cq_read on server: tag is 1,'
      reason: a waiting message is matched through the mask of the receive that last had its entry
      seen: libfabric 1.17
    - test: 'matching: the oldest receive*'
      when: library > '2.1' and library <= '2.6'
      fails: '^cq_read on server: op_context is 101, expected 100'
      reason: a receive that names its sender wins over an older one that does not
      seen: libfabric 2.6
    - test: 'waiting: a waiting message that is truncated*'
      when: library <= '2.6'
      fails: '^(trecv on server|teardown on (server|client)): timed out'
      timeout: 300ms
      reason: a long message into a short buffer hangs the receiver
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    # util_srx.c: util_get_msg takes a list's head for an entry.
    - test: 'explored: an untagged message takes the older*'
      when: library > '1.17' and library <= '2.6'
      fails: '^cq_read on server: crashed with SIGSEGV'
      reason: a message crashes an endpoint that has untagged receives with and without a source
      seen: libfabric 1.22, 2.1, 2.6
    # util_srx.c: util_cancel_src finds its owner by the tagged array, whichever it was given.
    - test: 'explored: a receive that names its sender can be cancelled'
      when: library > '1.17' and library <= '2.6' and kind == untagged
      fails: '^cancel on server: crashed with SIGSEGV'
      reason: cancelling an untagged receive that names its sender crashes
      seen: libfabric 1.22, 2.1, 2.6
    # smr_progress.c: smr_progress_inject_atomic frees the buffer, and so does smr_progress_resp_entry.
    - test: 'explored: atomics that wait at their target keep*'
      when: library <= '2.1'
      fails: '^verify_values on server: uint64 element 0 is'
      avoid: atomic form=msg flag=delivery_complete
      reason: a delivery-complete atomic frees its buffer twice, so later operations share one
      seen: libfabric 1.17, 1.22, 2.1
    # smr_progress.c: the context is the command's msg_id, which a write does not set.
    - test: "explored: the target's completion of a write has no context*"
      when: library < '1.22'
      fails: '^cq_read on server: op_context is 0x\w+, which no operation was given'
      avoid: ['repeat, write data', 'stream, write data', 'burst, write data', 'race, write data', 'multi_receive, write data']
      reason: once the command queue has wrapped, the target's completion of a write has stale bytes for a context
      seen: libfabric 1.17
