/* `run`, `list` and `check`: each goes further along the way from specs to TAP. */
#include "engine/base/clock.h"
#include "engine/base/interrupt.h"
#include "engine/cli/commands.h"
#include "engine/cli/subcommand.h"
#include "engine/cli/workload.h"
#include "engine/report/summary.h"
#include "engine/report/tap/tap.h"
#include "engine/run/discovery/targets.h"
#include "engine/run/schedule.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STATUS_CASE_FAILED = 1
};

struct job {
    struct options options;
    struct workload workload;
    struct plan plan;
    struct testbed testbed;
    uint64_t case_count;
    int64_t started;
};

struct output {
    struct tap tap;
    struct summary summary;
    bool shares_terminal;
    bool brief;
    int error;
};

static bool flush_tap(struct output *output)
{
    struct buffer *out = &output->tap.out;

    if (output->shares_terminal)
        summary_hide_progress(&output->summary);
    if (!output->error && !write_all(STDOUT_FILENO, buffer_text(out), out->length)) {
        output->error = errno;
        interrupt_raise(SIGPIPE);
    }
    buffer_truncate(out, 0);
    return !output->error;
}

static bool report_case(void *context, const struct outcome *outcome)
{
    struct output *output = context;

    tap_case(&output->tap, outcome);
    summary_add(&output->summary, outcome);
    if (!flush_tap(output))
        return false;
    if (output->brief)
        summary_show_failure(&output->summary, outcome);
    summary_show_progress(&output->summary);
    return true;
}

static const char *why_no_cases(const struct job *job)
{
    for (size_t i = 0; i < job->workload.files.count; i++)
        if (job->workload.files.specs[i]->test_count)
            return "no case is selected";
    return "there are only fixtures";
}

static bool wants_summary(const struct options *options)
{
    return options->summary || (!options->brief && isatty(STDERR_FILENO));
}

static int run_cases(struct job *job)
{
    struct output output = {.tap = {program_invocation_name, buffer_text(&job->options.rerun),
                                    .timing = job->options.timing},
                            .shares_terminal = isatty(STDOUT_FILENO),
                            .brief = job->options.brief};

    summary_begin(&output.summary, job->case_count, job->started);
    output.summary.on_terminal &= !job->options.run.trace && !job->options.brief;
    tap_begin(&output.tap, job->case_count, why_no_cases(job), job->testbed.banners);
    if (flush_tap(&output))
        run_plan(&job->testbed, &job->plan, report_case, &output);
    tap_end(&output.tap);
    flush_tap(&output);
    summary_hide_progress(&output.summary);
    if (output.error && output.error != EPIPE) {
        fprintf(stderr, "rdmaspec: cannot write the TAP: %s\n", strerror(output.error));
        interrupt_forget();
    } else if (!output.error && wants_summary(&job->options)) {
        summary_print(&output.summary);
    }
    const bool any_failed = output.summary.failed != 0;

    summary_free(&output.summary);
    buffer_free(&output.tap.out);
    return output.error ? SUBCOMMAND_TROUBLE : any_failed ? STATUS_CASE_FAILED : 0;
}

static int list_cases(struct job *job)
{
    struct plan_cursor cursor = {.plan = &job->plan};
    const char *failure = NULL;
    struct test_case next;

    while (!interrupt_signal() && plan_next(&cursor, &next)) {
        if (next.target->failure && next.target->failure != failure)
            fprintf(stderr, "rdmaspec: %s\n", failure = next.target->failure);
        if (next.entry->test && puts(next.name) < 0 && errno == EPIPE)
            interrupt_raise(SIGPIPE);
    }
    plan_cursor_free(&cursor);
    return interrupt_signal() ? SUBCOMMAND_TROUBLE
                              : subcommand_finish(failure ? STATUS_CASE_FAILED : 0);
}

static bool discovery_failed(const struct plan *plan)
{
    for (size_t i = 0; i < plan->entry_count; i++)
        if (plan->entries[i].target_count && plan->entries[i].targets->failure)
            return true;
    return false;
}

static bool check_named_cases(struct job *job)
{
    const struct words *names = &job->options.selection.cases;

    for (size_t i = 0; i < names->count; i++) {
        if (job->plan.cases_used[i] || job->workload.any_broken || discovery_failed(&job->plan) ||
            workload_suite_has_case(&job->workload, names->items[i]))
            continue;
        fprintf(stderr, "rdmaspec: no case is named '%s'; 'rdmaspec list' names them\n",
                names->items[i]);
        return false;
    }
    return true;
}

/* Agents may run in other folders, so they get an absolute path. */
static bool make_artifacts_folder(struct options *options)
{
    char *path = arena_printf(&options->arena, "%s/", options->run.artifacts);

    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    char *real = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;

    if (!real) {
        fprintf(stderr, "rdmaspec: --artifacts: %s: %s\n", options->run.artifacts, strerror(errno));
        return false;
    }
    options->run.artifacts = arena_strdup(&options->arena, real);
    free(real);
    return true;
}

static int use_testbed(struct job *job, int (*use)(struct job *job))
{
    char *problem = testbed_open(&job->testbed, &job->options.run);
    int status = SUBCOMMAND_TROUBLE;

    interrupt_install();
    const char *complaint = problem ? problem : discover_targets(&job->testbed, &job->plan);

    if (complaint) {
        fprintf(stderr, "rdmaspec: %s\n", complaint);
    } else {
        job->case_count = plan_count(&job->plan);
        if (check_named_cases(job))
            status = use(job);
    }
    free(problem);
    testbed_close(&job->testbed);
    return status;
}

static int plan_and(struct job *job, int (*use)(struct job *job))
{
    plan_make(&job->plan, job->workload.files.specs, job->workload.files.count,
              &job->options.selection);
    const int status = use_testbed(job, use);

    plan_free(&job->plan);
    return status;
}

static int run_job(struct job *job)
{
    if (job->options.run.artifacts && !make_artifacts_folder(&job->options))
        return SUBCOMMAND_TROUBLE;
    return plan_and(job, run_cases);
}

static int list_job(struct job *job)
{
    return plan_and(job, list_cases);
}

static int check_job(struct job *job)
{
    const struct spec_files *files = &job->workload.files;

    for (size_t i = 0; i < files->count; i++) {
        const struct spec *spec = files->specs[i];
        size_t test = 0;

        while (test < spec->test_count && spec->tests[test].catalog)
            test++;
        if (test < spec->test_count)
            fprintf(stderr, "%s: its steps were not checked: the %s driver was not built\n",
                    spec->path, spec->tests[test].driver);
    }
    return 0;
}

static int with_specs(int argc, char **argv, const char *purpose, int (*work)(struct job *job))
{
    struct job job = {.started = clock_now()};
    int status;

    if (options_read(&job.options, argc, argv, purpose, &status)) {
        if (workload_load(&job.workload, &job.options))
            status = work(&job);
        if (job.workload.any_broken)
            status = SUBCOMMAND_TROUBLE;
        workload_free(&job.workload);
    }
    options_free(&job.options);
    interrupt_pass_on();
    return status;
}

int command_run(int argc, char **argv)
{
    return with_specs(argc, argv, "Run specs, and write TAP to standard output.", run_job);
}

int command_list(int argc, char **argv)
{
    return with_specs(argc, argv, "Name the cases that run would run, one a line.", list_job);
}

int command_check(int argc, char **argv)
{
    return with_specs(argc, argv, "Find the mistakes in specs, with no device.", check_job);
}
