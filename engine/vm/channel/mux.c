#include "engine/vm/channel/mux.h"

#include "engine/base/buffer.h"
#include "engine/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    CHUNK = 32 * 1024,
    /* Past this backlog a source is not read, so that a flood costs bounded memory. */
    BACKLOG_LIMIT = 16 * 1024 * 1024,
};

enum frame_kind {
    FRAME_OPEN,
    FRAME_DATA,
    FRAME_END,
};

struct frame {
    int64_t stream;
    uint32_t kind;
    uint32_t length;
};

struct stream {
    int64_t id;
    int fd;
    struct buffer backlog;
    bool sent_end;
    bool got_end;
    bool passed_end;
};

struct mux {
    int channel;
    int arrivals;
    mux_accept *accept;
    struct buffer incoming;
    struct buffer outgoing;
    struct stream *streams;
    size_t count;
    int64_t next_id;
};

union descriptor_space {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

bool send_descriptor(int socket, const char *text, int fd)
{
    union descriptor_space space = {.bytes = {0}};
    struct iovec data = {.iov_base = (char *)text, .iov_len = strlen(text)};
    const struct msghdr message = {
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = &space, .msg_controllen = sizeof(space)};

    space.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(fd)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&space.header), &fd, sizeof(fd));
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) == (ssize_t)data.iov_len;
}

static bool would_block(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static void put_frame(struct mux *mux, int64_t id, enum frame_kind kind, const char *bytes,
                      size_t length)
{
    const struct frame frame = {.stream = id, .kind = kind, .length = length};

    buffer_add(&mux->outgoing, (const char *)&frame, sizeof(frame));
    buffer_add(&mux->outgoing, bytes, length);
}

static void add_stream(struct mux *mux, int64_t id, int fd)
{
    mux->streams = xrealloc(mux->streams, mux->count + 1, sizeof(*mux->streams));
    mux->streams[mux->count++] = (struct stream){.id = id, .fd = fd};
}

static void drop_stream(struct mux *mux, struct stream *stream)
{
    close(stream->fd);
    buffer_free(&stream->backlog);
    *stream = mux->streams[--mux->count];
}

static void take_arrival(struct mux *mux)
{
    union descriptor_space space;
    char byte;
    struct iovec data = {.iov_base = &byte, .iov_len = 1};
    struct msghdr message = {
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = &space, .msg_controllen = sizeof(space)};
    int fd;

    if (TEMP_FAILURE_RETRY(recvmsg(mux->arrivals, &message, MSG_CMSG_CLOEXEC)) <= 0) {
        mux->arrivals = -1;
    } else if (CMSG_FIRSTHDR(&message)) {
        memcpy(&fd, CMSG_DATA(&space.header), sizeof(fd));
        add_stream(mux, mux->next_id, fd);
        put_frame(mux, mux->next_id++, FRAME_OPEN, "", 0);
    }
}

static void accept_stream(struct mux *mux, int64_t id)
{
    int ends[2];

    if (!mux->accept || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        put_frame(mux, id, FRAME_END, "", 0);
        return;
    }
    add_stream(mux, id, ends[0]);
    mux->accept(ends[1]);
    close(ends[1]);
}

static void take_frame(struct mux *mux, const struct frame *frame, const char *bytes)
{
    if (frame->kind == FRAME_OPEN)
        accept_stream(mux, frame->stream);
    for (size_t i = 0; i < mux->count; i++) {
        struct stream *stream = &mux->streams[i];

        if (stream->id == frame->stream) {
            buffer_add(&stream->backlog, bytes, frame->length);
            stream->got_end |= frame->kind == FRAME_END;
        }
    }
}

/* False when the channel has ended, or carries what no mux has sent. */
static bool read_channel(struct mux *mux)
{
    char chunk[CHUNK];
    const ssize_t length = read(mux->channel, chunk, sizeof(chunk));
    struct frame frame;
    size_t taken = 0;

    if (length <= 0)
        return length < 0 && would_block();
    buffer_add(&mux->incoming, chunk, length);
    while (mux->incoming.length - taken >= sizeof(frame)) {
        memcpy(&frame, mux->incoming.bytes + taken, sizeof(frame));
        if (frame.length > CHUNK || frame.kind > FRAME_END)
            return false;
        if (mux->incoming.length - taken < sizeof(frame) + frame.length)
            break;
        take_frame(mux, &frame, mux->incoming.bytes + taken + sizeof(frame));
        taken += sizeof(frame) + frame.length;
    }
    buffer_drop_front(&mux->incoming, taken);
    return true;
}

static void write_channel(struct mux *mux)
{
    if (mux->outgoing.length == 0)
        return;
    const ssize_t written = write(mux->channel, mux->outgoing.bytes, mux->outgoing.length);

    if (written > 0)
        buffer_drop_front(&mux->outgoing, written);
}

static void read_stream(struct mux *mux, struct stream *stream)
{
    char chunk[CHUNK];
    const ssize_t length = recv(stream->fd, chunk, sizeof(chunk), MSG_DONTWAIT);

    if (length > 0) {
        put_frame(mux, stream->id, FRAME_DATA, chunk, length);
    } else if (length == 0 || !would_block()) {
        put_frame(mux, stream->id, FRAME_END, "", 0);
        stream->sent_end = true;
    }
}

static void write_stream(struct stream *stream)
{
    struct buffer *backlog = &stream->backlog;

    if (backlog->length > 0) {
        const ssize_t written =
            send(stream->fd, backlog->bytes, backlog->length, MSG_DONTWAIT | MSG_NOSIGNAL);

        if (written > 0)
            buffer_drop_front(backlog, written);
        else if (!would_block())
            buffer_truncate(backlog, 0);
    }
    if (backlog->length == 0 && stream->got_end && !stream->passed_end) {
        shutdown(stream->fd, SHUT_WR);
        stream->passed_end = true;
    }
}

static struct pollfd watch(int fd, bool reads, bool writes)
{
    return (struct pollfd){.fd = reads || writes ? fd : -1,
                           .events = (reads ? POLLIN : 0) | (writes ? POLLOUT : 0)};
}

/* Fills one entry for each stream, then one for the channel and one for the arrivals. */
static void wait_for_work(const struct mux *mux, struct pollfd *ready)
{
    const bool may_send = mux->outgoing.length < BACKLOG_LIMIT;
    bool may_receive = true;

    for (size_t i = 0; i < mux->count; i++) {
        const struct stream *stream = &mux->streams[i];

        ready[i] = watch(stream->fd, may_send && !stream->sent_end, stream->backlog.length > 0);
        may_receive &= stream->backlog.length < BACKLOG_LIMIT;
    }
    ready[mux->count] = watch(mux->channel, may_receive, mux->outgoing.length > 0);
    ready[mux->count].fd = mux->channel;
    ready[mux->count + 1] = watch(mux->arrivals, true, false);
    poll(ready, mux->count + 2, -1);
}

static bool run_once(struct mux *mux)
{
    const size_t count = mux->count;
    struct pollfd *ready = xcalloc(count + 2, sizeof(*ready));

    wait_for_work(mux, ready);
    for (size_t i = 0; i < count; i++)
        if ((ready[i].revents & ~POLLOUT) && !mux->streams[i].sent_end)
            read_stream(mux, &mux->streams[i]);
    if (ready[count + 1].revents)
        take_arrival(mux);
    const bool open = !(ready[count].revents & ~POLLOUT) || read_channel(mux);

    free(ready);
    write_channel(mux);
    for (size_t i = mux->count; i-- > 0;) {
        write_stream(&mux->streams[i]);
        if (mux->streams[i].sent_end && mux->streams[i].passed_end)
            drop_stream(mux, &mux->streams[i]);
    }
    return open;
}

void mux_run(int channel, int arrivals, mux_accept *accept)
{
    /* A guest that was restored from a snapshot may still know the ids of an earlier run. */
    struct mux mux = {
        .channel = channel, .arrivals = arrivals, .accept = accept, .next_id = clock_now()};

    fcntl(channel, F_SETFL, O_NONBLOCK);
    while (run_once(&mux) && (mux.accept || mux.arrivals >= 0 || mux.count > 0))
        continue;
    while (mux.count > 0)
        drop_stream(&mux, &mux.streams[0]);
    free(mux.streams);
    buffer_free(&mux.incoming);
    buffer_free(&mux.outgoing);
}
