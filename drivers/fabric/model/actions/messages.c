/* Sends and receives of every form, in either order. */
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
    TAGS = 4,
    MOST_SLACK = 4097,
};

static uint64_t choose_tag(struct program *program)
{
    const struct world *world = program_state(program);

    return choose_bits(program, "tag_bits", world->offer.tag_mask,
                       (uint8_t)choose_index(program, "tag", TAGS));
}

static uint64_t choose_ignore(struct program *program)
{
    const struct world *world = program_state(program);
    const uint64_t masks[] = {0, TAGS - 1, ~(uint64_t)(TAGS - 1), UINT64_MAX};

    if (!world->ignores_bits)
        return 0;
    return masks[choose_word(program, "ignore", WORDS("none", "low", "high", "all"), EVERY_WORD)] &
           world->offer.tag_mask;
}

/* One place stays free for the receive of a message. */
static bool has_room_to_post(const struct world *world, const struct endpoint *endpoint)
{
    return count_posted(endpoint->peer) + 1 < MIN(MOST_POSTED, world->offer.depth / 2);
}

/* It holds at least `length` bytes. False if there is no room. */
static bool choose_receive(struct program *program, struct route route, bool is_tagged,
                           uint64_t tag, uint64_t length)
{
    const struct world *world = program_state(program);
    const struct offer *offer = &world->offer;
    const enum form form = choose_form(program, "recv_form");
    struct receive receive = {.is_tagged = is_tagged, .action = current_action(program)};

    if (is_tagged) {
        receive.ignore = choose_ignore(program);
        receive.tag =
            tag ^ (receive.ignore && choose_flag(program, "other_bits") ? receive.ignore : 0);
    }
    if (offer->directed &&
        !(is_tagged ? world->defects.directed_tagged : world->defects.directed_untagged) &&
        choose_flag(program, "directed"))
        receive.source = route.from;
    const struct message *waiting = message_for(route.to, &receive);

    length = MAX(length, waiting ? waiting->length : 0);
    if (choose_flag(program, "roomy"))
        length = MAX(length, MIN(length + choose_size(program, "slack", 1, MOST_SLACK),
                                 (is_tagged ? offer->tagged_send : offer->send).longest));
    if (!buffer_choose(program, route.to->peer, "recv", length,
                       form == FORM_PLAIN ? 1 : offer->recv_segments, &receive.buffer))
        return false;
    post_receive(program, route.to, receive, form_suffix(form));
    return true;
}

/* Gives it a receive, or room to wait for one. False if it can have neither. */
static bool prepare_arrival(struct program *program, struct route route, struct message *message)
{
    const struct world *world = program_state(program);

    if (!receive_for(route.to, message) && may_wait(world, message->is_tagged) &&
        count_waiting(world) < MOST_WAITING &&
        !(message->has_data && world->defects.waiting_cq_data) && choose_flag(program, "early"))
        return buffer_choose(program, route.to->peer, "recv", message->length, 1, &message->spare);
    /* A new receive may go to a message that is waiting. */
    while (!receive_for(route.to, message))
        if (route.to->posted_count == MOST_POSTED ||
            !choose_receive(program, route, message->is_tagged, message->tag, message->length))
            return false;
    message->length = MIN(message->length, receive_for(route.to, message)->buffer.length);
    return true;
}

void act_message(struct program *program)
{
    const struct world *world = program_state(program);
    const struct offer *offer = &world->offer;
    const struct route route = choose_route(program);
    struct message message = {route.from, .is_tagged = choose_tagged(program)};
    const struct sizes sizes = message.is_tagged ? offer->tagged_send : offer->send;
    const struct transmit transmit =
        choose_transmit(program, sizes.injected, !world->defects.cq_data);
    const bool has_vector = transmit.form == FORM_VECTOR || transmit.form == FORM_MSG;
    struct buffer_list source;

    make_room(program, route, true);
    message.tag = message.is_tagged ? choose_tag(program) : 0;
    message.has_data = transmit.has_data;
    message.is_awaited = transmit.level != NULL;
    message.data =
        transmit.has_data ? choose_bits(program, "data_bits", offer->data_mask, 0x5a) : 0;
    message.length = choose_length(program, &transmit, sizes, true);
    /* A receive for another tag, which the message must pass over unless a mask covers that. */
    if (message.is_tagged && has_room_to_post(world, route.to) && choose_flag(program, "decoy"))
        choose_receive(program, route, true, message.tag ^ 1, message.length);
    if (!prepare_arrival(program, route, &message))
        return;
    if (!buffer_choose(program, route.from->peer, "local", message.length,
                       has_vector ? offer->send_segments : 1, &source)) {
        buffer_release(&message.spare);
        return;
    }
    message.content = new_pattern(program);
    buffer_fill(program, &source, message.content);
    const char *local = local_arguments(program, &source);

    message.context = expect_transmit(program, route.from, &transmit, source,
                                      message.is_tagged         ? "tagged, send"
                                      : offer->type == EP_DGRAM ? "send"
                                                                : "msg, send");
    step(program, "%s: {ep: %s%s, %s%s%s%s%s}", send_call(program, &transmit, message.is_tagged),
         route.from->name, destination(program, route), local,
         message.is_tagged ? text(program, ", tag: 0x%" PRIx64, message.tag) : "",
         message.has_data ? text(program, ", data: 0x%" PRIx64, message.data) : "",
         transmit_flags(program, &transmit), context_argument(program, message.context));
    message_sent(program, route.to, message);
}

void act_receive(struct program *program)
{
    const struct world *world = program_state(program);
    const struct route route = choose_route(program);
    const bool is_tagged = choose_tagged(program);
    const struct sizes sizes = is_tagged ? world->offer.tagged_send : world->offer.send;

    if (!has_room_to_post(world, route.to))
        return;
    if (!route.to->waiting_count)
        make_room(program, route, false);
    choose_receive(program, route, is_tagged, is_tagged ? choose_tag(program) : 0,
                   choose_size(program, "length", 1, MIN(sizes.longest, world->region_size / 32)));
}

void act_drain(struct program *program)
{
    struct world *world = program_state(program);
    struct peer *peer = &world->peers[!choose_flag(program, "reversed")];

    for (size_t i = 0; i < ARRAY_SIZE(peer->queues); i++)
        if (can_drain(world, &peer->queues[i]))
            queue_drain(program, &peer->queues[i]);
}
