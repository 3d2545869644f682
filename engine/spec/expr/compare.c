#include "engine/spec/expr/compare.h"

#include "engine/spec/expr/convert.h"
#include "engine/spec/expr/numbers.h"
#include "engine/spec/load/regex.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const struct value *truth_value(struct scope *scope, enum truth truth)
{
    if (truth == TRUTH_ERROR)
        return NULL;
    if (truth == TRUTH_UNKNOWN)
        return value_unknown(scope->arena, NULL);
    return value_of_integer(scope->arena, VALUE_BOOL, truth == TRUTH_TRUE);
}

enum truth value_truth(struct scope *scope, struct place place, const struct value *value)
{
    wide_int integer;
    bool holds;

    switch (value->kind) {
    case VALUE_UNKNOWN:
        return TRUTH_UNKNOWN;
    case VALUE_BOOL:
    case VALUE_INTEGER:
    case VALUE_CONSTANT:
    case VALUE_FLAGS:
        return truth_of(value->integer != 0);
    case VALUE_LIST:
        return truth_of(value->count != 0);
    case VALUE_TEXT:
        /* Quoted text alone is a condition that was quoted once too often. */
        if (!value->place.file)
            return truth_of(*value->text != '\0');
        break;
    case VALUE_SCALAR:
        if (parse_bool(value->text, &holds))
            return truth_of(holds);
        if (parse_integer(value->text, &integer))
            return truth_of(integer != 0);
        break;
    default:
        break;
    }
    complain(scope->problems, place, "%s is neither true nor false; compare it with something",
             value_shown(scope->arena, value));
    return TRUTH_ERROR;
}

const struct field_def *constants_field(const struct value *value)
{
    const struct field_def *field = value->field;
    const bool whole_list = field && field->list && value->kind != VALUE_CONSTANT;

    return field && field->constants && !whole_list ? field : NULL;
}

static bool is_version(const struct value *value)
{
    return value->kind == VALUE_VERSION || (value->field && value->field->kind == FIELD_VERSION);
}

/* Only the numbers that both have count, so 6.12.122 equals 6.12. */
static int version_order(const char *a, const char *b)
{
    for (;; a++, b++) {
        char *a_end, *b_end;
        const unsigned long long a_part = strtoull(a, &a_end, 10), b_part = strtoull(b, &b_end, 10);

        if (a_part != b_part)
            return a_part < b_part ? -1 : 1;
        a = a_end;
        b = b_end;
        if (*a != '.' || *b != '.' || !isdigit((unsigned char)a[1]) ||
            !isdigit((unsigned char)b[1]))
            return 0;
    }
}

static bool check_version(struct scope *scope, struct place place, const struct value *value)
{
    return value->kind == VALUE_UNKNOWN ||
           isdigit((unsigned char)*value_text(scope->arena, value)) ||
           complain(scope->problems, place, "%s is not a version",
                    value_shown(scope->arena, value));
}

/* Gives TRUTH_TRUE once `*order` is set. */
static enum truth find_order(struct scope *scope, struct place place, const struct value *a,
                             const struct value *b, int *order)
{
    const bool unknown = a->kind == VALUE_UNKNOWN || b->kind == VALUE_UNKNOWN;
    const struct field_def *field = constants_field(a) ? constants_field(a) : constants_field(b);

    if (is_version(a) || is_version(b)) {
        if (!check_version(scope, place, a) || !check_version(scope, place, b))
            return TRUTH_ERROR;
        if (!unknown)
            *order = version_order(value_text(scope->arena, a), value_text(scope->arena, b));
        return unknown ? TRUTH_UNKNOWN : TRUTH_TRUE;
    }
    if (field && a->kind == VALUE_WORD && !(a = convert(scope, place, field, a)))
        return TRUTH_ERROR;
    if (field && b->kind == VALUE_WORD && !(b = convert(scope, place, field, b)))
        return TRUTH_ERROR;
    return numbers_order(scope, place, a, b, order);
}

static enum truth equal(struct scope *scope, struct place place, const struct value *a,
                        const struct value *b);

static enum truth equal_as(struct scope *scope, struct place place, const struct field_def *field,
                           const struct value *a, const struct value *b)
{
    if (!(a = convert(scope, place, field, a)) || !(b = convert(scope, place, field, b)))
        return TRUTH_ERROR;
    if (a->kind == VALUE_UNKNOWN || b->kind == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    return truth_of(a->integer == b->integer);
}

static enum truth any_equal(struct scope *scope, struct place place, const struct value *needle,
                            const struct value *list)
{
    enum truth found = TRUTH_FALSE;

    for (size_t i = 0; i < items_count(list) && found != TRUTH_ERROR; i++)
        found = truth_or(found, equal(scope, place, needle, items_at(list, i)));
    return found;
}

static enum truth all_in(struct scope *scope, struct place place, const struct value *needles,
                         const struct value *list)
{
    enum truth all = TRUTH_TRUE;

    for (size_t i = 0; !is_none(needles) && i < items_count(needles); i++)
        all = truth_and(all, any_equal(scope, place, items_at(needles, i), list));
    return all;
}

/* A spec's lists are sets of flags, so their order does not count; a result's order does. */
static enum truth equal_lists(struct scope *scope, struct place place, const struct value *a,
                              const struct value *b)
{
    enum truth all = truth_of(items_count(a) == items_count(b));

    if (!a->field && !b->field)
        return truth_and(all_in(scope, place, a, b), all_in(scope, place, b, a));
    for (size_t i = 0; all == TRUTH_TRUE && i < items_count(a); i++)
        all = equal(scope, place, items_at(a, i), items_at(b, i));
    return all;
}

static enum truth equal_numbers(struct scope *scope, struct place place, const struct value *a,
                                const struct value *b)
{
    int order = 0;

    /* An axis may mix numbers and words. */
    if (!a->field && !b->field && (!as_number(scope, a) || !as_number(scope, b)))
        return TRUTH_FALSE;
    const enum truth ordered = numbers_order(scope, place, a, b, &order);

    return ordered == TRUTH_TRUE ? truth_of(order == 0) : ordered;
}

static enum truth equal_texts(struct scope *scope, struct place place, const struct value *a,
                              const struct value *b)
{
    if (strcmp(a->text, b->text) == 0)
        return TRUTH_TRUE;
    if (a->kind == VALUE_TEXT || b->kind == VALUE_TEXT)
        return TRUTH_FALSE;
    if (a->kind == VALUE_SCALAR && b->kind == VALUE_SCALAR && as_number(scope, a) &&
        as_number(scope, b))
        return equal_numbers(scope, place, a, b);
    const struct constant_def *first = catalog_constant(scope->test->catalog, a->text, NULL);
    const struct constant_def *second = catalog_constant(scope->test->catalog, b->text, NULL);

    return truth_of(first && second && strcasecmp(first->name, second->name) == 0);
}

static bool names_variant(const struct value *name, const struct value *variant)
{
    return variant->label && !name->label && name->text &&
           (map_get(variant->variants, name->text) || strcmp(variant->label, name->text) == 0);
}

static enum truth equal(struct scope *scope, struct place place, const struct value *a,
                        const struct value *b)
{
    static const struct field_def boolean = {.name = "this", .kind = FIELD_BOOL};
    const struct field_def *field = constants_field(a) ? constants_field(a) : constants_field(b);
    int order = 0;

    if (names_variant(a, b) || names_variant(b, a))
        return truth_of(strcmp(a->label ? a->label : a->text, b->label ? b->label : b->text) == 0);
    if (field)
        return equal_as(scope, place, field, a, b);
    if (is_version(a) || is_version(b)) {
        const enum truth ordered = find_order(scope, place, a, b, &order);

        return ordered == TRUTH_TRUE ? truth_of(order == 0) : ordered;
    }
    if (a->kind == VALUE_UNKNOWN || b->kind == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    if (a->kind == VALUE_MAP || b->kind == VALUE_MAP) {
        if (a->label && b->label)
            return truth_of(strcmp(a->label, b->label) == 0);
        complain(scope->problems, place, "a mapping cannot be compared; name one of its parts");
        return TRUTH_ERROR;
    }
    if (a->kind == VALUE_LIST || b->kind == VALUE_LIST)
        return equal_lists(scope, place, a, b);
    if (a->kind == VALUE_BOOL || b->kind == VALUE_BOOL)
        return equal_as(scope, place, &boolean, a, b);
    if (value_is_text(a) && value_is_text(b))
        return equal_texts(scope, place, a, b);
    return equal_numbers(scope, place, a, b);
}

static enum truth has_flags(struct scope *scope, struct place place, const struct field_def *field,
                            const struct value *wanted, const struct value *flags)
{
    if (!(wanted = convert(scope, place, field, wanted)))
        return TRUTH_ERROR;
    if (wanted->kind == VALUE_UNKNOWN || flags->kind == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    return truth_of((flags->integer & wanted->integer) == wanted->integer);
}

static enum truth contains(struct scope *scope, struct place place, const struct value *needle,
                           const struct value *haystack)
{
    const struct field_def *field = constants_field(haystack);

    if (field && field->kind == FIELD_FLAGS)
        return has_flags(scope, place, field, needle, haystack);
    if (haystack->kind == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    if (haystack->kind == VALUE_MAP && needle->text)
        return truth_of(map_get(haystack, needle->text) != NULL);
    if (haystack->kind == VALUE_TEXT && needle->kind != VALUE_UNKNOWN)
        return truth_of(strstr(haystack->text, value_text(scope->arena, needle)) != NULL);
    if (haystack->kind == VALUE_SCALAR && needle->kind == VALUE_TEXT)
        return truth_of(strstr(haystack->text, needle->text) != NULL);
    if (haystack->kind == VALUE_SCALAR)
        haystack = split_flag_words(scope->arena, haystack);
    return any_equal(scope, place, needle, haystack);
}

enum truth values_compare(struct scope *scope, struct place place, enum operation operation,
                          const struct value *a, const struct value *b)
{
    int order = 0;

    if (operation == EXPR_IN || operation == EXPR_NOT_IN) {
        const enum truth found = contains(scope, place, a, b);

        return operation == EXPR_IN ? found : truth_not(found);
    }
    if (operation == EXPR_EQUAL || operation == EXPR_UNEQUAL) {
        const enum truth same = equal(scope, place, a, b);

        return operation == EXPR_EQUAL ? same : truth_not(same);
    }
    const enum truth ordered = find_order(scope, place, a, b, &order);

    if (ordered != TRUTH_TRUE)
        return ordered;
    if (order == 0)
        return truth_of(operation == EXPR_AT_MOST || operation == EXPR_AT_LEAST);
    return truth_of((order < 0) == (operation == EXPR_LESS || operation == EXPR_AT_MOST));
}

enum truth value_matches(struct scope *scope, struct place place, const struct value *text,
                         const struct value *pattern, struct buffer *capture)
{
    if (pattern->kind == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    struct regex *regex = regex_compile(value_text(scope->arena, pattern), place, scope->problems);
    enum truth found = regex ? TRUTH_UNKNOWN : TRUTH_ERROR;

    if (regex && text->kind != VALUE_UNKNOWN) {
        const enum search search = regex_search(regex, value_as_text(scope->arena, text), capture);

        found = search == SEARCH_GAVE_UP ? TRUTH_ERROR : truth_of(search == SEARCH_FOUND);
        if (search == SEARCH_GAVE_UP)
            complain(scope->problems, place, "this regex takes too long to match");
    }
    regex_free(regex);
    return found;
}
