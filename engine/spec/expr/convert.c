#include "engine/spec/expr/convert.h"

#include "engine/spec/load/name.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_LISTED = 12
};

struct conversion {
    struct scope *scope;
    struct place place;
    const struct field_def *field;
};

bool is_none(const struct value *value)
{
    return value_is_text(value) && strcasecmp(value->text, "none") == 0;
}

void suggest_constants(const struct constant_set_def *set, struct suggestion *suggestion)
{
    for (size_t i = 0; i < set->count; i++) {
        suggest(suggestion, constant_shown(set, &set->constants[i]));
        suggest(suggestion, set->constants[i].c_name);
    }
}

static const char *trimmed(struct arena *arena, const char *text, size_t length)
{
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return arena_copy(arena, text, length);
}

static const struct value *number_in_text(struct arena *arena, const char *text)
{
    struct value *number = value_new(arena, VALUE_INTEGER);
    int64_t nanoseconds;

    text = trimmed(arena, text, strlen(text));
    if (parse_integer(text, &number->integer))
        return number;
    if (parse_time(text, &nanoseconds))
        return value_of_integer(arena, VALUE_TIME, nanoseconds);
    number->kind = VALUE_REAL;
    return parse_real(text, &number->real) ? number : NULL;
}

const struct value *as_number(struct scope *scope, const struct value *value)
{
    const struct constant_def *constant;
    const struct value *number;
    bool ambiguous = false;

    switch (value->kind) {
    case VALUE_INTEGER:
    case VALUE_REAL:
    case VALUE_TIME:
        return value;
    case VALUE_CONSTANT:
        /* A constant whose name is a number, as an MTU's is, counts as that number. */
        constant = constant_valued(value->field->constants, value->integer);
        if (constant && !value->field->constants->shows_c_names &&
            (number = number_in_text(scope->arena, constant->name)))
            return number;
        return value_of_integer(scope->arena, VALUE_INTEGER, value->integer);
    case VALUE_FLAGS:
        return value_of_integer(scope->arena, VALUE_INTEGER, value->integer);
    case VALUE_WORD:
        constant = catalog_constant(scope->test->catalog, value->text, &ambiguous);
        if (!constant || ambiguous)
            return NULL;
        return value_of_integer(scope->arena, VALUE_INTEGER, constant->value);
    case VALUE_SCALAR:
    case VALUE_TEXT:
        return number_in_text(scope->arena, value->text);
    default:
        return NULL;
    }
}

static const struct value *refuse(const struct conversion *conversion, const struct value *value,
                                  const char *wanted, const char *hint)
{
    struct scope *scope = conversion->scope;

    complain(scope->problems, value->place.file ? value->place : conversion->place,
             "%s must be %s, not %s%s", conversion->field->name, wanted,
             value->kind == VALUE_LIST  ? "a list"
             : value->kind == VALUE_MAP ? "a mapping"
                                        : value_shown(scope->arena, value),
             hint);
    return NULL;
}

static struct value *typed(const struct conversion *conversion, enum value_kind kind,
                           wide_int integer)
{
    struct value *value = value_of_integer(conversion->scope->arena, kind, integer);

    value->field = conversion->field;
    return value;
}

static const struct value *fitted(const struct conversion *conversion, const struct value *value,
                                  enum value_kind kind, wide_int integer)
{
    const unsigned int bits = 8 * conversion->field->width;
    const wide_int limit = (wide_int)1 << bits;

    if (integer >= -limit / 2 && integer < limit)
        return typed(conversion, kind, integer);
    return refuse(conversion, value,
                  arena_printf(conversion->scope->arena, "an integer of at most %u bits", bits),
                  "");
}

static const struct value *to_integer(const struct conversion *conversion,
                                      const struct value *value)
{
    const struct value *number = as_number(conversion->scope, value);

    if (!number || number->kind != VALUE_INTEGER)
        return refuse(conversion, value, "an integer or a size such as 4KiB",
                      value->text && dotted_name_length(value->text) ? "; a name needs a '$'" : "");
    return fitted(conversion, value, VALUE_INTEGER, number->integer);
}

static const struct value *to_real(const struct conversion *conversion, const struct value *value)
{
    const struct value *number = as_number(conversion->scope, value);
    const int64_t unit = number && number->kind == VALUE_TIME ? conversion->field->unit_ns : 1;

    if (!number || !unit)
        return refuse(conversion, value, "a number", "");
    struct value *real = typed(conversion, VALUE_REAL, 0);

    real->real = number->kind == VALUE_REAL ? number->real : (double)number->integer / (double)unit;
    return real;
}

static const struct value *to_time(const struct conversion *conversion, const struct value *value)
{
    const struct value *number = as_number(conversion->scope, value);

    if (!number || number->kind == VALUE_REAL || number->integer < 0 ||
        number->integer > INT64_MAX / 4 || (number->kind == VALUE_INTEGER && number->integer))
        return refuse(conversion, value, "a time in us, ms, s or min", "");
    return typed(conversion, VALUE_TIME, number->integer);
}

static const struct value *to_bool(const struct conversion *conversion, const struct value *value)
{
    bool truth;

    if (value_is_collection(value) ||
        !parse_bool(value_text(conversion->scope->arena, value), &truth))
        return refuse(conversion, value, "true or false", "");
    return typed(conversion, VALUE_BOOL, truth);
}

static const struct value *to_text(const struct conversion *conversion, const struct value *value)
{
    if (value_is_collection(value) && !value->label)
        return refuse(conversion, value, "text", "");
    struct value *text =
        typed(conversion, conversion->field->kind == FIELD_VERSION ? VALUE_VERSION : VALUE_TEXT, 0);

    text->text = value_as_text(conversion->scope->arena, value);
    return text;
}

static const struct value *refuse_constant(const struct conversion *conversion,
                                           const struct constant_set_def *set,
                                           const struct value *value)
{
    struct arena *arena = conversion->scope->arena;
    struct suggestion suggestion = {.word = value->text ? value->text : ""};
    struct buffer wanted = {0};

    suggest_constants(set, &suggestion);
    buffer_puts(&wanted, "one of");
    for (size_t i = 0; i < set->count && i < MOST_LISTED; i++)
        buffer_printf(&wanted, "%s %s", i ? "," : "", constant_shown(set, &set->constants[i]));
    buffer_puts(&wanted, set->count > MOST_LISTED ? "..." : "");
    return refuse(conversion, value, buffer_move(&wanted, arena),
                  suggestion_text(&suggestion, arena));
}

/* One name or number. The name comes first, since some names are numbers. */
static const struct value *to_constant(const struct conversion *conversion,
                                       const struct value *value, enum value_kind kind)
{
    const struct constant_set_def *set = conversion->field->constants;

    assert(set);
    if (value_is_collection(value))
        return refuse_constant(conversion, set, value);
    if (value->kind == VALUE_FLAGS ||
        (value->kind == VALUE_CONSTANT && value->field->constants == set))
        return typed(conversion, kind, value->integer);
    const struct constant_def *constant =
        constant_named(set, value_text(conversion->scope->arena, value));

    if (constant)
        return typed(conversion, kind, constant->value);
    const struct value *number =
        value->kind == VALUE_WORD ? NULL : as_number(conversion->scope, value);

    if (!number || number->kind != VALUE_INTEGER)
        return refuse_constant(conversion, set, value);
    return fitted(conversion, value, kind, number->integer);
}

const struct value *split_flag_words(struct arena *arena, const struct value *value)
{
    struct value *list = value_new(arena, VALUE_LIST);

    for (const char *rest = value->text;; rest++) {
        const size_t length = strcspn(rest, "|");
        struct value *word = value_of_text(arena, VALUE_SCALAR, trimmed(arena, rest, length));

        word->place = value->place;
        list_append(arena, list, word);
        rest += length;
        if (!*rest)
            return list;
    }
}

static const struct value *to_flags(const struct conversion *conversion, const struct value *value)
{
    const uint64_t width_mask = UINT64_MAX >> (64 - 8 * conversion->field->width);
    const struct value *unknown = NULL;
    uint64_t bits = 0;

    if (value->kind == VALUE_UNKNOWN)
        return value;
    if (is_none(value))
        return typed(conversion, VALUE_FLAGS, 0);
    if (value_is_text(value) && strchr(value->text, '|'))
        value = split_flag_words(conversion->scope->arena, value);
    if (value->kind != VALUE_LIST)
        return to_constant(conversion, value, VALUE_FLAGS);
    for (size_t i = 0; i < value->count; i++) {
        const struct value *flags = to_flags(conversion, value->items[i]);

        if (!flags)
            return NULL;
        if (flags->kind == VALUE_UNKNOWN)
            unknown = flags;
        bits |= (uint64_t)flags->integer & (flags->integer < 0 ? width_mask : UINT64_MAX);
    }
    return unknown ? unknown : typed(conversion, VALUE_FLAGS, bits);
}

const struct value *convert(struct scope *scope, struct place place, const struct field_def *field,
                            const struct value *value)
{
    const struct conversion conversion = {scope, place, field};

    if (value->kind == VALUE_UNKNOWN)
        return value;
    switch (field->kind) {
    case FIELD_INTEGER:
    case FIELD_SWEEP:
        return to_integer(&conversion, value);
    case FIELD_REAL:
        return to_real(&conversion, value);
    case FIELD_BOOL:
        return to_bool(&conversion, value);
    case FIELD_TIME:
        return to_time(&conversion, value);
    case FIELD_ENUM:
        return to_constant(&conversion, value, VALUE_CONSTANT);
    case FIELD_FLAGS:
        return to_flags(&conversion, value);
    default:
        return to_text(&conversion, value);
    }
}
