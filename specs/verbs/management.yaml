rdmaspec: 2
driver: verbs
include: [common.yaml]
serial: true
skip:
  - {when: env.RDMASPEC_GUEST != '1', reason: "a device is only reconfigured in the guest: use --vm"}
tests:
  - name: a description that is given to the device is the one that it shows
    description: sysfs-class-infiniband, on node_desc
    steps:
      - let: {file: '/sys/class/infiniband/$device.name/node_desc'}
      - {exec: [cat, $file], as: before}
      - exec:
          argv: [sh, -c, 'env LC_ALL=C printf "rack 7" >"$$0"', $file]
          undo: [sh, -c, 'printf %s "$$1" >"$$0"', $file, "$(capture(before.stdout, '(.*)'))"]
        as: written
        expect: {exit: [0, 1]}
      - {skip: the driver takes no description, when: "matches(written.stderr, 'Operation not supported')"}
      - assert: written.exit == 0
      - {exec: [cat, $file], expect: {stdout: "rack 7\n"}}

  - name: a device that names its parent names the interface of its port
    steps:
      - {exec: [test, -e, /sys/class/infiniband/$device.name/parent], as: named, expect: {exit: [0, 1]}}
      - {skip: the driver names no parent, when: named.exit == 1}
      - {exec: [cat, /sys/class/infiniband/$device.name/parent], expect: {stdout: "$port.netdev\n"}}

  - name: a second device on one interface, or of one name, is refused and harms nothing
    description: rdma-link(8)
    use: [rc_pair]
    matrix:
      second:
        variants:
          interface: {name: spare, netdev: $port.netdev}
          name: {name: $device.name, netdev: spare0}
    steps:
      - exec: {argv: [ip, link, add, spare0, type, veth, peer, name, spare1], undo: [ip, link, delete, spare0]}
      - exec:
          argv: [rdma, link, add, $second.name, type, $device.driver, netdev, $second.netdev]
          undo: [sh, -c, 'rdma link delete spare 2>&- || :']
        expect: {exit: {not: [0, 127]}}
      - {exec: [rdma, link, show], expect: {stdout: {not: {contains: spare}}}}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, remote: server.buf}
      - poll_cq: client.cq
