rdmaspec: 2
driver: verbs
include: [common.yaml]
description: ibv_query_device(3)
tests:
  - name: the device list counts its entries and holds the target
    description: ibv_get_device_list(3)
    tags: [quick]
    steps:
      - get_device_list: {}
        expect: {assert: result.num_devices == len(result.names) and device.name in result.names}

  - name: the GUID is the same by either call, and is not zero
    description: ibv_get_device_guid(3)
    steps:
      - {get_device_guid: {}, expect: {guid: {not: 0}}, as: listed}
      - {query_device: {}, expect: {node_guid: $listed.guid}}

  - name: the device has a kernel index
    description: ibv_get_device_index(3)
    steps:
      - {get_device_index: {}, expect: {assert: result.index >= 0}}

  - name: the plain and extended queries agree
    description: ibv_query_device_ex(3)
    steps:
      - query_device: {}
        expect:
          fw_ver: $device.fw_ver
          node_guid: $device.node_guid
          sys_image_guid: $device.sys_image_guid
          max_mr_size: $device.max_mr_size
          page_size_cap: $device.page_size_cap
          vendor_id: $device.vendor_id
          vendor_part_id: $device.vendor_part_id
          max_qp: $device.max_qp
          max_qp_wr: $device.max_qp_wr
          max_sge: $device.max_sge
          max_sge_rd: $device.max_sge_rd
          max_cq: $device.max_cq
          max_cqe: $device.max_cqe
          max_mr: $device.max_mr
          max_pd: $device.max_pd
          max_qp_rd_atom: $device.max_qp_rd_atom
          max_qp_init_rd_atom: $device.max_qp_init_rd_atom
          atomic_cap: $device.atomic_cap
          max_mw: $device.max_mw
          max_mcast_grp: $device.max_mcast_grp
          max_ah: $device.max_ah
          max_srq: $device.max_srq
          max_srq_wr: $device.max_srq_wr
          max_srq_sge: $device.max_srq_sge
          max_pkeys: $device.max_pkeys
          phys_port_cnt: $device.phys_port_cnt
          assert: result.device_cap_flags == device.device_cap_flags

  - name: the extended capabilities include the plain ones
    description: ibv_query_device_ex(3)
    steps:
      - query_device_ex: {}
        expect:
          assert:
            - (result.device_cap_flags_ex & 0xffffffff) == (result.device_cap_flags & 0xffffffff)
            - result.phys_port_cnt_ex >= result.phys_port_cnt

  - name: the extended query refuses an unknown input mask
    description: ibv_query_device_ex(3)
    steps:
      - {query_device_ex: {comp_mask: 1}, expect: {errno: EINVAL}}

  - name: the limits leave room for one of everything
    steps:
      - query_device: {}
        expect:
          assert:
            - min(result.max_qp, result.max_qp_wr, result.max_sge, result.max_cq, result.max_cqe) > 0
            - min(result.max_mr, result.max_pd, result.max_mr_size, result.page_size_cap) > 0
            - result.phys_port_cnt >= port.port_num

  - name: the device has a transport that the suite can drive
    description: ibv_create_qp(3)
    steps:
      - assert: features.rc or features.uc or features.ud or features.raw_packet

  - name: limits that depend on each other agree
    steps:
      - query_device: {}
        expect:
          assert:
            # 0 is no limit of its own.
            - result.max_res_rd_atom == 0 or result.max_res_rd_atom >= result.max_qp_rd_atom
            - result.max_total_mcast_qp_attach >= result.max_mcast_qp_attach
            - result.max_srq == 0 or min(result.max_srq_wr, result.max_srq_sge) > 0
            - mem_window not in result.device_cap_flags or result.max_mw > 0

  - name: a second opening sees the same device
    description: ibv_open_device(3)
    resources:
      second: {type: context}
    steps:
      - {query_device: second, expect: {node_guid: $device.node_guid, max_qp: $device.max_qp}}

  - name: closing one opening leaves the other working
    description: ibv_open_device(3)
    use: [any_pair]
    resources:
      second: {type: context}
    steps:
      - destroy: client.second
      - destroy: server.second
      - post_recv: {qp: server.qp, local: server.buf}
      - post_send: {qp: client.qp, local: client.buf, length: 8}
      - {poll_cq: server.cq, expect: {opcode: recv, byte_len: $(8 + server.qp.grh)}}

  - name: fork protection is on when it is asked for
    description: ibv_is_fork_initialized(3)
    env: {RDMAV_FORK_SAFE: 1}
    resources:
      buf: {type: mr, access: [local_write]}
    steps:
      - {is_fork_initialized: {}, expect: {fork_status: [enabled, unneeded]}}

  - name: the device's clock advances
    description: ibv_query_rt_values_ex(3)
    needs: [clock]
    steps:
      - {query_rt_values_ex: {}, as: before}
      - {query_rt_values_ex: {}, expect: {assert: result.raw_clock > before.raw_clock}}

  - name: a rate converts to a multiple of 2.5 Gbit/s and back
    description: ibv_rate_to_mult(3)
    matrix:
      speed:
        variants:
          sdr: {rate: 2_5_gbps, mult: 1}
          qdr: {rate: 40_gbps, mult: 16}
    steps:
      - {rate_to_mult: $speed.rate, expect: {mult: $speed.mult}}
      - {mult_to_ibv_rate: $speed.mult, expect: {rate: $speed.rate}}

  - name: a rate converts to Mbit/s and back
    description: ibv_rate_to_mbps(3)
    matrix:
      speed:
        variants:
          ddr: {rate: 5_gbps, mbps: 5000}
          edr: {rate: 100_gbps, mbps: 103125}
    steps:
      - {rate_to_mbps: $speed.rate, expect: {mbps: $speed.mbps}}
      - {mbps_to_ibv_rate: $speed.mbps, expect: {rate: $speed.rate}}
