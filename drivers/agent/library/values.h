/* A call's arguments and result, read from memory into the typed forms of docs/protocol.md. */
#ifndef RDMASPEC_AGENT_LIBRARY_VALUES_H
#define RDMASPEC_AGENT_LIBRARY_VALUES_H

#include "drivers/sdk/library.h"

#include <json-c/json.h>

struct invocation {
    const struct signature *signature;
    const struct c_argument *arguments;
    struct c_argument result;
};

/* The caller owns each, and NULL stands for a null pointer. */
json_object *values_of_parameter(const struct invocation *invocation, size_t index);
json_object *values_of_output(const struct invocation *invocation, size_t index);
json_object *values_of_result(const struct invocation *invocation, const struct c_value *row);
/* A parameter that the call is yet to fill. */
json_object *values_of_room(const struct invocation *invocation, size_t index);

#endif
