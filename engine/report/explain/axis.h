/* An axis as the search for a rule sees it: each value becomes a number and a set of bits. */
#ifndef RDMASPEC_REPORT_EXPLAIN_AXIS_H
#define RDMASPEC_REPORT_EXPLAIN_AXIS_H

#include "engine/base/buffer.h"
#include "engine/report/explain/value.h"

enum {
    AXIS_BITS = 64
};

/*
 * A number is itself, a word is its place among the axis's words, and flags are their count.
 * `bits` has a bit for each flag, or else the one bit of the value's place.
 */
struct cell {
    wide_int number;
    uint64_t bits;
};

struct rule_axis {
    const char *name;
    bool has_numbers, has_words, has_flags;
    bool unusable;
    bool crowded; /* it has more values than `bits` can tell apart */
    struct axis_word **words;
    size_t word_count;
    struct axis_word *by_label;
};

struct cell axis_cell(struct rule_axis *axis, const struct explain_value *value,
                      struct arena *arena);

/* Whether conditions may name it at all, and whether its values have an order. */
bool axis_is_usable(const struct rule_axis *axis);
bool axis_is_ordered(const struct rule_axis *axis);

/* For a word that an expression would take for something else. */
void axis_quote_word(struct rule_axis *axis, const char *label);

/* Each adds a value as an expression writes it. */
void axis_write_word(const struct rule_axis *axis, size_t place, struct buffer *out);
void axis_write_number(const struct rule_axis *axis, wide_int number, struct buffer *out);

void axis_free(struct rule_axis *axis);

#endif
