#include "engine/plan/plan.h"

#include "engine/plan/names.h"

#include <uthash.h>

struct taken_title {
    UT_hash_handle hh;
};

/* Files in different folders can share a stem and a test's name; then the later shows its path. */
static const char *unique_title(struct plan *plan, struct taken_title **taken,
                                const struct test *test, const char *title)
{
    struct taken_title *entry;

    HASH_FIND_STR(*taken, title, entry);
    if (entry)
        return test_title(test->spec->path, test->name, &plan->arena);
    entry = arena_alloc(&plan->arena, 1, sizeof(*entry));
    HASH_ADD_KEYPTR(hh, *taken, title, strlen(title), entry);
    return title;
}

static bool is_named(const struct selection *selection, const char *title)
{
    for (size_t i = 0; i < selection->cases.count; i++)
        if (name_belongs_to(selection->cases.items[i], title))
            return true;
    return false;
}

static void add_tests(struct plan *plan, const struct spec *spec, struct taken_title **taken)
{
    for (const struct test *test = spec->tests; test != spec->tests + spec->test_count; test++) {
        const char *long_title = test_title(spec->path, test->name, &plan->arena);
        struct plan_entry entry = {.spec = spec, .test = test};

        entry.title =
            unique_title(plan, taken, test, test_title(spec->stem, test->name, &plan->arena));
        /* A rerun names one file, and must still find such a case. */
        if (is_named(plan->selection, long_title))
            entry.title = long_title;
        if (selection_has_test(plan->selection, test, entry.title))
            ARENA_APPEND(&plan->arena, plan->entries, plan->entry_count, entry);
    }
}

void plan_make(struct plan *plan, struct spec *const *specs, size_t spec_count,
               const struct selection *selection)
{
    static const struct target nowhere = {.stands_for_none = true};
    struct taken_title *taken = NULL;

    *plan = (struct plan){.selection = selection};
    plan->cases_used = arena_alloc(&plan->arena, selection->cases.count, sizeof(bool));
    for (size_t i = 0; i < spec_count; i++) {
        const struct plan_entry broken = {
            .spec = specs[i],
            .title = test_title(specs[i]->path, "the spec is broken", &plan->arena),
            .targets = &nowhere,
            .target_count = 1};

        if (specs[i]->problems.count)
            ARENA_APPEND(&plan->arena, plan->entries, plan->entry_count, broken);
        else if (specs[i]->test_count)
            add_tests(plan, specs[i], &taken);
    }
    HASH_CLEAR(hh, taken);
}

static bool next_of_any(struct plan_cursor *cursor, struct test_case *next)
{
    struct combinations *combinations = &cursor->combinations;

    while (cursor->entry < cursor->plan->entry_count) {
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
            combinations_start(combinations, next->entry->test, next->target->facts);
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
    }
    next->name = buffer_text(&cursor->name);
}

bool plan_next(struct plan_cursor *cursor, struct test_case *next)
{
    const struct plan *plan = cursor->plan;
    const struct selection *selection = plan->selection;

    while (next_of_any(cursor, next)) {
        name_case(cursor, next);
        /* A broken spec, or a lab that cannot be reached, might have had any case. */
        const bool always =
            !next->entry->test || (next->target->stands_for_none && next->target->failure);

        if (!selection_has_case(selection, next->entry->title, next->name, plan->cases_used) &&
            !always)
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

uint64_t plan_count(const struct plan *plan)
{
    struct plan_cursor cursor = {.plan = plan};
    struct test_case next;
    uint64_t count = 0;

    while (plan_next(&cursor, &next))
        count++;
    plan_cursor_free(&cursor);
    return count;
}

void plan_free(struct plan *plan)
{
    arena_free(&plan->arena);
}
