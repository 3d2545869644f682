#include "engine/report/results/read.h"

#include "engine/report/results/printable.h"
#include "engine/report/results/tap_reader.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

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
