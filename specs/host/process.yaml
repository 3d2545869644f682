rdmaspec: 2
driver: host
tests:
  - name: lines come in order, each once
    resources:
      app: {type: process, argv: [sh, -c, 'echo starting; echo ready 1; echo ready 2; exec sleep 600']}
    steps:
      - process_line: {process: app, matches: '^ready \d'}
        expect: {line: ready 1}
      - process_line: app
        expect: {line: ready 2}
      - process_line: {process: app, within: 10ms}
        expect: {errno: ETIMEDOUT}

  - name: waiting for a line ends when the process does
    resources:
      app: {type: process, argv: [sh, -c, 'echo no such device >&2; exit 4']}
    steps:
      - process_line: {process: app, matches: ready}
        expect: {errno: ESRCH, message: {contains: 'exited with 4: no such device'}}

  - name: a terminal makes a program print each line at once
    resources:
      app: {type: process, argv: [perl, -e, 'print "ready\n"; sleep 600'], terminal: true}
    steps:
      - process_line: app
        expect: {line: ready}

  - name: waiting for the exit gives the status and all the output
    resources:
      app: {type: process, argv: [sh, -c, 'echo one; printf two; exit 5']}
    steps:
      - process_line: app
      - process_wait: app
        expect: {exit: 5, stdout: "one\ntwo"}
      - process_line: app
        expect: {line: two}

  - name: a process that still runs has no exit status
    resources:
      app: {type: process, argv: [sleep, 600]}
    steps:
      - process_wait: {process: app, within: 10ms}
        expect: {errno: ETIMEDOUT}

  - name: a signal reaches the process
    resources:
      app:
        type: process
        argv: [perl, -e, '$$SIG{USR1} = sub { warn "caught\n" }; warn "ready\n"; sleep 1 while 1']
    steps:
      - process_line: app
      - process_signal: {process: app, signal: usr1}
      - process_line: app
        expect: {line: caught}
      - process_signal: app
      - process_wait: app
        expect: {exit: 143, signal: SIGTERM}
      - process_signal: app
        expect: {errno: ESRCH}

  - name: a server's port is known once it listens
    resources:
      server:
        type: process
        argv:
          - perl
          - -MIO::Socket::INET
          - -e
          - IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1)->accept->print("hello")
    steps:
      - {process_port: server, as: listening}
      - exec: [perl, -MIO::Socket::INET, -e, 'print IO::Socket::INET->new(shift)->getline', '127.0.0.1:$listening.port']
        expect: {stdout: hello}
      - process_wait: server

  - name: destroying ends a process that ignores SIGTERM
    resources:
      app: {type: process, argv: [sh, -c, 'trap "" TERM; echo ready; exec sleep 600']}
    steps:
      - process_line: app
      - destroy: app
      - exec: [test, -e, /proc/$app.pid]
        expect: {exit: 1}
