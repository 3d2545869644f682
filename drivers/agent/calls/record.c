/* Reading records. Arguments were checked by arguments_resolve, so nothing here can fail. */
#include "drivers/agent/calls/registry.h"
#include "drivers/agent/calls/state.h"
#include "drivers/agent/tables/catalog.h"
#include "engine/base/lines.h"

#include <string.h>

static json_object *value_of(const struct record *record, const struct field *field)
{
    json_object *given = json_object_object_get(record->values, field->name);

    return given ? given : call_keep(record->call, field_fallback(field));
}

static json_object *value_named(const struct record *record, const char *name)
{
    return value_of(record, field_named(record->table, name));
}

static bool is_list(const struct field *field)
{
    return field->list || field->kind == FIELD_SWEEP;
}

/* A field that is not a list reads as a list of one. */
static json_object *item_of(const struct record *record, const struct field *field, size_t index)
{
    json_object *value = value_of(record, field);

    if (!is_list(field))
        return index == 0 ? value : NULL;
    return index < json_count(value) ? json_object_array_get_idx(value, index) : NULL;
}

static json_object *item_named(const struct record *record, const char *name, size_t index)
{
    return item_of(record, field_named(record->table, name), index);
}

static uint64_t scalar_bits(const struct field *field, json_object *value)
{
    if (field->constants && json_object_is_type(value, json_type_string))
        return constant_find(field->constants, json_object_get_string(value))->value;
    const int64_t number = json_object_get_int64(value);

    return number < 0 ? (uint64_t)number : json_object_get_uint64(value);
}

static uint64_t bits_of(const struct field *field, json_object *value)
{
    uint64_t bits = 0;

    if (!json_object_is_type(value, json_type_array))
        return scalar_bits(field, value);
    for (size_t i = 0; i < json_count(value); i++)
        bits |= scalar_bits(field, json_object_array_get_idx(value, i));
    return bits;
}

bool record_has(const struct record *record, const char *name)
{
    return json_object_object_get(record->values, field_named(record->table, name)->name) != NULL;
}

uint64_t record_u64_at(const struct record *record, const char *name, size_t index)
{
    const struct field *field = field_named(record->table, name);

    return bits_of(field, item_of(record, field, index));
}

uint64_t record_u64(const struct record *record, const char *name)
{
    return record_u64_at(record, name, 0);
}

uint64_t record_u64_or(const struct record *record, const char *name, uint64_t otherwise)
{
    return record_has(record, name) ? record_u64(record, name) : otherwise;
}

double record_real(const struct record *record, const char *name)
{
    return json_object_get_double(item_named(record, name, 0));
}

bool record_bool(const struct record *record, const char *name)
{
    return json_object_get_boolean(item_named(record, name, 0));
}

const char *record_text(const struct record *record, const char *name)
{
    return json_object_get_string(item_named(record, name, 0));
}

int64_t record_time(const struct record *record, const char *name)
{
    /* Leaves room to add a clock reading. */
    const int64_t longest = INT64_MAX / 2;
    const double scaled = record_real(record, name) * call_settings(record->call)->time_scale;

    return scaled < (double)longest ? (int64_t)scaled : longest;
}

struct object *record_object_at(const struct record *record, const char *name, size_t index)
{
    const char *object_name = json_object_get_string(item_named(record, name, index));

    return object_name ? registry_find(object_name) : NULL;
}

struct object *record_object(const struct record *record, const char *name)
{
    return record_object_at(record, name, 0);
}

const struct record *record_child_at(const struct record *record, const char *name, size_t index)
{
    const struct field *field = field_named(record->table, name);
    json_object *value = item_of(record, field, index);

    if (!value)
        return NULL;
    struct record *child = call_alloc(record->call, 1, sizeof(*child));

    *child = (struct record){.call = record->call, .table = field->members, .values = value};
    if (field->kind == FIELD_REMOTE) {
        child->table = catalog_type(json_text_at(value, "type"))->fields;
        child->values = json_object_object_get(value, "fields");
    }
    return child;
}

const struct record *record_child(const struct record *record, const char *name)
{
    return record_child_at(record, name, 0);
}

const struct object_type *record_remote_type(const struct record *record, const char *name)
{
    return catalog_type(json_text_at(item_named(record, name, 0), "type"));
}

size_t record_count(const struct record *record, const char *name)
{
    const struct field *field = field_named(record->table, name);
    json_object *value = value_of(record, field);

    return is_list(field) ? json_count(value) : value != NULL;
}

static const char *const *mapping_texts(struct call *call, json_object *mapping)
{
    const char **texts = call_alloc(call, json_object_object_length(mapping) + 1, sizeof(*texts));
    size_t count = 0;

    json_object_object_foreach(mapping, key, value)
        texts[count++] = arena_printf(&call->arena, "%s=%s", key, json_object_get_string(value));
    return texts;
}

const char *const *record_texts(const struct record *record, const char *name)
{
    json_object *value = value_named(record, name);

    if (json_object_is_type(value, json_type_object))
        return mapping_texts(record->call, value);
    const char **texts = call_alloc(record->call, json_count(value) + 1, sizeof(*texts));

    for (size_t i = 0; i < json_count(value); i++)
        texts[i] = json_object_get_string(json_object_array_get_idx(value, i));
    return texts;
}

static void store_bits(void *place, uint8_t width, uint64_t bits)
{
    switch (width) {
    case sizeof(uint8_t):
        memcpy(place, &(uint8_t){(uint8_t)bits}, width);
        break;
    case sizeof(uint16_t):
        memcpy(place, &(uint16_t){(uint16_t)bits}, width);
        break;
    case sizeof(uint32_t):
        memcpy(place, &(uint32_t){(uint32_t)bits}, width);
        break;
    default:
        memcpy(place, &bits, sizeof(bits));
    }
}

static void store(const struct record *record, const struct field *field, void *place)
{
    if (field->kind == FIELD_TEXT || field->kind == FIELD_VERSION)
        strncpy(place, record_text(record, field->name), field->width - 1U);
    else if (field->kind == FIELD_TIME)
        store_bits(place, field->width, (uint64_t)record_time(record, field->name));
    else
        store_bits(place, field->width, record_u64(record, field->name));
}

uint64_t record_to_struct(const struct record *record, void *target)
{
    uint64_t mask = 0;

    for (const struct field *field = record->table; field && field->name; field++) {
        const bool given = json_object_object_get(record->values, field->name) != NULL;

        if (given)
            mask |= field->mask;
        if (field->mapped && (given || field->fallback))
            store(record, field, (char *)target + field->offset);
    }
    return mask;
}
