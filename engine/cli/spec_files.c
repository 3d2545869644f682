#include "engine/cli/spec_files.h"

#include "engine/spec/expr/matrix.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <uthash.h>

struct seen_file {
    char identity[48];
    UT_hash_handle hh;
};

static struct seen_file identify(const struct stat *status)
{
    struct seen_file file = {0};

    snprintf(file.identity, sizeof(file.identity), "%jx:%jx", (uintmax_t)status->st_dev,
             (uintmax_t)status->st_ino);
    return file;
}

static bool was_seen(const struct spec_files *files, const struct stat *status)
{
    const struct seen_file file = identify(status), *earlier;

    HASH_FIND_STR(files->seen, file.identity, earlier);
    return earlier != NULL;
}

/* Also keeps a link from leading round in a circle. */
static bool is_new(struct spec_files *files, const struct stat *status)
{
    if (was_seen(files, status))
        return false;
    struct seen_file *file = arena_alloc(&files->arena, 1, sizeof(*file));

    *file = identify(status);
    HASH_ADD_STR(files->seen, identity, file);
    return true;
}

bool spec_files_has(const struct spec_files *files, const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && was_seen(files, &status);
}

static bool is_spec_name(const char *name)
{
    const char *extension = strrchr(name, '.');

    return extension && (strcasecmp(extension, ".yaml") == 0 || strcasecmp(extension, ".yml") == 0);
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static const char *load_path(struct spec_files *files, const char *path, bool named, uint64_t seed,
                             size_t *found);

static const char *load_folder(struct spec_files *files, const char *path, uint64_t seed,
                               size_t *found)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, by_bytes);
    const char *separator = path[strlen(path) - 1] == '/' ? "" : "/";
    const char *complaint =
        count < 0 ? arena_printf(&files->arena, "%s: %s", path, strerror(errno)) : NULL;

    for (int i = 0; i < count; i++) {
        if (!complaint && entries[i]->d_name[0] != '.')
            complaint = load_path(
                files, arena_printf(&files->arena, "%s%s%s", path, separator, entries[i]->d_name),
                false, seed, found);
        free(entries[i]);
    }
    free(entries);
    return complaint;
}

static const char *load_path(struct spec_files *files, const char *path, bool named, uint64_t seed,
                             size_t *found)
{
    const bool is_spec = named || is_spec_name(path);
    struct stat status;

    if (stat(path, &status) != 0)
        return is_spec ? arena_printf(&files->arena, "%s: %s", path, strerror(errno)) : NULL;
    if (!S_ISDIR(status.st_mode) && !is_spec)
        return NULL;
    if (!is_new(files, &status)) {
        ++*found;
        return NULL;
    }
    if (S_ISDIR(status.st_mode))
        return load_folder(files, path, seed, found);
    struct spec *spec = spec_load(path, seed, &files->includes);

    spec_read_matrices(spec);
    ARENA_APPEND(&files->arena, files->specs, files->count, spec);
    ++*found;
    return NULL;
}

const char *spec_files_load(struct spec_files *files, struct words paths, uint64_t seed)
{
    for (size_t i = 0; i < paths.count; i++) {
        size_t found = 0;
        const char *complaint = load_path(files, paths.items[i], true, seed, &found);

        if (complaint)
            return complaint;
        if (!found)
            return arena_printf(&files->arena, "%s: no .yaml or .yml file is there",
                                paths.items[i]);
    }
    return NULL;
}

void spec_files_free(struct spec_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        spec_free(files->specs[i]);
    HASH_CLEAR(hh, files->seen);
    arena_free(&files->includes.arena);
    arena_free(&files->arena);
}
