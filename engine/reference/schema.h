/* A JSON Schema (draft 7) of spec files. It accepts all that `check` does, and somewhat more. */
#ifndef RDMASPEC_REFERENCE_SCHEMA_H
#define RDMASPEC_REFERENCE_SCHEMA_H

#include <json-c/json.h>

/* The caller owns it. */
json_object *schema_build(void);

#endif
