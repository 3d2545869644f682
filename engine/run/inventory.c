#include "engine/run/inventory.h"

#include "engine/run/crew.h"

#include <string.h>

/* Peers that share a site and their options get the same answers. */
static struct buffer describe_asker(struct lab *lab, const struct catalog *catalog,
                                    const char *peer, const char *option)
{
    struct arena arena = {0};
    const struct words values = lab_choices(lab, option, peer, &arena);
    struct buffer question = {0};

    buffer_printf(&question, "%s %td %s", catalog->driver, lab_site(lab, peer) - lab->sites,
                  option);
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

static bool start_asking(struct crew *crew, struct lab *lab, const struct catalog *catalog,
                         const char *peer)
{
    crew_form(crew, &lab->lanes[0], outcome_new(NULL), &peer, 1);
    return crew_start(crew, catalog, NULL);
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
    for (size_t i = 0; i < wire_length(targets); i++) {
        add_word(arena, &answer->names,
                 json_text_at(json_object_array_get_idx(targets, i), "name"));
        add_word(arena, &answer->groups,
                 json_text_at(json_object_array_get_idx(targets, i), "group"));
    }
    for (size_t i = 0; i < wire_length(absent); i++)
        add_word(arena, &answer->absent,
                 json_object_get_string(json_object_array_get_idx(absent, i)));
    json_object_put(reply);
}

const struct answer *inventory_targets(struct inventory *inventory, const struct catalog *catalog,
                                       const char *peer, bool each_device)
{
    struct lab *lab = inventory->lab;
    struct buffer question = describe_asker(lab, catalog, peer, catalog->target_option);
    struct crew crew;
    bool is_new;

    buffer_puts(&question, each_device ? "\neach device" : "");
    struct answer *answer = find_answer(inventory, &question, &is_new);

    if (!is_new)
        return answer;
    if (start_asking(&crew, lab, catalog, peer))
        ask_for_targets(&crew, lab_choices(lab, catalog->target_option, peer, &lab->arena),
                        each_device, answer);
    finish_asking(&crew, answer);
    return answer;
}

static void add_banner(struct lab *lab, const struct site *site, const char *target,
                       const char *text)
{
    const char *banner = arena_printf(&lab->arena, "%s%s%s: %s", target, site->peer ? " on " : "",
                                      site->peer ? site->peer : "", text);

    for (size_t i = 0; i < lab->banners.count; i++)
        if (strcmp(lab->banners.items[i], banner) == 0)
            return;
    ARENA_APPEND(&lab->arena, lab->banners.items, lab->banners.count, banner);
}

const struct answer *inventory_facts(struct inventory *inventory, const struct catalog *catalog,
                                     const char *peer, const char *target, unsigned int hosts)
{
    struct lab *lab = inventory->lab;
    struct buffer question = describe_asker(lab, catalog, peer, "gid-index");
    const char *banner = "";
    struct crew crew;
    bool is_new;

    buffer_printf(&question, "\n%u %s", hosts, target ? target : "");
    struct answer *answer = find_answer(inventory, &question, &is_new);

    if (!is_new)
        return answer;
    if (start_asking(&crew, lab, catalog, peer) &&
        crew_begin(&crew, target ? &target : NULL, hosts, NULL))
        answer->facts = crew_facts(&crew, 0, target, hosts, &lab->arena, &banner);
    finish_asking(&crew, answer);
    if (target && *banner)
        add_banner(lab, lab_site(lab, peer), target, banner);
    return answer;
}
