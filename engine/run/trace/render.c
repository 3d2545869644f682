#include "engine/run/trace/render.h"

#include <inttypes.h>
#include <string.h>

static void render_value(struct buffer *out, json_object *value);

static void render_hex(struct buffer *out, const json_object *number)
{
    const uint64_t bits = json_object_get_uint64(number);

    buffer_printf(out, "%#" PRIx64, bits);
}

static void render_flags(struct buffer *out, const json_object *flags)
{
    for (size_t i = 0; i < json_count(flags); i++) {
        json_object *flag = json_object_array_get_idx(flags, i);

        buffer_puts(out, i ? "|" : "");
        if (json_object_is_type(flag, json_type_string))
            buffer_puts(out, json_object_get_string(flag));
        else
            render_hex(out, flag);
    }
    buffer_puts(out, json_count(flags) ? "" : "0");
}

static bool says_nothing(const char *text)
{
    return strcmp(text, "0") == 0 || strcmp(text, "NULL") == 0 || strcmp(text, "{}") == 0;
}

/* As in an initializer, the members of a struct that are zero are left out. */
static void render_fields(struct buffer *out, json_object *fields, bool are_members)
{
    struct buffer text = {0};
    const char *separator = "";

    if (!json_object_is_type(fields, json_type_object))
        return;
    json_object_object_foreach(fields, name, value) {
        buffer_truncate(&text, 0);
        render_value(&text, value);
        if (are_members && says_nothing(buffer_text(&text)))
            continue;
        if (json_flag_at(value, "out"))
            buffer_printf(out, "%s&%s", separator, name);
        else if (!are_members && strcmp(buffer_text(&text), name) == 0)
            buffer_printf(out, "%s%s", separator, name);
        else
            buffer_printf(out, "%s%s=%s", separator, name, buffer_text(&text));
        separator = ", ";
    }
    buffer_free(&text);
}

static void render_tagged(struct buffer *out, const json_object *value)
{
    static const char *const words[] = {"constant", "object", "sockaddr"};
    json_object *part;

    for (size_t i = 0; i < ARRAY_SIZE(words); i++)
        if (json_text_at(value, words[i]))
            buffer_puts(out, json_text_at(value, words[i]));
    if ((part = json_object_object_get(value, "hex")) ||
        (part = json_object_object_get(value, "pointer")))
        render_hex(out, part);
    else if ((part = json_object_object_get(value, "flags")))
        render_flags(out, part);
    else if (json_text_at(value, "bytes"))
        buffer_printf(out, "<%s>", json_text_at(value, "bytes"));
    else if (json_text_at(value, "memory"))
        buffer_printf(out,
                      strchr(json_text_at(value, "memory"), ' ') ? "&(%s)[%" PRIu64 "]"
                                                                 : "&%s[%" PRIu64 "]",
                      json_text_at(value, "memory"),
                      json_object_get_uint64(json_object_object_get(value, "offset")));
    if ((part = json_object_object_get(value, "members"))) {
        buffer_putc(out, '{');
        render_fields(out, part, true);
        buffer_putc(out, '}');
    }
}

static void render_value(struct buffer *out, json_object *value)
{
    switch (json_object_get_type(value)) {
    case json_type_null:
        buffer_puts(out, "NULL");
        break;
    case json_type_object:
        render_tagged(out, value);
        break;
    case json_type_array:
        buffer_putc(out, '[');
        for (size_t i = 0; i < json_count(value); i++) {
            buffer_puts(out, i ? ", " : "");
            render_value(out, json_object_array_get_idx(value, i));
        }
        buffer_putc(out, ']');
        break;
    default:
        buffer_puts(out, json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
    }
}

void render_call(struct buffer *out, const json_object *event)
{
    const char *function = json_text_at(event, "function");

    buffer_printf(out, "%s(", function ? function : "");
    render_fields(out, json_object_object_get(event, "args"), false);
    buffer_putc(out, ')');
}

void render_return(struct buffer *out, const json_object *event)
{
    struct buffer outputs = {0};
    json_object *result;

    if (json_object_object_get_ex(event, "result", &result)) {
        buffer_puts(out, " = ");
        render_value(out, result);
    }
    if (json_text_at(event, "errno"))
        buffer_printf(out, " %s", json_text_at(event, "errno"));
    render_fields(&outputs, json_object_object_get(event, "out"), false);
    if (outputs.length)
        buffer_printf(out, " -> %s", buffer_text(&outputs));
    buffer_free(&outputs);
}
