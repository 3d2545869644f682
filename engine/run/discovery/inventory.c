#include "engine/run/discovery/inventory.h"

#include "engine/run/peers/lifecycle.h"
#include "engine/run/peers/messages.h"
#include "engine/run/peers/session.h"
#include "engine/run/peers/teardown.h"
#include "engine/run/testbed/interfaces.h"
#include "engine/spec/check/profile.h"

#include <stdatomic.h>
#include <string.h>

/* Peers that share a host and their options get the same answers. */
static struct buffer describe_asker(struct testbed *testbed, const struct test *test,
                                    const char *peer)
{
    struct arena arena = {0};
    json_object *options = peer_driver_options(testbed, test->catalog, peer);
    const char *interfaces = reachable_interfaces(testbed, test, peer, &arena);
    struct buffer question = {0};

    buffer_printf(&question, "%s %td %s %s", test->driver,
                  testbed_host(testbed, peer) - testbed->hosts, interfaces ? interfaces : "",
                  json_object_to_json_string(options));
    json_object_put(options);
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
        answer = arena_alloc(&inventory->testbed->arena, 1, sizeof(*answer));
        answer->question = buffer_move(question, &inventory->testbed->arena);
        answer->next = inventory->answers;
        inventory->answers = answer;
    }
    buffer_free(question);
    return answer;
}

static bool start_asking(struct peers *peers, struct testbed *testbed, const struct test *test,
                         const char *peer, const char *title)
{
    peers_init(peers, &testbed->job_slots[0], outcome_new(NULL), title, &peer, 1);
    peers->states[0].interfaces = reachable_interfaces(testbed, test, peer, &peers->outcome->arena);
    return peers_start(peers, test->catalog);
}

static void finish_asking(struct peers *peers, struct answer *answer)
{
    struct arena *arena = &peers->job_slot->testbed->arena;
    struct outcome *outcome = peers->outcome;
    struct buffer failure = {0};

    peers_tear_down(peers);
    peers_dismiss(peers, outcome->failure_count);
    peers_release(peers);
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

static void ask_for_targets(struct peers *peers, struct words selectors, bool each_device,
                            struct answer *answer)
{
    struct arena *arena = &peers->job_slot->testbed->arena;
    json_object *request = peer_request_with_settings(peers, 0, "targets", 1, NULL),
                *select = json_object_new_array();

    for (size_t i = 0; i < selectors.count; i++)
        json_object_array_add(select, json_object_new_string(selectors.items[i]));
    json_object_object_add(request, "select", select);
    json_object_object_add(request, "each_device", json_object_new_boolean(each_device));
    peers->step = "list the targets";
    json_object *reply = peer_ask(peers, 0, request);
    const json_object *targets = json_object_object_get(reply, "targets");
    const json_object *absent = json_object_object_get(reply, "absent");

    peer_accept(peers, 0, reply);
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
    struct testbed *testbed = inventory->testbed;
    struct buffer question = describe_asker(testbed, test, peer);
    struct peers peers;
    bool is_new;

    buffer_puts(&question, each_device ? "\neach device" : "");
    struct answer *answer = find_answer(inventory, &question, &is_new);

    if (!is_new)
        return answer;
    if (start_asking(&peers, testbed, test, peer,
                     arena_printf(&testbed->arena, "the targets of the %s driver", test->driver)))
        ask_for_targets(&peers,
                        peer_option_values(testbed, catalog->target_option, peer, &testbed->arena),
                        each_device, answer);
    finish_asking(&peers, answer);
    return answer;
}

static void add_host_banner(struct testbed *testbed, const struct host *host)
{
    const char *name = json_text_at(atomic_load(&host->description), "name");

    if (name && host->launcher)
        testbed_add_banner(testbed, arena_printf(&testbed->arena, "%s: host %s, through %s",
                                                 host->peer, name, host->launcher));
}

void inventory_meet_hosts(struct inventory *inventory, const struct test *test)
{
    struct testbed *testbed = inventory->testbed;
    const char *strangers[MOST_PEERS];
    size_t count = 0;
    struct peers peers;

    for (size_t i = 0; i < test_peer_count(test); i++) {
        const struct host *host = testbed_host(testbed, test_peer_name(test, i));

        if (!atomic_load(&host->description) && !atomic_load(&host->failure))
            strangers[count++] = test_peer_name(test, i);
    }
    if (count == 0 || testbed->host_count == 1)
        return;
    /* A host that fails says so again when it is asked something. */
    peers_init(&peers, &testbed->job_slots[0], outcome_new(NULL), NULL, strangers, count);
    peers_connect(&peers);
    for (size_t i = 0; i < count; i++)
        add_host_banner(testbed, peers.states[i].agent->host);
    peers_release(&peers);
    outcome_free(peers.outcome);
}

static void choose_profiles(struct peers *peers, const struct test *test, struct answer *answer)
{
    struct arena *arena = &peers->job_slot->testbed->arena;
    struct value *chosen = value_new(arena, VALUE_LIST);
    struct problems problems = {0};

    answer->facts = profiles_apply(test, answer->facts, chosen, arena, &problems);
    answer->profiles = chosen;
    outcome_add_problems(peers->outcome, BLAME_OTHER, &problems);
    problems_free(&problems);
}

static void add_profile_banners(struct testbed *testbed, const char *subject,
                                const struct value *profiles)
{
    for (size_t i = 0; i < items_count(profiles); i++)
        if (map_get(profiles->items[i], "when"))
            testbed_add_banner(testbed, arena_printf(&testbed->arena, "profile of %s: %s", subject,
                                                     map_get(profiles->items[i], "name")->text));
}

const struct answer *inventory_facts(struct inventory *inventory, const struct test *test,
                                     const char *peer, const char *target)
{
    struct testbed *testbed = inventory->testbed;
    const unsigned int hosts = testbed_host_count(testbed, test);
    const char *owner = testbed_host(testbed, peer)->peer;
    struct buffer question = describe_asker(testbed, test, peer);
    const char *banner = "";
    struct peers peers;
    bool is_new;

    buffer_printf(&question, "\n%u %s", hosts, target ? target : "");
    struct answer *answer = find_answer(inventory, &question, &is_new);

    if (!is_new)
        return answer;
    if (start_asking(
            &peers, testbed, test, peer,
            arena_printf(&testbed->arena, "the facts of %s", target ? target : "the host")) &&
        peers_begin(&peers, target ? &target : NULL, hosts, NULL))
        answer->facts = peer_facts(&peers, 0, target, hosts, &testbed->arena, &banner);
    if (answer->facts)
        choose_profiles(&peers, test, answer);
    finish_asking(&peers, answer);
    const char *subject = arena_printf(&testbed->arena, "%s%s%s", target ? target : "the host",
                                       owner ? " on " : "", owner ? owner : "");

    if (target && *banner)
        testbed_add_banner(testbed, arena_printf(&testbed->arena, "%s: %s", subject, banner));
    add_profile_banners(testbed, subject, answer->profiles);
    return answer;
}
