#include "engine/spec/expr/matrix.h"

#include "engine/base/text.h"
#include "engine/spec/expr/eval.h"

static bool check_axis_name(const struct test *test, const struct value *name,
                            struct problems *problems)
{
    if (same_text(name->text, "target"))
        return complain(problems, name->place, "'target' is already in every case's name");
    if (test_find_peer(test, name->text) >= 0)
        return complain(problems, name->place, "'%s' is already the name of a peer", name->text);
    return check_name(name, "an axis", problems);
}

/* Bounds decide how many cases there are, so they can hold arithmetic but nothing from a run. */
static bool read_axis(struct test *test, const struct value *name, const struct value *form,
                      struct spec *spec)
{
    struct scope scope = {
        .test = test, .arena = &spec->arena, .problems = &spec->problems, .checking = true};

    if (test->catalog && (map_get(form, "range") || map_get(form, "random")))
        form = expand(&scope, form);
    return form &&
           axis_read(&test->axes[test->axis_count], name->text, form, test->seed, &spec->problems);
}

static bool read_matrix(struct test *test, struct spec *spec)
{
    const struct value *matrix = test->matrix;
    bool good = true;

    if (!matrix)
        return true;
    if (matrix->count > MOST_AXES)
        return complain(&spec->problems, matrix->keys[MOST_AXES]->place, "more than 64 axes");
    test->axes = arena_alloc(&spec->arena, matrix->count, sizeof(*test->axes));
    for (size_t i = 0; i < matrix->count; i++) {
        if (check_axis_name(test, matrix->keys[i], &spec->problems) &&
            read_axis(test, matrix->keys[i], matrix->items[i], spec))
            test->axis_count++;
        else
            good = false;
    }
    return good;
}

void spec_read_matrices(struct spec *spec)
{
    size_t kept = 0;

    for (size_t i = 0; i < spec->test_count; i++)
        if (read_matrix(&spec->tests[i], spec))
            spec->tests[kept++] = spec->tests[i];
    spec->test_count = kept;
}
