/*
 * Messages carry no header. One is known by its immediate data, or else by its length and bytes.
 * Very short ones can be alike; in a stream, taking one for another is harmless, since both are
 * awaited. A ping-pong would answer the wrong end, so there they are made to differ.
 */
#include "drivers/agent/traffic/flow.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    TELLING_BYTES = 16 /* enough to tell messages apart */
};

/* What came, and the end whose receive it took. */
struct arrival {
    struct flow *flow;
    const struct slot *slot;
    const struct completion *completion;
    size_t compared; /* how many bytes, at most, must be a message's for it to be taken for that */
    bool unreadable; /* the call has failed */
};

struct identity {
    struct flow *flow; /* NULL if there is no such message */
    uint64_t number;
};

static bool resembles(struct arrival *arrival, const struct flow *candidate, uint64_t number)
{
    const struct completion *completion = arrival->completion;
    const uint64_t message = candidate->receiver.key + number;
    if (candidate->plan.op == TRAFFIC_WRITEDATA)
        return completion->data == (payload_data(message) & candidate->traits.data_mask);
    bool matches = completion->length == plan_size(&candidate->plan, number);
    if (matches && candidate->plan.verify)
        arrival->unreadable |=
            !payload_matches(arrival->flow, arrival->slot,
                             MIN(completion->length, arrival->compared), message, &matches);
    return matches && !arrival->unreadable;
}

/* An answer to a message that was taken for another comes before it is granted. */
static uint64_t awaited_end(const struct flow *flow)
{
    const struct receiver *receiver = &flow->receiver;
    return flow->plan.answered ? MIN(flow->plan.total, receiver->settled + 1) : receiver->told;
}

/* An end has no key until it has met the other, and until then nothing is sent to it. */
static bool could_receive(const struct flow *flow, const struct flow *candidate)
{
    return candidate->role.target && candidate->receiver.key != 0 &&
           (flow->plan.op == TRAFFIC_WRITEDATA ||
            candidate->traits.receive_queue == flow->traits.receive_queue);
}

static struct identity search(struct arrival *arrival, enum fate fate)
{
    for (struct flow *flow = arrival->flow->locals->flows; flow; flow = flow->next) {
        if (!could_receive(arrival->flow, flow))
            continue;
        const struct receiver *receiver = &flow->receiver;
        const uint64_t history = fate == FATE_AWAITED ? 0 : MIN(receiver->settled, MAX_AHEAD);
        const uint64_t end = awaited_end(flow);
        for (uint64_t number = receiver->settled - history; number < end; number++)
            if (fate_of(receiver, number) == fate && resembles(arrival, flow, number))
                return (struct identity){flow, number};
    }
    return (struct identity){0};
}

/* Says in what way the arrival is not message `number`, the likeliest. */
static bool reject(struct arrival *arrival, uint64_t number)
{
    struct flow *flow = arrival->flow;
    const struct completion *completion = arrival->completion;
    const struct plan *plan = &flow->plan;
    const bool by_data = plan->op == TRAFFIC_WRITEDATA;
    arrival->compared = TELLING_BYTES;
    if (by_data || (plan->verify && completion->length >= sizeof(uint32_t))) {
        struct identity other = search(arrival, FATE_ARRIVED);
        if (other.flow)
            return call_fail(flow_call(), "message %" PRIu64 " arrived twice", other.number);
        other = search(arrival, FATE_AWAITED);
        if (other.flow && other.number != number)
            return call_fail(flow_call(),
                             "message %" PRIu64 " arrived in place of message %" PRIu64,
                             other.number, number);
    }
    if (number >= plan->total)
        return call_fail(flow_call(), "more messages arrived than were sent");
    const uint64_t message = flow->receiver.key + number;
    if (by_data)
        return call_fail(flow_call(),
                         "message %" PRIu64 ": immediate data is 0x%" PRIx64
                         ", expected 0x%" PRIx64,
                         number, completion->data, payload_data(message) & flow->traits.data_mask);
    if (completion->length != plan_size(plan, number))
        return call_fail(flow_call(), "message %" PRIu64 ": length is %zu, expected %zu", number,
                         completion->length, plan_size(plan, number));
    if (plan->verify && !payload_check(flow, arrival->slot, completion->length, message))
        return false;
    return call_fail(flow_call(), "message %" PRIu64 " arrived before it was due", number);
}

static bool accept_send(struct arrival *arrival, struct identity identity)
{
    const size_t length = arrival->completion->length;
    const uint64_t message = identity.flow->receiver.key + identity.number;
    if (!arrival->flow->plan.verify)
        return true;
    return length <= arrival->compared
               ? payload_check_gap(arrival->flow, arrival->slot, message)
               : payload_check(arrival->flow, arrival->slot, length, message);
}

/* The completion promises that the bytes are in place. A late write's slot has been reused. */
static bool accept_write(const struct completion *completion, struct identity identity)
{
    struct flow *flow = identity.flow;
    const size_t size = plan_size(&flow->plan, identity.number);
    if (completion->has_length && completion->length != size)
        return call_fail(flow_call(), "message %" PRIu64 ": length is %zu, expected %zu",
                         identity.number, completion->length, size);
    if (fate_of(&flow->receiver, identity.number) == FATE_LOST)
        return call_fail(flow_call(), "message %" PRIu64 " arrived after lost_after had passed",
                         identity.number);
    return !flow->plan.verify ||
           payload_check(flow, ring_slot(&flow->receiver.places, identity.number), size,
                         flow->receiver.key + identity.number);
}

static struct identity identify(struct arrival *arrival)
{
    struct flow *flow = arrival->flow;
    if (flow->role.target && flow->receiver.in_order && arrival->slot) {
        const uint64_t number = arrival->slot->number;
        /* There is one candidate, so a short message is read only once. */
        if (arrival->completion->length < LARGE)
            arrival->compared = LARGE;
        return (struct identity){resembles(arrival, flow, number) ? flow : NULL, number};
    }
    struct identity identity = search(arrival, FATE_AWAITED);
    if (!identity.flow)
        identity = search(arrival, FATE_LOST);
    return identity.flow ? identity : (struct identity){NULL, flow->receiver.settled};
}

bool arrival(struct flow *flow, struct slot *slot, const struct completion *completion)
{
    const bool is_send = flow->plan.op == TRAFFIC_SEND;
    if (completion->has_data == is_send)
        return call_fail(flow_call(), "%s completed %s immediate data",
                         traffic_describe(flow, slot), is_send ? "with" : "without");
    if (is_send && completion->length > slot->size)
        return call_fail(flow_call(), "%s completed with length %zu", traffic_describe(flow, slot),
                         completion->length);
    if (completion->has_tag && completion->tag != tag_of(flow, flow->receiver.key + slot->number))
        return call_fail(flow_call(), "%s completed with tag 0x%" PRIx64 ", expected 0x%" PRIx64,
                         traffic_describe(flow, slot), completion->tag,
                         tag_of(flow, flow->receiver.key + slot->number));

    struct arrival arrival = {flow, slot, completion, .compared = TELLING_BYTES};
    const struct identity identity = identify(&arrival);
    if (!identity.flow)
        return reject(&arrival, identity.number);
    /* No other thread may take the same message, or the same receive, while its bytes are checked.
     */
    if (fate_of(&identity.flow->receiver, identity.number) == FATE_AWAITED)
        set_fate(&identity.flow->receiver, identity.number, FATE_CHECKING);
    if (slot)
        slot->state = SLOT_CLAIMED;
    if (!(is_send ? accept_send(&arrival, identity) : accept_write(completion, identity)))
        return false;
    receiver_settle(identity.flow, identity.number, FATE_ARRIVED);
    if (slot) {
        flow->receiver.receives_used++;
        flow->events++;
        ring_retire(&flow->receiver.receives, slot);
    }
    return true;
}
