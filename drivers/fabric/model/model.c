/* libfabric as two peers see it: what the man pages promise of each call, and no more. */
#include "drivers/fabric/model/actions/actions.h"
#include "drivers/fabric/model/state/matching.h"
#include "drivers/model/choice.h"

static const struct action_kind actions[] = {
    {"message", 120, act_message},
    {"receive", 30, act_receive},
    {"write", 50, act_write},
    {"read", 40, act_read},
    {"atomic", 40, act_atomic},
    {"ordered", 12, act_ordered},
    {"drain", 25, act_drain},
    {"settle", 20, settle},
    {"cancel", 14, act_cancel},
    {"peek", 8, act_peek},
    {"multi_receive", 4, act_multi_receive},
    {"truncate", 4, act_truncate},
    {"trespass", 2, act_trespass},
    {"register", 8, act_register},
    {"visit", 4, act_visit},
    {"reopen", 2, act_reopen},
    {"readdress", 2, act_readdress},
    {"many_regions", 1, act_many_regions},
    {"many_endpoints", 1, act_many_endpoints},
    {"burst", 4, act_burst},
    {"stream", 2, act_stream},
    {"race", 5, act_race},
    {0},
};

static void choose_queues(struct program *program, struct world *world)
{
    const uint64_t sizes[] = {0, SMALL_QUEUE, LARGE_QUEUE};

    world->splits_queues = choose_flag(program, "split_queues");
    world->has_private_queues = choose_flag(program, "private_queues");
    world->queue_size =
        sizes[choose_word(program, "queue_size", WORDS("usual", "small", "large"), EVERY_WORD)];
    world->reading =
        world->offer.blocks && choose_rare_flag(program, "blocking")
            ? READ_BLOCKING
            : choose_word(program, "reading", WORDS("one", "batch", "from"), EVERY_WORD);
    world->has_counters = world->offer.counts && choose_flag(program, "counters");
    if (world->has_counters) {
        resource(program, "sent: {type: cntr, wait_obj: none}");
        resource(program, "received: {type: cntr, wait_obj: none}");
    }
}

static const char *setup(struct program *program)
{
    struct world *world = program_state(program);
    const struct offer *offer = &world->offer;

    if (!offer_choose(program, &world->offer))
        return "no two endpoints of the target exchange messages without a prefix";
    world->defects = defects_find();
    world->peers[0].name = "client";
    world->peers[1].name = "server";
    world->has_one_link = offer->regions_need_endpoint;
    if (offer->type == EP_RDM && world->defects.mixed_waiters) {
        world->has_one_link |= !choose_flag(program, "links");
        world->offer.may_wait &= world->has_one_link;
    }
    world->is_mesh = offer->type == EP_RDM && choose_flag(program, "mesh");
    world->has_own_keys = offer->takes_keys && choose_flag(program, "own_keys");
    world->region_size = choose_rare_flag(program, "large_regions") ? 16 << 20 : 512 << 10;
    world->ignores_bits = !world->defects.waiting_ignore || choose_flag(program, "masks");
    choose_queues(program, world);
    world->lets_tags_wait = !(world->defects.waiting_ignore && world->ignores_bits) &&
                            !(world->defects.counted_waiting && world->has_counters);
    world->closes_endpoints = !offer->regions_need_endpoint && !world->defects.late_joiner &&
                              !(world->defects.closed_waiter && world->reading == READ_BLOCKING);
    add_edge(program, offer->send.injected);
    add_edge(program, offer->rma_sizes.injected);
    return NULL;
}

static void finish(struct program *program)
{
    struct world *world = program_state(program);

    for (struct peer *peer = world->peers; peer < world->peers + PEERS; peer++) {
        for (size_t i = 0; i < ARRAY_SIZE(peer->queues); i++)
            if (peer->queues[i].is_open)
                check(program, "cq_read: {cq: %s, within: 0}, expect: {count: 0}",
                      peer->queues[i].name);
        for (size_t i = 0; i < REGIONS; i++)
            if (peer->regions[i].is_open)
                image_verify(program, &peer->regions[i].image);
    }
}

const struct model the_model = {
    .driver = "fabric",
    .peers = "[client, server]",
    .probes = fabric_probes,
    .actions = actions,
    .state_size = sizeof(struct world),
    .setup = setup,
    .settle = settle,
    .finish = finish,
};
