#include "engine/report/diff/diff.h"

#include "engine/report/results/name_parts.h"
#include "engine/report/results/passes.h"

#include "engine/base/buffer.h"
#include "engine/report/explain/explain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

const char *const change_headings[CHANGE_KINDS] = {
    [NOW_FAILS] = "New failures",
    [NOW_KNOWN] = "Passed, now a known issue",
    [NOW_SKIPS] = "Passed, now skipped",
    [NOW_GONE] = "Passed, now gone",
    [FAILS_TOO] = "New failures of cases that did not pass before",
    [FAILS_DIFFERENTLY] = "Failing differently",
    [FAILURE_HIDDEN] = "Failed, now known, skipped or gone",
    [FIXED] = "Fixed",
    [SLOWER] = "Slower",
    [FASTER] = "Faster",
    [NOT_COMPARED] = "Not compared, since the machine or the figure was unsteady",
};

const char *const alarm_names[ALARMS] = {"slower", "new-failure", "worse", "stale", "not-compared"};

struct test_rank {
    const char *test;
    size_t rank;
    UT_hash_handle hh;
};

/* The old cases of one name. There are several only if two spec files share a stem. */
struct old_name {
    const char *key;
    const struct case_result **cases;
    size_t count, matched;
    UT_hash_handle hh;
};

struct comparing {
    const struct diff_options *options;
    struct differences *found;
    struct arena *arena;
    struct old_name *old_names;
    struct test_rank *tests;
};

static void add_change(struct comparing *diff, enum change_kind kind,
                       const struct case_result *result, double weight, const char *text)
{
    const char *label = result->name + strlen(result->test);
    struct test_rank *test;

    HASH_FIND_STR(diff->tests, result->test, test);
    if (!test) {
        test = arena_alloc(diff->arena, 1, sizeof(*test));
        test->test = result->test;
        test->rank = HASH_COUNT(diff->tests);
        HASH_ADD_KEYPTR(hh, diff->tests, test->test, strlen(test->test), test);
    }
    const struct change change = {kind,
                                  result,
                                  test->rank,
                                  weight,
                                  diff->found->change_count,
                                  arena_printf(diff->arena, "%s%s%s", label + (*label == ' '),
                                               *label && *text ? " " : "", text)};

    ARENA_APPEND(diff->arena, diff->found->changes, diff->found->change_count, change);
}

static bool has_failed(const struct case_result *result)
{
    return result && (result->kind == RESULT_FAILED || result->kind == RESULT_KNOWN);
}

/* The first line of the reason or the message. */
static const char *gist(struct comparing *diff, const struct case_result *result)
{
    const char *message = result->details[DETAIL_MESSAGE];

    if (result->kind == RESULT_SKIPPED || (result->kind == RESULT_KNOWN && !*message))
        return result->reason;
    return arena_copy(diff->arena, message, strcspn(message, "\n"));
}

static const char *state_of(struct comparing *diff, const struct case_result *result)
{
    if (!result)
        return "gone";
    return arena_printf(diff->arena, "%s: %s", result->kind == RESULT_KNOWN ? "known" : "skipped",
                        result->reason);
}

static bool fail_alike(const struct case_result *old, const struct case_result *new)
{
    char *old_shape = explain_shape(old->details[DETAIL_MESSAGE]);
    char *new_shape = explain_shape(new->details[DETAIL_MESSAGE]);
    const bool alike = strcmp(old_shape, new_shape) == 0;

    free(old_shape);
    free(new_shape);
    return alike;
}

/* By how much the new figure is worse than the old, had that one's time been multiplied. */
static double loss_of(const struct measured *old, const struct measured *new, enum figure figure,
                      double time_factor)
{
    const bool is_bandwidth = figure == FIGURE_BANDWIDTH;
    const double before = old->figures[figure] * (is_bandwidth ? 1 / time_factor : time_factor);
    const double now = new->figures[figure];

    return (is_bandwidth ? before - now : now - before) /
           (old->spread + new->spread > 0 ? fmax(before, now) : before);
}

/* CHANGE_KINDS if there is no change. */
static enum change_kind judge_figure(const struct comparing *diff, const struct measured *old,
                                     const struct measured *new, enum figure figure)
{
    const double threshold = diff->options->threshold / 100, spreads = old->spread + new->spread;
    const double processors = passes_processors_slowdown(old, new);
    const double machine = processors * passes_caches_slowdown(old, new);

    /* The threshold is for what no timing shows, so the caches' share is not added to it. */
    if (loss_of(old, new, figure, processors) > threshold + spreads &&
        loss_of(old, new, figure, machine) > spreads)
        return SLOWER;
    if (!passes_ran_alike(old, new) ||
        loss_of(old, new, figure, passes_processors_speedup(old, new)) > threshold)
        return NOT_COMPARED;
    return -loss_of(old, new, figure, 1) > threshold + spreads ? FASTER : CHANGE_KINDS;
}

static void add_figure(struct comparing *diff, enum change_kind kind,
                       const struct case_result *result, const struct measured *old,
                       const struct measured *new, enum figure figure)
{
    const double before = old->figures[figure], now = new->figures[figure];
    const bool is_bandwidth = figure == FIGURE_BANDWIDTH;
    struct buffer text = {0};

    buffer_printf(&text, "%s %s, size %.0f: %s %g -> %g %s (%+.0f%%)", new->op, new->mode,
                  new->size, is_bandwidth ? "bandwidth" : "latency", before, now,
                  is_bandwidth ? "MB/s" : "us", (now - before) * 100 / before);
    for (size_t i = 0, shown = 0; kind == NOT_COMPARED && i < CONDITIONS; i++)
        if (old->conditions[i] && new->conditions[i])
            buffer_printf(&text, "%s %s %.0f -> %.0f", shown++ ? "," : ";", condition_keys[i],
                          old->conditions[i], new->conditions[i]);
    add_change(diff, kind, result, now > before ? now / before : before / now, buffer_text(&text));
    buffer_free(&text);
}

static void compare_figure(struct comparing *diff, const struct case_result *result,
                           const struct measured *old, const struct measured *new,
                           enum figure figure)
{
    const bool has_rounds = old->spread + new->spread > 0;

    /* The spread is that of a round's time, which a stream's wait in its queue need not follow. */
    if (has_rounds && figure != FIGURE_BANDWIDTH && strcmp(new->mode, "stream") == 0)
        return;
    if (old->figures[figure] == 0 || new->figures[figure] == 0)
        return;
    const enum change_kind kind = judge_figure(diff, old, new, figure);

    if (kind != CHANGE_KINDS)
        add_figure(diff, kind, result, old, new, figure);
}

/* Each old measurement is used once, since a case may measure the same thing twice. */
static void compare_speeds(struct comparing *diff, const struct case_result *old,
                           const struct case_result *new)
{
    bool *used = xcalloc(old->measured_count + 1, sizeof(*used));

    for (size_t i = 0; i < new->measured_count; i++) {
        for (size_t j = 0; j < old->measured_count; j++) {
            if (used[j] || !measure_the_same(&old->measured[j], &new->measured[i]))
                continue;
            struct measured before = old->measured[j], now = new->measured[i];

            used[j] = true;
            passes_match(&before, &now);
            compare_figure(diff, new, &before, &now, FIGURE_BANDWIDTH);
            compare_figure(diff, new, &before, &now, FIGURE_LATENCY);
            break;
        }
    }
    free(used);
}

static void compare_with_pass(struct comparing *diff, const struct case_result *old,
                              const struct case_result *new)
{
    if (!new)
        add_change(diff, NOW_GONE, old, 0, "");
    else if (new->kind == RESULT_FAILED)
        add_change(diff, NOW_FAILS, new, 0, gist(diff, new));
    else if (new->kind == RESULT_KNOWN)
        add_change(diff, NOW_KNOWN, new, 0, gist(diff, new));
    else if (new->kind == RESULT_SKIPPED)
        add_change(diff, NOW_SKIPS, new, 0, new->reason);
    else
        compare_speeds(diff, old, new);
}

/* Either may be NULL. */
static void compare_cases(struct comparing *diff, const struct case_result *old,
                          const struct case_result *new)
{
    const bool failed = old && old->kind == RESULT_FAILED;
    const bool fails_anew =
        new &&new->kind == RESULT_FAILED && !failed && !(old && result_passed(old));

    diff->found->alarms[ALARM_NEW_FAILURE] += fails_anew && !old;
    diff->found->alarms[ALARM_WORSE] += fails_anew && old;
    diff->found->alarms[ALARM_STALE] +=
        new &&new->kind == RESULT_MENDED && !(old && old->kind == RESULT_MENDED);
    if (old && result_passed(old))
        compare_with_pass(diff, old, new);
    else if (fails_anew)
        add_change(diff, FAILS_TOO, new, 0, gist(diff, new));
    else if (has_failed(old) && new &&result_passed(new))
        add_change(diff, FIXED, new, 0, arena_printf(diff->arena, "was: %s", gist(diff, old)));
    else if (failed && (!new || new->kind != RESULT_FAILED))
        add_change(diff, FAILURE_HIDDEN, old, 0, state_of(diff, new));
    else if (has_failed(old) && has_failed(new) && !fail_alike(old, new))
        add_change(
            diff, FAILS_DIFFERENTLY, new, 0,
            arena_printf(diff->arena, "%s\n      was: %s", gist(diff, new), gist(diff, old)));
}

/* Where two files share a stem, a name may start with a path, of which the last two parts count. */
static const char *without_tree(const char *name)
{
    const char *slash = memrchr(name, '/', name_stem_length(name));

    slash = slash ? memrchr(name, '/', (size_t)(slash - name)) : NULL;
    return slash ? slash + 1 : name;
}

/* NULL if the case is not on `target`, which is left out of the key. NULL allows any target. */
static const char *key_of(struct comparing *diff, const struct case_result *result,
                          const char *target)
{
    if (!target)
        return without_tree(result->name);
    if (strcmp(result->target, target) != 0)
        return NULL;
    return arena_printf(diff->arena, "%s\n%s", without_tree(result->test), result->axes);
}

static void index_old(struct comparing *diff, const struct run_results *old, const char *target)
{
    for (size_t i = 0; i < old->case_count; i++) {
        const char *key = key_of(diff, old->cases[i], target);
        struct old_name *name;

        if (!key)
            continue;
        HASH_FIND_STR(diff->old_names, key, name);
        if (!name) {
            name = arena_alloc(diff->arena, 1, sizeof(*name));
            name->key = key;
            HASH_ADD_KEYPTR(hh, diff->old_names, key, strlen(key), name);
        }
        ARENA_APPEND(diff->arena, name->cases, name->count, old->cases[i]);
    }
}

static void compare_runs(struct comparing *diff, const struct run_results *old,
                         const struct run_results *new, struct target_pair targets)
{
    index_old(diff, old, targets.old);
    for (size_t i = 0; i < new->case_count; i++) {
        const char *key = key_of(diff, new->cases[i], targets.new);
        struct old_name *name;

        if (!key)
            continue;
        HASH_FIND_STR(diff->old_names, key, name);
        const bool is_common = name && name->matched < name->count;

        compare_cases(diff, is_common ? name->cases[name->matched++] : NULL, new->cases[i]);
        diff->found->common += is_common;
        diff->found->added += !is_common;
    }
    for (const struct old_name *name = diff->old_names; name; name = name->hh.next) {
        for (size_t i = name->matched; i < name->count; i++)
            compare_cases(diff, name->cases[i], NULL);
        diff->found->removed += name->count - name->matched;
    }
    HASH_CLEAR(hh, diff->old_names);
}

static int in_output_order(const void *left_item, const void *right_item)
{
    const struct change *left = left_item, *right = right_item;

    if (left->kind != right->kind)
        return left->kind < right->kind ? -1 : 1;
    if (left->test_rank != right->test_rank)
        return left->test_rank < right->test_rank ? -1 : 1;
    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    return (left->serial > right->serial) - (left->serial < right->serial);
}

void differences_find(struct differences *found, const struct run_results *old,
                      const struct run_results *new, const struct diff_options *options)
{
    struct comparing diff = {options, found, .arena = &found->arena};

    *found = (struct differences){0};
    if (options->target_count == 0)
        compare_runs(&diff, old, new, (struct target_pair){0});
    for (size_t i = 0; i < options->target_count; i++)
        compare_runs(&diff, old, new, options->targets[i]);
    if (found->change_count)
        qsort(found->changes, found->change_count, sizeof(*found->changes), in_output_order);
    for (size_t i = 0; i < found->change_count; i++) {
        found->regressions += found->changes[i].kind <= LAST_REGRESSION;
        found->alarms[ALARM_SLOWER] += found->changes[i].kind == SLOWER;
        found->alarms[ALARM_NOT_COMPARED] += found->changes[i].kind == NOT_COMPARED;
    }
    HASH_CLEAR(hh, diff.tests);
}
