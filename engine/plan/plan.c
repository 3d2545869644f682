#include "engine/plan/plan.h"

#include "engine/base/clock.h"
#include "engine/plan/names.h"
#include "engine/plan/titles.h"

#include <stdlib.h>
#include <string.h>

/* An interrupt ends the count only when that is slow, since a run lists every case that it left. */
#define INTERRUPTIBLE_AFTER NS_PER_S

static void add_tests(struct plan *plan, const struct spec *spec, struct titles *titles)
{
    const struct words *names = &plan->selection->cases;

    for (const struct test *test = spec->tests; test != spec->tests + spec->test_count; test++) {
        struct plan_entry entry = {
            .spec = spec, .test = test, .title = titles_take(titles, test, &plan->arena)};

        if (strcmp(entry.title, test_title(spec->stem, test->name, &plan->arena)) != 0)
            entry.long_title = test_title(spec->path, test->name, &plan->arena);
        /* A rerun names one file, and must still find such a case. */
        for (size_t i = 0; i < names->count; i++) {
            const char *called = title_with_path_in(names->items[i], test, &plan->arena);

            entry.title = called ? called : entry.title;
        }
        if (selection_has_test(plan->selection, test, entry.title))
            ARENA_APPEND(&plan->arena, plan->entries, plan->entry_count, entry);
    }
}

void plan_make(struct plan *plan, struct spec *const *specs, size_t spec_count,
               const struct selection *selection)
{
    static const struct target nowhere = {.stands_for_none = true};
    struct titles titles = {0};

    *plan = (struct plan){.selection = selection};
    plan->use.cases = arena_alloc(&plan->arena, selection->cases.count, sizeof(bool));
    plan->use.patterns = arena_alloc(&plan->arena, selection->pattern_count, sizeof(bool));
    for (size_t i = 0; i < spec_count; i++) {
        const struct plan_entry broken = {
            .spec = specs[i],
            .title = test_title(specs[i]->path, "the spec is broken", &plan->arena),
            .targets = &nowhere,
            .target_count = 1};

        if (specs[i]->problems.count)
            ARENA_APPEND(&plan->arena, plan->entries, plan->entry_count, broken);
        else if (specs[i]->test_count)
            add_tests(plan, specs[i], &titles);
    }
    titles_free(&titles);
}

/* The facts can make an `exclude` harder than it was in the check. */
static const struct target *refusal(struct plan *plan, const struct target *target)
{
    struct target *refused = arena_alloc(&plan->arena, 1, sizeof(*refused));

    *refused = (struct target){
        .name = target->name, .failure = PAIRWISE_TOO_HARD, .stands_for_none = true};
    return refused;
}

static bool next_of_any(struct plan_cursor *cursor, struct test_case *next)
{
    struct combinations *combinations = &cursor->combinations;

    while (cursor->entry < cursor->plan->entry_count &&
           !is_called_off(cursor->interruptible_from)) {
        next->entry = &cursor->plan->entries[cursor->entry];
        if (cursor->target == next->entry->target_count) {
            cursor->entry++;
            cursor->target = 0;
            continue;
        }
        next->target = &next->entry->targets[cursor->target];
        if (next->target->stands_for_none) {
            cursor->target++;
            return true;
        }
        if (!combinations->test)
            combinations_start(combinations, next->entry->test, next->target->facts,
                               cursor->interruptible_from);
        if (combinations->too_hard) {
            next->target = refusal(cursor->plan, next->target);
            combinations_end(combinations);
            cursor->target++;
            return true;
        }
        if (combinations_next(combinations))
            return true;
        combinations_end(combinations);
        cursor->target++;
    }
    return false;
}

static void name_case(struct plan_cursor *cursor, struct test_case *next)
{
    struct combinations *combinations = &cursor->combinations;
    const struct test *test = next->entry->test;

    buffer_truncate(&cursor->name, 0);
    buffer_puts(&cursor->name, next->entry->title);
    if (!next->target->stands_for_none) {
        memcpy(next->indices, combinations->indices, test->axis_count * sizeof(*next->indices));
        add_case_values(&cursor->name, test, next->target->name, next->indices,
                        &combinations->arena);
        arena_reset(&combinations->arena);
    } else {
        add_case_values(&cursor->name, NULL, next->target->name, NULL, NULL);
    }
    next->name = buffer_text(&cursor->name);
}

static bool is_selected(struct plan_cursor *cursor, const struct test_case *next)
{
    const struct plan_entry *entry = next->entry;
    char *alias = entry->long_title && cursor->plan->selection->pattern_count
                      ? xasprintf("%s%s", entry->long_title, next->name + strlen(entry->title))
                      : NULL;
    const bool selected = selection_has_case(cursor->plan->selection, entry->title, next->name,
                                             alias, cursor->plan->use);

    free(alias);
    return selected;
}

bool plan_next(struct plan_cursor *cursor, struct test_case *next)
{
    const struct selection *selection = cursor->plan->selection;

    while (next_of_any(cursor, next)) {
        name_case(cursor, next);
        /* A broken spec, or a lab that cannot be reached, might have had any case. */
        const bool always =
            !next->entry->test || (next->target->stands_for_none && next->target->failure);

        if (!is_selected(cursor, next) && !always)
            continue;
        if (!selection->shard_count ||
            cursor->selected++ % selection->shard_count == selection->shard)
            return true;
    }
    return false;
}

void plan_cursor_free(struct plan_cursor *cursor)
{
    combinations_end(&cursor->combinations);
    buffer_free(&cursor->name);
}

bool plan_count(struct plan *plan)
{
    struct plan_cursor cursor = {.plan = plan,
                                 .interruptible_from = clock_now() + INTERRUPTIBLE_AFTER};
    struct test_case next;

    for (plan->case_count = 0; plan_next(&cursor, &next);)
        plan->case_count++;
    plan_cursor_free(&cursor);
    return !is_called_off(cursor.interruptible_from);
}

void plan_free(struct plan *plan)
{
    arena_free(&plan->arena);
}
