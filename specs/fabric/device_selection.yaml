rdmaspec: 1
driver: fabric
tests:
  - name: traffic leaves through the chosen domains
    description: >
      fi_domain(3): a domain is one network interface or device. Its counter must rise by the
      whole payload, since the launcher's own few bytes may leave through the same one.
    targets: pairs
    serial: true
    skip:
      - when: hosts < 2
        reason: needs two hosts, since traffic within one never reaches a device; see --peer
    matrix:
      transport: [rdm, dgram]
    peers: [client, server]
    resources:
      ep: {type: endpoint, ep_type: $transport, caps: [msg]}
    steps:
      - connect: [client.ep, server.ep]
      - {counter: {name: tx_bytes}, peer: client, as: client_before}
      - {counter: {name: tx_bytes}, peer: server, as: server_before}
      - traffic: {from: client.ep, to: server.ep, op: send, mode: pingpong, size: 1000, iterations: 100}
      - counter: {name: tx_bytes}
        peer: client
        expect: {assert: result.value - client_before.value >= 100 * 1000}
      - counter: {name: tx_bytes}
        peer: server
        expect: {assert: result.value - server_before.value >= 100 * 1000}
