/* Values to and from the JSON of the agent protocol. */
#ifndef RDMASPEC_RUN_WIRE_H
#define RDMASPEC_RUN_WIRE_H

#include "engine/base/lines.h"
#include "engine/spec/value.h"

/* {"KIND": "NAME"}, where KIND is "agent" or "call". */
json_object *wire_request(const char *kind, const char *name);

json_object *wire_from_value(const struct value *value);

/* Members that the table lacks are left out. */
const struct value *wire_to_value(struct arena *arena, const struct field_def *field,
                                  json_object *json);

#endif
