#include "engine/package/commit.h"

#ifndef SOURCE_COMMIT
#define SOURCE_COMMIT "unknown"
#endif

const char source_commit[] = SOURCE_COMMIT;
