#include "engine/run/inventory.h"

#include "engine/run/crew.h"
#include "engine/run/reach.h"

#include <stdatomic.h>
#include <string.h>

/* Peers that share a site and their options get the same answers. */
static struct buffer describe_asker(struct lab *lab, const struct test *test, const char *peer,
                                    const char *option)
{
    struct arena arena = {0};
    const struct words values = lab_choices(lab, option, peer, &arena);
    const char *interfaces = reachable_interfaces(lab, test, peer, &arena);
    struct buffer question = {0};

    buffer_printf(&question, "%s %td %s %s", test->driver, lab_site(lab, peer) - lab->sites,
                  interfaces ? interfaces : "", option);
    for (size_t i = 0; i < values.count; i++)
        buffer_printf(&question, "\n%s", values.items[i]);
    arena_free(&arena);
    return question;
}

/* Frees the question. `*is_new` tells whether the answer is yet to be filled in. */
static struct answer *find_answer(struct inventory *inventory, struct buffer *question,
                                  bool *is_new)
{
    struct answer *answer = inventory->answers;

    while (answer && strcmp(answer->question, buffer_text(question)) != 0)
        answer = answer->next;
    *is_new = !answer;
    if (!answer) {
        answer = arena_alloc(&inventory->lab->arena, 1, sizeof(*answer));
        answer->question = buffer_move(question, &inventory->lab->arena);
        answer->next = inventory->answers;
        inventory->answers = answer;
    }
    buffer_free(question);
    return answer;
}

static bool start_asking(struct crew *crew, struct lab *lab, const struct test *test,
                         const char *peer)
{
    crew_form(crew, &lab->lanes[0], outcome_new(NULL), &peer, 1);
    crew->members[0].interfaces = reachable_interfaces(lab, test, peer, &crew->outcome->arena);
    return crew_start(crew, test->catalog, NULL);
}

static void finish_asking(struct crew *crew, struct answer *answer)
{
    struct arena *arena = &crew->lane->lab->arena;
    struct outcome *outcome = crew->outcome;
    struct buffer failure = {0};

    crew_tear_down(crew);
    crew_dismiss(crew, outcome->failure_count);
    crew_release(crew);
    if (outcome->failure_count) {
        outcome_message(&failure, outcome);
        if (outcome->output.length)
            buffer_printf(&failure, "\n%s", outcome->output.bytes);
        answer->failure = buffer_move(&failure, arena);
    } else if (outcome->skip) {
        answer->skip = arena_strdup(arena, outcome->skip);
    }
    outcome_free(outcome);
}

static void add_word(struct arena *arena, struct words *words, const char *word)
{
    ARENA_APPEND(arena, words->items, words->count, arena_strdup(arena, word ? word : ""));
}

static void ask_for_targets(struct crew *crew, struct words selectors, bool each_device,
                            struct answer *answer)
{
    struct arena *arena = &crew->lane->lab->arena;
    json_object *request = wire_request("call", "targets"), *select = json_object_new_array();

    for (size_t i = 0; i < selectors.count; i++)
        json_object_array_add(select, json_object_new_string(selectors.items[i]));
    json_object_object_add(request, "select", select);
    json_object_object_add(request, "each_device", json_object_new_boolean(each_device));
    crew->step = "list the targets";
    json_object *reply = crew_ask(crew, 0, request);
    const json_object *targets = json_object_object_get(reply, "targets");
    const json_object *absent = json_object_object_get(reply, "absent");

    crew_accept(crew, 0, reply);
    for (size_t i = 0; i < json_count(targets); i++) {
        add_word(arena, &answer->names,
                 json_text_at(json_object_array_get_idx(targets, i), "name"));
        add_word(arena, &answer->groups,
                 json_text_at(json_object_array_get_idx(targets, i), "group"));
    }
    for (size_t i = 0; i < json_count(absent); i++)
        add_word(arena, &answer->absent,
                 json_object_get_string(json_object_array_get_idx(absent, i)));
    json_object_put(reply);
}

const struct answer *inventory_targets(struct inventory *inventory, const struct test *test,
                                       const char *peer)
{
    const struct catalog *catalog = test->catalog;
    const bool each_device = test->targets == TARGETS_PAIRS;
    struct lab *lab = inventory->lab;
    struct buffer question = describe_asker(lab, test, peer, catalog->target_option);
    struct crew crew;
    bool is_new;

    buffer_puts(&question, each_device ? "\neach device" : "");
    struct answer *answer = find_answer(inventory, &question, &is_new);

    if (!is_new)
        return answer;
    if (start_asking(&crew, lab, test, peer))
        ask_for_targets(&crew, lab_choices(lab, catalog->target_option, peer, &lab->arena),
                        each_device, answer);
    finish_asking(&crew, answer);
    return answer;
}

static void add_banner(struct lab *lab, const char *banner)
{
    for (size_t i = 0; i < lab->banners.count; i++)
        if (strcmp(lab->banners.items[i], banner) == 0)
            return;
    ARENA_APPEND(&lab->arena, lab->banners.items, lab->banners.count, banner);
}

static void add_host_banner(struct lab *lab, const struct site *site)
{
    const char *name = json_text_at(atomic_load(&site->host), "name");

    if (name && site->launcher)
        add_banner(lab, arena_printf(&lab->arena, "%s: host %s, through %s", site->peer, name,
                                     site->launcher));
}

void inventory_meet_hosts(struct inventory *inventory, const struct test *test)
{
    struct lab *lab = inventory->lab;
    const char *strangers[MOST_PEERS];
    size_t count = 0;
    struct crew crew;

    for (size_t i = 0; i < test_peer_count(test); i++) {
        const struct site *site = lab_site(lab, test_peer_name(test, i));

        if (!atomic_load(&site->host) && !atomic_load(&site->failure))
            strangers[count++] = test_peer_name(test, i);
    }
    if (count == 0 || lab->site_count == 1)
        return;
    /* A site that fails says so again when it is asked something. */
    crew_form(&crew, &lab->lanes[0], outcome_new(NULL), strangers, count);
    crew_connect(&crew);
    for (size_t i = 0; i < count; i++)
        add_host_banner(lab, crew.members[i].agent->site);
    crew_release(&crew);
    outcome_free(crew.outcome);
}

const struct answer *inventory_facts(struct inventory *inventory, const struct test *test,
                                     const char *peer, const char *target)
{
    struct lab *lab = inventory->lab;
    const unsigned int hosts = lab_host_count(lab, test);
    const char *owner = lab_site(lab, peer)->peer;
    struct buffer question = describe_asker(lab, test, peer, "gid-index");
    const char *banner = "";
    struct crew crew;
    bool is_new;

    buffer_printf(&question, "\n%u %s", hosts, target ? target : "");
    struct answer *answer = find_answer(inventory, &question, &is_new);

    if (!is_new)
        return answer;
    if (start_asking(&crew, lab, test, peer) &&
        crew_begin(&crew, target ? &target : NULL, hosts, NULL))
        answer->facts = crew_facts(&crew, 0, target, hosts, &lab->arena, &banner);
    finish_asking(&crew, answer);
    if (target && *banner)
        add_banner(lab, arena_printf(&lab->arena, "%s%s%s: %s", target, owner ? " on " : "",
                                     owner ? owner : "", banner));
    return answer;
}
