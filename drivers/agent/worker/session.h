/* One case, from `begin` to the last stage of its teardown. */
#ifndef RDMASPEC_AGENT_WORKER_SESSION_H
#define RDMASPEC_AGENT_WORKER_SESSION_H

#include <json-c/json.h>
#include <stdbool.h>

/* Each takes the protocol's request and gives its reply. */
json_object *answer_begin(json_object *request);
json_object *answer_teardown(json_object *request);

/* Whether the target is open, so that steps may run. */
bool session_is_open(void);

/* Drives the library. False if it needs no driving. */
bool session_progress(void);

#endif
