/* The worker's tables as JSON, for the engine. */
#ifndef RDMASPEC_AGENT_TABLES_DESCRIBE_H
#define RDMASPEC_AGENT_TABLES_DESCRIBE_H

#include <json-c/json.h>

/* The caller owns it. A mistake in the tables aborts, which stops the build. */
json_object *describe_driver(void);

#endif
