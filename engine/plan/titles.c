#include "engine/plan/titles.h"

#include "engine/plan/names.h"
#include "engine/plan/selection.h"

#include <stdlib.h>
#include <uthash.h>

struct taken_title {
    const struct spec *spec;
    UT_hash_handle hh;
};

/* Links among the folders are followed, so that every way to a file gives one name. */
static const char *whole_path(const struct spec *spec, struct arena *arena)
{
    const char *slash = strrchr(spec->path, '/');
    char *folder = realpath(
        slash ? arena_copy(arena, spec->path, (size_t)(slash + 1 - spec->path)) : ".", NULL);
    const char *path =
        folder ? arena_printf(arena, "%s/%s", folder, slash ? slash + 1 : spec->path) : spec->path;

    free(folder);
    return path;
}

/* The end of the path that is one name longer than `end`. */
static const char *longer_end(const char *path, const char *end)
{
    const char *slash = end > path ? memrchr(path, '/', (size_t)(end - 1 - path)) : NULL;

    return slash ? slash + 1 : path;
}

static struct taken_title *find(const struct titles *titles, const char *title)
{
    struct taken_title *entry;

    HASH_FIND_STR(titles->taken, title, entry);
    return entry;
}

static const char *title_beside(const struct titles *titles, const struct test *test,
                                const struct spec *namesake, struct arena *arena)
{
    const char *path = whole_path(test->spec, arena);
    const char *end = longer_end(path, path + strlen(path));

    /* A folder that holds both files may be the top of the tree, whose name is anybody's choice. */
    if (strncmp(path, whole_path(namesake, arena), (size_t)(end - path)) != 0)
        end = longer_end(path, end);
    while (end > path && find(titles, test_title(end, test->name, arena)))
        end = longer_end(path, end);
    return test_title(end, test->name, arena);
}

const char *titles_take(struct titles *titles, const struct test *test, struct arena *arena)
{
    const char *title = test_title(test->spec->stem, test->name, arena);
    const struct taken_title *earlier = find(titles, title);
    struct taken_title *entry = arena_alloc(arena, 1, sizeof(*entry));

    if (earlier)
        title = title_beside(titles, test, earlier->spec, arena);
    entry->spec = test->spec;
    HASH_ADD_KEYPTR(hh, titles->taken, title, strlen(title), entry);
    return title;
}

void titles_free(struct titles *titles)
{
    HASH_CLEAR(hh, titles->taken);
}

const char *title_with_path_in(const char *name, const struct test *test, struct arena *arena)
{
    if (!strstr(name, test_title("", test->name, arena)))
        return NULL;
    const char *path = whole_path(test->spec, arena);
    const char *title = test_title(test->spec->path, test->name, arena);

    for (const char *end = path + strlen(path); !name_belongs_to(name, title);
         title = test_title(end, test->name, arena)) {
        if (end == path)
            return NULL;
        end = longer_end(path, end);
    }
    return title;
}
