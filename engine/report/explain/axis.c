#include "engine/report/explain/axis.h"

#include <inttypes.h>
#include <string.h>
#include <uthash.h>

struct axis_word {
    const char *label;
    bool quoted;
    wide_int number;
    size_t place;
    UT_hash_handle hh;
};

static struct axis_word *find_word(const struct rule_axis *axis, const char *label, size_t length)
{
    struct axis_word *word;

    HASH_FIND(hh, axis->by_label, label, length, word);
    return word;
}

static struct axis_word *add_word(struct rule_axis *axis, const char *label, size_t length,
                                  struct arena *arena)
{
    struct axis_word *word = arena_alloc(arena, 1, sizeof(*word));

    word->label = arena_copy(arena, label, length);
    word->place = axis->word_count;
    ARENA_APPEND(arena, axis->words, axis->word_count, word);
    HASH_ADD_KEYPTR(hh, axis->by_label, word->label, length, word);
    return word;
}

static uint64_t bit_of(struct rule_axis *axis, const struct axis_word *word)
{
    if (word && word->place < AXIS_BITS)
        return UINT64_C(1) << word->place;
    axis->crowded = true;
    return 0;
}

static struct cell flags_cell(struct rule_axis *axis, const char *label, struct arena *arena)
{
    struct cell cell = {0};

    axis->has_flags = true;
    if (strcmp(label, "none") == 0)
        return cell;
    while (*label) {
        const size_t length = strcspn(label, "|");
        const struct axis_word *word = find_word(axis, label, length);

        cell.bits |= bit_of(axis, word ? word : add_word(axis, label, length, arena));
        cell.number++;
        label += length + (label[length] == '|');
    }
    return cell;
}

/* A range may hold millions of numbers, so only the first few keep their labels. */
static struct cell number_cell(struct rule_axis *axis, const struct explain_value *value,
                               struct arena *arena)
{
    const size_t length = strlen(value->label);
    struct axis_word *word = find_word(axis, value->label, length);

    axis->has_numbers = true;
    if (!word && axis->word_count < AXIS_BITS) {
        /* 4KiB and 4096 are one value to an expression. */
        for (size_t i = 0; i < axis->word_count && !axis->has_words; i++)
            if (axis->words[i]->number == value->number)
                return (struct cell){value->number, bit_of(axis, axis->words[i])};
        word = add_word(axis, value->label, length, arena);
        word->number = value->number;
    }
    return (struct cell){value->number, bit_of(axis, word)};
}

static struct cell word_cell(struct rule_axis *axis, const struct explain_value *value,
                             struct arena *arena)
{
    const size_t length = strlen(value->label);
    struct axis_word *word = find_word(axis, value->label, length);

    axis->has_words = true;
    if (!word) {
        word = add_word(axis, value->label, length, arena);
        word->quoted = value->kind == EXPLAIN_TEXT;
        word->number = (wide_int)word->place;
    }
    return (struct cell){word->number, bit_of(axis, word)};
}

struct cell axis_cell(struct rule_axis *axis, const struct explain_value *value,
                      struct arena *arena)
{
    if (value->kind == EXPLAIN_OTHER)
        axis->unusable = true;
    if (axis->unusable)
        return (struct cell){0};
    if (value->kind == EXPLAIN_FLAGS)
        return flags_cell(axis, value->label, arena);
    if (value->kind == EXPLAIN_NUMBER)
        return number_cell(axis, value, arena);
    return word_cell(axis, value, arena);
}

bool axis_is_usable(const struct rule_axis *axis)
{
    if (axis->unusable)
        return false;
    if (axis->has_flags)
        return !axis->has_numbers && !axis->has_words && !axis->crowded;
    return !(axis->has_numbers && axis->has_words && axis->crowded);
}

bool axis_is_ordered(const struct rule_axis *axis)
{
    return !axis->has_words;
}

void axis_quote_word(struct rule_axis *axis, const char *label)
{
    struct axis_word *word = find_word(axis, label, strlen(label));

    if (word)
        word->quoted = true;
}

void axis_write_word(const struct rule_axis *axis, size_t place, struct buffer *out)
{
    const struct axis_word *word = axis->words[place];

    if (!word->quoted) {
        buffer_puts(out, word->label);
        return;
    }
    buffer_putc(out, '\'');
    for (const char *byte = word->label; *byte; byte++) {
        if (*byte == '\'')
            buffer_putc(out, '\'');
        buffer_putc(out, *byte);
    }
    buffer_putc(out, '\'');
}

void axis_write_number(const struct rule_axis *axis, wide_int number, struct buffer *out)
{
    for (size_t i = 0; i < axis->word_count && !axis->has_flags; i++) {
        if (axis->words[i]->number == number) {
            axis_write_word(axis, i, out);
            return;
        }
    }
    if (number < 0)
        buffer_printf(out, "%" PRId64, (int64_t)number);
    else
        buffer_printf(out, "%" PRIu64, (uint64_t)number);
}

void axis_free(struct rule_axis *axis)
{
    HASH_CLEAR(hh, axis->by_label);
}
