/* What a request's `settings` say: the driver's options, and whether to trace. */
#ifndef RDMASPEC_AGENT_WORKER_SETTINGS_H
#define RDMASPEC_AGENT_WORKER_SETTINGS_H

#include <json-c/json.h>

/* They hold until the next call, and the request is kept as long. NULL withdraws them. */
void settings_adopt(json_object *request);

#endif
