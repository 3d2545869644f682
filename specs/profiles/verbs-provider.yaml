# libfabric's own provider for verbs devices: fi_verbs(7). Seen on Soft-RoCE.
rdmaspec: 2
profile:
  name: verbs
  driver: fabric
  when: info.prov_name == 'verbs'
  known:
    - test: 'atomics: a comparison uses all 64 bits'
      when: library < '2.2'
      fails: '^verify_values on server: uint64 element \d is'
      reason: an atomic takes the addresses of its operands for their values
      seen: libfabric 1.17; the source has it up to 2.1
    - &same_cause
      test:
        - 'atomics: each form of atomic works on a single element'
        - 'atomics: an atomic works on as many elements*'
      when: library < '2.2'
      fails: '^verify_values on server: uint64 element \d is'
      reason: an atomic takes the addresses of its operands for their values
      predicted: prov/verbs/src/verbs_ep.c, up to 2.1
    - {<<: *same_cause, test: 'atomics: each operation gives*', when: library < '2.2' and rule == sum, fails: '^verify_values on server: u?int64 element'}
    - {<<: *same_cause, test: 'atomics: arithmetic follows*', when: library < '2.2' and case == carry}
