/* Many operations in few steps: all outstanding at once, or one after another at native speed. */
#include "drivers/fabric/model/actions/actions.h"
#include "drivers/fabric/model/state/buffers.h"
#include "drivers/fabric/model/state/completions.h"
#include "drivers/fabric/model/state/forms.h"
#include "drivers/fabric/model/state/matching.h"
#include "drivers/fabric/model/state/objects.h"
#include "drivers/model/choice.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    CHEAP_DEPTH = 128,
    CHEAP_LAPS = 32,
    MOST_IN_LAPS = 140000,
    DEFAULT_QUEUE = 256, /* what a queue is taken to hold if no size was asked for */
    EARLY_BYTES = 64,
    FIRST_CONTEXT = 100,
    CHEAP_STREAM = 16384,
    LONGEST_STREAM = 300000,
    STREAM_BYTES = 32 << 20,
};

enum transfer {
    SEND,
    TSEND,
    WRITE,
    READ,
    WRITEDATA
};

#define TRANSFERS "send", "tsend", "write", "read"

struct burst {
    struct route route;
    enum transfer transfer;
    struct transmit transmit;
    uint64_t count, length, laps;
    bool is_early;
    const char *lap; /* the steps of one, if there are several */
    struct buffer_list near, far;
};

static const char *slot(struct program *program, const struct burst *burst, struct span span,
                        const char *memory, const char *offset, const char *index)
{
    return text(program, "%s: %s, %s: $(%" PRIu64 " + %" PRIu64 " * %s)", memory, span.image->name,
                offset, span.offset, burst->length, index);
}

static void add_part(struct program *program, struct burst *burst, const char *part)
{
    if (burst->laps == 1)
        step(program, "%s", part);
    else
        burst->lap = text(program, "%s%s{%s}", burst->lap, *burst->lap ? ", " : "", part);
}

static const char *receives(struct program *program, const struct burst *burst)
{
    const bool is_tagged = burst->transfer == TSEND;
    const char *index = is_tagged && choose_flag(program, "backwards")
                            ? text(program, "(%" PRIu64 " - i)", burst->count - 1)
                            : "i";

    return text(program,
                "repeat: %" PRIu64 ", steps: [{%srecv%s: {ep: %s, %s, length: %" PRIu64
                "%s, context: $(%d + %s)}}]",
                burst->count, is_tagged ? "t" : "", form_suffix(choose_form(program, "recv_form")),
                burst->route.to->name,
                slot(program, burst, burst->far.spans[0], "local", "offset", index), burst->length,
                is_tagged ? text(program, ", tag: $(%s)", index) : "", FIRST_CONTEXT, index);
}

static const char *transmits(struct program *program, const struct burst *burst)
{
    const struct transmit *transmit = &burst->transmit;
    const char *call =
        burst->transfer == READ    ? text(program, "read%s", form_suffix(transmit->form))
        : burst->transfer == WRITE ? write_call(program, transmit)
                                   : send_call(program, transmit, burst->transfer == TSEND);
    const char *arguments =
        text(program, "ep: %s%s, %s, length: %" PRIu64 "%s", burst->route.from->name,
             destination(program, burst->route),
             slot(program, burst, burst->near.spans[0], "local", "offset", "i"), burst->length,
             burst->transfer >= WRITE
                 ? text(program, ", %s",
                        slot(program, burst, burst->far.spans[0], "remote", "remote_offset", "i"))
             : burst->transfer == TSEND ? ", tag: $i"
                                        : "");

    return text(program, "repeat: %" PRIu64 ", steps: [{%s: {%s%s%s}}]", burst->count, call,
                arguments, transmit->has_data ? ", data: $(i % 256)" : "",
                transmit_flags(program, transmit));
}

static const char *arrivals(struct program *program, const struct burst *burst)
{
    const char *index = text(program, "result.op_context - %d", FIRST_CONTEXT);

    return text(program,
                "repeat: %" PRIu64 ", steps: [{cq_read: %s, expect: {len: %" PRIu64 "%s%s}}]",
                burst->count, burst->route.to->rx->name, burst->length,
                burst->transfer == TSEND ? text(program, ", tag: $(%s)", index) : "",
                burst->transmit.has_data ? text(program, ", data: $((%s) %% 256)", index) : "");
}

static void exchange(struct program *program, struct burst *burst)
{
    const bool is_message = burst->transfer < WRITE;

    if (is_message && !burst->is_early)
        add_part(program, burst, receives(program, burst));
    add_part(program, burst, transmits(program, burst));
    if (burst->is_early)
        add_part(program, burst, receives(program, burst));
    if (is_message)
        add_part(program, burst, arrivals(program, burst));
    if (burst->transmit.form != FORM_INJECT)
        add_part(program, burst,
                 text(program, "cq_read: {cq: %s, count: %" PRIu64 "}", burst->route.from->tx->name,
                      burst->count));
    burst->route.from->peer->sent.expected += burst->count * burst->laps;
    burst->route.to->peer->received.expected += is_message ? burst->count * burst->laps : 0;
}

/* Each lap finds its memory cleared, or an earlier one would hide what it failed to bring. */
static void run_laps(struct program *program, struct burst *burst, struct span to,
                     struct content content)
{
    const char *place = text(program, "memory: %s, offset: %" PRIu64 ", length: %" PRIu64,
                             to.image->name, to.offset, to.length);

    add_part(program, burst, text(program, "fill: {%s, byte: 0}", place));
    exchange(program, burst);
    add_part(program, burst,
             text(program, "verify: {%s, pattern: %" PRIu64 "%s}", place, content.number,
                  burst->transfer == WRITE ? ", within: 5s" : ""));
    step(program, "repeat: %" PRIu64 ", steps: [%s]", burst->laps, burst->lap);
}

static uint32_t transfers_of(const struct offer *offer)
{
    return (uint32_t)(offer->untagged && offer->in_order) << SEND |
           (uint32_t)(offer->tagged && offer->tag_mask >= LARGE_QUEUE) << TSEND |
           (offer->rma ? 1U << WRITE | 1U << READ : 0);
}

static struct sizes sizes_of(const struct offer *offer, enum transfer transfer)
{
    return transfer == SEND    ? offer->send
           : transfer == TSEND ? offer->tagged_send
                               : offer->rma_sizes;
}

static void choose_shape(struct program *program, struct burst *burst)
{
    const struct world *world = program_state(program);
    const struct offer *offer = &world->offer;
    const struct sizes sizes = sizes_of(offer, burst->transfer);
    const bool is_message = burst->transfer < WRITE;

    burst->transmit =
        burst->transfer == READ
            ? (struct transmit){.form = choose_form(program, "form")}
            : choose_transmit(program, sizes.injected, is_message && !world->defects.cq_data);
    burst->count = choose_large_count(program, "depth", 1, CHEAP_DEPTH,
                                      MIN(offer->depth / (world->defects.full_queue ? 2 : 1),
                                          world->queue_size ? world->queue_size : DEFAULT_QUEUE));
    burst->laps = choose_flag(program, "lapped")
                      ? choose_count(program, "laps", 2, CHEAP_LAPS, MOST_IN_LAPS / burst->count)
                      : 1;
    burst->is_early = is_message && may_wait(world, burst->transfer == TSEND) &&
                      !burst->transmit.level &&
                      !(burst->transmit.has_data && world->defects.waiting_cq_data) &&
                      choose_flag(program, "early");
    const uint64_t room = MIN(world->region_size / 4, STREAM_BYTES / burst->laps) / burst->count;
    const uint64_t longest =
        burst->transmit.is_injected ? MIN(sizes.injected, sizes.longest) : sizes.longest;

    burst->length = choose_size(
        program, "length", 1, MIN(MIN(longest, room), burst->is_early ? EARLY_BYTES : UINT64_MAX));
}

/* Each operation has its own part of one pattern, so the bytes show which went where. */
void act_burst(struct program *program)
{
    const struct world *world = program_state(program);
    const struct offer *offer = &world->offer;

    if (!transfers_of(offer))
        return;
    struct burst burst = {.route = choose_route(program), .lap = ""};

    burst.transfer = choose_word(program, "transfer", WORDS(TRANSFERS), transfers_of(offer));
    choose_shape(program, &burst);
    const uint64_t bytes = burst.count * burst.length;

    if (use_up_receives(program, burst.route.to) &&
        buffer_choose(program, burst.route.from->peer, "local", bytes, 1, &burst.near) &&
        buffer_choose(program, burst.route.to->peer, "remote", bytes, 1, &burst.far)) {
        const struct buffer_list *to = burst.transfer == READ ? &burst.near : &burst.far;
        const struct content content = new_pattern(program);

        buffer_fill(program, burst.transfer == READ ? &burst.far : &burst.near, content);
        if (burst.laps == 1) {
            if (burst.transfer == WRITE)
                buffer_fill(program, to, (struct content){.kind = CONTENT_ZERO});
            exchange(program, &burst);
        } else {
            run_laps(program, &burst, to->spans[0], content);
        }
        buffer_set(to, bytes, content);
        buffer_verify(program, to, burst.transfer == WRITE);
    }
    buffer_release(&burst.near);
    buffer_release(&burst.far);
}

void act_stream(struct program *program)
{
    const struct world *world = program_state(program);
    const struct offer *offer = &world->offer;
    const char *const *ops = WORDS(TRANSFERS, "writedata");
    const bool has_rma = offer->rma && !world->defects.streams;
    /* A stream's sender may run ahead of its receiver. */
    const bool has_tags = offer->tagged && !(world->has_counters && world->defects.counted_waiting);
    const uint32_t allowed = (uint32_t)offer->untagged << SEND | (uint32_t)has_tags << TSEND |
                             (has_rma ? 1U << WRITE | 1U << READ : 0) |
                             (uint32_t)(has_rma && offer->data_mask && offer->untagged)
                                 << WRITEDATA;

    if (offer->type == EP_DGRAM || !allowed)
        return;
    const struct route route = choose_route(program);
    const unsigned int op = choose_word(program, "transfer", ops, allowed);
    const uint64_t count = choose_count(program, "messages", 1, CHEAP_STREAM, LONGEST_STREAM);
    const uint64_t length = choose_size(
        program, "length", 1,
        MIN(MIN(sizes_of(offer, op).longest, world->region_size / 4), STREAM_BYTES / count));

    if (!quieten_route(program, route))
        return;
    route.from->peer->sent.expected += count;
    route.to->peer->received.expected += op < WRITE ? count : 0;
    if (op == WRITEDATA)
        lose_count(program);
    step(program,
         "traffic: {from: %s, to: %s, op: %s, size: %" PRIu64 ", iterations: %" PRIu64 "%s}",
         route.from->name, route.to->name, ops[op], length, count,
         (world->has_counters && world->defects.uncounted_inject) ||
                 choose_flag(program, "uninjected")
             ? ", inject: false"
             : "");
}
