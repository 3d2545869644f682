rdmaspec: 2
driver: verbs
tests:
  - name: ib_write_bw's pair measures a bandwidth
    description: perftest, as a check by a program that shares no code with rdmaspec.
    targets: first
    timeout: 2min
    needs: [rc, qp_states]
    skip:
      - {when: device.max_qp_wr < 128, reason: perftest's queue is larger than the device's}
      - {when: not have('ib_write_bw'), reason: ib_write_bw (perftest) is not installed}
    steps:
      # perftest times the processor's clock first. If it is descheduled meanwhile, it says so and
      # reports 0 whatever the device did, so that round has measured nothing.
      - repeat: 5
        until: "'Correlation coefficient' not in client.stderr"
        steps:
          - create:
              type: process
              argv: [ib_write_bw, -d, $device.name, -i, $port.port_num, -x, $port.gid_index, -s, 4096, -n, 200, -F, -p, 0]
            as: server
          - {process_port: server, as: listening}
          - exec: [ib_write_bw, -d, $device.name, -i, $port.port_num, -x, $port.gid_index, -s, 4096, -n, 200, -F, -p, $listening.port, 127.0.0.1]
            as: client
          - process_wait: server
          - destroy: server
      # The columns: bytes, iterations, peak MB/sec, average MB/sec.
      - assert: capture(client.stdout, '(?m)^ *4096 +200 +[\d.]+ +([\d.]+)') > 0
