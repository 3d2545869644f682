# What the libfabric specs assume of a provider unless its own profile says otherwise.
rdmaspec: 2
profile:
  name: libfabric
  driver: fabric
  values:
    # Where the man pages can be read in two ways, either passes. True asks for the stricter one.
    strict_reading: false
    # How long a forbidden operation may take to complete in error.
    error_wait: 5s
    # How long RMA of no bytes may take. Shorter where it is known to hang.
    empty_rma_wait: 10s
    # Whether the device's tx_bytes counts all traffic, even within one host.
    counts_bytes: false
    # Whether 512 MiB take so long that they are left to the slow tests.
    slow_in_bulk: false
