# Known defects are in the profiles. This gives a lab's own tests the fixtures that name them.
rdmaspec: 2
include: [../profiles/soft-roce.yaml]
