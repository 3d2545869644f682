# A peer of the verbs driver would hold its device open, so these are the host's.
rdmaspec: 2
driver: host
tests:
  - name: a driver takes its devices along when it is unloaded, and can be loaded again
    description: What it has leaked shows as a warning of the kernel.
    tags: [slow]
    serial: true
    timeout: 2min
    peers: [client, server]
    matrix:
      kind: {variants: {rxe: {module: rdma_rxe, type: rxe}, siw: {module: siw, type: siw}}}
    skip:
      - {when: env.RDMASPEC_GUEST != '1', reason: "a driver is only unloaded in the guest: use --vm"}
    steps:
      - {exec: [rdma, link, show], as: before}
      - {skip: it has no device, when: "not matches(before.stdout, 'link $kind.type')"}
      - {exec: [modinfo, $kind.module], as: found, expect: {exit: [0, 1]}}
      - {skip: "its module could not be loaded again: give any --vm-setup", when: found.exit == 1}
      - exec: [rmmod, $kind.module]
      - {exec: [rdma, link, show], expect: {stdout: {not: {contains: link $kind.type}}}}
      - exec: [modprobe, $kind.module]
      - exec:
          - sh
          - -ec
          - echo "$$0" | sed -n "s|^link \($$1[^/]*\)/.* netdev \([^ ]*\).*|link add \1 type $$1 netdev \2|p" | xargs -L1 rdma
          - $before.stdout
          - $kind.type
      - {exec: [rdma, link, show], expect: {stdout: {contains: link $(kind.type)0/1 state ACTIVE}}}
