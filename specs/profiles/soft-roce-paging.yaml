# Soft-RoCE's defects in on-demand paging, which kernels 6.1 and 6.12 lack altogether.
rdmaspec: 2
profile:
  name: Soft-RoCE paging
  driver: verbs
  when: device.driver == 'rxe' and features.on_demand
  known:
    - test:
        - "mr_on_demand: a write faults its target pages in"
        - "mr_on_demand: a send and its receive fault their pages in"
        - "mr_on_demand: a write lands where it is aimed, within a page and across two"
      fails: "^verify on server: paged differs at offset (0|256|512|1024|2048):"
      reason: &page_offset rxe copies to and from the start of an on-demand page, whatever the address
      seen: &copy kernel 7.3.8, in __rxe_odp_mr_copy

    - test: "mr_on_demand: a read takes the bytes that it names, within a page and across two"
      fails: "^verify on client: buf differs at offset 0:"
      reason: *page_offset
      seen: *copy

    - test: "mr_on_demand: prefetching with a wrong key fails"
      fails: "^advise_mr on client: errno is EINVAL, expected EFAULT or ENOENT$"
      reason: rxe refuses a prefetch with an unknown lkey with EINVAL
      seen: kernel 7.3.8
