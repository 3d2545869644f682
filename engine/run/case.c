#include "engine/run/case.h"

#include "engine/base/clock.h"
#include "engine/run/artifacts.h"
#include "engine/run/interrupt.h"
#include "engine/run/perform.h"
#include "engine/run/reach.h"
#include "engine/spec/eval.h"
#include "engine/spec/rules.h"

#include <stdio.h>

struct attempt {
    struct lane *lane;
    struct outcome *outcome;
    const struct test *test;
    const struct target *target;
    const char *artifacts;
    struct arena scratch;
    struct problems problems;
    struct scope scope;
    struct crew crew;
    struct stage stage;
    struct case_settings settings;
    struct known_issue *issues; /* those whose `when` holds */
    size_t issue_count;
};

/* False if the case is over. */
static bool goes_on(struct attempt *attempt, bool resources_exist)
{
    const char *reason;

    if (!rules_skip(&attempt->scope, resources_exist, &reason))
        return false;
    if (reason)
        attempt->outcome->skip = arena_strdup(&attempt->outcome->arena, reason);
    return !reason;
}

static bool read_settings(struct attempt *attempt)
{
    if (rules_exclude(&attempt->scope) == TRUTH_ERROR ||
        !rules_settings(&attempt->scope, &attempt->settings))
        return false;
    attempt->scope.env = attempt->settings.env =
        value_copy(&attempt->outcome->arena, attempt->settings.env);
    return true;
}

/* Adds each peer's pid. Variables can change what a library reports, so then it is asked anew. */
static bool refresh_facts(struct attempt *attempt, unsigned int hosts)
{
    struct arena *arena = &attempt->outcome->arena;
    const struct target *target = attempt->target;
    const struct value **all = arena_alloc(arena, attempt->crew.count, sizeof(*all));

    for (size_t peer = 0; peer < attempt->crew.count; peer++) {
        const struct value *known =
            !attempt->settings.env->count
                ? target->facts[peer]
                : crew_facts(&attempt->crew, peer, target->of_peer ? target->of_peer[peer] : NULL,
                             hosts, arena, NULL);
        struct value *facts = value_new(arena, VALUE_MAP);

        if (!known)
            return false;
        for (size_t i = 0; i < known->count; i++)
            map_append(arena, facts, known->keys[i], known->items[i]);
        map_set(arena, facts, "pid",
                value_of_integer(arena, VALUE_INTEGER, attempt->crew.members[peer].agent->pid));
        all[peer] = facts;
    }
    attempt->scope.facts = all;
    return true;
}

/* They last only until the next step. */
static void find_issues(struct attempt *attempt)
{
    const struct value *entries = attempt->test->known;
    struct known_issue issue;

    attempt->issues = NULL;
    attempt->issue_count = 0;
    for (size_t i = 0; i < entries->count; i++)
        if (condition_so_far(&attempt->scope, map_get(entries->items[i], "when")) == TRUTH_TRUE &&
            rules_known(&attempt->scope, entries->items[i], &issue))
            ARENA_APPEND(&attempt->scratch, attempt->issues, attempt->issue_count, issue);
}

static bool is_excused(struct attempt *attempt, const struct known_issue *issue,
                       const struct failure *failure)
{
    struct arena *arena = &attempt->scratch;
    const char *texts[] = {failure->text, arena_printf(arena, "%s (%s)", failure->text,
                                                       failure->detail ? failure->detail : "")};

    for (size_t i = 0; i < (failure->detail ? 2 : 1) && failure->blame == BLAME_TARGET; i++)
        if (value_matches(&attempt->scope, attempt->test->place,
                          value_of_text(arena, VALUE_TEXT, texts[i]), issue->fails,
                          NULL) == TRUTH_TRUE)
            return true;
    return false;
}

static bool is_known_hang(void *context, const char *text)
{
    struct attempt *attempt = context;
    const struct failure failure = {.blame = BLAME_TARGET, .text = text};

    find_issues(attempt);
    for (size_t i = 0; i < attempt->issue_count; i++)
        if (is_excused(attempt, &attempt->issues[i], &failure))
            return true;
    return false;
}

static bool play(struct attempt *attempt)
{
    struct lab *lab = attempt->lane->lab;
    const unsigned int hosts = lab_host_count(lab, attempt->test);

    if (!crew_start(&attempt->crew, attempt->test->catalog, attempt->settings.env))
        return false;
    crew_allow(&attempt->crew, lab_scaled(lab, attempt->settings.timeout));
    if (!crew_begin(&attempt->crew, attempt->target->of_peer, hosts, attempt->artifacts) ||
        !refresh_facts(attempt, hosts) || !goes_on(attempt, false))
        return false;
    if (attempt->settings.hang_timeout < attempt->settings.timeout)
        crew_hurry(&attempt->crew, lab_scaled(lab, attempt->settings.hang_timeout), is_known_hang,
                   attempt);
    attempt->scope.may_create = true;
    return walk_resources(&attempt->scope) && goes_on(attempt, true) && walk_steps(&attempt->scope);
}

static void apply_issues(struct attempt *attempt)
{
    struct outcome *outcome = attempt->outcome;

    if (outcome->skip && !outcome->failure_count)
        return;
    for (size_t i = 0; i < attempt->issue_count && !outcome->known; i++) {
        const struct known_issue *issue = &attempt->issues[i];
        size_t excused = 0;

        while (excused < outcome->failure_count &&
               is_excused(attempt, issue, &outcome->failures[excused]))
            excused++;
        if (excused < outcome->failure_count)
            continue;
        outcome->known = arena_strdup(&outcome->arena, issue->reason);
        outcome->known_url = issue->url ? arena_strdup(&outcome->arena, issue->url) : NULL;
    }
}

static void run_on_crew(struct attempt *attempt)
{
    struct outcome *outcome = attempt->outcome;
    const int64_t start = clock_now();
    const bool finished = play(attempt);

    attempt->scope.may_create = false;
    find_issues(attempt);
    outcome_add_problems(outcome, &attempt->problems);
    /* Whatever else goes wrong, a case that stopped early must not pass. */
    if (!finished && !outcome->failure_count && !outcome->skip)
        crew_fail(&attempt->crew, BLAME_OTHER, "stopped without a reason");
    crew_tear_down(&attempt->crew);
    outcome->duration = clock_now() - start;
    apply_issues(attempt);
    crew_dismiss(&attempt->crew, outcome_is_failure(outcome));
    /* Stopping the workers can bring more failures. */
    outcome->known = outcome->known_url = NULL;
    apply_issues(attempt);
}

static void run_attempt(struct attempt *attempt)
{
    if (!read_settings(attempt) || (!attempt->settings.env->count && !goes_on(attempt, false))) {
        outcome_add_problems(attempt->outcome, &attempt->problems);
    } else {
        if (crew_take_turn(&attempt->crew, attempt->settings.serial))
            run_on_crew(attempt);
        crew_end_turn(&attempt->crew, attempt->settings.serial);
    }
    crew_release(&attempt->crew);
}

static void run_on_target(struct lane *lane, struct outcome *outcome)
{
    const struct test_case *test_case = &outcome->test_case;
    const struct test *test = test_case->entry->test;
    const char *artifacts_root = lane->lab->options->artifacts;
    struct attempt attempt = {
        lane, outcome, test, test_case->target,
        .artifacts = artifacts_root ? artifacts_folder(artifacts_root, outcome) : NULL};
    const char *names[MOST_PEERS];

    for (size_t peer = 0; peer < test_peer_count(test); peer++)
        names[peer] = test_peer_name(test, peer);
    attempt.scope = (struct scope){.test = test,
                                   .arena = &attempt.scratch,
                                   .problems = &attempt.problems,
                                   .indices = test_case->indices,
                                   .facts = test_case->target->facts};
    crew_form(&attempt.crew, lane, outcome, names, test_peer_count(test));
    for (size_t peer = 0; peer < test_peer_count(test); peer++)
        attempt.crew.members[peer].interfaces =
            reachable_interfaces(lane->lab, test, names[peer], &attempt.scratch);
    attempt.crew.place = attempt.crew.home = test->place;
    stage_set(&attempt.stage, &attempt.scope, &attempt.crew);
    if (lane->lab->options->trace)
        fprintf(stderr, "trace: == %s\n", test_case->name);
    run_attempt(&attempt);
    if (attempt.artifacts)
        artifacts_collect(attempt.artifacts, outcome);
    stage_free(&attempt.stage);
    scope_free(&attempt.scope);
    problems_free(&attempt.problems);
    arena_free(&attempt.scratch);
}

void run_case(struct lane *lane, struct outcome *outcome)
{
    const struct plan_entry *entry = outcome->test_case.entry;
    const struct target *target = outcome->test_case.target;

    if (!entry->test)
        outcome_add_problems(outcome, &entry->spec->problems);
    else if (interrupt_signal())
        outcome_fail(outcome, BLAME_OTHER, entry->test->place, "not run: interrupted", NULL);
    else if (target->failure)
        outcome_fail(outcome, BLAME_OTHER, entry->test->place, target->failure, NULL);
    else if (target->skip)
        outcome_lacks(outcome, lane->lab->options->strict, entry->test->place, target->skip);
    else
        run_on_target(lane, outcome);
}
