/* Lines on their way out through a non-blocking descriptor, so that a slow reader stalls nobody. */
#ifndef RDMASPEC_SUPERVISOR_OUTBOX_H
#define RDMASPEC_SUPERVISOR_OUTBOX_H

#include "engine/base/lines.h"

struct outbox {
    int fd;
    struct buffer pending;
};

void outbox_add_line(struct outbox *outbox, const char *line);
/* Takes ownership of the message. */
void outbox_add(struct outbox *outbox, json_object *message);
/* Adds {"event":KIND,"text":TEXT}. */
void outbox_add_event(struct outbox *outbox, const char *kind, const char *text);

/* Writes what fits. False if the reader has gone, and then the rest is dropped. */
bool outbox_flush(struct outbox *outbox);

#endif
