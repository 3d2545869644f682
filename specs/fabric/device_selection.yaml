rdmaspec: 2
driver: fabric
env: {FI_EFA_ENABLE_SHM_TRANSFER: 0}
tests:
  - name: traffic leaves through the chosen domains
    description: >
      fi_domain(3): a domain is one network interface or device. Its counter must rise by the
      whole payload, since the launcher's own few bytes may leave through the same one.
    targets: pairs
    serial: true
    skip:
      - when: hosts < 2
        reason: needs two hosts, since traffic within one may never reach a device; see --peer
    matrix:
      transport: [rdm, dgram]
    needs: [$transport]
    peers: [client, server]
    resources:
      ep: {type: endpoint, ep_type: $transport, caps: [msg]}
    steps:
      - connect: [client.ep, server.ep]
      # The first two count bytes, the third words of four bytes, and the last packets.
      - counter: {name: &sent [tx_bytes, hni_sts_tx_ok_octets, port_xmit_data, sent_pkts]}
        peer: client
        as: client_before
      - {counter: {name: *sent}, peer: server, as: server_before}
      - traffic: {from: client.ep, to: server.ep, op: send, mode: pingpong, size: 1000, iterations: 100}
      - counter: {name: *sent}
        peer: client
        expect:
          - when: result.name == 'sent_pkts'
            assert: result.value - client_before.value >= 100
          - when: result.name == 'port_xmit_data'
            assert: result.value - client_before.value >= 100 * 1000 / 4
          - assert: result.value - client_before.value >= 100 * 1000
      - counter: {name: *sent}
        peer: server
        expect:
          - when: result.name == 'sent_pkts'
            assert: result.value - server_before.value >= 100
          - when: result.name == 'port_xmit_data'
            assert: result.value - server_before.value >= 100 * 1000 / 4
          - assert: result.value - server_before.value >= 100 * 1000
