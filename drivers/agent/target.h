/* Answers about the machine: its targets, and the facts about the one that is open. */
#ifndef RDMASPEC_AGENT_TARGET_H
#define RDMASPEC_AGENT_TARGET_H

#include "drivers/agent/table.h"

#include <json-c/json.h>

/* The facts that every driver has. */
extern const struct field host_facts[];

/* Each takes the protocol's request and gives its reply. */
json_object *answer_targets(json_object *request);
json_object *answer_facts(json_object *request);

#endif
