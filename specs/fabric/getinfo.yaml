rdmaspec: 2
driver: fabric
include: [pairs.yaml]
use: [lean]
description: fi_getinfo(3)
tests:
  - name: the provider is listed when there are no hints
    tags: [quick]
    steps:
      - {getinfo: {hints: false}, expect: {prov_name: $info.prov_name, max_msg_size: {not: 0}}}

  - name: every entry has the endpoint type that was asked for
    matrix:
      type: [msg, rdm, dgram]
    steps:
      - {getinfo: {ep_type: $type}, as: first}
      - repeat: $first.entries
        steps: [{getinfo: {ep_type: $type, index: $i}, expect: {ep_type: $type}}]

  - name: a primary capability is granted when asked for, and no other with it
    matrix:
      cap: [msg, rma, tagged, atomic]
    steps:
      - getinfo: {caps: [$cap]}
        expect:
          caps: [$cap]
          assert:
            - cap == msg or msg not in result.caps
            - cap == rma or rma not in result.caps
            - cap == tagged or tagged not in result.caps
            - cap == atomic or atomic not in result.caps
            - directed_recv not in result.caps

  - name: a capability with no modifier has both directions
    steps:
      - {getinfo: {caps: [msg]}, expect: {caps: [send, recv], tx_caps: [msg, send], rx_caps: [msg, recv]}}

  - name: rma with no modifier has all four directions
    needs: [rma_read, rma_write]
    steps:
      - {getinfo: {caps: [rma]}, expect: {caps: [read, write, remote_read, remote_write]}}

  - name: a modifier limits the direction
    steps:
      - {getinfo: {caps: [msg, send]}, expect: {caps: [msg, send], assert: recv not in result.caps}}

  - name: a secondary capability is granted when asked for
    matrix:
      cap: [multi_recv, source, fence, trigger, local_comm, remote_comm]
    steps:
      - {getinfo: {caps: [msg, $cap]}, expect: {caps: [msg, $cap]}}

  - name: a provider needs no mode that was not offered
    steps:
      - {getinfo: {mode: []}, expect: {mode: none}}

  - name: a provider needs no registration mode that was not offered
    steps:
      - getinfo: {caps: [msg], mr_mode: [local, allocated]}
        expect: {assert: 'result.mr_mode in [none, [local], [allocated], [local, allocated]]'}

  - name: limits are at least what was asked for
    steps:
      - getinfo: {inject_size: 8, tx_size: 16, rx_size: 16, max_msg_size: 1000, tx_iov_limit: 1}
        expect:
          assert:
            - result.inject_size >= 8 and result.max_msg_size >= 1000
            - min(result.tx_size, result.rx_size) >= 16 and result.tx_iov_limit >= 1

  - name: a limit that no provider can meet gives ENODATA
    matrix:
      limit: [inject_size, tx_iov_limit, rx_iov_limit, cq_data_size]
    steps:
      - {getinfo: {$limit: 0x10000000000}, expect: {errno: ENODATA}}

  - name: a name that nothing has gives ENODATA
    matrix:
      name: [prov_name, fabric_name, domain_name]
    steps:
      - {getinfo: {$name: no-such-thing}, expect: {errno: ENODATA}}

  - name: a fabric and domain can be asked for by name
    steps:
      - getinfo: {fabric_name: $info.fabric_name, domain_name: $info.domain_name}
        as: first
      - repeat: $first.entries
        steps:
          - getinfo: {fabric_name: $info.fabric_name, domain_name: $info.domain_name, index: $i}
            expect: {fabric_name: $info.fabric_name, domain_name: $info.domain_name}

  - name: a version from the future gives ENOSYS
    steps:
      - {getinfo: {version: '99.0'}, expect: {errno: ENOSYS}}

  - name: an older version is served as that version
    steps:
      - {getinfo: {version: '1.9'}, expect: {api_version: '1.9'}}

  - name: the default flags that were asked for are kept
    matrix:
      flag: [completion, inject_complete, transmit_complete, delivery_complete]
    steps:
      - {getinfo: {caps: [msg], op_flags: [$flag]}, expect: {op_flags: [$flag]}}

  - name: the ordering that was asked for is granted
    matrix:
      order: [sas, saw, rma_raw, rma_waw]
    steps:
      - {getinfo: {msg_order: [$order]}, expect: {msg_order: [$order]}}

  - name: the domain has the attribute that was asked for
    matrix:
      wish:
        variants:
          thread_safe: {threading: safe}
          auto_progress: {data_progress: auto}
          managed: {resource_mgmt: enabled}
          table: {av_type: table}
    steps:
      - {getinfo: $wish, expect: $wish}

  - name: with the source flag, node and service are the local address
    skip:
      - &no_loopback {when: info.fabric_name != '127.0.0.1/32', reason: the target is not on IPv4 loopback}
    steps:
      - getinfo: {node: 127.0.0.1, service: 47001, flags: [source]}
        expect: {src_addr: '127.0.0.1:47001', dest_addr: ''}

  - name: without it they are the destination
    skip: [*no_loopback]
    steps:
      - getinfo: {node: 127.0.0.1, service: 47001, flags: [numerichost]}
        expect: {dest_addr: '127.0.0.1:47001'}

  - name: a copy holds everything and outlives the original
    steps:
      - {getinfo: {caps: [msg]}, as: original}
      - dupinfo: {caps: [msg]}
        expect:
          assert:
            - result.caps == original.caps and result.src_addr == original.src_addr
            - result.inject_size == original.inject_size and result.rx_size == original.rx_size
            - result.max_msg_size == original.max_msg_size and result.mr_mode == original.mr_mode
            - result.domain_name == original.domain_name and result.fabric_name == original.fabric_name
