# Reliable datagrams over unreliable ones: fi_rxd(7). Seen over udp.
rdmaspec: 2
# For fixtures.yaml, so that the specs that use its fixtures know of these too.
fixtures:
  rxd_truncation:
    known:
      - &truncation
        when: matches(info.prov_name, ';ofi_rxd$$') and library <= '2.6'
        fails: errno is 0, expected FI_ETRUNC
        reason: 'disputable: a truncated message is reported as a success'
profile:
  name: rxd
  driver: fabric
  when: matches(info.prov_name, ';ofi_rxd$$')
  # It never reports a forbidden operation, so each such test waits this long.
  values: {strict_reading: true, error_wait: 300ms, empty_rma_wait: 1s, slow_in_bulk: true}
  # It has these in releases whose man pages do not promise them.
  features: {late_options: true, write_length: true}
  known:
    - test: 'getinfo: a name that nothing has gives ENODATA'
      when: library < '1.22' and name != prov_name
      fails: errno is 0, expected ENODATA
      reason: a fabric or domain name that nothing has is ignored
      seen: libfabric 1.17
    - test: 'getinfo: a fabric and domain can be asked for by name'
      when: library < '1.22'
      fails: (fabric|domain)_name is
      reason: other fabrics and domains are offered than those asked for
      seen: libfabric 1.17
    - test:
        - 'addressing: one call inserts several addresses*'
        - 'addressing: a lookup into too little room*'
        - 'history: every address of a table*'
      when: library < '2.6'
      fails: 'av_lookup: errno is ENODATA'
      reason: the first address in a domain cannot be looked up
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'atomics: a fetching atomic returns*'
      when: library < '2.6'
      fails: '^verify_values on client: uint64 element \d is 0,|on (client|server): (server )?crashed with SIG(SEGV|ABRT)|^teardown on (client|server): timed out'
      timeout: 300ms
      reason: a fetching atomic completes before its result comes, and corrupts the lists
      seen: libfabric 1.17, 1.22, 2.1
    - test:
        - 'atomics: each *'
        - 'atomics: arithmetic follows*'
        - 'atomics: a comparison uses*'
        - 'atomics: a comparing atomic*'
        - 'atomics: operands are gathered*'
        - 'atomics: an atomic works on as many*'
        - 'atomics: increments from two*'
        - 'counters: a plain atomic counts*'
        - 'explored: a fetching atomic that follows*'
        - 'protection: an atomic needs permission too'
      when: library < '2.6'
      run: false
      reason: every fetching atomic crashes or hangs, as the known cases show
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'atomics: an atomic read changes nothing*'
      when: library <= '2.6'
      fails: '^(fetch_atomic|cq_read) on client: crashed with SIGSEGV|^teardown on server: (timed out|crashed with SIGSEGV)'
      timeout: 300ms
      reason: an atomic read uses the operand that it does not have
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'atomics: an injected atomic frees*'
      when: library <= '2.6'
      fails: 'inject_atomic on client: errno is EAGAIN'
      reason: fi_inject_atomic looks the peer up by the remote address, not by dest_addr
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test:
        - 'completions: trywait never lets*'
        - "completions: a queue's descriptor wakes*"
      when: library <= '2.6'
      fails: 'create ep on client: errno is EPERM'
      reason: a queue with a descriptor cannot be bound after one without
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test:
        - 'completions: a completion names its sender'
        - 'completions: a sender that is not in*'
      when: library <= '2.6'
      fails: src_addr (is|=) 0,
      reason: FI_SOURCE is granted, and the address is always 0
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'receives: a cancellation counts*'
      when: library <= '2.6'
      fails: 'cntr_readerr: value is 0,'
      reason: counters are granted, though fi_rxd(7) says that there are none, and miss a cancellation
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'endpoints: an endpoint without a completion queue*'
      when: library <= '2.6'
      fails: 'enable: errno is EINVAL,'
      reason: fi_enable gives EINVAL where FI_ENOCQ is due
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'regions: a domain cannot be closed before its regions'
      when: library <= '2.6'
      fails: '^teardown: (crashed with SIG(SEGV|ABRT|BUS)|timed out)'
      timeout: 3s
      reason: closing a domain that has a region gives EBUSY, but frees it
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'messages: the inject flag frees*'
      when: library <= '2.6'
      fails: op_context is NULL
      reason: a send with FI_INJECT loses its context
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test:
        - 'protection: a wrong key*'
        - 'protection: one byte *'
        - 'protection: a region refuses *'
        - 'protection: the key of a closed*'
        - 'protection: a key that differs*'
        - 'protection: an atomic *'
        - 'protection: a forbidden read*'
      when: library <= '2.6'
      fails: '^assert on client: outcome.count == 1 is false'
      reason: the target drops a forbidden operation, which never completes
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'receives: cancelling a multi-receive*'
      when: library <= '2.6'
      fails: flags is msg\|recv, expected multi_recv
      reason: multi-receives are granted, though fi_rxd(7) says that there are none, and a cancelled one lacks the flag
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'rma: a transfer of no bytes*'
      when: library <= '2.6' and op == read
      fails: 'cq_read on client: count is 0,'
      reason: a read of no bytes never completes
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'tagged: a claimed message goes*'
      when: library <= '2.6'
      fails: errno is FI_ETRUNC,
      reason: a claim into a larger buffer is reported as truncated
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test:
        - 'truncation: *'
        - 'history: messages right behind*'
        - 'completions: selective completion never hides an error'
        - 'counters: a truncated receive counts*'
      <<: *truncation
      fails: 'cq_read on server: errno is 0, expected (FI_ETRUNC|not 0)'
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'rma_bandwidth: sizes around the protocol thresholds arrive intact'
      <<: &empty_read
        when: library <= '2.6' and op == read and sizes == to_64
        fails: '^traffic on client: stalled: read 0 \(0 bytes\) never completed'
        reason: a read of no bytes never completes
        seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'rma_bandwidth: sizes around the protocol thresholds arrive intact without inject'
      <<: *empty_read
    - test:
        - 'rma_bandwidth: every multiple of 1 KiB up to 1 MiB arrives intact five times'
        - 'rma_bandwidth: sizes around the protocol thresholds arrive intact in any kind of memory'
      <<: *empty_read
      when: library <= '2.6' and op == read
    - test:
        - 'rma_bandwidth: a window larger than the queues*'
        - 'rma_bandwidth: every size arrives intact through short queues*'
      # Its queue for udp is as long as its own two together, which 128 packets in flight then fill.
      when: library < '2.4' and queues == both
      fails: '^traffic on \w+: timed out'
      timeout: 500ms
      reason: now and then udp overwrites a completion in its full queue, and the stream stalls for good
      url: https://github.com/ofiwg/libfabric/commit/37eb3f551
      seen: libfabric 1.17, 2.1; not 2.3.1, 2.4, 2.6
    - test: 'restarts: a peer that restarts on its old address is reached again'
      when: library <= '2.6'
      fails: 'on server: (server )?crashed with SIGSEGV'
      reason: a packet of the session that the earlier process had crashes the new one
      seen: libfabric 1.17, 1.22, 2.6
    - test: 'waiting: a discarded message*'
      when: library <= '2.6' and path in ['long', 'pieces', 'rendezvous']
      fails: '^cq_read on client: timed out'
      timeout: 1s
      reason: now and then a message is discarded before all of it has come, and its send never completes
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'waiting: a message that waited names*'
      when: library <= '2.6'
      fails: 'with first.src_addr = 0, second.src_addr = 0'
      reason: FI_SOURCE is granted, and the address is always 0
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'pressure: completions that outgrow*'
      when: library <= '2.6'
      fails: '^assert on client: \(got.src_addr == first\)'
      reason: FI_SOURCE is granted, and the address is always 0
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'protocols: a fetching atomic*'
      when: library < '2.6'
      fails: '^verify on client: old differs at offset 0: byte is 0x00|on (client|server): (server )?crashed with SIG(SEGV|ABRT)|^teardown on (client|server): timed out'
      timeout: 300ms
      reason: a fetching atomic completes before its result comes, and corrupts the lists
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'pressure: of sends to a stopped*'
      when: library < '2.4' and form != inject
      fails: '^cq_read on server: timed out'
      timeout: 300ms
      reason: a send that finds the queue full is dropped, and reported as taken
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'pressure: more messages than any*'
      when: library < '2.4'
      fails: '^verify on server: buf differs at offset 0:|^cq_read on server: timed out'
      timeout: 1s
      reason: now and then a send that finds the queue full is dropped, and reported as taken
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'pressure: two peers may ask*'
      when: library < '2.4' and op == send
      fails: '^traffic on \w+: (timed out|message \d+ arrived in place)'
      timeout: 300ms
      reason: a send that finds the queue full is dropped, and reported as taken
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'pressure: atomics to a stopped*'
      when: library <= '2.6'
      fails: '^cq_read on client: timed out'
      timeout: 300ms
      reason: an atomic that finds the queue full is dropped, and reported as taken
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'history: once a queue is drained*'
      when: library <= '2.6'
      fails: '^getwait on server: errno is ENOSYS'
      reason: a queue opens with FI_WAIT_FD, and has no FI_GETWAIT
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'history: cancelling the second*'
      when: library <= '2.6'
      fails: '^assert on client: multi_recv in cancelled.flags'
      reason: multi-receives are granted, though fi_rxd(7) says that there are none, and a cancelled one lacks the flag
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'history: a read that fails*'
      when: library <= '2.6'
      fails: '^cq_read on client: errno is 0, expected not 0'
      reason: the target drops a forbidden operation, which never completes
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'history: an atomic that is not valid*'
      when: library <= '2.6'
      fails: '(on|:) server:? crashed with SIGSEGV|^cq_read on client: errno is 0, expected not 0'
      reason: 'disputable: an atomic that is not valid goes out, and crashes its target'
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'history: RMA of no bytes*'
      when: library <= '2.6' and op == read
      fails: '^cq_read on client: timed out'
      timeout: 300ms
      reason: a read of no bytes never completes
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: "explored: a blocking read works after one of the queue's endpoints*"
      when: library <= '2.6'
      fails: '^cq_sread: crashed with SIGSEGV'
      reason: a closed endpoint stays in its queue's wait set, and a blocking read calls into it
      seen: libfabric 1.17, 1.22, 2.6
    - test: 'waiting: a waiting message that is truncated*'
      when: library <= '2.6'
      fails: '^cq_read on server: errno is 0, expected not 0'
      reason: 'disputable: a truncated message is reported as a success'
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    # rxd_atomic.c: rxd_tx_entry_init_atomic leaves num_segs as the entry's last user had it.
    - test: 'explored: a fetching atomic that follows*'
      when: library > '2.1' and library <= '2.6'
      fails: '^cq_read on client: count is 0, expected 1'
      timeout: 1s
      avoid: ['read, atomic family=fetch', 'read, atomic family=compare', 'message, atomic family=fetch', 'message, atomic family=compare']
      reason: after a transfer of several packets, a fetching atomic waits for as many, and never completes
      seen: libfabric 2.6
    # rxd_msg.c: rxd_progress_unexp_msg puts curr_rx_id back only if the transfer under way is unexpected too.
    - test: 'explored: a waiting message can be taken while*'
      when: library <= '2.6'
      fails: '^(cq_read on (client|server)|teardown on server): (timed out|(server )?crashed with SIGSEGV)'
      timeout: 1s
      avoid: ['message, write length=131072B', 'peek, write length=131072B', 'message, message length=131072B']
      reason: taking a waiting message sends the rest of a transfer that is under way to a freed entry
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    # The same defect: a thread that loses its processor posts one tag's receive after later ones.
    - test: 'threads: a stream that several threads post and poll arrives intact'
      when: library <= '2.6' and kind == tsend
      fails: '^traffic on client: stalled: tsend \d+ \(20000 bytes\) never completed'
      reason: now and then taking a waiting message sends the rest of a transfer that is under way to a freed entry
      seen: libfabric 1.17
