#include "engine/plan/names.h"

#include "engine/base/escape.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Jenkins takes even an escaped `#` for the start of a directive. */
static const char unsafe_in_names[] = "#";

const char *test_title(const char *stem, const char *name, struct arena *arena)
{
    struct buffer title = {0};
    size_t length = strlen(name);

    /* A folded scalar ends with a newline, and TAP readers drop trailing space. */
    while (length && isspace((unsigned char)name[length - 1]))
        length--;
    buffer_escaped(&title, arena_printf(arena, "%s: %.*s", stem, (int)length, name),
                   unsafe_in_names);
    return buffer_move(&title, arena);
}

static void add_value(struct buffer *values, const char *axis, const char *label)
{
    const bool quoted = !*label || strpbrk(label, " []'\"");

    buffer_puts(values, values->length ? " " : "");
    buffer_puts(values, axis);
    buffer_puts(values, quoted ? "='" : "=");
    for (; *label; label++)
        buffer_add(values, *label == '\'' ? "''" : label, *label == '\'' ? 2 : 1);
    buffer_puts(values, quoted ? "'" : "");
}

void add_case_values(struct buffer *name, const struct test *test, const char *target,
                     const uint64_t *indices, struct arena *arena)
{
    struct buffer values = {0};

    if (target)
        add_value(&values, "target", target);
    for (size_t i = 0; test && i < test->axis_count; i++)
        add_value(&values, test->axes[i].name,
                  axis_label(axis_value(&test->axes[i], indices[i], arena), arena));
    if (values.length) {
        buffer_puts(name, " [");
        buffer_escaped(name, values.bytes, unsafe_in_names);
        buffer_putc(name, ']');
    }
    buffer_free(&values);
}

const char *label_from_name(const char *printed, struct arena *arena)
{
    const size_t length = strlen(printed);
    const bool quoted = length >= 2 && printed[0] == '\'' && printed[length - 1] == '\'';
    struct buffer label = {0};

    for (const char *at = printed + quoted; at < printed + length - quoted; at++) {
        if (strncmp(at, "\\x", 2) == 0 && isxdigit((unsigned char)at[2]) &&
            isxdigit((unsigned char)at[3])) {
            buffer_putc(&label, (char)strtol((const char[]){at[2], at[3], '\0'}, NULL, 16));
            at += 3;
        } else {
            buffer_putc(&label, *at);
            at += quoted && at[0] == '\'' && at[1] == '\'';
        }
    }
    return buffer_move(&label, arena);
}
