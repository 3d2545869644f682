/* The worker's tables as JSON, for the engine. */
#ifndef RDMASPEC_AGENT_TABLES_DESCRIBE_H
#define RDMASPEC_AGENT_TABLES_DESCRIBE_H

#include "engine/base/description.h"

/* The caller frees it. A mistake in the tables aborts, which stops the build. */
char *describe_driver(struct description_hash *hash);

#endif
