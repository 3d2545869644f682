/*
 * What a driver fills in to get `traffic`. It posts and polls; the shared code decides what to
 * post, and judges what comes back.
 */
#ifndef RDMASPEC_SDK_TRANSPORT_H
#define RDMASPEC_SDK_TRANSPORT_H

#include "drivers/sdk/call.h"
#include "drivers/sdk/ends.h"
#include "drivers/sdk/memory.h"

enum traffic_op {
    TRAFFIC_SEND,
    TRAFFIC_WRITE,
    TRAFFIC_WRITEDATA,
    TRAFFIC_READ,
    TRAFFIC_TSEND, /* a transport sees it as TRAFFIC_SEND, with `tagged` */
};

/* One end's part. In a ping-pong, each end is both. */
struct role {
    enum traffic_op op;
    bool initiator;
    bool target;
    bool tagged;
    bool threaded; /* several threads post and poll at once */
};

/* What one end can do. */
struct traits {
    size_t max_size;
    size_t inject_size;
    size_t prefix;           /* bytes before each sent or received message that the library owns */
    size_t send_depth;       /* SIZE_MAX if a full queue answers POST_BUSY */
    size_t receive_depth;    /* of receive_queue */
    size_t completion_depth; /* SIZE_MAX if the library prevents an overrun */
    uint64_t data_mask;      /* the bits of immediate data that it carries */
    uint64_t tag_mask;       /* the same of a tag; 0 if it has none */
    const void *receive_queue; /* ends that have the same one get each other's messages */
    bool injects;
    bool reliable;
    bool ordered;            /* sends take receives in order */
    bool completes_in_order; /* at the initiator */
    bool holds_unexpected;   /* a message may come before there is room for it */
    bool data_takes_receive; /* as a send does */
    bool pins_memory;
};

/* The context of every request begins with this many bytes that are the transport's. */
enum {
    CONTEXT_ROOM = 112
};

struct request {
    void *context;
    unsigned char *bytes; /* with `prefix` bytes of room before them */
    size_t size;
    uint64_t remote_offset;
    uint64_t data;
    uint64_t tag; /* a receive takes just that one */
    bool inject;
    bool last;
};

enum posted {
    POST_PENDING, /* a completion will come */
    POST_DONE,    /* none will */
    POST_BUSY,
    POST_FAILED, /* the call says why */
};

struct completion {
    void *context; /* not read for immediate data that took no receive */
    size_t length; /* without the prefix */
    uint64_t data;
    uint64_t tag;
    bool incoming;
    bool has_length;
    bool has_data;
    bool has_tag;
};

struct flow;

/* `self` is `size` zeroed bytes for each end. */
struct transport {
    size_t size;
    /* Looks at end_object(), and adds to `hello` what the other end's `meet` needs. */
    bool (*open)(struct call *call, void *self, const struct role *role, struct traits *traits,
                 json_object *hello);
    bool (*meet)(struct call *call, void *self, const json_object *hello);
    /* Registers the buffers, and adds to `keys` what the other end's `take_keys` needs. */
    bool (*expose)(struct call *call, void *self, const struct memory *memory, json_object *keys);
    bool (*take_keys)(struct call *call, void *self, const json_object *keys);

    enum posted (*post)(struct call *call, void *self, const struct request *request);
    enum posted (*post_receive)(struct call *call, void *self, const struct request *request);
    /* Hands what is in the queues of those directions to traffic_completed. */
    bool (*poll)(struct call *call, void *self, struct flow *flow, bool outgoing, bool incoming);

    /* Takes back receives that lost messages left behind. False if they stay posted. */
    bool (*withdraw)(struct call *call, void *self, void *const *contexts, size_t count);
    /* Undoes as much as was done, also after a failure. */
    bool (*close)(struct call *call, void *self);
};

/* An operation's `run`. */
bool traffic_run(struct call *call, const struct transport *transport);

/* The completion may be that of any end in this agent. */
bool traffic_completed(struct flow *flow, const struct completion *completion);
/* The `self` of the end that posted this; NULL if none did. */
void *traffic_owner(const struct flow *flow, const void *context);
/* For messages: "write 12 (4096 bytes)". Valid until the step ends. */
const char *traffic_describe(struct flow *flow, const void *context);

static inline void note_put_number(json_object *note, const char *key, uint64_t number)
{
    json_object_object_add(note, key, json_object_new_uint64(number));
}

/* 0 if it is absent. */
static inline uint64_t note_number(const json_object *note, const char *key)
{
    return json_object_get_uint64(json_object_object_get(note, key));
}

extern const struct constant_set traffic_ops;
extern const struct constant_set traffic_modes;
extern const struct field traffic_results[];

#define TRAFFIC_HELP "Moves many messages at native speed on buffers of its own, and checks each."

/* clang-format off */
#define TRAFFIC_ARGS(end_types, access_set)                                                        \
    F_END("from", end_types, "The initiator. Several run at the same time.",                       \
          .required = true, .list = true),                                                         \
    F_END("to", end_types, "The target, or one for each initiator.",                               \
          .required = true, .list = true),                                                         \
    F_ENUM("op", traffic_ops, "The operation.", .fallback = "send"),                               \
    F_SWEEP("size", "Bytes in a message. Several are swept in order.", .fallback = "4KiB"),        \
    F_INTEGER("iterations", "Messages of each size.", .fallback = "100"),                          \
    F_TIME("duration", "Goes on for this long, with `iterations` of each size in turn."),          \
    F_INTEGER("rounds", "Times each size this often, after one untimed round, for a median.",      \
              .width = 1),                                                                         \
    F_INTEGER("threads", "How many in each peer post and poll, sharing the ends and the messages.", \
              .fallback = "1", .width = 1),                                                        \
    F_INTEGER("window", "The most operations in flight. By default 64, or as fit in the cache."),  \
    F_INTEGER("warmup", "Messages of the first size that go before the clock starts.",             \
              .fallback = "0"),                                                                    \
    F_ENUM("mode", traffic_modes, "Whether each message waits for an answer.",                     \
           .fallback = "stream"),                                                                  \
    F_BOOL("verify", "Whether to check every byte.", .fallback = "true"),                          \
    F_FLAGS("access", access_set, "The buffers' access flags. By default what `op` needs."),       \
    F_ENUM("memory", memory_kinds, "The kind of the buffers, or [FROM, TO]. By default host.",     \
           .list = true),                                                                          \
    F_BOOL("trial", "Keeps its figures out of the TAP, as of a run that only finds a count.",      \
           .fallback = "false"),                                                                   \
    F_BOOL("again", "Reports and diff join its figures to the last of the same op, mode and size.",\
           .fallback = "false"),                                                                   \
    F_BOOL("inject", "Whether to send small messages inline.", .fallback = "true"),                \
    F_TIME("within", "How long the transfer may stand still.", .fallback = "10s"),                 \
    F_TIME("lost_after", "The silence after which an unreliable transport has lost a message.",    \
           .fallback = "500ms")
/* clang-format on */

#endif
