#include "engine/report/results/results.h"

#include "engine/report/results/printable.h"
#include "engine/report/results/tap_reader.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *const figure_keys[FIGURES] = {"mb_per_s", "latency_us", "p99_us"};
const char *const detail_keys[DETAILS] = {"message", "detail",    "at",    "rerun",
                                          "url",     "artifacts", "output"};

void results_problem(struct run_results *results, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = arena_vprintf(&results->arena, format, arguments);
    va_end(arguments);
    text = printable_copy(&results->arena, text, strlen(text));
    ARENA_APPEND(&results->arena, results->problems, results->problem_count, text);
}

static void read_file(struct run_results *results, const char *path, const char *source)
{
    FILE *file = fopen(path, "re");

    if (!file) {
        results_problem(results, "%s: %s", path, strerror(errno));
        return;
    }
    tap_read(results, file, path, source);
    fclose(file);
}

static int by_file_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static bool is_tap_file(const FTSENT *entry)
{
    const char *suffix = strrchr(entry->fts_name, '.');

    return (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) && suffix &&
           strcmp(suffix, ".tap") == 0;
}

static void read_folder(struct run_results *results, const char *path, const char *source)
{
    char *roots[] = {arena_strdup(&results->arena, path), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_file_name);
    size_t file_count = 0;

    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            results_problem(results, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        } else if (is_tap_file(entry)) {
            read_file(results, entry->fts_path, source);
            file_count++;
        }
    }
    if (walk)
        fts_close(walk);
    if (file_count == 0)
        results_problem(results, "%s: this folder holds no .tap file", path);
}

void results_read(struct run_results *results, const char *path)
{
    const char *source = printable_copy(&results->arena, path, strlen(path));
    struct stat status;

    if (strcmp(path, "-") == 0)
        tap_read(results, stdin, "standard input", source);
    else if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        read_folder(results, path, source);
    else
        read_file(results, path, source);
}

void results_free(struct run_results *results)
{
    arena_free(&results->arena);
    *results = (struct run_results){0};
}

bool result_passed(const struct case_result *result)
{
    return result->kind == RESULT_PASSED || result->kind == RESULT_MENDED;
}

static int by_case_name(const void *left, const void *right)
{
    return strcmp((*(const struct case_result *const *)left)->name,
                  (*(const struct case_result *const *)right)->name);
}

bool results_overlap(const struct run_results *results)
{
    const size_t count = results->case_count;

    if (count == 0 || results->cases[0]->source == results->cases[count - 1]->source)
        return false;
    const struct case_result **sorted = xcalloc(count, sizeof(*sorted));
    bool overlap = false;

    memcpy(sorted, results->cases, count * sizeof(*sorted));
    qsort(sorted, count, sizeof(*sorted), by_case_name);
    for (size_t i = 1; i < count && !overlap; i++)
        overlap = sorted[i]->source != sorted[i - 1]->source &&
                  strcmp(sorted[i]->name, sorted[i - 1]->name) == 0;
    free(sorted);
    return overlap;
}
