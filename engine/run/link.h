/* The connection to one supervisor. Sending never blocks, so every deadline holds. */
#ifndef RDMASPEC_RUN_LINK_H
#define RDMASPEC_RUN_LINK_H

#include "engine/base/lines.h"

#include <sys/types.h>

/* Zeroed, it is closed. */
struct link {
    bool open;
    bool ended; /* nothing more will come */
    int to_fd;
    int from_fd;
    int error_fd;
    pid_t pid; /* of the supervisor or launcher, which leads its own session; or 0 */
    struct line_reader reader;
    struct buffer outbox;
    struct buffer noise; /* the end of what it wrote that is not the protocol */
    const char *fault;   /* why the engine has given it up, or NULL */
    unsigned int greetings;
    /* These are for a link that can be cut. */
    struct pulse *pulse;
    int64_t silence_limit;
    int64_t heard_at;
    int64_t pinged_at; /* 0 unless an answer is due */
};

/* NULL, or the reason for failure, which the caller frees. */
char *link_spawn(struct link *link, const char *const *argv, bool is_launcher);
/* Takes ownership of the socket. */
void link_adopt(struct link *link, int socket);

/* Sends a line that is not the protocol, before the greeting. */
void link_send_text(struct link *link, const char *text);

/* From now on, each end gives up if the other is silent for about so long. */
void link_expect_cuts(struct link *link, int64_t silence_limit);

/*
 * For a wait in which the supervisor is free to answer: pings it if it has been quiet, and ends
 * the link if it stays so. Gives when to call again, or `deadline` if that is sooner.
 */
int64_t link_probe(struct link *link, int64_t deadline);

/* Whether what it wrote last is a prompt for a password. */
bool link_wants_password(const struct link *link);

/* Takes ownership of the message. */
void link_send(struct link *link, json_object *message);

/* The next message that has already come, or NULL. The caller owns it. */
json_object *link_take(struct link *link);

/* Moves bytes both ways, until some have come, the deadline passes or the run is interrupted. */
void links_wait(struct link *const *links, size_t count, int64_t deadline);

/* Waits for a message. NULL if the link ends first, and as links_wait returns. */
json_object *link_receive(struct link *link, int64_t deadline);

/* Ends its input, so that it starts to clean up. */
void link_hang_up(struct link *link);
/* Waits until it has. */
void link_close(struct link *link);
void link_close_by(struct link *link, int64_t deadline);
/* Closes it without patience. Gives how it ended and its last words, which the caller frees. */
char *link_abandon(struct link *link);

#endif
