/* The worker's connection to the engine. */
#ifndef RDMASPEC_AGENT_CALLS_CHANNEL_H
#define RDMASPEC_AGENT_CALLS_CHANNEL_H

#include <json-c/json.h>
#include <stdbool.h>

/* Moves the two descriptors to where neither a library nor a child will meet them. */
bool channel_open(int in, int out);
int channel_fd(void);

/* Takes ownership of the message. */
void channel_send(json_object *message);
/* The same as text, with its newline, and for no thread. */
void channel_send_line(const char *line);

/* The reply to a request that cannot be understood or carried out. */
json_object *misuse_reply(const char *why);

/* Reads once; the descriptor must be readable. The end of input cancels what is running. */
void channel_read(void);
bool channel_closed(void);

/*
 * The next request, which the caller owns; NULL if none has come. A line that is not a JSON
 * object gives an empty one. From here on, nothing counts as cancelled.
 */
json_object *channel_take_request(void);

/*
 * While a request runs: the next note from another end, and the engine's answer to a question. The
 * caller owns them. Each is NULL if there is none, and notices `cancel`.
 */
json_object *channel_take_note(void);
json_object *channel_take_answer(void);
bool channel_cancelled(void);

/*
 * The first thread takes whatever names a `thread` as a request, and puts it in that one's mailbox.
 * Once a thread has adopted its own, the functions above read that, and send under its number.
 */
struct mailbox *mailbox_new(int thread); /* NULL, with errno, if there is no descriptor for it */
void mailbox_free(struct mailbox *mailbox);
void mailbox_adopt(struct mailbox *mailbox);
/* Takes ownership of the message. */
void mailbox_put(struct mailbox *mailbox, json_object *message);
/* Makes its thread's channel_fd readable. */
void mailbox_ring(const struct mailbox *mailbox);
bool channel_is_first_thread(void);

#endif
