rdmaspec: 2
driver: verbs
include: [common.yaml]
description: IBA 10.6, on L_Keys, R_Keys and protection domains
use: [working_pair]
fixtures:
  foreign:
    resources:
      other: {type: pd}
      foreign: {type: mr, pd: other, access: [local_write, $device.remote_access]}
tests:
  - name: a deregistered region refuses remote access
    use: [each_remote_op]
    steps:
      - destroy: server.buf
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $op.opcode, local: client.buf, length: 8, remote: server.buf, compare_add: 1}
      - call: refused
      - verify: {memory: server.buf, byte: 0}
      - verify: {memory: client.buf, pattern: 1}

  - name: a key that has just been used dies with its region
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf}
      - poll_cq: client.cq
      - verify: {memory: server.buf, length: 64, pattern: 1, within: 2s}
      - destroy: server.buf
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf, remote_offset: 64}
      - call: refused
      - verify: {memory: server.buf, offset: 64, byte: 0}

  - name: registering the memory again does not revive the old key
    steps:
      - destroy: server.buf
      - {create: {type: mr, addr: $server.buf.buffer, length: 16KiB, access: [local_write, remote_write]}, peer: server, as: again}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf}
      - poll_cq: client.cq
        when: not (server.again.rkey != server.buf.rkey)
      - call: refused
        when: server.again.rkey != server.buf.rkey

  - name: a new region does not inherit the rights of the last one there
    steps:
      - destroy: server.buf
      - {create: {type: mr, addr: $server.buf.buffer, length: 16KiB, access: [local_write]}, peer: server, as: again}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.again}
      - call: refused
      - verify: {memory: server.buf, byte: 0}

  - name: every bit of an rkey counts
    matrix:
      bit: [0, 7, 8, 24, 31]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, remote: server.buf, rkey: $(server.buf.rkey ^ (1 << bit))}
      - call: refused
      - verify: {memory: server.buf, byte: 0}

  - name: every bit of an lkey counts
    matrix:
      bit: [0, 7, 8, 24, 31]
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 64, lkey: $(client.buf.lkey ^ (1 << bit)), remote: server.buf}
      - {poll_cq: client.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, byte: 0}

  - name: a deregistered region cannot be sent from
    steps:
      - destroy: client.buf
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf}
      - {poll_cq: client.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, byte: 0}

  - name: a deregistered region cannot be read into
    needs: [rdma_read]
    steps:
      - destroy: client.buf
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.buf, length: 64, remote: server.buf}
      - call: bad_sink
      - verify: {memory: client.buf, pattern: 1}

  - name: a posted receive does not outlast its region
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - destroy: server.buf
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - {poll_cq: client.cq, when: features.acks, expect: {status: rem_op_err}}
      - {poll_cq: server.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, byte: 0}

  - name: a region of another domain refuses remote access
    use: [foreign, each_remote_op]
    steps:
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, opcode: $op.opcode, local: client.buf, length: 8, remote: server.foreign, compare_add: 1}
      - call: refused
      - verify: {memory: server.foreign, byte: 0}
      - verify: {memory: client.buf, pattern: 1}

  - name: a region of another domain cannot be sent from
    use: [foreign]
    steps:
      - fill: {memory: client.foreign, pattern: 2}
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.foreign, remote: server.buf}
      - {poll_cq: client.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, byte: 0}

  - name: a region of another domain cannot be read into
    needs: [rdma_read]
    use: [foreign]
    steps:
      - fill: {memory: server.buf, pattern: 2}
      - post_send: {qp: client.qp, opcode: rdma_read, local: client.foreign, length: 64, remote: server.buf}
      - call: bad_sink
      - verify: {memory: client.foreign, byte: 0}

  - name: a region of another domain cannot receive
    use: [foreign]
    steps:
      - post_recv: {qp: server.qp, local: server.foreign}
      - post_send: {qp: client.qp, local: client.buf, length: 64}
      - {poll_cq: server.cq, expect: {status: {not: success}}}
      - verify: {memory: server.foreign, byte: 0}

  - name: the key of every scatter entry is checked
    use: [two_entries]
    steps:
      - post_recv:
          qp: server.qp
          sg_list:
            - {local: server.buf, length: 64}
            - {local: server.buf, offset: 64, length: 64, lkey: $(server.buf.lkey ^ 1)}
      - post_send: {qp: client.qp, local: client.buf, length: 128}
      - {poll_cq: server.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, offset: 64, byte: 0}

  - name: the key of every gather entry is checked
    use: [two_entries]
    steps:
      - post_send:
          qp: client.qp
          opcode: rdma_write
          remote: server.buf
          sg_list:
            - {local: client.buf, length: 64}
            - {local: client.buf, length: 64, lkey: $(client.buf.lkey ^ 1)}
      - {poll_cq: client.cq, expect: {status: {not: success}}}
      - verify: {memory: server.buf, offset: 64, byte: 0}
