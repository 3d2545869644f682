/* What an end does from the first message until both ends are done. */
#include "drivers/agent/worker/loop.h"
#include "drivers/agent/traffic/flow.h"
#include "drivers/agent/traffic/machine/backlog.h"
#include "drivers/sdk/wait.h"

#include <inttypes.h>

/* Giving way costs more than a fast round trip, so an end first spins for a moment. */
static const int64_t SPIN = 25 * NS_PER_US;
static const int64_t NAP = 100 * NS_PER_US;

enum {
    POLLS_PER_TURN = 8,
    TURNS_PER_CLOCK = 4,
    TURNS_PER_LOOK = 4096, /* a busy end must still notice being cancelled */
};

struct idleness {
    uint64_t events; /* when it began */
    uint64_t turns;
    int64_t since; /* 0 until the clock has been read; stalls move it on */
    struct stall_meter stalls;
    bool spun;
};

static uint64_t outstanding(const struct flow *flow)
{
    return flow->sender.posted - flow->sender.completed;
}

static bool sender_waits(const struct flow *flow)
{
    return outstanding(flow) > 0 || flow->sender.busy;
}

/* Whether the other end may be sending what has not come. */
static bool receiver_waits(const struct flow *flow)
{
    const struct plan *plan = &flow->plan;
    const struct receiver *receiver = &flow->receiver;
    if (!flow->role.target || plan->op == TRAFFIC_READ || receiver->settled == plan->total)
        return false;
    return !is_unwatched(plan) || receiver->sent > receiver->settled;
}

static bool takes_data(const struct flow *flow)
{
    const struct plan *plan = &flow->plan;
    const bool first_end = plan->answered || plan->op == TRAFFIC_READ || is_unwatched(plan);
    return flow->side == (first_end ? 0 : 1);
}

static void hear_done(struct flow *flow, const json_object *note)
{
    flow->peer_done = true;
    if (is_unwatched(&flow->plan))
        flow->receiver.sent = flow->plan.total;
    if (!takes_data(flow))
        flow->tally = (struct tally){note_number(note, "messages"), note_number(note, "bytes"),
                                     note_number(note, "lost")};
}

/* In a ping-pong, the first end has waited already, and now waits to be told to go on. */
static bool hear_sent(struct flow *flow, uint64_t count)
{
    flow->receiver.sent = count;
    flow->receiver.must_tell = true;
    return !flow->plan.answered || receiver_write_off(flow, 0);
}

static bool hear_notes(struct flow *flow)
{
    for (const json_object *note; (note = end_heard(flow->call)); flow->events++) {
        if (note_number(note, "grant"))
            flow->sender.granted = note_number(note, "grant");
        else if (note_number(note, "read"))
            receiver_release(flow, note_number(note, "read"));
        else if (note_number(note, "arrived"))
            flow->sender.arrived = note_number(note, "arrived");
        else if (note_number(note, "stop"))
            laps_hear_stop(flow, note_number(note, "stop"));
        else if (note_number(note, "total"))
            laps_set_total(flow, note_number(note, "total"));
        else if (note_number(note, "done"))
            hear_done(flow, note);
        else if (!hear_sent(flow, note_number(note, "sent")))
            return false;
    }
    return true;
}

static bool needs_note(const struct flow *flow)
{
    const struct sender *sender = &flow->sender;
    /* The end of a lap may come on the board, and is timed. */
    if (flow->done)
        return flow->side == 1 || !flow->board.counts || sender->closed == flow->plan.total;
    if (flow->plan.answered || flow->board.counts)
        return false;
    if (flow->role.initiator)
        return sender->completed == sender->lap_end ||
               (sender->posted == sender->granted && sender->posted < flow->plan.total);
    return flow->plan.op == TRAFFIC_READ;
}

/* Such a target has nothing to do until the end, and a software device needs the processor. */
static bool is_bystander(const struct flow *flow)
{
    return flow->role.target && is_unwatched(&flow->plan) && !flow->peer_done &&
           !receiver_waits(flow);
}

/* A nap ends as soon as a note comes, while a plain turn looks for one only now and then. */
static bool give_way(struct flow *flow, bool idle)
{
    if (idle && is_bystander(flow))
        wait_asleep(flow->call, WAIT_FOREVER);
    else if (idle && needs_note(flow))
        wait_nap(flow->call, NAP, WAIT_FOREVER);
    else
        wait_turn(flow->call, WAIT_FOREVER);
    if (wait_cancelled(flow->call))
        return false;
    own_thread.call = flow->call;
    if (flow->has_failed)
        return false;
    if (!flow->locals->broken)
        return hear_notes(flow);
    /* The end that failed has said why, and the engine is about to cancel this one. */
    while (wait_asleep(flow->call, WAIT_FOREVER))
        continue;
    return false;
}

/* Bytes that have come and are not taken show that the library, not the network, has stopped. */
static const char *describe_backlog(struct flow *flow)
{
    const size_t unread = backlog_least_unread();
    return unread ? call_printf(flow->call, "; a TCP socket holds %zu unread bytes", unread) : "";
}

static bool report_sender_stall(struct flow *flow)
{
    const struct sender *sender = &flow->sender;
    if (outstanding(flow) == 0)
        return call_fail(flow->call, "stalled: %s finds the queue full, with none in flight%s",
                         traffic_describe(flow, ring_slot(&sender->ring, sender->posted)),
                         describe_backlog(flow));
    return call_fail(flow->call, "stalled: %s never completed%s",
                     traffic_describe(flow, ring_slot(&sender->ring, sender->ring.head)),
                     describe_backlog(flow));
}

/* The end that knows more speaks first: a target that sees nothing at all is more patient. */
static bool check_receiver_stall(struct flow *flow, int64_t idle)
{
    const struct plan *plan = &flow->plan;
    const uint64_t number =
        is_unwatched(plan) ? flow->receiver.lap_end - 1 : flow->receiver.settled;
    const bool patience_over = idle > plan->within + plan->within / 2;
    if (plan->op == TRAFFIC_WRITE && plan->verify) {
        const struct slot *slot = ring_slot(&flow->receiver.places, number);
        bool first_came = false;
        bool last_came = false;
        const struct slot first = {.offset = slot->offset, .size = slot->size > 0};
        if (!payload_last_byte_came(flow, &first, &first_came) ||
            !payload_last_byte_came(flow, slot, &last_came))
            return false;
        if (last_came || (first_came && patience_over))
            return payload_check(flow, slot, slot->size, flow->receiver.key + number);
    }
    return !patience_over ||
           call_fail(flow->call, "stalled: message %" PRIu64 " (%zu bytes) never arrived%s", number,
                     plan_size(plan, number), describe_backlog(flow));
}

static bool give_up_waiting(struct flow *flow, int64_t idle)
{
    flow->events++;
    if (flow->plan.answered) {
        flow->sender.granted = 0;
        flow_tell(flow, "sent", flow->receiver.sent);
    }
    return receiver_write_off(flow, idle);
}

static bool judge_silence(struct flow *flow, int64_t idle)
{
    struct receiver *receiver = &flow->receiver;
    if (sender_waits(flow))
        return idle <= flow->plan.within || report_sender_stall(flow);
    if (!receiver_waits(flow))
        return true;
    if (flow->plan.answered && flow->side == 0)
        receiver->sent = flow->sender.posted;
    if (!flow->traits.reliable && receiver->sent > receiver->settled)
        return idle <= flow->plan.lost_after || give_up_waiting(flow, idle);
    return idle <= flow->plan.within || check_receiver_stall(flow, idle);
}

static void read_board(struct flow *flow)
{
    struct sender *sender = &flow->sender;
    if (flow->side == 0 && sender->granted < flow->plan.total)
        sender->granted = board_read(&flow->board, BOARD_GRANT);
    if (flow->side == 0 && sender->completed == sender->lap_end)
        sender->arrived = board_read(&flow->board, BOARD_ARRIVED);
    if (flow->side == 1 && flow->plan.op == TRAFFIC_READ)
        receiver_release(flow, board_read(&flow->board, BOARD_READ));
}

/* A poll may take a lock that the other end needs to answer, as shm's does. */
static void back_off(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
    __builtin_ia32_pause();
#endif
}

/* While an answer is awaited only a completion can change anything, so that is all to look for. */
static bool poll_queues(struct flow *flow)
{
    const uint64_t events = flow->events;
    const bool outgoing = sender_waits(flow);
    const bool eager =
        flow->plan.answered && flow->plan.op != TRAFFIC_WRITE && flow->locals->count == 1;
    for (int polls = eager ? POLLS_PER_TURN : 1; polls > 0 && flow->events == events; polls--) {
        if (!flow->transport->poll(flow->call, flow->self, flow, outgoing, flow->role.target))
            return false;
        if (eager && flow->events == events)
            back_off();
    }
    return true;
}

/* Posting comes before making room, since a ping-pong's answer is due. */
bool flow_take_turn(struct flow *flow)
{
    if (flow->board.counts)
        read_board(flow);
    if (!poll_queues(flow) || (flow->role.initiator && !sender_step(flow)) ||
        (flow->role.target && !receiver_step(flow)))
        return false;
    laps_step(flow);
    return true;
}

static void check_done(struct flow *flow)
{
    if (flow->done || (flow->role.initiator && flow->sender.completed < flow->plan.total) ||
        (flow->role.target && !receiver_done(flow)))
        return;
    flow->done = true;

    json_object *note = json_object_new_object();
    note_put_number(note, "done", 1);
    note_put_number(note, "messages", flow->tally.messages);
    note_put_number(note, "bytes", flow->tally.bytes);
    note_put_number(note, "lost", flow->tally.lost);
    end_tell(flow->call, note);
}

/* A stream is over once its target says so, since a completion may come before the data. */
static bool check_finished(struct flow *flow)
{
    if (flow->finished || !flow->done || !flow->peer_done ||
        (flow->side == 0 && flow->sender.closed < flow->plan.total))
        return true;
    flow->finished = true;
    flow->locals->unfinished--;
    /* Whatever else has completed by now was never asked for. */
    return flow->transport->poll(flow->call, flow->self, flow, flow->role.initiator,
                                 flow->role.target);
}

/*
 * Neither this process's absence nor the engine's, which carries the grants, is taken for silence.
 * The time is read before a last turn.
 */
static bool rest(struct flow *flow, struct idleness *idleness)
{
    const bool spinning = !idleness->spun && flow->locals->count == 1 && !flow->done &&
                          (flow->role.target || sender_waits(flow));
    if (spinning && ++idleness->turns % TURNS_PER_CLOCK != 0)
        return true;
    const int64_t now = clock_now();
    if (!idleness->since)
        idleness->since = idleness->stalls.due = now;
    idleness->since += stall_meter_turn(&idleness->stalls, now);
    idleness->spun = now - idleness->since > SPIN;
    if (spinning)
        return true;
    if (now - idleness->since > flow->plan.within && receiver_waits(flow))
        idleness->since += ends_held_up(flow->call);
    if (!give_way(flow, true))
        return false;
    return flow->finished || (flow_take_turn(flow) && (flow->events != idleness->events ||
                                                       judge_silence(flow, now - idleness->since)));
}

bool flow_loop(struct flow *flow)
{
    struct idleness idleness = {0};
    if (!give_way(flow, false) || !helpers_start(flow))
        return false;
    flow->is_looping = true;
    /* It stays until the other ends here have finished: they may need its receives. */
    for (uint64_t turn = 1; flow->locals->unfinished > 0; turn++) {
        if (flow->has_failed || !flow_take_turn(flow))
            return false;
        check_done(flow);
        if (!check_finished(flow))
            return false;
        const bool moved = flow->events != idleness.events;
        if (moved)
            idleness = (struct idleness){.events = flow->events};
        if (!moved && !rest(flow, &idleness))
            return false;
        if (moved && (flow->locals->count > 1 || turn % TURNS_PER_LOOK == 0) &&
            !give_way(flow, false))
            return false;
    }
    return true;
}
