/* What workers print. A zeroed capture is empty. */
#ifndef RDMASPEC_SUPERVISOR_CAPTURE_H
#define RDMASPEC_SUPERVISOR_CAPTURE_H

#include "engine/base/buffer.h"

#include <stdbool.h>

struct capture {
    struct buffer recent; /* of both streams */
    struct buffer stray;  /* the start of the standard output that has not been reported */
};

/* Takes what a non-blocking descriptor holds now. False at its end. */
bool capture_read(struct capture *capture, int fd, bool is_stdout);

/* The last 64 KiB, valid until the capture changes. */
const char *capture_text(const struct capture *capture);

#endif
