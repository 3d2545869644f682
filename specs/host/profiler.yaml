rdmaspec: 2
driver: host
skip:
  - {when: platform != 'linux', reason: heaptrack attaches only on Linux}
  - {when: env.RDMASPEC_MINIMAL != '', reason: RDMASPEC_MINIMAL marks a minimal installation}

fixtures:
  running:
    resources:
      out: {type: tmpdir}
      # It keeps one more MiB for each SIGUSR1.
      app:
        type: process
        argv:
          - perl
          - -e
          - $$SIG{USR1} = sub { push @kept, "x" x (2**20 + @kept); warn "kept\n" }; warn "ready\n"; sleep 1 while 1
      heap: {type: profiler, dir: $out.path}
    steps:
      - process_line: {process: app, matches: ready}
  # Where ptrace is not allowed, profiler_attach itself skips.
  tools:
    skip:
      - {when: not have('heaptrack'), reason: heaptrack is not installed}
      - {when: not have('gdb'), reason: 'gdb, through which heaptrack attaches, is not installed'}
  recorded:
    use: [tools, running]
    steps:
      - &attach {profiler_attach: {profiler: heap, pid: $app.pid}}
      - &allocate {process_signal: {process: app, signal: usr1}}
      - &allocated {process_line: {process: app, matches: kept}}

tests:
  - name: attaching names the pid and creates a profile in the folder
    use: [tools, running]
    steps:
      - <<: *attach
        expect: {pid: $app.pid, message: {contains: process $app.pid}}
      - exec: [ls, $out.path]
        expect: {stdout: {contains: heaptrack.$app.pid}}

  - name: attaching a second time succeeds, and loses nothing
    use: [recorded]
    steps:
      - *attach
      - profiler_report: {profiler: heap, pid: $app.pid}
        expect: {assert: result.leaked_bytes >= 1MiB}

  - name: detaching names the pid, and the process goes on
    use: [recorded]
    steps:
      - profiler_detach: {profiler: heap, pid: $app.pid}
        expect: {pid: $app.pid, message: {contains: process $app.pid}}
      - *allocate
      - *allocated

  - name: attaching after a detach starts a new profile
    use: [recorded]
    steps:
      - &detach {profiler_detach: {profiler: heap, pid: $app.pid}}
      - *attach
      - *detach
      - profiler_report: {profiler: heap, pid: $app.pid}
        expect: {assert: result.peak_bytes < 1MiB}

  - name: detaching needs an attach first
    use: [running]
    steps:
      - <<: *detach
        expect: {errno: ENOENT, message: the profiler is not attached to process $app.pid}

  - name: attaching needs heaptrack
    env: {PATH: /nowhere}
    peers: [client]
    steps:
      - profiler_attach: {pid: $client.pid}
        expect: {errno: ENOENT, message: heaptrack is not installed}

  - name: attaching needs a process
    description: No pid reaches 2^22, the limit in proc(5).
    steps:
      - profiler_attach: {pid: 4194304}
        expect: {errno: ESRCH}

  - name: a report names the function that allocated, and counts the bytes
    use: [recorded]
    matrix:
      format: [flamegraph, table]
    steps:
      - *detach
      - profiler_report: {profiler: heap, pid: $app.pid, format: $format}
        as: report
        expect:
          text: {contains: Perl_sv_grow}
          assert: 1MiB <= result.leaked_bytes and result.leaked_bytes <= result.peak_bytes
            and result.peak_bytes < 3MiB and result.allocations > 0
      - exec: [cat, $report.path]
        expect:
          - {when: format == flamegraph, stdout: {matches: '(?s)^<\?xml.*<svg .*</svg>\s*$$'}}
          - {when: format == table, stdout: {matches: '^leaked_bytes +peak_bytes +allocations'}}

  - name: no other format is supported
    use: [recorded]
    steps:
      - profiler_report: {profiler: heap, pid: $app.pid, format: json}
        expect: {errno: EINVAL, message: json is not supported}

  - name: a report needs a profile
    use: [running]
    steps:
      - profiler_report: {profiler: heap, pid: $app.pid, format: table}
        expect: {errno: ENOENT, message: process $app.pid has not been profiled}

  - name: a peer's worker can be profiled
    use: [tools]
    matrix:
      by: [client, server]
    peers: [client, server]
    steps:
      - {profiler_attach: {pid: $client.pid}, peer: $by}
      - {usage: {}, peer: client}
      - {profiler_detach: {pid: $client.pid}, peer: $by}
      - profiler_report: {pid: $client.pid}
        peer: $by
        expect: {text: {contains: json_}, assert: result.allocations > 0}
