/* A libFuzzer target: any bytes as a spec, loaded, checked and planned. */
#include "engine/catalog/drivers.h"
#include "engine/plan/plan.h"
#include "engine/spec/check/check.h"
#include "engine/spec/expr/matrix.h"
#include "engine/spec/load/load.h"

#include <err.h>
#include <stdlib.h>

enum {
    MOST_PLANNED = 2000
};

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length);

static bool is_small(const struct spec *spec)
{
    for (size_t i = 0; i < spec->test_count; i++)
        if (test_combinations(&spec->tests[i]) > MOST_PLANNED)
            return false;
    return true;
}

static void name_every_case(struct spec *spec)
{
    static const struct target target = {.name = "fuzz"};
    const struct selection everything = {0};
    struct plan plan;

    plan_make(&plan, &spec, 1, &everything);
    for (size_t i = 0; i < plan.entry_count; i++) {
        plan.entries[i].targets = &target;
        plan.entries[i].target_count = 1;
    }
    plan_count(&plan);
    plan_free(&plan);
}

__attribute__((constructor)) static void load_drivers(void)
{
    const char *complaint = drivers_load();

    if (complaint)
        errx(EXIT_FAILURE, "%s", complaint);
}

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t length)
{
    struct include_cache includes = {0};
    struct spec *spec = spec_load_bytes("/nonexistent/fuzz.yaml", bytes, length, 1, &includes);

    spec_read_matrices(spec);
    spec_check(spec);
    /* Every complaint must say where. */
    for (size_t i = 0; i < spec->problems.count; i++)
        if (!spec->problems.items[i].place.file || !spec->problems.items[i].place.line)
            abort();
    if (!spec->problems.count && is_small(spec))
        name_every_case(spec);
    spec_free(spec);
    arena_free(&includes.arena);
    return 0;
}
