#include "engine/catalog/options.h"

#include <limits.h>

static wide_int greatest(const struct field_def *option)
{
    return ((wide_int)1 << (option->width * CHAR_BIT - option->is_signed)) - 1;
}

static wide_int least(const struct field_def *option)
{
    return option->is_signed ? -greatest(option) - 1 : 0;
}

json_object *option_value(const struct field_def *option, const char *text)
{
    const struct constant_def *constant;
    wide_int number;
    bool truth;

    switch (option->kind) {
    case FIELD_INTEGER:
        return parse_integer(text, &number) && number >= least(option) && number <= greatest(option)
                   ? json_new_wide_int(number)
                   : NULL;
    case FIELD_BOOL:
        return parse_bool(text, &truth) ? json_object_new_boolean(truth) : NULL;
    case FIELD_ENUM:
        constant = constant_named(option->constants, text);
        return constant ? json_object_new_string(constant->name) : NULL;
    default:
        return *text ? json_object_new_string(text) : NULL;
    }
}

const char *option_placeholder(const struct field_def *option)
{
    return option->kind == FIELD_INTEGER ? "N" : option->kind == FIELD_BOOL ? "yes|no" : "NAME";
}

const char *option_wanted(const struct field_def *option, struct arena *arena)
{
    struct buffer words = {0};

    switch (option->kind) {
    case FIELD_INTEGER:
        return arena_printf(arena, "a number from %lld to %llu", (long long)least(option),
                            (unsigned long long)greatest(option));
    case FIELD_BOOL:
        return "yes or no";
    case FIELD_ENUM:
        for (size_t i = 0; i < option->constants->count; i++)
            buffer_printf(&words, "%s%s",
                          !i                                 ? ""
                          : i + 1 < option->constants->count ? ", "
                                                             : " or ",
                          option->constants->constants[i].name);
        return buffer_move(&words, arena);
    default:
        return "a name";
    }
}
