/* The events around a library call as text, much as C would write the call. */
#ifndef RDMASPEC_RUN_TRACE_RENDER_H
#define RDMASPEC_RUN_TRACE_RENDER_H

#include "engine/base/lines.h"

/* "function(name=value, ...)", from a `call` event. */
void render_call(struct buffer *out, const json_object *event);
/* " = result ERRNO -> name=value, ...", from a `return` event. */
void render_return(struct buffer *out, const json_object *event);

#endif
