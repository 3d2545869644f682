# AWS's Elastic Fabric Adapter, under verbs. Nothing here has run on one: the entry is predicted
# from the source of Linux 6.12.122 (drivers/infiniband). All that it lacks, the probes find: it
# has only UD, every send is signaled, and nothing is posted in ERR.
rdmaspec: 2
profile:
  name: EFA
  driver: verbs
  when: device.driver == 'efa'
  known:
    - test: "qp_create: a query tells whether every send is signaled"
      when: all == 0
      fails: sq_sig_all is 1, expected 0
      reason: EFA's query leaves out sq_sig_all
      predicted: hw/efa/efa_verbs.c, efa_query_qp
