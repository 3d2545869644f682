# Streams of RMA operations. Every byte of every message is verified. Where the device counts all
# that it carries, each test also shows that the bytes went through it.
rdmaspec: 2
driver: fabric
tags: [bandwidth]
timeout: 2min
peers: [client, server]
env: {FI_EFA_ENABLE_SHM_TRANSFER: 0, FI_CXI_ENABLE_WRITEDATA: 1}

fixtures:
  # Any kind of endpoint, with no traffic yet.
  counted_pair:
    matrix:
      op: [read, write, writedata]
    needs:
      - {feature: rma_read, when: op == read}
      - {feature: rma_write, when: op != read}
      - {feature: cq_data, when: op == writedata}
    resources:
      ep: {type: endpoint, caps: [msg, rma], cq_data_size: $cq_data_hint}
    steps:
      - connect: [client.ep, server.ep]
      - {counter: {name: tx_bytes}, peer: client, as: client_before, when: profile.counts_bytes}
      - {counter: {name: tx_bytes}, peer: server, as: server_before, when: profile.counts_bytes}

  rma_pair:
    use: [counted_pair]
    needs: [rdm]
    matrix:
      completion: [transmit_complete, delivery_complete]
    resources:
      ep: {ep_type: rdm, op_flags: $completion}

  narrow_ranges:
    matrix:
      sizes:
        variants:
          # The tests add the size 0 in a last step, so that a hang on it hides nothing.
          to_64: &to_64 {range: [4, 64], step: 4}
          to_4148: &to_4148 {range: [4048, 4148], step: 4}
          to_9000: &to_9000 {range: [8000, 9000], step: 4}
          to_18000: &to_18000 {range: [17000, 18000], step: 4}

  # Some providers shorten a queue only by a variable, and some only by a hint, where 0 is none.
  short_queues:
    matrix:
      queues:
        variants:
          tx:
            tx_size: 64
            rx_size: 0
            variables: &short_tx
              FI_EFA_TX_SIZE: 64
              FI_NET_TX_SIZE: 64
              FI_OFI_RXM_TX_SIZE: 64
              FI_SHM_TX_SIZE: 64
              FI_TCP_TX_SIZE: 64
              FI_VERBS_TX_SIZE: 64
          rx:
            tx_size: 0
            rx_size: 64
            variables: &short_rx
              FI_EFA_RX_SIZE: 64
              FI_NET_RX_SIZE: 64
              FI_OFI_RXM_RX_SIZE: 64
              FI_SHM_RX_SIZE: 64
              FI_TCP_RX_SIZE: 64
              FI_VERBS_RX_SIZE: 64
          both: {tx_size: 64, rx_size: 64, variables: {<<: [*short_tx, *short_rx]}}
    env: $queues.variables

  cramped_pair:
    use: [short_queues, rma_pair]
    resources:
      ep: {tx_size: $queues.tx_size, rx_size: $queues.rx_size}
    skip:
      - when: queues != rx and client.ep.tx_size > 64
        reason: nothing shortens this provider's transmit queue
      - when: queues != tx and server.ep.rx_size > 64
        reason: nothing shortens this provider's receive queue

  # After rma_pair. A kind that the machine or the provider lacks is skipped.
  memory_kinds:
    tags: [memory]
    matrix:
      memory:
        variants:
          host_to_hugepage: {kinds: [host, hugepage], caps: []}
          hugepage_to_host: {kinds: [hugepage, host], caps: []}
          hugepage_to_hugepage: {kinds: [hugepage, hugepage], caps: []}
          host_to_cuda: {kinds: [host, cuda], caps: [hmem]}
          cuda_to_host: {kinds: [cuda, host], caps: [hmem]}
          cuda_to_cuda: {kinds: [cuda, cuda], caps: [hmem]}
          host_to_neuron: {kinds: [host, neuron], caps: [hmem]}
          neuron_to_host: {kinds: [neuron, host], caps: [hmem]}
          neuron_to_neuron: {kinds: [neuron, neuron], caps: [hmem]}
    needs: [{feature: hmem, when: len(memory.caps) > 0}]
    resources:
      ep: {caps: [msg, rma, $memory.caps]}

tests:
  - name: every size from 1 B to 8 MiB arrives intact
    description: fi_rma(3). Each power of two, and each size halfway between two of them.
    use: [rma_pair]
    steps:
      - traffic: &every_size
          from: client.ep
          to: server.ep
          op: $op
          size: [{range: [1, 8MiB], times: 2}, {range: [3, 6MiB], times: 2}]
          iterations: 5
        as: moved
        expect: {messages: $(5 * (46 - result.dropped_sizes))}
      - &writes_left_the_device
        counter: {name: tx_bytes}
        peer: client
        when: profile.counts_bytes and op != read
        expect: {assert: result.value - client_before.value >= moved.bytes}
      - &reads_left_the_device
        counter: {name: tx_bytes}
        peer: server
        when: profile.counts_bytes and op == read
        expect: {assert: result.value - server_before.value >= moved.bytes}

  - name: every size arrives intact over a connection
    description: fi_rma(3) on FI_EP_MSG.
    use: [counted_pair]
    needs: [msg]
    resources:
      ep: {ep_type: msg}
    steps:
      - {traffic: {<<: *every_size, iterations: 2}, as: moved}
      - *writes_left_the_device
      - *reads_left_the_device

  - name: long streams of every size arrive intact
    description: fi_rma(3). Enough messages to reuse every buffer and queue entry many times.
    tags: [slow]
    timeout: 30min
    use: [rma_pair]
    matrix:
      run:
        variants:
          small:
            sizes: [{range: [1, 32KiB], times: 2}, {range: [3, 48KiB], times: 2}]
            iterations: 20000
          medium:
            sizes: [{range: [64KiB, 512KiB], times: 2}, {range: [96KiB, 768KiB], times: 2}]
            iterations: 2000
          large:
            sizes: [{range: [1MiB, 8MiB], times: 2}, {range: [1536KiB, 6MiB], times: 2}]
            iterations: 200
    steps:
      - traffic: {<<: *every_size, size: $run.sizes, iterations: $run.iterations, warmup: 10}
        as: moved
      - *writes_left_the_device
      - *reads_left_the_device

  - name: sizes around the protocol thresholds arrive intact
    description: >-
      fi_rma(3). Providers change protocol near their inline size, a page, and one and two
      jumbo frames.
    use: [rma_pair, narrow_ranges]
    steps:
      - {traffic: {<<: *every_size, size: $sizes}, as: moved}
      - *writes_left_the_device
      - *reads_left_the_device
      - traffic: &no_bytes {<<: *every_size, size: [0, 4], within: $profile.empty_rma_wait}
        when: sizes == to_64

  - name: sizes around the protocol thresholds arrive intact without inject
    description: fi_rma(3). Small transfers take another path when each asks for a completion.
    use: [rma_pair, narrow_ranges]
    exclude: [sizes == to_18000]
    steps:
      - {traffic: {<<: *every_size, size: $sizes, inject: false}, as: moved}
      - *writes_left_the_device
      - *reads_left_the_device
      - {traffic: {<<: *no_bytes, inject: false}, when: sizes == to_64}

  - name: every multiple of 1 KiB up to 1 MiB arrives intact
    description: >-
      fi_rma(3). A transfer that is cut into segments may end anywhere in one. This moves 512 MiB,
      so on a slow provider it is left to the next test.
    use: [rma_pair]
    exclude: [profile.slow_in_bulk]
    steps:
      - traffic: &multiples {<<: *every_size, size: {range: [1KiB, 1MiB], step: 1KiB}, iterations: 1}
        as: moved
      - *writes_left_the_device
      - *reads_left_the_device
      - traffic: {<<: *no_bytes, iterations: 1}

  - name: every multiple of 1 KiB up to 1 MiB arrives intact five times
    description: fi_rma(3).
    tags: [slow]
    timeout: 20min
    use: [rma_pair]
    steps:
      - {traffic: {<<: *multiples, iterations: 5}, as: moved}
      - *writes_left_the_device
      - *reads_left_the_device
      - traffic: *no_bytes

  - name: a window larger than the queues loses nothing
    description: >-
      fi_domain(3), resource management: a full queue gives FI_EAGAIN or makes the sender retry.
      Without it the caller must not overrun a queue, so the queue is only kept full.
    use: [cramped_pair]
    steps:
      - traffic: {<<: *every_size, size: [64, 8KiB], iterations: 512, window: 128, inject: false}
        as: moved
        expect: &queue_was_filled
          # Either the window outgrew the queue, or the queue pushed back.
          - when: client.ep.resource_mgmt == enabled
            assert: result.max_outstanding > 64 or result.refused > 0
          - assert: result.max_outstanding >= 64
      - *writes_left_the_device
      - *reads_left_the_device

  - name: every size arrives intact through short queues
    description: >-
      fi_domain(3), resource management. Long transfers take many entries each.
      The warm-up fills the queues first.
    use: [cramped_pair]
    steps:
      - traffic: &all_through_queues {<<: *every_size, iterations: 1, warmup: 256, window: 128, inject: false}
        as: moved
        expect: *queue_was_filled
      - *writes_left_the_device
      - *reads_left_the_device

  - name: every size arrives intact with progress left to the caller
    description: >-
      fi_domain(3): with manual data progress, unified control progress and FI_THREAD_DOMAIN, a
      provider may drop all its locks. The traffic class is FI_TC_BULK_DATA.
    use: [rma_pair]
    matrix:
      control: [manual, control_unified]
    resources:
      ep: {data_progress: manual, control_progress: $control, threading: domain, tclass: 0x203}
    steps:
      - {traffic: {<<: *every_size, iterations: 1}, as: moved}
      - *writes_left_the_device
      - *reads_left_the_device

  - name: writes with CQ data arrive where no receive is posted
    description: >-
      fi_getinfo(3): unless it is granted FI_RX_CQ_DATA, a provider needs no receive for remote CQ
      data. Some take another path when the mode is not on offer.
    use: [rma_pair]
    matrix:
      op: [writedata]
    resources:
      ep: {mode: [context, context2, async_iov]}
    steps:
      - {traffic: {<<: *every_size, size: [1, 4KiB, 64KiB], iterations: 100}, as: moved}
      - *writes_left_the_device

  - name: RMA that is not emulated is counted as the device's RDMA
    description: fi_efa(7), FI_OPT_EFA_EMULATED_READ and FI_OPT_EFA_EMULATED_WRITE.
    serial: true
    use: [rma_pair]
    matrix:
      completion: [delivery_complete]
    skip:
      - when: op == read and not route.device_read or op != read and not route.device_write
        reason: the provider does not say that this is the device's own RDMA
    steps:
      - {counter: {name: rdma_read_bytes}, as: reads, when: op == read}
      - {counter: {name: rdma_write_bytes}, as: writes, when: op != read}
      - {traffic: {<<: *every_size, size: [4KiB, 1MiB]}, as: moved}
      - counter: {name: rdma_read_bytes}
        when: op == read
        expect: {assert: result.value - reads.value >= moved.bytes}
      - counter: {name: rdma_write_bytes}
        when: op != read
        expect: {assert: result.value - writes.value >= moved.bytes}

  - name: a read of 1 GiB arrives intact
    description: fi_rma(3). Each peer holds one buffer of that size.
    tags: [slow]
    serial: true
    timeout: 10min
    use: [rma_pair]
    matrix:
      op: [read]
    steps:
      - traffic: {<<: *every_size, size: 1GiB, window: 1, iterations: 2, within: 4min}
        as: moved
      - *reads_left_the_device

  - name: any kind of memory serves at either end
    description: fi_mr(3) and FI_HMEM.
    use: [rma_pair, memory_kinds]
    steps:
      - {traffic: {<<: *every_size, memory: $memory.kinds}, as: moved}
      - *writes_left_the_device
      - *reads_left_the_device

  - name: sizes around the protocol thresholds arrive intact in any kind of memory
    description: fi_mr(3) and FI_HMEM. Device memory has thresholds and copies of its own.
    use: [rma_pair, memory_kinds]
    steps:
      - traffic: {<<: *every_size, size: [*to_64, *to_4148, *to_9000, *to_18000], memory: $memory.kinds}
        as: moved
      - *writes_left_the_device
      - *reads_left_the_device
      - traffic: {<<: *no_bytes, memory: $memory.kinds}

  - name: every size arrives intact through short queues in any kind of memory
    description: fi_mr(3) and FI_HMEM; fi_domain(3), resource management.
    tags: [slow]
    timeout: 10min
    use: [cramped_pair, memory_kinds]
    steps:
      - traffic: {<<: *all_through_queues, iterations: 5, memory: $memory.kinds}
        as: moved
        expect: *queue_was_filled
      - *writes_left_the_device
      - *reads_left_the_device
