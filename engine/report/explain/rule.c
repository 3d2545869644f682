#include "engine/report/explain/rule.h"

bool comparison_holds(const struct comparison *comparison, const struct cell *cells)
{
    const struct cell *cell = &cells[comparison->axis];

    switch (comparison->relation) {
    case IS_EQUAL:
        return cell->number == comparison->operand.number;
    case IS_AT_LEAST:
        return cell->number >= comparison->operand.number;
    case IS_AT_MOST:
        return cell->number <= comparison->operand.number;
    case IS_AMONG:
    case HAS_FLAG:
        return cell->bits & comparison->operand.bits;
    case IS_NOT_AMONG:
    case LACKS_FLAG:
        break;
    }
    return !(cell->bits & comparison->operand.bits);
}

bool comparison_equals(const struct comparison *left, const struct comparison *right)
{
    return left->axis == right->axis && left->relation == right->relation &&
           left->operand.number == right->operand.number &&
           left->operand.bits == right->operand.bits;
}

bool term_holds(const struct term *term, const struct cell *cells)
{
    for (size_t i = 0; i < term->count; i++)
        if (!comparison_holds(&term->comparisons[i], cells))
            return false;
    return true;
}

bool rule_holds(const struct rule *rule, const struct cell *cells)
{
    for (size_t i = 0; i < rule->count; i++)
        if (term_holds(&rule->terms[i], cells))
            return true;
    return false;
}

static bool term_has(const struct term *term, const struct comparison *comparison)
{
    for (size_t i = 0; i < term->count; i++)
        if (comparison_equals(&term->comparisons[i], comparison))
            return true;
    return false;
}

bool rule_shares(const struct rule *rule, const struct comparison *comparison)
{
    for (size_t i = 0; i < rule->count; i++)
        if (!term_has(&rule->terms[i], comparison))
            return false;
    return true;
}

static void write_words(const struct rule_axis *axis, uint64_t bits, struct buffer *out)
{
    for (; bits; bits &= bits - 1) {
        axis_write_word(axis, (size_t)__builtin_ctzll(bits), out);
        if (bits & (bits - 1))
            buffer_puts(out, ", ");
    }
}

static void write_membership(const struct rule_axis *axis, uint64_t bits, bool among,
                             struct buffer *out)
{
    const bool several = bits & (bits - 1);

    if (several)
        buffer_printf(out, "%s %s [", axis->name, among ? "in" : "not in");
    else
        buffer_printf(out, "%s %s ", axis->name, among ? "==" : "!=");
    write_words(axis, bits, out);
    if (several)
        buffer_putc(out, ']');
}

static void write_comparison(const struct comparison *comparison, const struct rule_axis *axes,
                             struct buffer *out)
{
    static const char *const signs[] = {
        [IS_EQUAL] = "==", [IS_AT_LEAST] = ">=", [IS_AT_MOST] = "<="};
    const struct rule_axis *axis = &axes[comparison->axis];
    const enum relation relation = comparison->relation;

    if (relation == IS_AMONG || relation == IS_NOT_AMONG) {
        write_membership(axis, comparison->operand.bits, relation == IS_AMONG, out);
    } else if (relation == HAS_FLAG || relation == LACKS_FLAG) {
        write_words(axis, comparison->operand.bits, out);
        buffer_printf(out, " %s %s", relation == HAS_FLAG ? "in" : "not in", axis->name);
    } else {
        buffer_printf(out, axis->has_flags ? "len(%s) %s " : "%s %s ", axis->name, signs[relation]);
        axis_write_number(axis, comparison->operand.number, out);
    }
}

/* The part of a term that all terms share, or the rest of it. */
static struct term part_of(const struct rule *rule, const struct term *term, bool shared)
{
    struct term part = {0};

    for (size_t i = 0; i < term->count; i++)
        if (rule_shares(rule, &term->comparisons[i]) == shared)
            part.comparisons[part.count++] = term->comparisons[i];
    return part;
}

static void write_term(const struct term *term, const struct rule_axis *axes, struct buffer *out)
{
    for (size_t i = 0; i < term->count; i++) {
        buffer_puts(out, i ? " and " : "");
        write_comparison(&term->comparisons[i], axes, out);
    }
}

void rule_write(const struct rule *rule, const struct rule_axis *axes, struct buffer *out)
{
    const struct term shared = part_of(rule, &rule->terms[0], true);

    write_term(&shared, axes, out);
    if (rule->count == 1)
        return;
    buffer_puts(out, shared.count ? " and (" : "");
    for (size_t i = 0; i < rule->count; i++) {
        const struct term own = part_of(rule, &rule->terms[i], false);

        buffer_printf(out, "%s%s", i ? " or " : "", own.count > 1 ? "(" : "");
        write_term(&own, axes, out);
        buffer_puts(out, own.count > 1 ? ")" : "");
    }
    buffer_puts(out, shared.count ? ")" : "");
}
