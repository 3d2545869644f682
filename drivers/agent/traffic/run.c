/* The life of one end of the step. */
#include "drivers/agent/traffic/flow.h"
#include "drivers/sdk/wait.h"

#include <sys/param.h>
#include <utlist.h>

/* A thread runs one step at a time. */
static _Thread_local struct local_ends locals;

static void join(struct flow *flow)
{
    if (!locals.flows)
        locals = (struct local_ends){0};
    LL_APPEND(locals.flows, flow);
    locals.count++;
    locals.unfinished++;
    flow->locals = &locals;
}

/* After one turn, every end in this agent has joined and opened. */
static bool transfer(struct flow *flow)
{
    json_object *hello = json_object_new_object();
    const bool ready =
        flow_open(flow, hello) && wait_turn(flow->call, WAIT_FOREVER) && flow_set_up(flow, hello);
    json_object_put(hello);
    const bool looped = ready && flow_loop(flow);
    helpers_stop(flow->locals);
    return looped && !flow->has_failed;
}

/* Gives whether the library has let go of every buffer. */
static bool withdraw_receives(struct flow *flow)
{
    const struct ring *ring = &flow->receiver.receives;
    void **contexts = call_alloc(flow->call, ring->tail - ring->head + 1, sizeof(*contexts));
    size_t count = 0;
    for (uint64_t number = ring->head; number < ring->tail; number++)
        if (ring_slot(ring, number)->state == SLOT_POSTED)
            contexts[count++] = ring_slot(ring, number);
    return count == 0 || flow->transport->withdraw(flow->call, flow->self, contexts, count);
}

static void report(const struct flow *flow)
{
    struct record *result = call_result(flow->call);
    meter_report(flow->meter, &flow->tally, result);
    record_put_u64(result, "max_outstanding", flow->sender.max_outstanding);
    record_put_u64(result, "threads", MAX(flow->sender.posters, 1));
    record_put_u64(result, "refused", flow->sender.refused);
    /* Unverified writes that are lost cannot be counted. */
    if (flow->traits.reliable || !is_unwatched(&flow->plan))
        record_put_u64(result, "lost", flow->tally.lost);
}

bool traffic_run(struct call *call, const struct transport *transport)
{
    struct flow *flow = call_alloc(call, 1, sizeof(*flow));
    flow->call = call;
    flow->side = end_side(call);
    flow->transport = transport;
    flow->self = call_alloc(call, 1, transport->size);
    if (!plan_read(call, &flow->plan))
        return false;

    join(flow);
    const bool transferred = transfer(flow);
    locals.broken |= !transferred;
    const bool idle = transferred && withdraw_receives(flow);
    LL_DELETE(locals.flows, flow);
    board_close(&flow->board);
    board_close(&flow->handoff);
    if (!transport->close(call, flow->self) || !transferred)
        return false;
    /* Memory that a library may still write to stays until teardown. */
    if (idle && !(memory_release(call, flow->memory) && memory_release(call, flow->contexts)))
        return false;

    if (flow->side != 0)
        return true;
    report(flow);
    return flow->tally.messages > 0 || call_fail(call, "no message arrived");
}
