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
