/* What may name an axis, a peer, a resource or a result. */
#ifndef RDMASPEC_SPEC_LOAD_NAME_H
#define RDMASPEC_SPEC_LOAD_NAME_H

#include "engine/spec/load/value.h"

bool is_name_byte(char byte);
/* The length of the run of such bytes, and of dots between them, that starts the text. */
size_t dotted_length(const char *text);
/* The length of the name that starts the text, such as `server.buf.rkey`; 0 if none does. */
size_t dotted_name_length(const char *text);
/* Whether the text can name an axis, a peer, a resource or a result. */
bool is_name(const char *text);
/* Complains unless it is a name. `what` is as in "an axis". */
bool check_name(const struct value *name, const char *what, struct problems *problems);

#endif
