rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_alloc_dm(3)
needs: [device_memory]
use: [buffers]
resources:
  server.onboard: {type: dm, length: 1024}
tests:
  - name: device memory holds what is copied to it
    steps:
      - fill: {memory: server.buf, length: 512, pattern: 2}
      - memcpy_to_dm: {dm: server.onboard, dm_offset: 64, local: server.buf, length: 512}
      - memcpy_from_dm: {dm: server.onboard, dm_offset: 64, local: server.buf, offset: 1024, length: 512}
      - verify: {memory: server.buf, offset: 1024, length: 512, pattern: 2}

  - name: a copy past the end of device memory is refused
    steps:
      - memcpy_to_dm: {dm: server.onboard, dm_offset: 1020, local: server.buf, length: 8}
        expect: {errno: {not: 0}}

  - name: more than the device has is refused
    steps:
      - {create: {type: dm, length: $(device.max_dm_size + 1)}, expect: {errno: [EINVAL, ENOMEM]}}

  - name: a region of device memory takes remote writes from offset 0
    use: [rc_pair]
    resources:
      server.region: {type: mr, dm: onboard, length: 1024, access: [zero_based, local_write, remote_write]}
    steps:
      - post_send: {qp: client.qp, opcode: rdma_write, local: client.buf, length: 1024, remote: server.region}
      - poll_cq: client.cq
      - memcpy_from_dm: {dm: server.onboard, local: server.buf, length: 1024}
      - verify: {memory: server.buf, length: 1024, pattern: 1}

  - name: device memory cannot be freed while it is registered
    resources:
      server.region: {type: mr, dm: onboard, length: 1024, access: [zero_based]}
    steps:
      - {destroy: server.onboard, expect: {errno: EBUSY}}
