/* The syntax of expressions. */
#ifndef RDMASPEC_SPEC_EXPR_EXPR_H
#define RDMASPEC_SPEC_EXPR_EXPR_H

#include "engine/spec/load/name.h"

enum operation {
    EXPR_LITERAL,
    EXPR_NAME,
    EXPR_SUBSCRIPT, /* operands[0][operands[1]], and then the dotted `name`, which may be empty */
    EXPR_LIST,
    EXPR_CALL,
    EXPR_NEGATE,
    EXPR_NOT,
    EXPR_OR,
    EXPR_AND,
    EXPR_IN,
    EXPR_NOT_IN,
    EXPR_EQUAL,
    EXPR_UNEQUAL,
    EXPR_LESS,
    EXPR_AT_MOST,
    EXPR_GREATER,
    EXPR_AT_LEAST,
    EXPR_BIT_OR,
    EXPR_BIT_XOR,
    EXPR_BIT_AND,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
};

struct expr {
    enum operation operation;
    unsigned int height;
    struct place place;
    size_t offset;    /* in its scalar, which may have only one place for all its text */
    const char *name; /* a dotted name, or the function's */
    const struct value *literal;
    const struct expr **operands;
    size_t count;
};

/* Parses the whole of a scalar. NULL after a complaint. */
const struct expr *expr_parse(const struct value *source, struct arena *arena,
                              struct problems *problems);

/* Parses the parenthesis that opens at `*cursor` inside a scalar, and moves past its end. */
const struct expr *expr_parse_group(const struct value *source, const char **cursor,
                                    struct arena *arena, struct problems *problems);

/* The place of a character of the scalar's text, or else of the scalar. */
struct place place_within(const struct value *source, const char *character);

#endif
