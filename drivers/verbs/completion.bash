# shellcheck shell=bash

_rdmaspec_values__device() {
    ls /sys/class/infiniband
}
