/* Threads that use one endpoint, queue and domain at once. Any of them may read any completion. */
#include "drivers/fabric/model/actions/actions.h"
#include "drivers/fabric/model/state/buffers.h"
#include "drivers/fabric/model/state/completions.h"
#include "drivers/fabric/model/state/matching.h"
#include "drivers/fabric/model/state/objects.h"
#include "drivers/model/choice.h"

#include <inttypes.h>
#include <sys/param.h>

#define UNTAGGED_WORD UINT64_C(0x1122334455667788)

enum {
    MOST_THREADS = 4,
    CHEAP_ROUNDS = 32,
    MOST_ROUNDS = 1024,
    WORD = sizeof(uint64_t),
};

enum job {
    SEND,
    TSEND,
    TINJECT,
    WRITE,
    READ,
    ADD,
    REGISTER,
    COUNT,
    JOBS
};

struct thread {
    enum job job;
    struct buffer_list near, far;
    struct content content;
};

struct race {
    struct route route;
    uint64_t rounds, length;
    struct thread threads[MOST_THREADS];
    unsigned int count;
    struct buffer_list sum, one; /* for all that add */
};

static uint32_t possible_jobs(const struct world *world)
{
    const struct offer *offer = &world->offer;
    const bool tags = offer->tagged && offer->tag_mask >= MOST_THREADS * MOST_ROUNDS;
    const bool possible[JOBS] = {
        [SEND] = offer->untagged,
        [TSEND] = tags,
        [TINJECT] = tags && offer->tagged_send.injected >= WORD &&
                    !(world->has_counters && world->defects.uncounted_inject),
        [WRITE] = offer->rma,
        [READ] = offer->rma,
        [ADD] = (offer->atomics[ATOMIC_PLAIN] & 1) && !world->defects.atomic_values,
        [REGISTER] = !world->defects.racing_regions,
        [COUNT] = world->has_counters && offer->adds_to_counters,
    };
    uint32_t jobs = 0;

    for (unsigned int job = 0; job < JOBS; job++)
        jobs |= (uint32_t)possible[job] << job;
    return jobs;
}

static uint64_t longest_for(const struct offer *offer, enum job job)
{
    return job == SEND      ? offer->send.longest
           : job == TSEND   ? offer->tagged_send.longest
           : job == TINJECT ? offer->tagged_send.injected
           : job <= READ    ? offer->rma_sizes.longest
                            : UINT64_MAX;
}

/* Each round has its own bytes. */
static const char *slot(struct program *program, const struct race *race,
                        const struct buffer_list *buffer, const char *memory, const char *offset)
{
    return text(program, "%s: %s, %s: $(%" PRIu64 " + %" PRIu64 " * i)", memory,
                buffer->spans->image->name, offset, buffer->spans->offset, race->length);
}

static const char *message_steps(struct program *program, const struct race *race,
                                 const struct thread *thread, const char *transmit)
{
    const struct route route = race->route;
    const char *tag = thread->job == SEND ? ""
                                          : text(program, ", tag: $(%td + i)",
                                                 MOST_ROUNDS * (thread - race->threads));

    return text(
        program,
        "{%srecv: {ep: %s, %s, length: %" PRIu64 "%s}}, {%s: {%s%s}}, "
        "{cq_read: %s, expect: {len: %" PRIu64 "}}%s",
        *tag ? "t" : "", route.to->name, slot(program, race, &thread->far, "local", "offset"),
        race->length, tag, WORDS("send", "tsend", "tinject")[thread->job], transmit, tag,
        route.to->rx->name, race->length,
        thread->job == TINJECT ? "" : text(program, ", {cq_read: %s}", route.from->tx->name));
}

static const char *round_steps(struct program *program, const struct race *race,
                               const struct thread *thread)
{
    const struct route route = race->route;
    const char *ends = text(program, "ep: %s%s", route.from->name, destination(program, route));
    const struct endpoint *owner =
        thread->job == REGISTER && choose_flag(program, "at_target") ? route.to : route.from;
    const char *own = text(program, "%s.own%td", owner->peer->name, thread - race->threads);

    if (thread->job == COUNT)
        return text(program, "{cntr_add: {cntr: %s.sent, value: 1}}", route.from->peer->name);
    if (thread->job == REGISTER)
        return text(program, "{create: {type: mr, length: 64, access: %s}, as: %s}, {destroy: %s}",
                    region_access(program_state(program)), own, own);
    if (thread->job == ADD)
        return text(program, "{atomic: {%s, %s, %s}}, {cq_read: %s}", ends,
                    local_arguments(program, &race->one), remote_arguments(program, &race->sum),
                    route.from->tx->name);
    const char *transmit =
        text(program, "%s, %s, length: %" PRIu64, ends,
             slot(program, race, &thread->near, "local", "offset"), race->length);

    if (thread->job < WRITE)
        return message_steps(program, race, thread, transmit);
    return text(program, "{%s: {%s, %s}}, {cq_read: %s}", thread->job == WRITE ? "write" : "read",
                transmit, slot(program, race, &thread->far, "remote", "remote_offset"),
                route.from->tx->name);
}

static bool reserve(struct program *program, struct peer *peer, uint64_t length,
                    struct buffer_list *buffer)
{
    buffer->length = length;
    buffer->count = image_reserve(&choose_region(program, peer, "region")->image, length,
                                  PLACE_ALIGNED, buffer->spans);
    return buffer->count;
}

static bool reserve_all(struct program *program, struct race *race)
{
    struct peer *near = race->route.from->peer, *far = race->route.to->peer;
    const uint64_t bytes = race->rounds * race->length;

    for (struct thread *thread = race->threads; thread < race->threads + race->count; thread++) {
        if (thread->job <= READ && !(reserve(program, near, bytes, &thread->near) &&
                                     reserve(program, far, bytes, &thread->far)))
            return false;
        if (thread->job == ADD && !race->sum.count &&
            !(reserve(program, near, WORD, &race->one) && reserve(program, far, WORD, &race->sum)))
            return false;
    }
    return true;
}

/* A message with no tag may take any thread's receive, so all of those are alike. */
static void fill_all(struct program *program, struct race *race)
{
    for (struct thread *thread = race->threads; thread < race->threads + race->count; thread++) {
        thread->content = thread->job == SEND ? (struct content){CONTENT_WORD, UNTAGGED_WORD, 0}
                                              : new_pattern(program);
        buffer_fill(program, thread->job == READ ? &thread->far : &thread->near, thread->content);
        if (thread->job == SEND || thread->job == WRITE)
            buffer_fill(program, &thread->far, (struct content){.kind = CONTENT_ZERO});
    }
    buffer_fill(program, &race->one, (struct content){CONTENT_WORD, .number = 1});
    buffer_fill(program, &race->sum, (struct content){.kind = CONTENT_ZERO});
}

static void verify_all(struct program *program, struct race *race)
{
    uint64_t sum = 0;

    for (struct thread *thread = race->threads; thread < race->threads + race->count; thread++) {
        const struct buffer_list *to = thread->job == READ ? &thread->near : &thread->far;

        buffer_set(to, to->length, thread->content);
        buffer_verify(program, to, thread->job == WRITE);
        sum += thread->job == ADD ? race->rounds : 0;
        race->route.from->peer->sent.expected += thread->job != REGISTER ? race->rounds : 0;
        race->route.to->peer->received.expected += thread->job < WRITE ? race->rounds : 0;
    }
    buffer_set(&race->sum, race->sum.length, (struct content){CONTENT_WORD, .number = sum});
    buffer_verify(program, &race->sum, true);
}

static void choose_race(struct program *program, struct race *race)
{
    const struct world *world = program_state(program);
    const char *const *jobs =
        WORDS("send", "tsend", "tinject", "write", "read", "add", "register", "count");
    const enum job first = choose_word(program, "job", jobs, possible_jobs(world));
    const enum job second = choose_flag(program, "mixed")
                                ? choose_word(program, "other_job", jobs, possible_jobs(world))
                                : first;

    race->count = 2 + choose_index(program, "more_threads", MOST_THREADS - 1);
    for (unsigned int i = 0; i < race->count; i++)
        race->threads[i].job = i % 2 ? second : first;
    race->rounds = choose_count(program, "turns", 1, CHEAP_ROUNDS, MOST_ROUNDS);
    const uint64_t longest =
        MIN(MIN(longest_for(&world->offer, first), longest_for(&world->offer, second)),
            world->region_size / 2 / MOST_THREADS / race->rounds);

    race->length = choose_size(program, "length", WORD, longest) / WORD * WORD;
}

void act_race(struct program *program)
{
    const struct world *world = program_state(program);
    const char *lists = "";

    if (!world->offer.is_thread_safe || world->offer.type == EP_DGRAM || !possible_jobs(world) ||
        world->offer.depth < 2 * MOST_THREADS)
        return;
    struct race race = {.route = choose_route(program)};

    choose_race(program, &race);
    if (use_up_receives(program, race.route.to) && reserve_all(program, &race)) {
        fill_all(program, &race);
        for (unsigned int i = 0; i < race.count; i++)
            lists = text(program, "%s%s[{repeat: %" PRIu64 ", steps: [%s]}]", lists, i ? ", " : "",
                         race.rounds, round_steps(program, &race, &race.threads[i]));
        step(program, "together: [%s]", lists);
        verify_all(program, &race);
    }
    for (unsigned int i = 0; i < race.count; i++) {
        buffer_release(&race.threads[i].near);
        buffer_release(&race.threads[i].far);
    }
    buffer_release(&race.one);
    buffer_release(&race.sum);
}
