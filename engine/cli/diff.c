#include "engine/cli/commands.h"

#include "engine/cli/subcommand.h"
#include "engine/report/diff/text.h"
#include "engine/report/results/read.h"
#include "engine/report/results/reruns.h"

#include <getopt.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: rdmaspec diff [OPTION]... OLD NEW\n"
    "Show what changed between two runs, each a TAP file or a folder of .tap files.\n"
    "\n"
    "  --target=OLD=NEW     compare only these two targets, one against the other; repeatable\n"
    "  --threshold=PERCENT  show bandwidth and latency that moved by more (default 10)\n"
    "  --fail-on=A,B        also exit with 1 on any of: slower, a figure got worse; new-failure,\n"
    "                       a new case fails; worse, a known issue or a skip now fails; stale, a\n"
    "                       known issue passes; not-compared, noise may have hidden a loss\n"
    "  --pool               take the files in a folder for reruns, and pool their figures\n"
    "  --all                list every change, not just the first 10 of each test\n"
    "  -h, --help           show this help\n"
    "\n"
    "Exit status: 1 if a case that passed now fails, skips or is gone; 2 for a wrong call,\n"
    "or for TAP that is truncated or not rdmaspec's; otherwise 0.\n";

static void require_target(struct run_results *results, const char *path, const char *target)
{
    for (size_t i = 0; i < results->case_count; i++)
        if (strcmp(results->cases[i]->target, target) == 0)
            return;
    results_problem(results, "%s: no case has the target '%s'", path, target);
}

static int compare(char *const paths[2], const struct diff_options *options, bool pools)
{
    struct run_results runs[2] = {0};
    int status = EXIT_SUCCESS;

    for (size_t side = 0; side < 2; side++) {
        struct run_results *run = &runs[side];

        results_read(run, paths[side]);
        /* So that no rerun on either side can hide that a case passed, and now does not. */
        if (pools)
            reruns_pool(run, side ? POOL_WORST : POOL_BEST);
        for (size_t i = 0; i < options->target_count && !run->problem_count; i++)
            require_target(run, paths[side],
                           side ? options->targets[i].new : options->targets[i].old);
        for (size_t i = 0; i < run->problem_count; i++) {
            fprintf(stderr, "rdmaspec: %s\n", run->problems[i]);
            status = SUBCOMMAND_TROUBLE;
        }
    }
    if (status == EXIT_SUCCESS && !diff_write(&runs[0], &runs[1], options, stdout))
        status = EXIT_FAILURE;
    results_free(&runs[0]);
    results_free(&runs[1]);
    return subcommand_finish(status);
}

static bool split_pair(char *text, struct target_pair *pair)
{
    char *equals = strchr(text, '=');

    if (!equals || equals == text || !equals[1])
        return false;
    *equals = '\0';
    *pair = (struct target_pair){text, equals + 1};
    return true;
}

static bool parse_percent(const char *text, double *percent)
{
    char *end;

    *percent = strtod(text, &end);
    return end != text && (!*end || strcmp(end, "%") == 0) && *percent >= 0;
}

/* Gives the first word that is no alarm's name, or NULL. */
static const char *parse_alarms(char *words, unsigned int *alarms)
{
    for (const char *word; (word = strsep(&words, ","));) {
        unsigned int alarm = 0;

        while (alarm < ALARMS && strcmp(alarm_names[alarm], word) != 0)
            alarm++;
        if (alarm == ALARMS)
            return word;
        *alarms |= 1U << alarm;
    }
    return NULL;
}

static int diff_with(int argc, char **argv, struct target_pair *targets)
{
    static const struct option long_options[] = {
        {"target", required_argument, NULL, 't'},
        {"threshold", required_argument, NULL, 'p'},
        {"fail-on", required_argument, NULL, 'f'},
        {"all", no_argument, NULL, 'a'},
        {"pool", no_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct diff_options options = {
        .threshold = USUAL_THRESHOLD, .lines_per_test = 10, .targets = targets};
    bool pools = false;

    for (int option; (option = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;) {
        if (option == 'a') {
            options.lines_per_test = SIZE_MAX;
        } else if (option == 'r') {
            pools = true;
        } else if (option == 't') {
            if (!split_pair(optarg, &targets[options.target_count++]))
                return subcommand_misused("diff", "--target takes OLD=NEW, not '%s'", optarg);
        } else if (option == 'f') {
            const char *unknown = parse_alarms(optarg, &options.fail_on);

            if (unknown)
                return subcommand_misused(
                    "diff",
                    "--fail-on takes slower, new-failure, worse, stale or not-compared, not '%s'",
                    unknown);
        } else if (option == 'p') {
            if (!parse_percent(optarg, &options.threshold))
                return subcommand_misused("diff", "--threshold takes a percentage, not '%s'",
                                          optarg);
        } else {
            return subcommand_other_option(option, argv, help);
        }
    }
    if (argc - optind != 2)
        return subcommand_misused("diff", "diff takes two runs, OLD and NEW");
    return compare(argv + optind, &options, pools);
}

int command_diff(int argc, char **argv)
{
    struct target_pair *targets = xcalloc((size_t)argc, sizeof(*targets));
    const int status = diff_with(argc, argv, targets);

    free(targets);
    return status;
}
