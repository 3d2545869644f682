/* Answers about the machine: its targets, and the facts about the one that is open. */
#ifndef RDMASPEC_AGENT_WORKER_TARGET_H
#define RDMASPEC_AGENT_WORKER_TARGET_H

#include <json-c/json.h>

/* Each takes the protocol's request and gives its reply. */
json_object *answer_targets(json_object *request);
json_object *answer_facts(json_object *request);

#endif
