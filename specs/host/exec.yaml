rdmaspec: 2
driver: host
tests:
  - name: exec gives the exit status and both streams
    tags: [quick]
    steps:
      - exec: [sh, -c, 'printf out; printf err >&2; exit 3']
        expect: {exit: 3, stdout: out, stderr: err}

  - name: a signal shows in the exit status
    steps:
      - exec: [sh, -c, 'kill -KILL $$$$']
        expect: {exit: 137, signal: SIGKILL}

  - name: arguments pass through no shell
    steps:
      - exec: [printf, '%s|', 'a b', '*', '; false', '']
        expect: {stdout: 'a b|*|; false||'}

  - name: a program's variables lie on top of its peer's
    env: {OUTER: peer, INNER: peer}
    steps:
      - exec: {argv: [sh, -c, 'printf "$$OUTER $$INNER"'], env: {INNER: step}}
        expect: {stdout: peer step}

  - name: standard input is empty
    steps:
      - exec: [cat]
        expect: {stdout: ''}

  - name: output larger than a pipe arrives whole
    steps:
      - exec: [perl, -e, 'print STDERR "e" x 300000; print "o" x 300000']
        expect: {assert: len(result.stdout) == 300000 and len(result.stderr) == 300000}

  - name: a program that cannot be run gives the reason
    steps:
      - exec: [no-such-program]
        expect: {errno: ENOENT, message: {contains: no-such-program}}
      - exec: [/dev/null]
        expect: {errno: EACCES}

  - name: a tmpdir is empty, and goes with all that is in it
    resources:
      folder: {type: tmpdir}
    steps:
      - exec: [ls, -A, $folder.path]
        expect: {stdout: ''}
      - exec: [mkdir, -p, $folder.path/a/b]
      - exec: [chmod, '0', $folder.path/a]
      - destroy: folder
      - exec: [test, -e, $folder.path]
        expect: {exit: 1}

  - name: removing a tmpdir follows no link
    resources:
      kept: {type: tmpdir}
      removed: {type: tmpdir}
    steps:
      - exec: [touch, $kept.path/file]
      - exec: [ln, -s, $kept.path, $removed.path/link]
      - destroy: removed
      - exec: [test, -e, $kept.path/file]
