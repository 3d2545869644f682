#include "drivers/agent/calls/channel.h"

#include "engine/base/lines.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FIRST_PRIVATE_FD = 20
};

static struct {
    int in, out;
    struct line_reader reader;
    json_object *early;  /* a request that was read before its turn */
    json_object *notes;  /* a list of those from other ends, oldest first */
    json_object *answer; /* the engine's own note */
    bool cancelled, closed;
} channel;

static int make_private(int fd)
{
    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_PRIVATE_FD);

    if (fd > STDERR_FILENO)
        close(fd);
    return moved;
}

bool channel_open(int in, int out)
{
    channel.notes = json_object_new_array();
    channel.in = make_private(in);
    channel.out = make_private(out);
    return channel.in >= 0 && channel.out >= 0;
}

int channel_fd(void)
{
    return channel.closed ? -1 : channel.in;
}

void channel_send(json_object *message)
{
    /* What the library printed must reach the supervisor before the reply does. */
    fflush(stdout);
    if (!write_json_line(channel.out, message))
        channel.closed = true;
    json_object_put(message);
}

void channel_read(void)
{
    if (!lines_fill(&channel.reader, channel.in))
        channel.closed = true;
}

bool channel_closed(void)
{
    return channel.closed;
}

static json_object *next_message(void)
{
    json_object *message = channel.early;

    channel.early = NULL;
    if (message)
        return message;
    const char *line = lines_next(&channel.reader);

    if (!line)
        return NULL;
    message = parse_json_line(line);
    return message ? message : json_object_new_object();
}

static bool is_note(const json_object *message)
{
    return json_object_object_get_ex(message, "note", NULL);
}

static bool is_cancel(const json_object *message)
{
    const char *call = json_text_at(message, "call");

    return call && strcmp(call, "cancel") == 0;
}

/* Files what has come for the running request. */
static void sort_messages(void)
{
    json_object *message;

    while ((message = next_message()) && (is_note(message) || is_cancel(message))) {
        if (is_cancel(message)) {
            channel.cancelled = true;
            json_object_put(message);
        } else if (json_object_object_get_ex(message, "to", NULL)) {
            json_object_array_add(channel.notes, message);
        } else {
            json_object_put(channel.answer);
            channel.answer = message;
        }
    }
    channel.early = message;
    channel.cancelled |= channel.closed;
}

json_object *channel_take_request(void)
{
    json_object_put(channel_take_answer());
    if (json_count(channel.notes))
        json_object_array_del_idx(channel.notes, 0, json_count(channel.notes));
    channel.cancelled = false;
    return channel.early ? next_message() : NULL;
}

json_object *channel_take_note(void)
{
    sort_messages();
    if (!json_count(channel.notes))
        return NULL;
    json_object *message = json_object_get(json_object_array_get_idx(channel.notes, 0));

    json_object_array_del_idx(channel.notes, 0, 1);
    return message;
}

json_object *channel_take_answer(void)
{
    sort_messages();
    json_object *answer = channel.answer;

    channel.answer = NULL;
    return answer;
}

bool channel_cancelled(void)
{
    return channel.cancelled;
}
