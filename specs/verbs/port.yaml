rdmaspec: 2
driver: verbs
include: [fixtures.yaml]
description: ibv_query_port(3)
fixtures:
  absent_port:
    matrix:
      number: [0, $(device.phys_port_cnt + 1)]
tests:
  - name: an active port has a link and sound limits
    tags: [quick]
    steps:
      - query_port: {}
        expect:
          state: active
          phys_state: 5
          link_layer: [infiniband, ethernet, unspecified]
          active_mtu: [256, 512, 1024, 2048, 4096]
          max_mtu: [256, 512, 1024, 2048, 4096]
          assert:
            - result.active_mtu <= result.max_mtu
            - result.max_msg_sz >= result.active_mtu
            - result.max_msg_sz <= 2GiB or not features.ib_transport
            - result.gid_tbl_len > port.gid_index

  - name: a port that the device lacks cannot be queried
    use: [absent_port]
    steps:
      - query_port: $port.port_num
      - {query_port: $number, expect: {errno: EINVAL}}

  - name: an InfiniBand port has a unicast LID and a subnet manager
    needs: [infiniband]
    steps:
      - query_port: {}
        expect: {assert: result.lid > 0 and result.lid < 0xc000 and result.sm_lid > 0}

  - name: a RoCE port requires a GRH
    needs: [roce]
    steps:
      - {query_port: {}, expect: {link_layer: ethernet, flags: [grh_required]}}

  - name: the three GID queries agree
    description: ibv_query_gid(3), ibv_query_gid_ex(3) and ibv_query_gid_table(3)
    steps:
      - {query_gid: $port.gid_index, expect: {gid: $port.gid}}
      - query_gid_ex: $port.gid_index
        expect: {gid: $port.gid, gid_index: $port.gid_index, port_num: $port.port_num, gid_type: $port.gid_type}
        as: entry
      - query_gid_table: {}
        expect: {gid: $port.gid, gid_type: $port.gid_type, ndev_ifindex: $entry.ndev_ifindex}

  - name: a RoCE GID belongs to a network interface
    description: ibv_query_gid_ex(3)
    needs: [roce]
    steps:
      - {query_gid_ex: {}, expect: {ndev_ifindex: {not: 0}}}

  - name: the GID table ends where the port says
    description: ibv_query_gid(3)
    steps:
      - query_gid_ex: $port.gid_index
      - {query_gid: $port.gid_tbl_len, expect: {errno: {not: 0}}}
      - {query_gid_ex: $port.gid_tbl_len, expect: {errno: EINVAL}}

  - name: an empty GID entry reads as zero, or as no data
    description: ibv_query_gid_ex(3)
    needs: [roce]
    skip:
      - {when: port.gid_tbl_len < 128, reason: the GID table may be full}
    steps:
      - {query_gid: $(port.gid_tbl_len - 1), expect: {gid: "::"}}
      - {query_gid_ex: $(port.gid_tbl_len - 1), expect: {errno: ENODATA}}

  - name: a port that the device lacks has no GIDs
    description: ibv_query_gid_ex(3)
    use: [absent_port]
    steps:
      - query_gid_ex: $port.gid_index
      - {query_gid_ex: {port_num: $number}, expect: {errno: EINVAL}}

  - name: the GID queries refuse unknown flags
    description: ibv_query_gid_ex(3) and ibv_query_gid_table(3)
    steps:
      - query_gid_ex: $port.gid_index
      - query_gid_table: {}
      - {query_gid_ex: {flags: 0x80}, expect: {errno: EINVAL}}
      - {query_gid_table: {flags: 0x80}, expect: {errno: EINVAL}}

  - name: the GID table needs room for every valid entry, and no more
    description: ibv_query_gid_table(3)
    steps:
      - {query_gid_table: {}, as: all}
      - {query_gid_table: $all.num_entries, expect: {num_entries: $all.num_entries}}
      - {query_gid_table: $(all.num_entries - 1), expect: {errno: EINVAL}}

  - name: a P_Key is found at the index that it was read from
    description: ibv_query_pkey(3) and ibv_get_pkey_index(3)
    needs: [pkeys]
    steps:
      - {query_pkey: 0, expect: {assert: (result.pkey & 0x7fff) != 0}, as: first}
      - {get_pkey_index: $first.pkey, expect: {index: 0}}

  - name: a RoCE port has the default P_Key
    description: IBA annex A16
    needs: [roce]
    steps:
      - {query_pkey: 0, expect: {pkey: 0xffff}}
      - {get_pkey_index: 0x1234, expect: {index: -1}}

  - name: the P_Key table ends where the port says
    description: ibv_query_pkey(3)
    needs: [pkeys]
    steps:
      - query_pkey: $(port.pkey_tbl_len - 1)
      - {query_pkey: $port.pkey_tbl_len, expect: {errno: {not: 0}}}
