# Many peers at once, each with one endpoint. With a --peer for each, they span as many hosts.
rdmaspec: 2
driver: fabric
matrix:
  transfer:
    variants:
      send: {op: send, caps: [msg], feature: untagged}
      write: {op: write, caps: [rma, write, remote_write], feature: rma_write}
needs: [rdm, $transfer.feature]
resources:
  ep: {type: endpoint, ep_type: rdm, caps: $transfer.caps}
timeout: 2min
tests:
  - name: an incast from seven peers loses nothing
    description: >
      fi_endpoint(3): FI_EP_RDM is reliable, and its flow control holds for any number of senders.
    peers: [sink, a, b, c, d, e, f, g]
    steps:
      - connect: [a.ep, sink.ep]
      - connect: [b.ep, sink.ep]
      - connect: [c.ep, sink.ep]
      - connect: [d.ep, sink.ep]
      - connect: [e.ep, sink.ep]
      - connect: [f.ep, sink.ep]
      - connect: [g.ep, sink.ep]
      - traffic:
          from: [a.ep, b.ep, c.ep, d.ep, e.ep, f.ep, g.ep]
          to: sink.ep
          op: $transfer.op
          size: &sizes [64, '$(min(64KiB, a.ep.max_send_size, a.ep.max_rma_size))']
          iterations: 32
        expect: {messages: $(7 * 2 * 32)}

  - name: all-to-all traffic reaches the right peers
    description: >
      fi_av(3): each address in a vector names one peer, however many an endpoint talks to at once.
    peers: [a, b, c, d]
    steps:
      - connect: [a.ep, b.ep]
      - connect: [a.ep, c.ep]
      - connect: [a.ep, d.ep]
      - connect: [b.ep, c.ep]
      - connect: [b.ep, d.ep]
      - connect: [c.ep, d.ep]
      - traffic:
          from: [a.ep, a.ep, a.ep, b.ep, b.ep, b.ep, c.ep, c.ep, c.ep, d.ep, d.ep, d.ep]
          to:   [b.ep, c.ep, d.ep, a.ep, c.ep, d.ep, a.ep, b.ep, d.ep, a.ep, b.ep, c.ep]
          op: $transfer.op
          size: *sizes
          iterations: 32
        expect: {messages: $(12 * 2 * 32)}
