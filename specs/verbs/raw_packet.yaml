rdmaspec: 2
driver: verbs
include: [fixtures.yaml]
description: ibv_create_qp(3) and ibv_create_flow(3), on raw packet queue pairs
needs: [raw_packet]
resources:
  qp: {type: qp, qp_type: raw_packet}
tests:
  - name: a raw packet queue pair needs only a port to reach RTS
    steps:
      - modify_qp: {qp: qp, qp_state: init, port_num: $port.port_num}
      - modify_qp: {qp: qp, qp_state: rtr}
      - modify_qp: {qp: qp, qp_state: rts}
      - {query_qp: qp, expect: {qp_state: rts}}

  - name: a queue pair cannot be destroyed while a flow leads to it
    steps:
      - advance_qp: qp
      - {create: {type: flow, qp: qp, dst_mac: "02:00:00:00:00:01", ether_type: 0x88b5}, as: rule}
      - {destroy: qp, expect: {errno: EBUSY}}
      - destroy: rule
      - destroy: qp
