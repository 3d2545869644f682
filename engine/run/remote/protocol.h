/* Values to and from the JSON of the agent protocol. */
#ifndef RDMASPEC_RUN_REMOTE_PROTOCOL_H
#define RDMASPEC_RUN_REMOTE_PROTOCOL_H

#include "engine/base/lines.h"
#include "engine/spec/load/value.h"

/* {"KIND": "NAME"}, where KIND is "agent" or "call". */
json_object *protocol_request(const char *kind, const char *name);

/* Whether it is a note for the engine itself, whose sender waits for the answer. */
bool protocol_is_question(const json_object *message);

json_object *value_to_json(const struct value *value);

/* Members that the table lacks are left out. */
const struct value *value_from_json(struct arena *arena, const struct field_def *field,
                                    json_object *json);

#endif
