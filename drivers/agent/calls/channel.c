#include "drivers/agent/calls/channel.h"

#include "engine/base/alloc.h"
#include "engine/base/lines.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    FIRST_PRIVATE_FD = 20
};

struct mailbox {
    int thread;
    int bell;            /* an eventfd */
    json_object *unread; /* a list; NULL for the first thread, which reads the channel itself */
    json_object *early;  /* a request that was read before its turn */
    json_object *notes;  /* a list of those from other ends, oldest first */
    json_object *answer; /* the engine's own note */
    bool cancelled;
};

static struct {
    int in, out;
    struct line_reader reader;
    bool closed;
} channel;

static struct mailbox first_mailbox;
static _Thread_local struct mailbox *own = &first_mailbox;

static int make_private(int fd)
{
    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_PRIVATE_FD);

    if (fd > STDERR_FILENO)
        close(fd);
    return moved;
}

bool channel_open(int in, int out)
{
    own->notes = json_object_new_array();
    channel.in = make_private(in);
    channel.out = make_private(out);
    return channel.in >= 0 && channel.out >= 0;
}

int channel_fd(void)
{
    if (own->unread)
        return own->bell;
    return channel.closed ? -1 : channel.in;
}

void channel_send_line(const char *line)
{
    /* What the library printed must reach the supervisor before the reply does. */
    fflush(stdout);
    if (!write_all(channel.out, line, strlen(line)))
        channel.closed = true;
}

void channel_send(json_object *message)
{
    struct buffer line = {0};

    if (own->unread)
        json_object_object_add(message, "thread", json_object_new_int(own->thread));
    buffer_json_line(&line, message);
    channel_send_line(buffer_text(&line));
    buffer_free(&line);
    json_object_put(message);
}

json_object *misuse_reply(const char *why)
{
    json_object *reply = json_object_new_object();

    json_set_text(reply, "misuse", why);
    return reply;
}

void channel_read(void)
{
    if (own->unread)
        eventfd_read(own->bell, &(eventfd_t){0});
    else if (!lines_fill(&channel.reader, channel.in))
        channel.closed = true;
}

bool channel_closed(void)
{
    return channel.closed;
}

static json_object *next_message(void)
{
    json_object *message = own->early;

    own->early = NULL;
    if (message)
        return message;
    if (own->unread)
        return json_take_first(own->unread);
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

    while ((message = next_message()) && (is_note(message) || is_cancel(message)) &&
           !json_object_object_get_ex(message, "thread", NULL)) {
        if (is_cancel(message)) {
            own->cancelled = true;
            json_object_put(message);
        } else if (json_object_object_get_ex(message, "to", NULL)) {
            json_object_array_add(own->notes, message);
        } else {
            json_object_put(own->answer);
            own->answer = message;
        }
    }
    own->early = message;
    own->cancelled |= channel.closed;
}

json_object *channel_take_request(void)
{
    json_object_put(channel_take_answer());
    if (json_count(own->notes))
        json_object_array_del_idx(own->notes, 0, json_count(own->notes));
    own->cancelled = false;
    return own->early ? next_message() : NULL;
}

json_object *channel_take_note(void)
{
    sort_messages();
    return json_take_first(own->notes);
}

json_object *channel_take_answer(void)
{
    sort_messages();
    json_object *answer = own->answer;

    own->answer = NULL;
    return answer;
}

bool channel_cancelled(void)
{
    return own->cancelled;
}

struct mailbox *mailbox_new(int thread)
{
    const int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    if (bell < 0)
        return NULL;
    struct mailbox *mailbox = xcalloc(1, sizeof(*mailbox));

    *mailbox =
        (struct mailbox){thread, bell, json_object_new_array(), .notes = json_object_new_array()};
    return mailbox;
}

void mailbox_free(struct mailbox *mailbox)
{
    close(mailbox->bell);
    json_object_put(mailbox->unread);
    json_object_put(mailbox->early);
    json_object_put(mailbox->notes);
    json_object_put(mailbox->answer);
    free(mailbox);
}

void mailbox_adopt(struct mailbox *mailbox)
{
    own = mailbox;
}

void mailbox_put(struct mailbox *mailbox, json_object *message)
{
    json_object_object_del(message, "thread");
    json_object_array_add(mailbox->unread, message);
}

void mailbox_ring(const struct mailbox *mailbox)
{
    eventfd_write(mailbox->bell, 1);
}

bool channel_is_first_thread(void)
{
    return own == &first_mailbox;
}
