/* Where this supervisor is, so that the engine can choose addresses that other hosts reach. */
#ifndef RDMASPEC_SUPERVISOR_LOCALITY_H
#define RDMASPEC_SUPERVISOR_LOCALITY_H

#include <json-c/json.h>

/* The `host` of docs/protocol.md, but for its `lock`. The caller owns it. */
json_object *locality_describe(void);

#endif
