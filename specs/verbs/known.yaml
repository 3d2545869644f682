# Known defects, one fixture each. A test that meets one names it in `use`.
rdmaspec: 1
fixtures:
  placeholder: {}
