rdmaspec: 2
driver: verbs
include: [fixtures.yaml]
description: ibv_alloc_pd(3)
resources:
  domain: {type: pd}
fixtures:
  imported:
    description: ibv_import_device(3), ibv_import_pd(3) and ibv_import_mr(3)
    resources:
      shared: {type: context, import: true}
      alias: {type: pd, context: shared, pd_handle: $domain.handle}
tests:
  - name: each domain has its own handle
    resources:
      other: {type: pd}
    steps:
      - assert: domain.handle != other.handle

  - name: a domain cannot be freed while anything is in it
    tags: [quick]
    needs:
      - {feature: srq, when: kind == srq}
      - {feature: ud, when: kind == ah}
      - {feature: mw_type_1, when: kind == mw}
    matrix:
      kind: [mr, qp, srq, ah, mw]
    steps:
      - {create: {type: $kind, pd: domain}, as: member, when: kind != qp}
      - {create: {type: qp, qp_type: $device.qp_type, pd: domain}, as: member, when: kind == qp}
      # An address handle may live in the library alone, where it holds nothing.
      - destroy: domain
        expect:
          - {when: kind == ah and not features.roce, errno: [EBUSY, 0]}
          - {errno: EBUSY}
      - destroy: member
      - destroy: domain

  - name: a domain stays busy until its last member goes
    resources:
      first: {type: mr, pd: domain}
      second: {type: mr, pd: domain}
    steps:
      - destroy: first
      - {destroy: domain, expect: {errno: EBUSY}}
      - destroy: second
      - destroy: domain

  - name: a domain that refused to be freed still works
    peers: [client, server]
    resources:
      buf: {type: mr, pd: domain, access: [local_write]}
      qp: {type: qp, qp_type: $device.qp_type, pd: domain}
    steps:
      - {destroy: client.domain, expect: {errno: EBUSY}}
      - {destroy: server.domain, expect: {errno: EBUSY}}
      - {create: {type: mr, pd: client.domain}, as: client.later}
      - connect: [client.qp, server.qp]
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.later, length: 8}
      - {poll_cq: server.cq, expect: {opcode: recv}}

  - name: members of one domain do not hold another
    resources:
      other: {type: pd}
      buf: {type: mr, pd: other}
    steps:
      - destroy: domain

  - name: a queue pair cannot join a domain and a queue of different openings
    description: ibv_create_qp(3)
    resources:
      second: {type: context}
      spacer: {type: pd, context: second}
      strange: {type: cq, context: second}
    steps:
      - {create: {type: qp, qp_type: $device.qp_type, pd: domain, cq: strange}, expect: {errno: [EINVAL, ENOENT]}}
      - create: {type: qp, qp_type: $device.qp_type, pd: domain}

  - name: an imported domain is the same domain
    use: [imported]
    resources:
      buf: {type: mr, pd: alias}
    steps:
      - assert: alias.handle == domain.handle
      - {destroy: domain, expect: {errno: EBUSY}}

  - name: an imported region has the keys and length of the original
    use: [imported]
    resources:
      buf: {type: mr, pd: domain, length: 5000, access: [local_write, $device.remote_access]}
      copy: {type: mr, pd: alias, mr_handle: $buf.handle}
    steps:
      - assert: copy.lkey == buf.lkey and copy.rkey == buf.rkey and copy.length == 5000

  - name: a parent domain stands in for its protection domain
    description: ibv_alloc_parent_domain(3)
    peers: [client, server]
    resources:
      thread: {type: td}
      parent: {type: parent_domain, pd: domain, td: thread}
      buf: {type: mr, pd: domain, access: [local_write]}
      qp: {type: qp, qp_type: $device.qp_type, pd: parent}
    steps:
      - connect: [client.qp, server.qp]
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - {poll_cq: server.cq, expect: {opcode: recv}}

  - name: a thread domain cannot be freed while a parent domain has it
    description: ibv_alloc_td(3)
    resources:
      thread: {type: td}
      parent: {type: parent_domain, pd: domain, td: thread}
    steps:
      - {destroy: thread, expect: {errno: EBUSY}}
