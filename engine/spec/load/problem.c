#include "engine/spec/load/problem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PROBLEMS = 200,
    LONGEST_PROBLEM = 1000,
    LONGEST_WORD = 63,
};

static int compare_places(const struct place *a, const struct place *b)
{
    const int by_file = strcmp(a->file ? a->file : "", b->file ? b->file : "");

    if (by_file)
        return by_file;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

const char *lookalike_hint(const char *text)
{
    if (strstr(text, "\u00a0"))
        return "; there is a no-break space here, which only looks like a space";
    if (strstr(text, "\u2018") || strstr(text, "\u201c"))
        return "; there is a curly quote here, which quotes nothing";
    return "";
}

static bool has_room(const struct problem *items, size_t count, struct place place)
{
    for (size_t i = 0; i < count; i++)
        if (compare_places(&items[i].place, &place) == 0)
            return false;
    return count < MOST_PROBLEMS;
}

static const char *shortened(char *text)
{
    if (strlen(text) > LONGEST_PROBLEM)
        memcpy(text + LONGEST_PROBLEM - 3, "...", sizeof("..."));
    return text;
}

bool complain(struct problems *problems, struct place place, const char *format, ...)
{
    va_list arguments;

    if (!has_room(problems->items, problems->count, place))
        return false;
    va_start(arguments, format);
    const char *text = shortened(arena_vprintf(&problems->arena, format, arguments));
    va_end(arguments);
    const struct problem problem = {
        place, arena_printf(&problems->arena, "%s%s", text, lookalike_hint(text))};
    ARENA_APPEND(&problems->arena, problems->items, problems->count, problem);
    return false;
}

void problems_warn(struct problems *problems, struct place place, const char *text)
{
    if (place.file && !has_room(problems->warnings, problems->warning_count, place))
        return;
    const struct problem warning = {place, shortened(arena_strdup(&problems->arena, text))};

    ARENA_APPEND(&problems->arena, problems->warnings, problems->warning_count, warning);
}

void problems_take(struct problems *problems, struct problems *more)
{
    for (size_t i = 0; i < more->count; i++) {
        const struct problem problem = {more->items[i].place,
                                        arena_strdup(&problems->arena, more->items[i].text)};

        if (has_room(problems->items, problems->count, problem.place))
            ARENA_APPEND(&problems->arena, problems->items, problems->count, problem);
    }
    for (size_t i = 0; i < more->warning_count; i++)
        problems_warn(problems, more->warnings[i].place, more->warnings[i].text);
    problems_free(more);
}

void problem_format(struct buffer *out, const struct problem *problem)
{
    const struct place *place = &problem->place;

    if (place->file)
        buffer_printf(out, "%s:%u:%u: ", place->file, place->line, place->column);
    buffer_puts(out, problem->text);
}

static int compare_problems(const void *a, const void *b)
{
    return compare_places(&((const struct problem *)a)->place, &((const struct problem *)b)->place);
}

void problems_sort(struct problems *problems)
{
    if (problems->count)
        qsort(problems->items, problems->count, sizeof(*problems->items), compare_problems);
    if (problems->warning_count)
        qsort(problems->warnings, problems->warning_count, sizeof(*problems->warnings),
              compare_problems);
}

void problems_free(struct problems *problems)
{
    arena_free(&problems->arena);
    *problems = (struct problems){0};
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits that turn one into the other, where swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];

    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t least = i + j;

            if (i && j)
                least = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                least = smaller(least, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)least;
        }
    }
    return cost[a_length][b_length];
}

void suggest(struct suggestion *suggestion, const char *candidate)
{
    const size_t word_length = strnlen(suggestion->word, LONGEST_WORD + 1);
    const size_t length = strnlen(candidate, LONGEST_WORD + 1);

    if (word_length > LONGEST_WORD || length > LONGEST_WORD || !word_length)
        return;
    const size_t distance = edit_distance(suggestion->word, word_length, candidate, length);
    const bool near = distance <= 1 + word_length / 3 && distance < word_length;
    const bool overlaps =
        smaller(word_length, length) >= 3 &&
        (strcasestr(candidate, suggestion->word) || strcasestr(suggestion->word, candidate));

    if ((near || overlaps) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(const struct suggestion *suggestion, struct arena *arena)
{
    return suggestion->best ? arena_printf(arena, "; did you mean '%s'?", suggestion->best) : "";
}
