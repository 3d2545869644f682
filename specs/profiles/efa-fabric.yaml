# libfabric's efa provider, in both its fabrics: fi_efa(7). Nothing here was seen on hardware.
rdmaspec: 2
profile:
  name: efa provider
  driver: fabric
  when: info.prov_name == 'efa'
  values: {counts_bytes: true}
  known:
    # Memory that is not protected.
    - test:
        - 'protection: a wrong key*'
        - 'protection: one byte *'
        - 'protection: a region refuses*'
        - 'protection: the key of a closed region*'
        - 'protection: a key that differs*'
        - 'protection: a forbidden write*'
        - 'protection: a forbidden read*'
        - 'protection: no other form of write*'
      when: library <= '2.6' and info.fabric_name == 'efa' and not route.device_write
      fails: '^(cq_read|verify|teardown) on \w+: (server )?crashed with SIG(SEGV|ABRT)'
      reason: forbidden RMA that is emulated by sends crashes its target
      seen: &both libfabric 1.22 and 2.6, on the stand-in
    - test:
        - 'protection: a region refuses*'
        - 'protection: no other form of write*'
      when: library < '2' and route.device_write
      fails: &moved '^verify on \w+: \w+ differs at offset 0:'
      reason: &open every region is open to remote reads and writes, whatever it was registered for
      seen: &old libfabric 1.22, on the stand-in
    - test:
        - 'protection: a forbidden write*'
        - 'protection: a forbidden read*'
      when: library < '2' and route.device_read and (fault == local_only or fault == other_way)
      fails: *moved
      reason: *open
      seen: *old
    - test: 'pages: read-only memory can be registered*'
      when: library < '2' and route.device_write
      fails: '^create on client: errno is EFAULT'
      reason: *open
      seen: *old
    - test: 'protection: an atomic needs permission too'
      when: &rdm_protocol library <= '2.6' and info.fabric_name == 'efa'
      fails: '^verify on server: limited differs at offset 0:'
      reason: a fetching atomic changes a region that may only be read
      seen: *both
    - test:
        - 'protection: an atomic cannot reach past*'
        - 'protection: a forbidden atomic*'
      when: *rdm_protocol
      fails: '^(cq_read|verify|teardown) on \w+: (server )?crashed with SIG(SEGV|ABRT)|^assert on client: outcome.errno != 0 is false'
      reason: an atomic goes ahead though its key or bounds were refused, and may crash its target
      seen: *both

    # Wrong data.
    - test: 'atomics: operands are gathered and results scattered'
      when: *rdm_protocol
      fails: '^verify_values on client: uint64 element 0 is 100, expected 200'
      reason: each segment of the result gets the first values
      seen: *both
    - test:
        - 'messages: the inject flag frees*'
        - 'rma: a write with the inject flag*'
      when: library < '2'
      fails: '^verify on server: buf differs at offset 0: byte is 0xee,'
      reason: now and then the device reads a buffer after FI_INJECT has given it back
      seen: *old
    - test: 'completions: a full queue loses no completion'
      when: &direct library <= '2.6' and info.fabric_name == 'efa-direct'
      fails: '^cq_read on server: count is \d+, expected \d+'
      reason: FI_RM_ENABLED is granted, but nothing keeps the device from overrunning a queue
      seen: &new libfabric 2.6, on the stand-in
    - test: 'completions: a sender that is not in the address vector*'
      when: library < '2'
      fails: '^cq_readfrom on server: src_addr is 0,'
      reason: a stranger is put in the application's address vector
      seen: *old
    - test: 'addressing: a lookup into too little room*'
      when: library > '1.22' and library <= '2.6'
      fails: '^av_lookup: addrlen is 4, expected 32'
      reason: a short fi_av_lookup does not give the size that it needs
      seen: *new

    # Crashes and hangs.
    - test: 'addressing: an address that was removed and inserted again works'
      when: *rdm_protocol
      fails: '^cq_read on server: crashed with SIGABRT'
      reason: the sender numbers its messages from 0 again, and the receiver aborts on a repeat
      seen: *both
    - test: 'atomics: an atomic read changes nothing*'
      when: *rdm_protocol
      fails: '^fetch_atomic on client: crashed with SIGSEGV'
      reason: an atomic read copies the operand that it does not have
      seen: *both
    - test: 'counters: a wait below the threshold times out'
      when: library <= '2.6'
      fails: '^cntr_wait: timed out'
      timeout: 1s
      reason: fi_cntr_wait deadlocks on its own lock once it has to wait
      seen: *both
    - test: 'threads: a thread that waits on a counter*'
      when: library <= '2.6'
      fails: '^cntr_(wait|add): timed out'
      timeout: 1s
      reason: fi_cntr_wait deadlocks on its own lock once it has to wait
      seen: *new
    - test: 'counters: a wait drives progress*'
      when: library <= '2.6'
      fails: '^cntr_wait on server: timed out'
      timeout: 1s
      reason: now and then the message is late, and fi_cntr_wait never returns once it has to wait
      seen: *new
    - test: 'endpoints: an endpoint without a completion queue*'
      when: *rdm_protocol
      fails: '^enable: crashed with SIGSEGV'
      reason: fi_enable crashes where FI_ENOCQ is due
      seen: *both
    - test:
        - 'endpoints: the multi-receive minimum*'
        - 'receives: a multi-receive is released once*'
      when: library < '2' and not enabled
      fails: '^setopt( on server)?: crashed with SIGSEGV'
      reason: FI_OPT_MIN_MULTI_RECV crashes before fi_enable
      seen: *old
    - test: 'endpoints: what an endpoint uses cannot be closed before it'
      when: library < '2' and part == av
      fails: '^teardown: crashed with SIGSEGV'
      reason: an address vector is taken apart, though closing it gives EBUSY
      seen: *old
    - test: 'endpoints: what an endpoint uses cannot be closed before it'
      when: library > '1.22' and library <= '2.6' and part in [av, tally, domain]
      fails: &closed '^destroy: errno is 0, expected EBUSY|^teardown: (destroy \w+: errno is EBUSY|crashed with SIG(SEGV|ABRT))'
      reason: an address vector, counter or domain that is in use is closed
      seen: *new
    - test: 'regions: a domain cannot be closed before its regions'
      when: library <= '2.6'
      fails: *closed
      reason: a domain is closed though it has a region
      seen: *both

    - test: 'restarts: a receive whose sender dies*'
      when: library < '2' and ep_type == rdm
      fails: '^teardown on server: crashed with SIGSEGV'
      reason: fi_close crashes once a long receive has failed
      seen: *old

    # Granted and not implemented.
    - test:
        - 'rma: a write gathers local segments'
        - 'rma: a read scatters over local segments'
      when: *direct
      fails: '^(writev|readv) on client: errno is EINVAL'
      reason: iov_limit is 2, but the device's RDMA takes one segment
      seen: *new
    - test: 'semantics: automatic progress needs no call*'
      when: library < '2' and ep_type == rdm
      fails: '^cq_read on client: count is 0,'
      reason: FI_PROGRESS_AUTO is granted, but the target must answer a handshake
      seen: *old

    # Under pressure, and at each protocol's size.
    - test: 'waiting: a discarded message*'
      when: library <= '2.6' and path in ['long', 'pieces', 'rendezvous']
      fails: '^cq_read on client: timed out'
      timeout: 500ms
      reason: discarding a long message leaves its send unfinished
      seen: *both
    # These need a peek between two packets of one message, which the device seldom leaves time for.
    - test: 'waiting: a discarded message*'
      when: library > '1.22' and library <= '2.6' and path == 'medium'
      fails: '^\w+ on (server:|client: server) crashed with SIGABRT|^cq_read on client: errno is ENOTCONN'
      reason: now and then a packet comes after its message was discarded, and the receiver aborts on it as a repeat
      seen: *new
    - test: 'waiting: a discarded message*'
      when: library < '2' and path == 'medium'
      fails: '^(trecv|cq_read|teardown) on server: timed out'
      timeout: 2s
      reason: now and then a packet comes after its message was discarded, joins the freed entry, and the receiver hangs
      seen: *old
    - test: 'protocols: under automatic progress*'
      when: library < '2'
      fails: '^verify on server: timed out'
      timeout: 500ms
      reason: FI_PROGRESS_AUTO is granted, but a long message needs calls
      seen: *old
    - test:
        - 'pressure: more messages than the completion*'
        - 'pressure: more sends than*'
      when: library <= '2.6' and info.fabric_name == 'efa-direct' and ep_type == rdm
      fails: '^cq_read on \w+: timed out'
      timeout: 500ms
      reason: FI_RM_ENABLED is granted, but nothing keeps the device from overrunning a queue
      seen: *new
    - test: 'pressure: more RMA than*'
      when: *direct
      fails: '^cq_read on client: timed out'
      timeout: 500ms
      reason: FI_RM_ENABLED is granted, but nothing keeps the device from overrunning a queue
      seen: *new
    - test: 'pressure: injected writes*'
      when: library > '1.22' and library <= '2.6' and info.fabric_name == 'efa'
      fails: '^cntr_read on client: timed out'
      timeout: 500ms
      reason: an injected write is not counted
      seen: *new
    - test: 'pressure: a burst stays*'
      when: library < '2'
      fails: '^\w+ on \w+: (server )?crashed with SIG(ABRT|SEGV)'
      reason: a message beyond the window for reordering aborts its receiver
      seen: *old
    - test: ['history: a queue can be read before*', 'endpoints: a queue can be read while*']
      when: library < '2'
      fails: '^cq_read: crashed with SIGSEGV'
      reason: reading the queue of an endpoint that is not enabled crashes
      seen: *old
    - test: 'history: a counter''s wait*'
      when: library <= '2.6'
      fails: '^cntr_wait on server: timed out'
      timeout: 500ms
      reason: fi_cntr_wait deadlocks on its own lock once it has to wait
      seen: *both
    - test: 'history: the multi-receive minimum*'
      when: library < '2'
      fails: '^setopt: crashed with SIGSEGV'
      reason: FI_OPT_MIN_MULTI_RECV crashes before fi_enable
      seen: *old
    - test: 'history: RMA of no bytes*'
      when: library < '2' and op == read
      fails: '^read on client: crashed with SIGSEGV'
      reason: a read of no bytes uses the buffer that it does not have
      seen: *old
    - test: 'history: an endpoint that joins*'
      when: library < '2'
      fails: '^cq_read on server: timed out'
      timeout: 1s
      reason: an endpoint that joins a queue which has been read never posts its buffers
      seen: *old
    - test: 'matching: the oldest receive*'
      when: library > '1.22' and library <= '2.6'
      fails: '^cq_read on server: op_context is 101, expected 100'
      reason: a receive that names its sender wins over an older one that does not
      seen: *new
    - test: 'explored: an untagged message takes the older*'
      when: library <= '2.6'
      fails: '^cq_read on server: (errno is FI_ETRUNC|crashed with SIGSEGV)|^teardown on server: crashed with SIGSEGV'
      reason: a message crashes an endpoint that has untagged receives with and without a source
      seen: *both
    - test: 'explored: a receive that names its sender can be cancelled'
      when: library <= '2.6' and kind == untagged
      fails: '^cancel on server: crashed with SIGSEGV'
      reason: cancelling an untagged receive that names its sender crashes
      seen: *both
