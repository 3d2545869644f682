/* Reads and writes: alone, in a promised order, and where they are forbidden. */
#include "drivers/fabric/model/actions/actions.h"
#include "drivers/fabric/model/state/buffers.h"
#include "drivers/fabric/model/state/completions.h"
#include "drivers/fabric/model/state/forms.h"
#include "drivers/fabric/model/state/matching.h"
#include "drivers/fabric/model/state/objects.h"
#include "drivers/model/choice.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum {
    SHORTEST_ORDERED = 8, /* so that two patterns differ */
    VICTIM_BYTES = 64,
};

/* False, with neither, if there is no room. */
static bool choose_buffers(struct program *program, struct route route, enum form form,
                           uint64_t length, struct buffer_list *local, struct buffer_list *remote)
{
    const struct world *world = program_state(program);
    const bool has_vector =
        (form == FORM_VECTOR || form == FORM_MSG) && !world->defects.rma_vectors;

    if (!buffer_choose(program, route.from->peer, "local", length,
                       has_vector ? world->offer.send_segments : 1, local))
        return false;
    if (buffer_choose(program, route.to->peer, "remote", length,
                      form == FORM_MSG ? world->offer.remote_segments : 1, remote))
        return true;
    buffer_release(local);
    return false;
}

/* Takes `local`, and gives the context. */
static unsigned int post_write(struct program *program, struct route route,
                               const struct transmit *transmit, struct buffer_list local,
                               const struct buffer_list *remote, uint64_t data)
{
    const struct content content = new_pattern(program);
    const char *arguments = local_arguments(program, &local);

    buffer_fill(program, &local, content);
    const unsigned int context =
        expect_transmit(program, route.from, transmit, local, "rma, write");

    step(program, "%s: {ep: %s%s, %s, %s%s%s%s}", write_call(program, transmit), route.from->name,
         destination(program, route), arguments, remote_arguments(program, remote),
         transmit->has_data ? text(program, ", data: 0x%" PRIx64, data) : "",
         transmit_flags(program, transmit), context_argument(program, context));
    buffer_set(remote, remote->length, content);
    count_transmit(program, route, remote->length);
    return context;
}

static struct completion *expect_at_target(struct program *program, struct queue *queue,
                                           uint64_t data, uint64_t length)
{
    const struct world *world = program_state(program);
    struct completion *completion = completion_add(
        program, queue, 0, "data: 0x%" PRIx64 ", flags: [%sremote_write, remote_cq_data]%s", data,
        world->defects.write_data_flags ? "" : "rma, ",
        world->offer.tells_write_length ? text(program, ", len: %" PRIu64, length) : "");

    completion->data = data;
    return completion;
}

void act_write(struct program *program)
{
    const struct world *world = program_state(program);
    const struct offer *offer = &world->offer;
    struct buffer_list local, remote;

    if (!offer->rma)
        return;
    const struct route route = choose_route(program);
    const struct transmit transmit = choose_transmit(
        program, offer->rma_sizes.injected,
        !offer->writes_use_receives && !world->defects.write_data && !world->defects.cq_data);
    const bool is_delivered = transmit.level && strcmp(transmit.level, "delivery_complete") == 0;
    const uint64_t length =
        choose_length(program, &transmit, offer->rma_sizes, transmit.has_data && !is_delivered);

    make_room(program, route, false);
    if (!choose_buffers(program, route, transmit.form, length, &local, &remote))
        return;
    const uint64_t data = transmit.has_data ? choose_bits(program, "data_bits", offer->data_mask,
                                                          (uint8_t)(route.to->rx->due_count + 1))
                                            : 0;

    if (!transmit.has_data && !is_delivered)
        buffer_fill(program, &remote, (struct content){.kind = CONTENT_ZERO});
    const unsigned int context = post_write(program, route, &transmit, local, &remote, data);
    struct completion *announcement = transmit.has_data
                                          ? expect_at_target(program, route.to->rx, data, length)
                                      : is_delivered ? completion_find(route.from->tx, context)
                                                     : NULL;

    if (announcement)
        announcement->verified[1] = announcement->released[1] = remote;
    else
        await_bytes(program, remote);
}

/* Takes both buffers. */
static void post_read(struct program *program, struct route route, enum form form,
                      struct buffer_list local, struct buffer_list remote, struct content content)
{
    const unsigned int context = context_take(route.from->peer);
    struct completion *completion =
        completion_add(program, route.from->tx, context, "flags: [rma, read]");

    step(program, "read%s: {ep: %s%s, %s, %s, context: %u}", form_suffix(form), route.from->name,
         destination(program, route), local_arguments(program, &local),
         remote_arguments(program, &remote), context);
    completion->verified[0] = buffer_set(&local, local.length, content);
    completion->released[0] = local;
    completion->released[1] = remote;
    count_transmit(program, route, local.length);
}

void act_read(struct program *program)
{
    const struct world *world = program_state(program);
    struct buffer_list local, remote;

    if (!world->offer.rma)
        return;
    const struct route route = choose_route(program);
    const struct transmit transmit = {.form = choose_form(program, "form")};
    const uint64_t length =
        choose_length(program, &transmit, world->offer.rma_sizes, !world->defects.empty_rma);

    make_room(program, route, false);
    if (!choose_buffers(program, route, transmit.form, length, &local, &remote))
        return;
    const struct content content = new_pattern(program);

    buffer_fill(program, &remote, content);
    post_read(program, route, transmit.form, local, remote, content);
}

/* A write, and at once another operation on the same bytes. */
void act_ordered(struct program *program)
{
    const struct world *world = program_state(program);
    const struct offer *offer = &world->offer;
    const uint64_t longest =
        MIN(longest_transfer(world, offer->rma_sizes) / 2, offer->ordered_size);
    const uint32_t orders = (uint32_t)offer->raw | (uint32_t)offer->waw << 1;
    const struct transmit plain = {.form = FORM_PLAIN};
    struct buffer_list first, second, remote;

    if (!offer->rma || !orders || longest < SHORTEST_ORDERED)
        return;
    const struct route route = choose_route(program);
    const bool reads = choose_word(program, "then", WORDS("read", "write"), orders) == 0;
    const uint64_t length = choose_size(program, "length", SHORTEST_ORDERED, longest);

    make_room(program, route, false);
    if (!buffer_choose(program, route.from->peer, "second", length, 1, &second))
        return;
    if (!choose_buffers(program, route, FORM_PLAIN, length, &first, &remote)) {
        buffer_release(&second);
        return;
    }
    post_write(program, route, &plain, first, &remote, 0);
    if (reads) {
        post_read(program, route, FORM_PLAIN, second, remote,
                  (struct content){CONTENT_PATTERN, .number = world->patterns});
    } else {
        post_write(program, route, &plain, second, &remote, 0);
        await_bytes(program, remote);
    }
}

static void access_victim(struct program *program, struct route route, const char *call,
                          const struct buffer_list *local, unsigned int offset, const char *expect)
{
    step(program, "%smsg: {ep: %s%s, %s, remote: %s.victim%s, flags: [delivery_complete]}", call,
         route.from->name, destination(program, route), local_arguments(program, local),
         route.to->peer->name, offset ? text(program, ", remote_offset: %u", offset) : "");
    step(program, "cq_read: %s%s", route.from->tx->name, expect);
}

/* The same operation works first, so that whatever remembers a key has seen this one. */
void act_trespass(struct program *program)
{
    enum {
        CLOSED,
        PAST_THE_END
    };
    const struct world *world = program_state(program);
    const struct offer *offer = &world->offer;
    struct buffer_list local;

    if (!offer->rma || !offer->delivers || !world->closes_endpoints || world->defects.forbidden)
        return;
    const struct route route = choose_route(program);
    const char *call = choose_flag(program, "reading") ? "read" : "write";
    const char *target = route.to->peer->name;
    const unsigned int fault =
        choose_word(program, "fault", WORDS("closed", "past_the_end"), EVERY_WORD);

    if (!quieten_route(program, route) ||
        !buffer_choose(program, route.from->peer, "local", VICTIM_BYTES, 1, &local))
        return;
    lose_count(program);
    step(program, "create: {type: mr, length: %d, access: %s}, as: %s.victim", VICTIM_BYTES,
         region_access(world), target);
    access_victim(program, route, call, &local, 0, "");
    buffer_fill(program, &local, new_pattern(program));
    step(program, "fill: {memory: %s.victim, byte: 0}", target);
    if (fault == CLOSED)
        step(program, "destroy: %s.victim", target);
    access_victim(program, route, call, &local, fault == PAST_THE_END,
                  ", expect: {errno: {not: 0}}");
    check(program, "verify: {memory: %s.victim, byte: 0}", target);
    buffer_verify(program, &local, false);
    buffer_release(&local);
    reopen_route(program, route, false);
    if (fault != CLOSED)
        step(program, "destroy: %s.victim", target);
}
