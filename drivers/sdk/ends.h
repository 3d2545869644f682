/*
 * Two-ended operations. Every end runs the operation's function at the same time, each as a
 * coroutine that gives way only inside a wait. The two ends of a link may be in one agent or on
 * different hosts, and talk in notes, which the engine carries in order and does not read.
 * If one end fails, the others are cancelled; the worst outcome of any end counts.
 */
#ifndef RDMASPEC_SDK_ENDS_H
#define RDMASPEC_SDK_ENDS_H

#include "drivers/sdk/table.h"

#include <json-c/json.h>

struct object *end_object(const struct call *call);
/* 0 for the first end (`from`), 1 for the second. */
unsigned int end_side(const struct call *call);
/* Lists of ends make several links. */
unsigned int end_link(const struct call *call);
unsigned int end_link_count(const struct call *call);

/* Takes ownership of the note, a JSON object. */
void end_tell(struct call *call, json_object *note);

/* Each gives the other end's next note, valid until this end takes another. */

/* NULL if none has come. Notes arrive only during wait_turn. */
json_object *end_heard(struct call *call);
/* Waits; NULL if the step is cancelled. */
json_object *end_hear(struct call *call);
/* One round: tell, then hear. */
json_object *end_exchange(struct call *call, json_object *note);

/* Bytes in a note, such as an address. Reading gives their number, or 0 if absent or too long. */
void note_put_bytes(json_object *note, const char *key, const void *bytes, size_t length);
size_t note_bytes(const json_object *note, const char *key, void *bytes, size_t capacity);

#endif
