# Streams of RMA operations. Every byte of every message is verified.
rdmaspec: 1
driver: fabric
tags: [bandwidth]
timeout: 2min
peers: [client, server]
known:
  - when: target == 'sockets'
    fails: '^traffic on \w+: stalled: \w+ \d+ \(\d+ bytes\) never (completed|arrived)'
    reason: now and then it peeks for ever at half a header, which holds the TCP window shut

fixtures:
  rma_pair:
    matrix:
      op: [read, write, writedata]
      completion: [transmit_complete, delivery_complete]
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg, rma], op_flags: $completion}
    steps:
      - connect: [client.ep, server.ep]

  narrow_ranges:
    matrix:
      sizes:
        variants:
          to_64: {range: [0, 64], step: 4}
          to_4148: {range: [4048, 4148], step: 4}
          to_9000: {range: [8000, 9000], step: 4}
          to_18000: {range: [17000, 18000], step: 4}
    known:
      - when: target == 'udp;ofi_rxd' and op == read and sizes == to_64
        fails: '^traffic on \w+: timed out'
        timeout: 200ms
        reason: a read of 0 bytes never completes

  short_queues:
    matrix:
      queues:
        variants:
          tx: &short_tx
            FI_EFA_TX_SIZE: 64
            FI_NET_TX_SIZE: 64
            FI_OFI_RXM_TX_SIZE: 64
            FI_SHM_TX_SIZE: 64
            FI_TCP_TX_SIZE: 64
            FI_VERBS_TX_SIZE: 64
          rx: &short_rx
            FI_EFA_RX_SIZE: 64
            FI_NET_RX_SIZE: 64
            FI_OFI_RXM_RX_SIZE: 64
            FI_SHM_RX_SIZE: 64
            FI_TCP_RX_SIZE: 64
            FI_VERBS_RX_SIZE: 64
          both: {<<: [*short_tx, *short_rx]}
    env: $queues
    skip:
      - when: queues != rx and client.ep.tx_size > 64
        reason: no variable shortens this provider's transmit queue
      - when: queues != tx and server.ep.rx_size > 64
        reason: no variable shortens this provider's receive queue

tests:
  - name: every size from 1 B to 8 MiB arrives intact
    description: fi_rma(3). Each power of two, and each size halfway between two of them.
    use: [rma_pair]
    steps:
      - traffic:
          from: client.ep
          to: server.ep
          op: $op
          size: &all_sizes [{range: [1, 8MiB], times: 2}, {range: [3, 6MiB], times: 2}]
          iterations: 5
        expect: {messages: 230}

  - name: every size arrives intact over a connection
    description: fi_rma(3) on FI_EP_MSG.
    matrix:
      op: [read, write, writedata]
    resources:
      ep: {type: endpoint, ep_type: msg, caps: [msg, rma], cq_data_size: 4}
    steps:
      - connect: [client.ep, server.ep]
      - traffic: {from: client.ep, to: server.ep, op: $op, size: *all_sizes, iterations: 2}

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
      - traffic:
          from: client.ep
          to: server.ep
          op: $op
          size: $run.sizes
          iterations: $run.iterations
          warmup: 10

  - name: sizes around the protocol thresholds arrive intact
    description: >-
      fi_rma(3). Providers change protocol near their inline size, a page, and one and two
      jumbo frames.
    use: [rma_pair, narrow_ranges]
    steps:
      - traffic: {from: client.ep, to: server.ep, op: $op, size: $sizes, iterations: 5}

  - name: sizes around the protocol thresholds arrive intact without inject
    description: fi_rma(3). Small transfers take another path when each asks for a completion.
    use: [rma_pair, narrow_ranges]
    exclude: [sizes == to_18000]
    known:
      - when: >-
          target == 'shm' and library < '2' and op != read and completion == delivery_complete
          and sizes == to_64
        fails: '^traffic on \w+: timed out'
        timeout: 200ms
        reason: a delivery-complete write of 0 bytes never completes
    steps:
      - traffic:
          {from: client.ep, to: server.ep, op: $op, size: $sizes, iterations: 5, inject: false}

  - name: every multiple of 1 KiB up to 1 MiB arrives intact
    description: >-
      fi_rma(3). A transfer that is cut into segments may end anywhere in one. This moves 512 MiB,
      which takes rxd so long that it is left to the next test.
    use: [rma_pair]
    exclude: [target == 'udp;ofi_rxd']
    steps:
      - traffic: &multiples
          from: client.ep
          to: server.ep
          op: $op
          size: {range: [0, 1MiB], step: 1KiB}
          iterations: 1

  - name: every multiple of 1 KiB up to 1 MiB arrives intact five times
    description: fi_rma(3).
    tags: [slow]
    timeout: 20min
    use: [rma_pair]
    known:
      - when: target == 'udp;ofi_rxd' and op == read
        fails: 'stalled: read 0 \(0 bytes\) never completed'
        reason: a read of 0 bytes never completes
    steps:
      - traffic: {<<: *multiples, iterations: 5}

  - name: a window larger than the queues loses nothing
    description: >-
      fi_domain(3), resource management: a full queue gives FI_EAGAIN or makes the sender retry.
    use: [short_queues, rma_pair]
    steps:
      - traffic:
          from: client.ep
          to: server.ep
          op: $op
          size: [64, 8KiB]
          iterations: 512
          window: 128
          inject: false
        # Either the window outgrew the queue, or the queue pushed back.
        expect: {assert: result.max_outstanding > 64 or result.refused > 0}

  - name: a read of 1 GiB arrives intact
    description: fi_rma(3). Each peer holds one buffer of that size.
    tags: [slow]
    serial: true
    timeout: 10min
    use: [rma_pair]
    matrix:
      op: [read]
    steps:
      - traffic:
          from: client.ep
          to: server.ep
          op: read
          size: 1GiB
          window: 1
          iterations: 2
          warmup: 0
          within: 4min

  - name: any kind of memory serves at either end
    description: fi_mr(3) and FI_HMEM. A kind that the machine or the provider lacks is skipped.
    tags: [memory]
    matrix:
      op: [read, write, writedata]
      completion: [transmit_complete, delivery_complete]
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
    resources:
      ep: {type: endpoint, ep_type: rdm, caps: [msg, rma, $memory.caps], op_flags: $completion}
    steps:
      - connect: [client.ep, server.ep]
      - traffic:
          from: client.ep
          to: server.ep
          op: $op
          size: *all_sizes
          iterations: 5
          memory: $memory.kinds
