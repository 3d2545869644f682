/*
 * Feeds cases to the explainer and prints what it says. The arguments name the axes. Each line of
 * input is a case: for each axis a letter for its kind and the label, then the failure if any, all
 * separated by tabs. An empty line ends a test.
 */
#include "engine/base/alloc.h"
#include "engine/report/explain/explain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_case(struct explainer *explainer, char *line, size_t axis_count)
{
    static const char letters[] = {
        [EXPLAIN_NUMBER] = 'n', [EXPLAIN_WORD] = 'w',  [EXPLAIN_TEXT] = 't',
        [EXPLAIN_FLAGS] = 'f',  [EXPLAIN_OTHER] = 'o', '\0'};
    struct explain_value *values = xcalloc(axis_count + 1, sizeof(*values));

    for (size_t i = 0; i < axis_count && line; i++) {
        const char *field = strsep(&line, "\t");

        values[i].kind = (enum explain_kind)(strchrnul(letters, field[0]) - letters);
        values[i].label = field + 1;
        parse_integer(field + 1, &values[i].number);
    }
    explain_add(explainer, values, line && *line ? line : NULL);
    free(values);
}

int main(int argc, char **argv)
{
    const size_t axis_count = (size_t)argc - 1;
    struct explainer *explainer = NULL;
    char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, stdin) > 0) {
        line[strcspn(line, "\n")] = '\0';
        if (!explainer)
            explainer = explain_begin((const char *const *)argv + 1, axis_count);
        if (*line) {
            add_case(explainer, line, axis_count);
            continue;
        }
        char *lines = explain_finish(explainer);

        printf("%s\n", lines);
        free(lines);
        explainer = NULL;
    }
    free(line);
    return 0;
}
