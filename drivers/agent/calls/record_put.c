/* Writing records. */
#include "drivers/agent/calls/state.h"
#include "engine/base/buffer.h"

#include <math.h>
#include <string.h>

static void put(struct record *record, const struct field *field, json_object *value)
{
    if (!field->list && field->kind != FIELD_SWEEP) {
        json_object_object_add(record->values, field->name, value);
        return;
    }
    json_object *list = json_object_object_get(record->values, field->name);

    if (!list) {
        list = json_object_new_array();
        json_object_object_add(record->values, field->name, list);
    }
    json_object_array_add(list, value);
}

static json_object *flags_json(const struct constant_set *set, uint64_t bits)
{
    json_object *flags = json_object_new_array();

    for (const struct constant *flag; (flag = constant_take_flag(set, &bits));)
        json_object_array_add(flags, constant_json(flag));
    if (bits)
        json_object_array_add(flags, json_object_new_uint64(bits));
    return flags;
}

static json_object *number_json(const struct field *field, uint64_t value)
{
    switch (field->kind) {
    case FIELD_ENUM:
        return enum_json(field->constants, value);
    case FIELD_FLAGS:
        return flags_json(field->constants, value);
    case FIELD_BOOL:
        return json_object_new_boolean(value != 0);
    case FIELD_REAL:
        return json_object_new_double((double)value);
    default:
        return field->is_signed ? json_object_new_int64((int64_t)value)
                                : json_object_new_uint64(value);
    }
}

void record_put_u64(struct record *record, const char *name, uint64_t value)
{
    const struct field *field = field_named(record->table, name);

    put(record, field, number_json(field, value));
}

/* JSON has no infinity, and a spec that reads a field which is absent fails. */
void record_put_real(struct record *record, const char *name, double value)
{
    const struct field *field = field_named(record->table, name);

    if (isfinite(value))
        put(record, field, json_object_new_double(value));
}

void record_put_bool(struct record *record, const char *name, bool value)
{
    put(record, field_named(record->table, name), json_object_new_boolean(value));
}

void record_put_text(struct record *record, const char *name, const char *text)
{
    put(record, field_named(record->table, name), json_object_new_string(text ? text : ""));
}

void record_put_bytes(struct record *record, const char *name, const void *bytes, size_t length)
{
    struct buffer text = {0};

    for (size_t done = 0; done < length;) {
        const char *start = (const char *)bytes + done;
        const size_t run = strnlen(start, length - done);

        if (run)
            buffer_add(&text, start, run);
        else
            buffer_puts(&text, "\\x00");
        done += run ? run : 1;
    }
    record_put_text(record, name, buffer_text(&text));
    buffer_free(&text);
}

struct record *record_put_child(struct record *record, const char *name)
{
    const struct field *field = field_named(record->table, name);
    struct record *child = call_alloc(record->call, 1, sizeof(*child));

    child->call = record->call;
    child->table = field->members;
    child->values = json_object_new_object();
    put(record, field, child->values);
    return child;
}

void record_from_struct(struct record *record, const void *source)
{
    for (const struct field *field = record->table; field && field->name; field++) {
        const char *place = (const char *)source + field->offset;

        if (!field->mapped)
            continue;
        if (field->kind == FIELD_TEXT || field->kind == FIELD_VERSION)
            record_put_bytes(record, field->name, place, strnlen(place, field->width));
        else
            put(record, field,
                number_json(field, load_bits(place, field->width, field->is_signed)));
    }
}
