rdmaspec: 2
driver: verbs
tests:
  - name: traffic leaves through the chosen devices
    description: >
      ibv_open_device(3): a context's queue pairs belong to that device. Devices count bytes,
      words or packets, so each message must add at least one to its sender's counter.
    targets: pairs
    serial: true
    needs: [$transport]
    matrix:
      transport: [rc, ud]
    peers: [client, server]
    resources:
      qp: {type: qp, qp_type: $transport}
    steps:
      - connect: [client.qp, server.qp]
      - {counter: {name: &sent [tx_bytes, port_xmit_data, sent_pkts]}, peer: client, as: client_before}
      - {counter: {name: *sent}, peer: server, as: server_before}
      - traffic: {from: client.qp, to: server.qp, op: send, mode: pingpong, size: 200, iterations: 100}
      - counter: {name: *sent}
        peer: client
        expect: {assert: result.value - client_before.value >= 100}
      - counter: {name: *sent}
        peer: server
        expect: {assert: result.value - server_before.value >= 100}
