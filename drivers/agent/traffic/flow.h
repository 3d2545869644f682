/*
 * One end of a link. Its sender posts operations, and its receiver makes room for the other
 * end's. The receiver grants messages, in notes or on a board, never more than it has room for, so
 * no slot is reused before it is verified and the device carries nothing but the traffic itself.
 */
#ifndef RDMASPEC_AGENT_TRAFFIC_FLOW_H
#define RDMASPEC_AGENT_TRAFFIC_FLOW_H

#include "drivers/agent/traffic/machine/board.h"
#include "drivers/agent/traffic/machine/evictor.h"
#include "drivers/agent/traffic/meter.h"
#include "drivers/agent/traffic/ring.h"

enum {
    LARGE = 16 * 1024 /* a message that takes longer to fill or verify than a turn of the loop */
};

struct sender {
    struct ring ring;
    uint64_t key; /* with a message's number, it gives the pattern and the immediate data */
    size_t window;
    uint64_t granted;
    uint64_t posted;
    uint64_t completed;
    uint64_t told; /* the last count in a note */
    uint64_t max_outstanding;
    uint64_t refused;
    bool busy; /* the library refused the next one */

    /* With threads, a message counts as posted once one of them has taken it on. */
    size_t in_hand; /* those that the library has not accepted yet */
    bool has_posted[MAX_THREADS];
    unsigned int posters;

    uint64_t lap_end;
    uint64_t arrived; /* the last end of a lap that the target has reported */
    uint64_t closed;  /* where the last lap ended */
    bool held;        /* the duration is over, and the target is yet to give the total */

    /* For the meter. */
    bool started; /* on a lap that counts */
    uint64_t next_item;
    uint64_t timed;      /* the message that is being timed */
    int64_t timed_since; /* 0 if none is */
};

enum fate {
    FATE_AWAITED,
    FATE_CHECKING, /* by a thread that has given up the lock */
    FATE_ARRIVED,
    FATE_LOST,
};

enum {
    FATES = 2 * MAX_AHEAD /* the older half recognises late and repeated messages */
};

struct receiver {
    struct ring receives; /* posted receives */
    struct ring places;   /* memory that the initiator writes or reads */
    uint64_t key;
    size_t depth; /* the most receives, or immediate data, that may be waiting */
    size_t slack; /* messages granted beyond that */
    size_t ahead; /* the most granted beyond `settled` */
    bool takes_receives;
    bool in_order; /* receive n holds message n, by their order or their tags */

    uint64_t receives_posted;
    uint64_t receives_used;
    uint64_t places_ready;
    uint64_t settled; /* all before it have arrived or are lost */
    uint64_t granted;
    uint64_t told;
    uint64_t sent; /* all before it have left the other end */
    uint64_t lost; /* with the warm-up */
    uint64_t lap_end;
    uint64_t reported; /* where the last lap ended */
    int64_t silence;   /* spent waiting in vain since the last arrival */
    bool must_tell;
    struct evictor evictor;
    unsigned char fates[FATES];
};

/* The ends of one step that are in this agent. They may take each other's completions. */
struct local_ends {
    struct flow *flows;
    size_t count;
    size_t unfinished;
    struct helpers *helpers; /* or NULL */
    bool broken;             /* one has left early, so its requests have no owner */
};

struct traffic_thread {
    struct call *call;   /* of the end whose turn it is taking */
    unsigned int number; /* 0 for the step's own */
};

extern _Thread_local struct traffic_thread own_thread;

struct flow {
    struct call *call;
    const struct transport *transport;
    void *self;
    struct local_ends *locals;
    struct flow *next;
    unsigned int side;
    struct plan plan;
    struct role role;
    struct traits traits;
    struct memory *memory;
    struct memory *contexts;
    struct meter *meter;  /* the first end's */
    struct board board;   /* has the grants of a stream, and how much has been read */
    struct board handoff; /* another, on which the distance between the ends is timed */
    struct sender sender;
    struct receiver receiver;
    struct tally tally;
    uint64_t events; /* grows whenever something moves */
    bool is_looping;
    bool has_failed; /* on a helper */
    bool done;
    bool peer_done;
    bool finished; /* both are done */
};

/* setup.c: agrees on the buffers with the other end, and registers them. */
bool flow_open(struct flow *flow, json_object *hello);
bool flow_set_up(struct flow *flow, json_object *hello);

/* loop.c */
bool flow_loop(struct flow *flow);
bool flow_take_turn(struct flow *flow);

/* helpers.c: the first end to ask starts them, and the first to leave stops them. */
bool helpers_start(struct flow *flow);
void helpers_stop(struct local_ends *locals);

/* laps.c */
void laps_begin(struct flow *flow);
void laps_step(struct flow *flow);
void laps_hear_stop(struct flow *flow, uint64_t least);
void laps_set_total(struct flow *flow, uint64_t total);

/* sender.c */
bool sender_step(struct flow *flow);
void sender_time_round_trip(struct flow *flow);
bool sender_completed(struct flow *flow, struct slot *slot, const struct completion *completion);

/* receiver.c */
bool receiver_step(struct flow *flow);
bool receiver_done(const struct flow *flow);
void receiver_settle(struct flow *flow, uint64_t number, enum fate fate);
/* Gives up on what was sent and has not come. `silence` is how long that was awaited. */
bool receiver_write_off(struct flow *flow, int64_t silence);
/* The initiator has finished reading all before `count`. */
void receiver_release(struct flow *flow, uint64_t count);

/* arrival.c: which message a completion at the target stands for. `slot` is its receive, if any. */
bool arrival(struct flow *flow, struct slot *slot, const struct completion *completion);

/* payload.c: the bytes in a slot. Where a whole message is filled or compared, other threads run.
 */
bool payload_fill(struct flow *flow, const struct slot *slot, uint64_t key);
/* Zeroes both ends and the gap, so that older bytes cannot pass for the next message. */
bool payload_clear(struct flow *flow, const struct slot *slot);
bool payload_last_byte_came(struct flow *flow, const struct slot *slot, bool *came);
/* Compares the first `length` bytes with a message, which is the sum of a key and a number. */
bool payload_matches(struct flow *flow, const struct slot *slot, size_t length, uint64_t message,
                     bool *matches);
/* Fails unless the slot holds that message, and nothing after it. */
bool payload_check(struct flow *flow, const struct slot *slot, size_t length, uint64_t message);
bool payload_check_gap(struct flow *flow, const struct slot *slot, uint64_t message);
uint64_t payload_data(uint64_t message);

/* Where a failure goes: to the end that met it, whichever end's message it was. */
static inline struct call *flow_call(void)
{
    return own_thread.call;
}

static inline bool may_tell(void)
{
    return own_thread.number == 0;
}

static inline bool may_publish(const struct flow *flow)
{
    return flow->board.counts || may_tell();
}

static inline void flow_tell(struct flow *flow, const char *key, uint64_t count)
{
    json_object *note = json_object_new_object();
    note_put_number(note, key, count);
    end_tell(flow->call, note);
}

static inline void flow_publish(struct flow *flow, enum board_line line, uint64_t count)
{
    static const char *const keys[] = {
        [BOARD_GRANT] = "grant", [BOARD_READ] = "read", [BOARD_ARRIVED] = "arrived"};
    if (flow->board.counts)
        board_write(&flow->board, line, count);
    else
        flow_tell(flow, keys[line], count);
}

static inline uint64_t number_of(uint64_t message)
{
    return message & ((UINT64_C(1) << NUMBER_BITS) - 1);
}

static inline enum fate fate_of(const struct receiver *receiver, uint64_t number)
{
    return receiver->fates[number % FATES];
}

static inline void set_fate(struct receiver *receiver, uint64_t number, enum fate fate)
{
    receiver->fates[number % FATES] = fate;
}

/* Whether the target has no way, or no need, to follow single messages. */
static inline bool is_unwatched(const struct plan *plan)
{
    return !plan->verify && (plan->op == TRAFFIC_WRITE || plan->op == TRAFFIC_READ);
}

/* Otherwise the first end can tell when a lap is over, or goes by its completions. */
static inline bool target_reports_laps(const struct flow *flow)
{
    return flow->traits.reliable && !flow->plan.answered && flow->plan.op != TRAFFIC_READ;
}

/* Tags tell messages apart as immediate data does. */
static inline uint64_t tag_of(const struct flow *flow, uint64_t message)
{
    return flow->plan.tagged ? payload_data(message) & flow->traits.tag_mask : 0;
}

static inline void tally_add(struct flow *flow, uint64_t number)
{
    if (plan_counts(&flow->plan, number)) {
        flow->tally.messages++;
        flow->tally.bytes += plan_size(&flow->plan, number);
    }
}

#endif
