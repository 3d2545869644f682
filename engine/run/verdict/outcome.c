#include "engine/run/verdict/outcome.h"

#include <stdlib.h>
#include <string.h>

struct outcome *outcome_new(const struct test_case *test_case)
{
    struct outcome *outcome = xcalloc(1, sizeof(*outcome));

    if (test_case) {
        outcome->test_case = *test_case;
        outcome->test_case.name = arena_strdup(&outcome->arena, test_case->name);
    }
    outcome->measurements = value_new(&outcome->arena, VALUE_LIST);
    return outcome;
}

void outcome_free(struct outcome *outcome)
{
    arena_free(&outcome->arena);
    buffer_free(&outcome->output);
    free(outcome);
}

void outcome_fail(struct outcome *outcome, enum blame blame, struct place place, const char *text,
                  const char *detail)
{
    for (size_t i = 0; i < outcome->failure_count; i++)
        if (strcmp(outcome->failures[i].text, text) == 0)
            return;
    const struct failure failure = {arena_strdup(&outcome->arena, text),
                                    detail ? arena_strdup(&outcome->arena, detail) : NULL, place,
                                    blame};

    ARENA_APPEND(&outcome->arena, outcome->failures, outcome->failure_count, failure);
}

void outcome_add_detail(struct outcome *outcome, const char *detail)
{
    for (size_t i = 0; i < outcome->failure_count; i++) {
        const char *own = outcome->failures[i].detail;

        outcome->failures[i].detail =
            arena_printf(&outcome->arena, "%s%s%s", own ? own : "", own ? "; " : "", detail);
    }
}

void outcome_add_problems(struct outcome *outcome, enum blame blame,
                          const struct problems *problems)
{
    for (size_t i = 0; i < problems->warning_count; i++) {
        const struct problem warning = {problems->warnings[i].place,
                                        arena_strdup(&outcome->arena, problems->warnings[i].text)};

        ARENA_APPEND(&outcome->arena, outcome->warnings, outcome->warning_count, warning);
    }
    for (size_t i = 0; i < problems->count; i++) {
        struct buffer text = {0};

        problem_format(&text, &problems->items[i]);
        outcome_fail(outcome, blame, problems->items[i].place, buffer_text(&text), NULL);
        buffer_free(&text);
    }
}

void outcome_lacks(struct outcome *outcome, bool strict, struct place place, const char *reason)
{
    if (strict)
        outcome_fail(outcome, BLAME_TARGET, place, reason, "--strict makes this skip a failure");
    else
        outcome->skip = arena_strdup(&outcome->arena, reason);
}

void outcome_message(struct buffer *out, const struct outcome *outcome)
{
    for (size_t i = 0; i < outcome->failure_count; i++) {
        buffer_puts(out, i ? "\n" : "");
        buffer_puts(out, outcome->failures[i].text);
    }
}
