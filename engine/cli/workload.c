#include "engine/cli/workload.h"

#include "engine/base/escape.h"
#include "engine/plan/names.h"
#include "engine/spec/steps/check.h"
#include "engine/spec/steps/known_file.h"

#include <stdio.h>
#include <string.h>

typedef bool test_predicate(struct workload *workload, const struct test *test, const void *wanted);

static void print_problems(const struct problems *problems)
{
    for (size_t i = 0; i < problems->count; i++) {
        struct buffer text = {0}, line = {0};

        problem_format(&text, &problems->items[i]);
        buffer_escaped(&line, buffer_text(&text), "");
        fprintf(stderr, "%s%s\n", problems->items[i].place.file ? "" : "rdmaspec: ", line.bytes);
        buffer_free(&text);
        buffer_free(&line);
    }
}

static bool any_test(struct workload *workload, const struct spec_files *files,
                     test_predicate *fits, const void *wanted)
{
    for (size_t i = 0; i < files->count; i++)
        for (size_t j = 0; j < files->specs[i]->test_count; j++)
            if (fits(workload, &files->specs[i]->tests[j], wanted))
                return true;
    return false;
}

static bool suite_has(struct workload *workload, test_predicate *fits, const void *wanted)
{
    if (!workload->suite.count)
        spec_files_load(&workload->suite, workload->options->suite, workload->options->seed);
    return any_test(workload, &workload->suite, fits, wanted);
}

/* A broken spec might have had anything, and is reported anyway. */
static bool exists(struct workload *workload, test_predicate *fits, const void *wanted)
{
    return workload->any_broken || any_test(workload, &workload->files, fits, wanted) ||
           suite_has(workload, fits, wanted);
}

static bool has_axis(struct workload *workload, const struct test *test, const void *name)
{
    (void)workload;
    return test_find_axis(test, name) >= 0;
}

static bool has_peer(struct workload *workload, const struct test *test, const void *name)
{
    (void)workload;
    return test_find_peer(test, name) >= 0;
}

static bool has_case(struct workload *workload, const struct test *test, const void *name)
{
    return name_belongs_to(name, test_title(test->spec->stem, test->name, &workload->arena));
}

static bool has_known(struct workload *workload, const struct test *test, const void *entry)
{
    (void)workload;
    return known_entry_fits(entry, test);
}

bool workload_suite_has_case(struct workload *workload, const char *name)
{
    return !any_test(workload, &workload->files, has_case, name) &&
           suite_has(workload, has_case, name);
}

static bool check_names(struct workload *workload)
{
    const struct options *options = workload->options;

    for (size_t i = 0; i < options->pinned_axes.count; i++) {
        if (exists(workload, has_axis, options->pinned_axes.items[i]))
            continue;
        fprintf(stderr, "rdmaspec: --set: no test has an axis '%s'\n",
                options->pinned_axes.items[i]);
        return false;
    }
    for (size_t i = 0; i < options->run.peer_option_count; i++) {
        const struct peer_option *peer_option = &options->run.peer_options[i];

        if (!peer_option->peer || exists(workload, has_peer, peer_option->peer))
            continue;
        fprintf(stderr, "rdmaspec: --%s: no test has a peer '%s'\n", peer_option->option,
                peer_option->peer);
        return false;
    }
    return true;
}

/* The last --set of an axis counts. */
static void pin_axes(const struct options *options, struct spec *spec)
{
    for (size_t i = 0; i < spec->test_count; i++) {
        for (size_t j = options->pinned_axes.count; j-- > 0;) {
            const int axis = test_find_axis(&spec->tests[i], options->pinned_axes.items[j]);

            if (axis >= 0 && !spec->tests[i].axes[axis].pinned)
                axis_pin(&spec->tests[i].axes[axis], options->pinned_values.items[j], &spec->arena);
        }
    }
}

static bool add_known_file(struct workload *workload, const char *path)
{
    const struct spec_files *files = &workload->files;
    struct problems problems = {0};
    const struct value *entries = known_file_load(path, &workload->arena, &problems);

    for (size_t i = 0; i < items_count(entries); i++) {
        const struct value *entry = entries->items[i];
        size_t added = 0;

        for (size_t j = 0; j < files->count; j++)
            added += known_entry_add(entry, files->specs[j], &problems);
        if (!added && !problems.count && !exists(workload, has_known, entry))
            known_entry_complain(entry, files->specs, files->count, &problems);
    }
    const bool good = !problems.count;

    print_problems(&problems);
    problems_free(&problems);
    return good;
}

bool workload_load(struct workload *workload, const struct options *options)
{
    *workload = (struct workload){.options = options};
    const char *complaint = spec_files_load(&workload->files, options->paths, options->seed);

    if (complaint) {
        fprintf(stderr, "rdmaspec: %s\n", complaint);
        return false;
    }
    for (size_t i = 0; i < workload->files.count; i++)
        pin_axes(options, workload->files.specs[i]);
    specs_check(workload->files.specs, workload->files.count);
    for (size_t i = 0; i < workload->files.count; i++) {
        const struct spec *spec = workload->files.specs[i];

        print_problems(&spec->problems);
        workload->any_broken |= spec->problems.count != 0;
    }
    for (size_t i = 0; i < options->known_files.count; i++)
        if (!add_known_file(workload, options->known_files.items[i]))
            return false;
    return check_names(workload);
}

void workload_free(struct workload *workload)
{
    spec_files_free(&workload->files);
    spec_files_free(&workload->suite);
    arena_free(&workload->arena);
}
