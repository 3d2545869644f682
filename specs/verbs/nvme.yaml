rdmaspec: 2
driver: verbs
description: >
  NVMe over fabrics, as a client in the kernel. It uses what no program can: fast registration, the
  invalidation of such a region, and the kernel's own queues.
peers: [client, server]
serial: true
needs: [rc, rdma_cm]
skip:
  - {when: env.RDMASPEC_GUEST != '1' or server.env.RDMASPEC_GUEST != '1', reason: "a disk is only exported in the guest: use --vm"}
timeout: 60s
# The client does everything, so that the disk is detached before its export is undone.
macros:
  export:
    args: {inline: 4096, anyone: 1}
    steps:
      - {exec: [test, -d, /sys/module/nvme_rdma, -a, -d, /sys/module/nvmet_rdma], as: loaded, expect: {exit: [0, 1]}}
      - {skip: "load nvme_rdma and nvmet_rdma with --vm-setup", when: loaded.exit == 1}
      - {exec: [ip, -o, -4, address, show, dev, $server.port.netdev], as: shown}
      - let: {address: "$(capture(shown.stdout, 'inet ([0-9.]+)'))"}
      - exec:
          argv:
            - sh
            - -ec
            - |
              cd "$$0"
              mkdir store config
              # A file of an overlay has no block size.
              mount -t tmpfs none store
              truncate -s 8M store/disk
              mount -t configfs none config
              cd config/nvmet
              mkdir -p subsystems/rdmaspec/namespaces/1 ports/1
              echo "$$3" >subsystems/rdmaspec/attr_allow_any_host
              echo "$$0/store/disk" >subsystems/rdmaspec/namespaces/1/device_path
              echo 1 >subsystems/rdmaspec/namespaces/1/buffered_io
              echo 1 >subsystems/rdmaspec/namespaces/1/enable
              cd ports/1
              echo rdma >addr_trtype
              echo ipv4 >addr_adrfam
              echo "$$1" >addr_traddr
              echo 4420 >addr_trsvcid
              echo "$$2" >param_inline_data_size
              ln -s "$$0/config/nvmet/subsystems/rdmaspec" subsystems/
            - $client.folder.path
            - $address
            - $inline
            - $anyone
          undo:
            - sh
            - -c
            - |
              cd "$$0/config/nvmet" || exit
              rm -f ports/1/subsystems/rdmaspec
              rmdir ports/1 subsystems/rdmaspec/namespaces/1 subsystems/rdmaspec
              cd /
              umount "$$0/config" "$$0/store"
            - $client.folder.path
  attach:
    args: {expect: {exit: 0}}
    steps:
      - {exec: [ip, -o, -4, address, show, dev, $client.port.netdev], as: own}
      - exec:
          argv:
            - bash
            - -c
            - echo "transport=rdma,nqn=rdmaspec,trsvcid=4420,nr_io_queues=1,queue_size=32,traddr=$$0,host_traddr=$$1" >/dev/nvme-fabrics
            - $address
            - "$(capture(own.stdout, 'inet ([0-9.]+)'))"
          env: {LC_ALL: C}
          undo: [sh, -c, 'for name in $$(grep -slx rdmaspec /sys/class/nvme/*/subsysnqn); do echo 1 >"$${name%/*}/delete_controller"; done']
        expect: $expect
  find_disk:
    steps:
      - repeat: forever
        steps:
          - {exec: [sh, -c, 'grep -slx rdmaspec /sys/block/nvme*n1/device/subsysnqn'], as: found, expect: {exit: [0, 1, 2]}}
        until: found.exit == 0
        within: 10s
      - let: {disk: "/dev/$(capture(found.stdout, '(nvme[0-9]+n1)'))"}
  # The file behind the disk tells a bad write from a bad read.
  write_and_read:
    args: {size: ~, count: 16}
    steps:
      - exec: [dd, if=/dev/urandom, of=$client.folder.path/sent, bs=$size, count=$count, iflag=fullblock]
      - exec: [dd, if=$client.folder.path/sent, of=$disk, bs=$size, oflag=direct, conv=fsync]
      - exec: [cmp, -n, $(size * count), $client.folder.path/sent, $client.folder.path/store/disk]
      - exec: [dd, if=$disk, of=$client.folder.path/back, bs=$size, count=$count, iflag=direct]
      - exec: [cmp, $client.folder.path/sent, $client.folder.path/back]
resources:
  client.folder: {type: tmpdir}
tests:
  - name: blocks are written and read intact
    matrix:
      inline: [0, 16384]
    steps:
      - call: {macro: export, inline: $inline}
      - call: attach
      - call: find_disk
      # Within the command, in one page of a region, and in many.
      - call: {macro: write_and_read, size: 4096, count: 80}
      - call: {macro: write_and_read, size: 20480}
      - call: {macro: write_and_read, size: 1048576, count: 2}

  - name: blocks are intact after the controller has been reset
    steps:
      - call: export
      - call: attach
      - call: find_disk
      - call: {macro: write_and_read, size: 65536}
      - exec: [sh, -c, 'echo 1 >$$(dirname $$(grep -slx rdmaspec /sys/class/nvme/*/subsysnqn))/reset_controller']
      - call: {macro: write_and_read, size: 65536}

  - name: a host that is refused leaves the next one unharmed
    steps:
      - call: {macro: export, anyone: 0}
      - call: {macro: attach, expect: {exit: 1, stderr: {contains: Input/output error}}}
      - {exec: [sh, -c, 'echo 1 >"$$0/config/nvmet/subsystems/rdmaspec/attr_allow_any_host"', $client.folder.path]}
      - call: attach
      - call: find_disk
      - call: {macro: write_and_read, size: 65536}
