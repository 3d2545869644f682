#include "engine/cli/selectors.h"

#include "engine/run/discovery/targets.h"

#include <stdio.h>

static bool discovery_failed(const struct plan *plan)
{
    for (size_t i = 0; i < plan->entry_count; i++)
        if (plan->entries[i].target_count && plan->entries[i].targets->failure)
            return true;
    return false;
}

/* With --suite, there is no other file in which it could mean something. */
static bool report_unused(struct job *job, const char *text)
{
    if (job->options.suite.count)
        fprintf(stderr, "rdmaspec: %s\n", text);
    else
        workload_warn(&job->workload, (struct place){0}, text);
    return !job->options.suite.count;
}

static bool check_cases(struct job *job)
{
    const struct words *names = &job->options.selection.cases;

    for (size_t i = 0; i < names->count; i++) {
        if (job->plan.use.cases[i] || workload_suite_has_case(&job->workload, names->items[i]))
            continue;
        fprintf(stderr, "rdmaspec: no case is named '%s'; 'rdmaspec list' names them\n",
                names->items[i]);
        return false;
    }
    return true;
}

static bool check_tags(struct job *job)
{
    const struct words *tags = &job->options.selection.tags;

    for (size_t i = 0; i < tags->count; i++)
        if (!workload_has_tag(&job->workload, tags->items[i]) &&
            !report_unused(job, arena_printf(&job->options.arena,
                                             "--tags: no test has the tag '%s'", tags->items[i])))
            return false;
    return true;
}

static bool has_any_case(struct plan *plan)
{
    struct plan_cursor cursor = {.plan = plan};
    struct test_case next;
    const bool found = plan_next(&cursor, &next);

    plan_cursor_free(&cursor);
    return found;
}

/* Looking for targets is slow, and only a pattern that names one needs it. */
static bool suite_matches(struct job *job, struct regex *pattern)
{
    static const struct target nameless = {0};
    const struct selection selection = {
        .patterns = &pattern, .pattern_count = 1, .with_slow = true};
    const struct spec_files *suite = workload_suite(&job->workload);
    const struct words banners = job->testbed.banners;
    struct plan plan;

    plan_make(&plan, suite->specs, suite->count, &selection);
    for (size_t i = 0; i < plan.entry_count; i++) {
        if (plan.entries[i].test) {
            plan.entries[i].targets = &nameless;
            plan.entries[i].target_count = 1;
        }
    }
    const bool found =
        has_any_case(&plan) || discover_targets(&job->testbed, &plan) || has_any_case(&plan);

    job->testbed.banners.count = banners.count;
    plan_free(&plan);
    return found;
}

static bool check_patterns(struct job *job)
{
    const struct selection *selection = &job->options.selection;

    for (size_t i = 0; i < selection->pattern_count; i++)
        if (!job->plan.use.patterns[i] && !suite_matches(job, selection->patterns[i]) &&
            !report_unused(job, arena_printf(&job->options.arena, "--match: '%s' selects no case",
                                             selection->matches.items[i])))
            return false;
    return true;
}

bool selectors_check(struct job *job)
{
    const struct selection *selection = &job->options.selection;
    const size_t warnings = job->workload.said.warning_count;

    /* Such a run might have had any case, and fails anyway. */
    if (job->workload.any_broken || discovery_failed(&job->plan))
        return true;
    if (!check_cases(job) || !check_tags(job) || !check_patterns(job))
        return false;
    if (!job->plan.case_count && !job->options.suite.count && !selection->shard_count &&
        warnings == job->workload.said.warning_count &&
        (selection->tags.count || selection->excluded_tags.count || job->options.pinned_axes.count))
        workload_warn(&job->workload, (struct place){0}, "these options together select no case");
    return true;
}
