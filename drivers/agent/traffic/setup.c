/* Two rounds of notes: what each end can afford, and then where its buffers are. */
#include "drivers/agent/memory/content.h"
#include "drivers/agent/traffic/flow.h"
#include "drivers/agent/traffic/machine/fixed_work.h"
#include "drivers/agent/traffic/machine/handoff.h"
#include "drivers/sdk/object.h"

#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

#define MIB ((size_t)1024 * 1024)

/* Bytes of slots. On one host they should stay in the cache; between hosts, outlast a note's trip.
 */
#define LEAST_STRETCH (1 * MIB)
#define CACHED_STRETCH (4 * MIB)
#define DISTANT_STRETCH (64 * MIB)
#define MOST_STRETCH (256 * MIB)

enum {
    ROUNDING_PAGES = 2,
};

/* What the two ends must agree on. */
struct layout {
    size_t lead;
    size_t stretch; /* the bytes of one ring */
};

bool flow_open(struct flow *flow, json_object *hello)
{
    const struct plan *plan = &flow->plan;
    struct traits *traits = &flow->traits;
    flow->role = (struct role){
        .op = plan->op,
        .initiator = flow->side == 0 || plan->answered,
        .target = flow->side == 1 || plan->answered,
        .tagged = plan->tagged,
        .threaded = plan->threads > 1,
    };
    if (!flow->transport->open(flow->call, flow->self, &flow->role, traits, hello))
        return false;
    if (plan->tagged && !traits->tag_mask)
        return call_misuse(flow->call, "%s has no tagged messages", end_object(flow->call)->name);
    if (plan->tagged && (!traits->reliable || traits->tag_mask < UINT32_MAX))
        return call_unsupported(flow->call, EOPNOTSUPP,
                                "tsend needs a reliable transport, and tags of 32 bits");
    if (plan->smallest > traits->max_size)
        return call_unsupported(flow->call, EMSGSIZE, "%s carries at most %zu bytes, not %zu",
                                end_object(flow->call)->name, traits->max_size, plan->smallest);
    traits->injects = traits->injects && plan->inject && plan->op != TRAFFIC_READ &&
                      (plan->memory == MEMORY_HOST || plan->memory == MEMORY_HUGEPAGE);
    /* Calls that overlap have no order. */
    if (flow->role.threaded)
        traits->ordered = traits->completes_in_order = false;
    if (plan->op != TRAFFIC_SEND)
        traits->prefix = 0;
    return true;
}

static size_t ring_count(const struct flow *flow)
{
    return flow->plan.answered ? 2 : 1;
}

/* This end's share of what the agent may use, for one ring. */
static size_t affordable(const struct flow *flow)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t share = (size_t)sysconf(_SC_PHYS_PAGES) / 8 * page / flow->locals->count;
    if (flow->traits.pins_memory)
        share = MIN(share, memory_lockable() / flow->locals->count);
    return (share - MIN(share, ROUNDING_PAGES * page)) / ring_count(flow);
}

static bool on_one_host(const struct flow *flow)
{
    return call_settings(flow->call)->hosts <= 1;
}

static size_t choose_stretch(const struct flow *flow, size_t lead, size_t limit)
{
    const struct plan *plan = &flow->plan;
    const size_t stride = slot_stride(lead, plan->largest);
    if (!plan->verify)
        return stride + SLOT_ALIGNMENT;
    size_t wanted = MAX(2 * plan->window * stride, LEAST_STRETCH);
    if (plan->answered)
        wanted = PINGPONG_SLOTS * stride;
    if (!plan->window_given)
        wanted = MIN(wanted, MAX(on_one_host(flow) ? CACHED_STRETCH : DISTANT_STRETCH, 2 * stride));
    const size_t slots = MIN(MIN(wanted, MIN(limit, MOST_STRETCH)) / stride, plan->total);
    return MAX(slots, 1) * stride;
}

/* No two directions of any step share patterns, so stale bytes in a library's buffers show. */
static uint64_t new_key(const struct flow *flow)
{
    static uint64_t steps;
    const uint64_t end = 2 * end_link(flow->call) + flow->side;
    return (++steps << END_BITS | end) << NUMBER_BITS;
}

static size_t receivers_on_queue(const struct flow *flow)
{
    size_t count = 0;
    for (const struct flow *other = flow->locals->flows; other; other = other->next)
        count += other->role.target && other->traits.receive_queue == flow->traits.receive_queue;
    return count;
}

/* In a shared queue only its bytes say whose a ping is, and so whom to answer. */
static bool notice_crowd(struct flow *flow, json_object *hello)
{
    struct plan *plan = &flow->plan;
    plan->crowded =
        plan->answered && plan->op == TRAFFIC_SEND && !plan->tagged && receivers_on_queue(flow) > 1;
    note_put_number(hello, "crowded", plan->crowded);
    return !plan->crowded || plan->smallest > 0 ||
           call_unsupported(flow->call, EINVAL,
                            "in a ping-pong, ends that share %s cannot tell empty messages apart",
                            end_object(flow->call)->name);
}

/* It is for figures that will be compared, and holds up any other end in the agent. */
static bool times_handoff(const struct flow *flow)
{
    return flow->plan.rounds && on_one_host(flow) && flow->locals->count == 1;
}

static void offer_boards(struct flow *flow, json_object *hello)
{
    if (on_one_host(flow) && !flow->plan.answered && !is_unwatched(&flow->plan))
        board_offer(&flow->board, hello, "board");
    if (times_handoff(flow))
        board_offer(&flow->handoff, hello, "handoff");
}

static bool agree(struct flow *flow, json_object *hello, struct layout *layout)
{
    struct traits *traits = &flow->traits;
    const size_t own_limit = affordable(flow);
    const uint64_t key = new_key(flow);
    if (!notice_crowd(flow, hello))
        return false;
    note_put_number(hello, "limit", own_limit);
    note_put_number(hello, "max_size", traits->max_size);
    note_put_number(hello, "prefix", traits->prefix);
    note_put_number(hello, "data_mask", traits->data_mask);
    note_put_number(hello, "tag_mask", traits->tag_mask);
    note_put_number(hello, "key", key);
    if (flow->side == 0)
        offer_boards(flow, hello);
    const json_object *reply = end_exchange(flow->call, json_object_get(hello));
    if (!reply || !flow->transport->meet(flow->call, flow->self, reply))
        return false;
    board_accept(&flow->board, reply, "board");
    if (times_handoff(flow))
        board_accept(&flow->handoff, reply, "handoff");
    plan_limit_sizes(&flow->plan, MIN(traits->max_size, note_number(reply, "max_size")));
    flow->plan.crowded |= note_number(reply, "crowded") != 0;
    flow->plan.verify |= flow->plan.crowded;

    const uint64_t other_key = note_number(reply, "key");
    const bool reading = flow->plan.op == TRAFFIC_READ;
    flow->sender.key = reading ? other_key : key;
    flow->receiver.key = reading ? key : other_key;
    traits->data_mask &= note_number(reply, "data_mask");
    traits->tag_mask &= note_number(reply, "tag_mask");
    layout->lead = roundup(MAX(traits->prefix, note_number(reply, "prefix")), SLOT_ALIGNMENT);
    layout->stretch =
        choose_stretch(flow, layout->lead, MIN(own_limit, note_number(reply, "limit")));
    return true;
}

/* Ends that share a queue divide it. */
static void choose_depths(struct flow *flow)
{
    const struct plan *plan = &flow->plan;
    const struct traits *traits = &flow->traits;
    const size_t receivers = receivers_on_queue(flow);
    size_t senders = 0;
    for (const struct flow *other = flow->locals->flows; other; other = other->next)
        senders += other->role.initiator && end_object(other->call) == end_object(flow->call);
    const size_t completions = traits->completion_depth / (flow->locals->count * ring_count(flow));
    const size_t sends = MIN(traits->send_depth / MAX(senders, 1), completions);
    const size_t receives = MIN(traits->receive_depth / MAX(receivers, 1), completions);
    flow->sender.window = MAX(MIN(plan->window, sends), 1);

    struct receiver *receiver = &flow->receiver;
    receiver->takes_receives =
        plan->op == TRAFFIC_SEND || (plan->op == TRAFFIC_WRITEDATA && traits->data_takes_receive);
    receiver->in_order = plan->tagged || (traits->reliable && traits->ordered && receivers == 1);
    receiver->depth = MAX(MIN(receives, plan->answered ? PINGPONG_SLOTS : MAX_AHEAD), 1);
    receiver->slack = traits->holds_unexpected && !plan->answered ? plan->window : 0;
    /* All that is granted is still sent once the time is up. */
    if (plan->duration && !plan->answered) {
        const size_t most =
            MAX(CACHED_STRETCH / MAX(plan->largest, 1), plan->window_given ? plan->window : 2);
        receiver->depth = MIN(receiver->depth, most);
        receiver->slack = MIN(receiver->slack, most);
    }
    /* Nothing but the window keeps datagrams from flooding the network's buffers. */
    receiver->ahead = traits->reliable || plan->answered ? MAX_AHEAD : plan->window;
    receiver->must_tell = flow->side == 1;
}

static size_t capacity_for(const struct flow *flow, size_t wanted)
{
    size_t capacity = 1;
    while (capacity < MIN(wanted, flow->plan.total))
        capacity *= 2;
    return capacity;
}

/* A library may write to contexts until teardown, so the case owns them. */
static bool make_rings(struct flow *flow, const struct layout *layout)
{
    const struct plan *plan = &flow->plan;
    struct receiver *receiver = &flow->receiver;
    struct ring *const rings[] = {&flow->sender.ring, &receiver->receives, &receiver->places};
    size_t slot_count = 0;
    for (size_t i = 0; i < ARRAY_SIZE(rings); i++)
        *rings[i] = (struct ring){
            .length = layout->stretch, .lead = layout->lead, .overlapping = !plan->verify};
    if (flow->role.initiator)
        flow->sender.ring.capacity = capacity_for(flow, 2 * flow->sender.window);
    if (flow->role.target && receiver->takes_receives)
        receiver->receives.capacity = capacity_for(flow, receiver->depth);
    if (flow->role.target && plan->op != TRAFFIC_SEND && !is_unwatched(plan))
        receiver->places.capacity = capacity_for(flow, plan->answered ? PINGPONG_SLOTS : MAX_AHEAD);
    receiver->receives.overlapping |= plan->op != TRAFFIC_SEND;
    receiver->receives.begin = receiver->places.begin = plan->answered ? layout->stretch : 0;

    for (size_t i = 0; i < ARRAY_SIZE(rings); i++)
        slot_count += rings[i]->capacity;
    flow->contexts = memory_new(flow->call, "the contexts of traffic",
                                slot_count * sizeof(struct slot), MEMORY_HOST);
    if (!flow->contexts)
        return false;
    struct slot *slots = (struct slot *)flow->contexts->start;
    for (size_t i = 0; i < ARRAY_SIZE(rings); slots += rings[i++]->capacity)
        rings[i]->slots = slots;
    return true;
}

/* Untouched pages are all one page of zeroes, which would flatter the result. */
static bool fill_unverified_source(struct flow *flow, const struct layout *layout)
{
    const bool is_source = flow->plan.op == TRAFFIC_READ ? flow->role.target : flow->role.initiator;
    const struct content content = {.kind = CONTENT_PATTERN};
    return flow->plan.verify || !is_source ||
           content_fill(flow->call, &content, flow->memory, 0, layout->stretch);
}

static bool share_memory(struct flow *flow, const struct layout *layout)
{
    flow->memory = memory_new(flow->call, "the buffers of traffic",
                              ring_count(flow) * layout->stretch, flow->plan.memory);
    if (!flow->memory || !fill_unverified_source(flow, layout))
        return false;
    json_object *keys = json_object_new_object();
    if (!flow->transport->expose(flow->call, flow->self, flow->memory, keys)) {
        json_object_put(keys);
        return false;
    }
    note_put_number(keys, "has_board", flow->board.counts != NULL);
    const json_object *reply = end_exchange(flow->call, keys);
    if (reply && !note_number(reply, "has_board"))
        board_close(&flow->board);
    return reply && flow->transport->take_keys(flow->call, flow->self, reply);
}

/* So that `diff` can tell a slower machine from a slower library. */
static bool note_conditions(struct flow *flow)
{
    struct conditions conditions = {.work_ns = fixed_work_time()};
    json_object *note = json_object_new_object();
    note_put_number(note, "work_ns", (uint64_t)conditions.work_ns);
    const json_object *reply = end_exchange(flow->call, note);
    if (!reply)
        return false;
    if (flow->side == 1) {
        if (flow->handoff.counts)
            handoff_answer(&flow->handoff);
        return true;
    }
    conditions.to_work_ns = (int64_t)note_number(reply, "work_ns");
    if (flow->handoff.counts)
        conditions.handoff_ns = handoff_time(&flow->handoff);
    meter_set_conditions(flow->meter, conditions);
    return true;
}

bool flow_set_up(struct flow *flow, json_object *hello)
{
    struct layout layout;
    if (!agree(flow, hello, &layout))
        return false;
    choose_depths(flow);
    if (is_unwatched(&flow->plan))
        flow->sender.granted = flow->plan.total;
    laps_begin(flow);
    if (flow->side == 0)
        flow->meter = meter_new(flow->call, &flow->plan);
    return make_rings(flow, &layout) && share_memory(flow, &layout) &&
           (!flow->plan.rounds || note_conditions(flow));
}
