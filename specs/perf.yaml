# What the performance tests of every driver share. docs/performance.md says how to compare runs.
rdmaspec: 2
fixtures:
  timed:
    tags: [perf]
    serial: true
    timeout: 5min

macros:
  # Times `count` sizes, each `times` the one before. A trial makes each round last some 5 ms.
  # A machine's speed drifts more slowly than that, so each size comes back in 15 passes.
  sweep:
    args: {operation: ~, from: ~, to: ~, mode: ~, first: ~, times: 4, count: ~}
    steps:
      - repeat: 15
        as: pass
        steps:
          - let: {bytes: $first}
          - repeat: $count
            steps:
              - traffic: {from: $from, to: $to, op: $operation, mode: $mode, size: $bytes, verify: false, duration: 5ms, iterations: 1, warmup: 4, trial: true}
                as: tried
              - traffic:
                  from: $from
                  to: $to
                  op: $operation
                  mode: $mode
                  size: $bytes
                  verify: false
                  iterations: $(tried.messages_per_s / 200 + 1)
                  rounds: 3
                  again: $(pass > 0)
                expect: {lost: 0}
              - let: {bytes: $(bytes * times)}
