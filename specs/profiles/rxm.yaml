# Reliable datagrams over connections: fi_rxm(7). Seen over tcp and net.
rdmaspec: 2
profile:
  name: rxm
  driver: fabric
  when: matches(info.prov_name, ';ofi_rxm$$')
  values: {strict_reading: true}
  known:
    # rxm_thru_comp reads the core's queue in a format with no tag.
    - test: 'layers: each form of tagged message*'
      when: library <= '2.6' and info.prov_name == 'tcp;ofi_rxm'
      fails: '^assert on client: got.tag == 0x53 is false, with got.tag = 0$$'
      reason: under FI_OFI_RXM_ENABLE_PASSTHRU a completion loses its tag
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'layers: a tagged message waits*'
      when: library > '1.17' and library <= '2.6' and info.prov_name == 'tcp;ofi_rxm'
      fails: '^(tsend|cq_read|trecv) on \w+: (server )?crashed with SIGSEGV'
      reason: under FI_OFI_RXM_ENABLE_PASSTHRU a tagged message that has no receive crashes its target
      seen: libfabric 1.22, 2.1, 2.6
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
    - test: 'receives: a cancellation counts*'
      when: library <= '2.6'
      fails: 'cntr_readerr: value is 0,'
      reason: 'disputable: a cancellation is not counted as an error'
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'endpoints: a connectionless endpoint without*'
      when: library < '1.22'
      fails: '^teardown: crashed with SIGSEGV'
      reason: closing an endpoint that has no address vector crashes
      seen: libfabric 1.17
    - test: 'endpoints: what an endpoint uses*'
      when: library <= '2.6' and part in [cq, domain]
      fails: '^teardown: (crashed with SIG(SEGV|ABRT|BUS)|timed out)'
      timeout: 3s
      reason: closing a queue or domain in use gives EBUSY, but frees it
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'regions: a domain cannot be closed before its regions'
      when: library <= '2.6'
      fails: '^teardown: (crashed with SIG(SEGV|ABRT|BUS)|timed out)'
      timeout: 3s
      reason: closing a domain that has a region gives EBUSY, but frees it
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'endpoints: endpoints close cleanly*'
      when: library < '1.22' and info.prov_name == 'tcp;ofi_rxm'
      fails: 'teardown on client: destroy (domain|fabric): errno is EBUSY'
      reason: the region of an unfinished send is never closed
      seen: libfabric 1.17
    - test: 'endpoints: endpoints close cleanly*'
      when: library > '1.22' and library <= '2.6'
      fails: '^(destroy|teardown) on server: crashed with SIGSEGV'
      reason: fi_close crashes on a message that has arrived in part
      seen: libfabric 2.1, 2.6
    - test: ['restarts: a peer that restarts on a new address*', 'restarts: a receive whose sender dies*']
      when: library <= '2.6'
      fails: '^teardown on (client|server): destroy (domain|fabric): errno is EBUSY'
      reason: the region of a long message whose other end has died is never closed
      seen: libfabric 1.17, 1.22, 2.6
    - test: 'endpoints: a queue can be read while one of its endpoints is not yet enabled'
      when: library <= '2.6'
      fails: '^cq_read: crashed with SIGSEGV'
      reason: reading a queue drives the progress of an endpoint that is not enabled
      seen: libfabric 1.17, 1.22, 2.6
    - test: 'receives: cancelling a multi-receive*'
      when: library < '2.1'
      fails: flags is msg\|recv, expected multi_recv
      reason: 'disputable: a cancelled multi-receive lacks FI_MULTI_RECV'
      url: https://github.com/ofiwg/libfabric/issues/10734
      seen: libfabric 1.17, 1.22
    - test: "rma: the target's completion of a write says*"
      when: library < '2.6'
      fails: flags is remote_write\|remote_cq_data,
      reason: the target's completion of a write lacks FI_RMA
      url: https://github.com/ofiwg/libfabric/issues/8472
      seen: libfabric 1.17, 1.22, 2.1
    - test:
        - 'semantics: a delivery-complete send to a paused*'
        - 'semantics: a delivery-complete tagged send*'
      when: library <= '2.6'
      fails: '^verify on server: .*buf differs at offset 0:'
      reason: a short delivery-complete send completes once the core provider has it
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'semantics: a delivery-complete send to a dead*'
      when: library <= '2.6'
      fails: 'cq_read on client: errno is 0, expected not 0'
      reason: a delivery-complete send to a dead peer succeeds
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'semantics: automatic progress*'
      when: library < '1.22' and info.prov_name == 'tcp;ofi_rxm'
      fails: 'read on client: errno is EAGAIN|cq_read on client: count is 0'
      reason: automatic progress is granted, and nothing moves until the target calls
      seen: libfabric 1.17
    - test:
        - 'truncation: a truncation says how much *'
        - 'truncation: a message that waited*'
      when: library < '1.22' and info.prov_name == 'tcp;ofi_rxm'
      fails: cut.o?len = 0\b
      reason: a truncation's len and olen are 0
      url: https://github.com/ofiwg/libfabric/issues/8274
      seen: libfabric 1.17
    - test:
        - 'truncation: a truncation says how much was placed'
        - 'truncation: a message that waited*'
      when: library <= '2.6'
      fails: cut.len = (8|101)\b
      reason: "disputable: a truncation's len is that of the message, not of what was placed"
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test:
        - 'truncation: a long message into*'
        - 'truncation: the message after a truncated long*'
      when: library < '1.22' and info.prov_name == 'net;ofi_rxm'
      fails: 'on server: crashed with SIGSEGV'
      reason: a long message into a short buffer crashes the receiver
      seen: libfabric 1.17
    - test: 'truncation: the message after a truncated long*'
      when: library > '1.22' and library <= '2.6'
      fails: 'cq_read on server: (errno is FI_ETRUNC, expected 0|count is 0,)|teardown on server: crashed with SIGSEGV'
      reason: the rest of a truncated long message takes the next receive, and fi_close may crash
      seen: libfabric 2.1, 2.6
    - test:
        - 'truncation: a long message into*'
        - 'truncation: the message after a truncated long*'
      when: library > '1.17' and library < '2.1' and info.prov_name == 'tcp;ofi_rxm'
      fails: 'on server: crashed with SIGSEGV'
      reason: a long message into a short buffer crashes the receiver
      seen: libfabric 1.22
    - test: 'threads: traffic is unharmed while other threads open and close*'
      when: info.prov_name == 'net;ofi_rxm' and library < '1.19' and object == mr
      run: false
      reason: net closes a region without a lock, which now and then corrupts the domain's table of them (libfabric commit 59f419ba4)
      seen: libfabric 1.17
    - test: 'waiting: a claimed message*'
      when: library < '2.1' and (path == 'pieces' or path == 'medium' and (library > '1.17' or info.prov_name == 'net;ofi_rxm'))
      fails: '^cq_read on server: timed out|^teardown on server: (crashed with SIG(SEGV|ABRT)|timed out)'
      timeout: 300ms
      reason: a claimed message that came in segments never completes
      seen: libfabric 1.17, 1.22
    - test: 'waiting: a discarded message*'
      when: library <= '2.6' and path in ['medium', 'long', 'pieces', 'rendezvous']
      fails: '^cq_read on client: timed out|^cq_read on server: errno is FI_ETRUNC|^teardown on \w+: destroy (domain|fabric): errno is EBUSY|^teardown on server: crashed with SIGSEGV'
      timeout: 300ms
      reason: discarding a message leaves its send unfinished, or its other segments to the next receive
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'waiting: an endpoint closes*'
      when: library <= '2.6' and (path in ['long', 'rendezvous'] or path == 'medium' and library < '1.22' and info.prov_name == 'tcp;ofi_rxm')
      fails: '^teardown on client: destroy (domain|fabric): errno is EBUSY'
      reason: the region of an unfinished send is never closed
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'waiting: a stranger''s message still waits*'
      when: library > '1.22' and library < '2.6'
      fails: '^av_insert on server: crashed with SIGSEGV'
      reason: fi_av_insert crashes while a stranger's message waits
      seen: libfabric 2.1
    - test: 'protocols: under automatic progress*'
      when: library < '2.6'
      fails: '^verify on server: timed out|^teardown on \w+: destroy (domain|fabric): errno is EBUSY|^teardown on server: crashed with SIGSEGV'
      timeout: 300ms
      reason: automatic progress is granted, and a long message needs calls
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'protocols: a multi-receive is released*'
      when: library < '2.1'
      fails: '^assert on client: got.count == 0 or multi_recv not in|^teardown on \w+: destroy (domain|fabric): errno is EBUSY|^teardown on server: crashed with SIGSEGV'
      reason: a multi-receive is released while an earlier message is still arriving in it
      seen: libfabric 1.17, 1.22
    - test: 'protocols: a receive completes only with*'
      when: library < '2.6' and path == 'rendezvous'
      fails: '^verify on server: buf differs at offset 0: byte is 0x00|^teardown on \w+: destroy (domain|fabric): errno is EBUSY|^teardown on server: crashed with SIGSEGV'
      reason: under FI_OFI_RXM_USE_RNDV_WRITE one sender's message completes another's receive
      seen: libfabric 1.17, 1.22, 2.1
    - test: 'history: a queue can be read before*'
      when: library <= '2.6'
      fails: '^cq_read: crashed with SIGSEGV'
      reason: reading the queue of an endpoint that is not enabled crashes
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'history: once a queue is drained*'
      when: library < '1.22' and info.prov_name == 'net;ofi_rxm'
      fails: 'with tried.errno = 0, woken.readable = true'
      reason: 'disputable: a drained queue''s descriptor stays readable'
      seen: libfabric 1.17
    - test: 'history: cancelling the second*'
      when: library < '2.1'
      fails: '^assert on client: multi_recv in cancelled.flags'
      reason: 'disputable: a cancelled multi-receive lacks FI_MULTI_RECV'
      seen: libfabric 1.17, 1.22
    - test: 'history: an atomic that is not valid*'
      when: library <= '2.6'
      fails: '(on|:) server:? crashed with SIGSEGV|^cq_read on client: errno is 0, expected not 0'
      reason: 'disputable: an atomic that is not valid goes out, and crashes its target'
      seen: libfabric 1.17, 1.22, 2.1, 2.6
    - test: 'waiting: an endpoint closes*'
      when: library > '1.22' and library <= '2.6' and path in ['medium', 'pieces']
      fails: '^(destroy|teardown) on server: crashed with SIGSEGV'
      reason: now and then a message has arrived in part, and fi_close crashes on it
      seen: libfabric 2.1
    - test: "explored: a blocking read works after one of the queue's endpoints*"
      when: library <= '2.6'
      fails: '^cq_sread: crashed with SIGSEGV'
      reason: a closed endpoint stays in its queue's wait set, and a blocking read calls into it
      seen: libfabric 1.17, 1.22, 2.6
    - test: 'explored: an atomic with the inject flag*'
      when: library <= '2.6'
      fails: '^cq_read on client: count is 0,'
      avoid: atomic form=msg flag=inject
      reason: an atomic with FI_INJECT is taken for fi_inject_atomic, and never completes
      seen: libfabric 1.17, 1.22, 2.6
    - test: 'matching: the oldest receive*'
      when: library > '2.1' and library <= '2.6'
      fails: '^cq_read on server: op_context is 101, expected 100'
      reason: a receive that names its sender wins over an older one that does not
      seen: libfabric 2.6
    - test: 'matching: a multi-receive is released under*'
      when: library < '2.1'
      fails: '^cq_read on server: timed out'
      timeout: 300ms
      reason: under selective completion a multi-receive's release is not reported
      seen: libfabric 1.17, 1.22
    - test: 'matching: waiting messages that outgrow*'
      when: library < '2.1' and path == 'long'
      fails: '^assert on client: multi_recv in got.flags and|^teardown on \w+: destroy (domain|fabric): errno is EBUSY|^teardown on server: crashed with SIGSEGV'
      reason: a multi-receive is released while an earlier message is still arriving in it
      seen: libfabric 1.17, 1.22
    # util_srx.c: util_get_msg takes a list's head for an entry.
    - test: 'explored: an untagged message takes the older*'
      when: library > '1.22' and library <= '2.6'
      fails: '^cq_read on server: crashed with SIGSEGV'
      reason: a message crashes an endpoint that has untagged receives with and without a source
      seen: libfabric 2.1, 2.6
    # util_srx.c: util_cancel_src finds its owner by the tagged array, whichever it was given.
    - test: 'explored: a receive that names its sender can be cancelled'
      when: library > '1.22' and library <= '2.6' and kind == untagged
      fails: '^cancel on server: crashed with SIGSEGV'
      reason: cancelling an untagged receive that names its sender crashes
      seen: libfabric 2.1, 2.6
    - test: 'pages: endpoints and regions keep working in a process that has forked'
      when: library <= '2.6' and info.prov_name == 'verbs;ofi_rxm' and child == exit
      fails: '^fork on (client|server): exit is 139'
      reason: a child crashes in libfabric's destructor, which frees memory in heap pages that a registration keeps from children
      seen: libfabric 1.17, 2.6
