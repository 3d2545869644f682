/*
 * A rule is sought on a sample of the cases and then held against all of them. The cases that it
 * gets wrong join the sample, and the search starts again.
 */
#include "engine/report/explain/explain.h"

#include "engine/report/explain/case_log.h"
#include "engine/report/explain/search.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    KIND_LIMIT = 6, /* with more kinds of message, failures are explained together */
    FIRST_DRAW = 1024,
    LATER_DRAW = 192,
    QUOTE_LIMIT = 160,

    /* Outcomes in the log; between these two are the kinds of failure, from 1. */
    PASSED = 0,
    ANY_FAILURE = KIND_LIMIT + 1,
};

/* Failures whose messages differ only in their numbers. */
struct failure_kind {
    const char *shape;
    const char *example;
    bool varies;
    size_t count;
};

struct explainer {
    struct arena arena;
    struct rule_axis *axes;
    size_t width;
    struct cell *cells;
    struct case_log log;
    struct failure_kind kinds[KIND_LIMIT];
    size_t kind_count;
    bool more_kinds;
    size_t case_count, failure_count;
};

/* A fair choice of at most `size` of the rows offered, put at the end of a sample. */
struct draw {
    struct sample *sample;
    size_t first, size, offered;
};

struct trial {
    size_t width;
    unsigned int outcome;    /* the one to explain */
    const struct rule *rule; /* NULL: every case counts as a mistake */
    struct draw wanted, unwanted;
    uint64_t random;
};

struct explainer *explain_begin(const char *const *axes, size_t axis_count)
{
    struct explainer *explainer = xcalloc(1, sizeof(*explainer));

    explainer->width = axis_count;
    explainer->axes = arena_alloc(&explainer->arena, axis_count, sizeof(*explainer->axes));
    explainer->cells = arena_alloc(&explainer->arena, axis_count, sizeof(*explainer->cells));
    for (size_t i = 0; i < axis_count; i++)
        explainer->axes[i].name = arena_strdup(&explainer->arena, axes[i]);
    case_log_open(&explainer->log, axis_count);
    return explainer;
}

char *explain_shape(const char *message)
{
    char *shape = xstrdup(message);
    char *end = shape;
    bool in_word = false, in_number = false;

    for (; *message; message++) {
        const unsigned char byte = (unsigned char)*message;
        const bool is_letter = isalnum(byte) || byte == '_';

        if (!in_word && isdigit(byte))
            *end++ = '0';
        in_number = is_letter && (in_word ? in_number : isdigit(byte) != 0);
        in_word = is_letter;
        if (!in_number)
            *end++ = *message;
    }
    *end = '\0';
    return shape;
}

static unsigned int count_failure(struct explainer *explainer, const char *message)
{
    char *shape = explain_shape(message);
    size_t index = 0;

    explainer->failure_count++;
    while (index < explainer->kind_count && strcmp(explainer->kinds[index].shape, shape) != 0)
        index++;
    if (index == KIND_LIMIT) {
        explainer->more_kinds = true;
    } else {
        struct failure_kind *kind = &explainer->kinds[index];

        if (kind->count++ == 0) {
            kind->shape = arena_strdup(&explainer->arena, shape);
            kind->example = arena_strdup(&explainer->arena, message);
            explainer->kind_count++;
        }
        kind->varies |= strcmp(kind->example, message) != 0;
    }
    free(shape);
    return (unsigned int)index + 1;
}

void explain_add(struct explainer *explainer, const struct explain_value *values,
                 const char *failure)
{
    for (size_t i = 0; i < explainer->width; i++)
        explainer->cells[i] = axis_cell(&explainer->axes[i], &values[i], &explainer->arena);
    case_log_add(&explainer->log, explainer->cells,
                 failure ? count_failure(explainer, failure) : PASSED);
    explainer->case_count++;
}

static void draw_offer(struct trial *trial, struct draw *draw, const struct cell *cells)
{
    size_t place = draw->offered++;

    if (place < draw->size) {
        draw->sample->count++;
    } else {
        trial->random = trial->random * UINT64_C(6364136223846793005) + 1;
        place = (trial->random >> 24) % draw->offered;
    }
    if (place < draw->size)
        memcpy(&draw->sample->cells[(draw->first + place) * trial->width], cells,
               trial->width * sizeof(*cells));
}

static void try_case(void *context, const struct cell *cells, unsigned int outcome)
{
    struct trial *trial = context;
    const bool wanted =
        trial->outcome == ANY_FAILURE ? outcome != PASSED : outcome == trial->outcome;

    if (!trial->rule || rule_holds(trial->rule, cells) != wanted)
        draw_offer(trial, wanted ? &trial->wanted : &trial->unwanted, cells);
}

static struct draw start_draw(struct sample *sample, size_t size, size_t width)
{
    sample->cells =
        xrealloc(sample->cells, (sample->count + size) * width + 1, sizeof(struct cell));
    return (struct draw){.sample = sample, .first = sample->count, .size = size};
}

/* True only once the rule has been right about every case. */
static bool find_exact_rule(struct explainer *explainer, unsigned int outcome, struct rule *rule)
{
    struct rule_problem problem = {.axes = explainer->axes, .width = explainer->width};
    struct trial trial = {.width = explainer->width, .outcome = outcome, .random = 1};
    bool exact = false;

    for (size_t drawn = 0, size = FIRST_DRAW; drawn + size <= SAMPLE_LIMIT; size = LATER_DRAW) {
        trial.wanted = start_draw(&problem.wanted, size, problem.width);
        trial.unwanted = start_draw(&problem.unwanted, size, problem.width);
        drawn += size;
        if (!case_log_replay(&explainer->log, try_case, &trial))
            break;
        exact = trial.wanted.offered + trial.unwanted.offered == 0;
        if (exact || !rule_search(&problem, rule))
            break;
        trial.rule = rule;
    }
    free(problem.wanted.cells);
    free(problem.unwanted.cells);
    return exact;
}

static void write_condition(struct explainer *explainer, unsigned int outcome, struct buffer *out)
{
    struct rule rule;

    if (find_exact_rule(explainer, outcome, &rule)) {
        buffer_puts(out, ", exactly when: ");
        rule_write(&rule, explainer->axes, out);
    } else if (explainer->log.error) {
        buffer_printf(out, "; finding a rule needs a temporary file: %s",
                      strerror(explainer->log.error));
    } else {
        buffer_puts(out, ", and no short rule was found for them");
    }
    buffer_putc(out, '\n');
}

static void write_quotation(const struct failure_kind *kind, struct buffer *out)
{
    const char *message = kind->example;
    size_t length = strnlen(message, QUOTE_LIMIT);

    while (length && (message[length] & 0xc0) == 0x80) /* not inside a UTF-8 character */
        length--;
    buffer_puts(out, kind->varies ? " with the likes of \"" : " with \"");
    for (size_t i = 0; i < length; i++) {
        if (message[i] == '\n')
            buffer_puts(out, "; ");
        else
            buffer_putc(out, message[i]);
    }
    buffer_puts(out, message[length] ? "...\"" : "\"");
}

static void write_together(struct explainer *explainer, struct buffer *out)
{
    const bool all = explainer->failure_count == explainer->case_count;

    buffer_printf(out, "%zu of %zu failed", explainer->failure_count, explainer->case_count);
    if (explainer->more_kinds)
        buffer_printf(out, " in more than %d ways", KIND_LIMIT);
    if (all)
        buffer_puts(out, explainer->more_kinds ? "\n" : ", all in the same way\n");
    else
        write_condition(explainer, ANY_FAILURE, out);
}

static void write_apart(struct explainer *explainer, struct buffer *out)
{
    for (unsigned int i = 0; i < explainer->kind_count; i++) {
        buffer_printf(out, "%zu of %zu failed", explainer->kinds[i].count, explainer->case_count);
        write_quotation(&explainer->kinds[i], out);
        write_condition(explainer, i + 1, out);
    }
}

char *explain_finish(struct explainer *explainer)
{
    struct buffer out = {0};

    for (size_t i = 0; i < explainer->width; i++)
        for (size_t j = 0; j < explainer->width; j++)
            axis_quote_word(&explainer->axes[i], explainer->axes[j].name);
    if (explainer->kind_count > 1 && !explainer->more_kinds)
        write_apart(explainer, &out);
    else if (explainer->failure_count > 0 && explainer->case_count > 1)
        write_together(explainer, &out);
    for (size_t i = 0; i < explainer->width; i++)
        axis_free(&explainer->axes[i]);
    case_log_close(&explainer->log);
    arena_free(&explainer->arena);
    free(explainer);
    return buffer_take(&out);
}
