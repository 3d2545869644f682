rdmaspec: 1
driver: fabric
tests:
  - name: fi_pingpong's pair exchanges every message
    description: fi_pingpong(1), as a check by a program that shares no code with rdmaspec.
    skip:
      - {when: not have('fi_pingpong'), reason: fi_pingpong (libfabric-bin) is not installed}
    matrix:
      type: [msg, rdm, dgram]
    resources:
      # Skips the case where the provider has no such endpoint.
      ep: {type: endpoint, ep_type: $type, caps: [msg]}
    steps:
      - destroy: ep
      # Its default port is one that the kernel also hands out to clients.
      - create:
          type: process
          argv: [fi_pingpong, -p, $target, -e, $type, -S, 1024, -I, 10, -c, -B, $(20000 + pid % 10000)]
        as: server
      - {process_port: server, as: listening}
      - exec: [fi_pingpong, -p, $target, -e, $type, -S, 1024, -I, 10, -c, -P, $listening.port, 127.0.0.1]
        expect:
          # The columns: bytes, sent, acknowledged, total, time, MB/sec.
          assert: capture(result.stdout, '(?m)^1k +10 +=(\d+)') == 10
            and capture(result.stdout, '(?m)^1k .*s +([\d.]+)') > 0
      - process_wait: server
