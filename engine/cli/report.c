#include "engine/cli/commands.h"

#include "engine/cli/subcommand.h"
#include "engine/report/html/html.h"
#include "engine/report/junit.h"
#include "engine/report/results/read.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "Usage: rdmaspec report [--html=FILE] [--junit=FILE] TAP...\n"
    "Turn runs, each a TAP file or a folder of .tap files, into a web page or JUnit XML.\n"
    "\n"
    "  --html=FILE   write one page that needs no network and no other file\n"
    "  --junit=FILE  write JUnit XML\n"
    "  -h, --help    show this help\n"
    "\n"
    "A FILE of - is standard output, and a TAP of - is standard input.\n"
    "Exit status: 0 once the reports are written, whatever the cases did; 2 for a wrong call,\n"
    "or for TAP that is truncated or not rdmaspec's, which the reports then show as an error.\n";

struct output {
    const char *path;
    void (*write)(const struct run_results *results, FILE *out);
};

/* `report --html *.tap` would otherwise destroy the first run. */
static bool holds_tap(const char *path)
{
    static const char start[] = "TAP version";
    char bytes[sizeof(start)] = "";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;

    if (!file)
        return false;
    const bool is_tap = fgets(bytes, sizeof(bytes), file) && strcmp(bytes, start) == 0;

    fclose(file);
    return is_tap;
}

static bool write_output(const struct output *output, const struct run_results *results)
{
    if (strcmp(output->path, "-") == 0) {
        output->write(results, stdout);
        return true;
    }
    FILE *file = fopen(output->path, "we");

    if (file) {
        output->write(results, file);
        const bool failed = ferror(file);

        if (fclose(file) == 0 && !failed)
            return true;
    }
    fprintf(stderr, "rdmaspec: %s: %s\n", output->path, strerror(errno));
    return false;
}

/* Bad input still replaces the reports, so that an earlier green one cannot be taken for it. */
static int write_reports(const struct output *outputs, size_t output_count, char **paths)
{
    struct run_results results = {0};

    for (; *paths; paths++)
        results_read(&results, *paths);
    for (size_t i = 0; i < results.problem_count; i++)
        fprintf(stderr, "rdmaspec: %s\n", results.problems[i]);
    bool good = results.problem_count == 0;

    for (size_t i = 0; i < output_count; i++)
        if (outputs[i].path && !write_output(&outputs[i], &results))
            good = false;
    results_free(&results);
    return subcommand_finish(good ? EXIT_SUCCESS : SUBCOMMAND_TROUBLE);
}

int command_report(int argc, char **argv)
{
    static const struct option long_options[] = {
        {"html", required_argument, NULL, 'w'},
        {"junit", required_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct output outputs[] = {{.write = html_write}, {.write = junit_write}};
    struct output *html = &outputs[0], *junit = &outputs[1];

    for (int option; (option = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;) {
        if (option != 'w' && option != 'j')
            return subcommand_other_option(option, argv, help);
        if (holds_tap(optarg))
            return subcommand_misused("report", "%s holds TAP; name a file for the report", optarg);
        (option == 'w' ? html : junit)->path = optarg;
    }
    if (!html->path && !junit->path)
        return subcommand_misused("report", "report needs --html=FILE or --junit=FILE");
    if (html->path && junit->path && strcmp(html->path, junit->path) == 0)
        return subcommand_misused("report", "--html and --junit name the same file");
    if (optind == argc)
        return subcommand_misused("report", "report needs a TAP file or a folder of them");
    return write_reports(outputs, ARRAY_SIZE(outputs), argv + optind);
}
