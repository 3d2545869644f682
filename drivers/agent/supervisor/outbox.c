#include "drivers/agent/supervisor/outbox.h"

#include <errno.h>
#include <unistd.h>

void outbox_add_line(struct outbox *outbox, const char *line)
{
    buffer_puts(&outbox->pending, line);
    buffer_putc(&outbox->pending, '\n');
}

void outbox_add(struct outbox *outbox, json_object *message)
{
    buffer_json_line(&outbox->pending, message);
    json_object_put(message);
}

void outbox_add_event(struct outbox *outbox, const char *kind, const char *text)
{
    json_object *event = json_object_new_object();

    json_set_text(event, "event", kind);
    json_set_text(event, "text", text);
    outbox_add(outbox, event);
}

bool outbox_flush(struct outbox *outbox)
{
    if (outbox->pending.length == 0)
        return true;
    const ssize_t written = write(outbox->fd, outbox->pending.bytes, outbox->pending.length);

    if (written >= 0) {
        buffer_drop_front(&outbox->pending, (size_t)written);
    } else if (errno != EAGAIN && errno != EINTR) {
        buffer_truncate(&outbox->pending, 0);
        return false;
    }
    return true;
}
