/* Values to and from the JSON of the agent protocol. */
#ifndef RDMASPEC_RUN_REMOTE_PROTOCOL_H
#define RDMASPEC_RUN_REMOTE_PROTOCOL_H

#include "engine/base/lines.h"
#include "engine/spec/steps/action.h"

/* {"KIND": "NAME"}, where KIND is "agent" or "call". */
json_object *protocol_request(const char *kind, const char *name);

/* The request that carries it out, without any ends. */
json_object *protocol_action(const struct action *action);

/* Whether it says that a step of a series went as foreseen, so that more outcomes are to come. */
bool protocol_is_foreseen(const json_object *message);

/* Whether it is a note for the engine itself, whose sender waits for the answer. */
bool protocol_is_question(const json_object *message);

json_object *value_to_json(const struct value *value);

/* Members that the table lacks are left out. */
const struct value *value_from_json(struct arena *arena, const struct field_def *field,
                                    json_object *json);

#endif
