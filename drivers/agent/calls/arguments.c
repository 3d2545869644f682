/* Checks a call's arguments before a driver sees them, so that reading them cannot fail. */
#include "drivers/agent/calls/registry.h"
#include "drivers/agent/calls/state.h"
#include "drivers/agent/tables/catalog.h"
#include "engine/base/lines.h"

#include <limits.h>

/* Records nest, no deeper than the JSON parser allows. */
static bool check_record(struct call *call, const struct field *table, json_object *values);

static bool refuse(struct call *call, const struct field *field, json_object *value)
{
    return call_misuse(call, "%s cannot be %s", field->name, json_object_to_json_string(value));
}

static bool check_type(struct call *call, const struct field *field, json_object *value,
                       json_type type)
{
    return json_object_is_type(value, type) || refuse(call, field, value);
}

static bool check_number(struct call *call, const struct field *field, json_object *value)
{
    if (field->constants && json_object_is_type(value, json_type_string))
        return constant_find(field->constants, json_object_get_string(value)) ||
               refuse(call, field, value);
    if (!check_type(call, field, value, json_type_int))
        return false;
    if (field->width == 0 || field->width >= sizeof(uint64_t))
        return true;
    const int bits = field->width * CHAR_BIT;
    const int64_t number = json_object_get_int64(value), limit = INT64_C(1) << bits;

    return (number >= -limit / 2 && number < limit) ||
           call_misuse(call, "%s is %s, which does not fit in %d bits", field->name,
                       json_object_to_json_string(value), bits);
}

static bool check_flags(struct call *call, const struct field *field, json_object *flags)
{
    for (size_t i = 0; i < json_count(flags); i++) {
        if (!check_number(call, field, json_object_array_get_idx(flags, i)))
            return false;
    }
    return check_type(call, field, flags, json_type_array);
}

static bool check_mapping(struct call *call, const struct field *field, json_object *mapping)
{
    if (!check_type(call, field, mapping, json_type_object))
        return false;
    json_object_object_foreach(mapping, key, value) {
        if (!*key || !value)
            return refuse(call, field, mapping);
    }
    return true;
}

static bool check_remote(struct call *call, const struct field *field, json_object *remote)
{
    const struct object_type *type = catalog_type(json_text_at(remote, "type"));

    if (!type || !type_is_among(type, field->types))
        return refuse(call, field, remote);
    return check_record(call, type->fields, json_object_object_get(remote, "fields"));
}

static bool check_item(struct call *call, const struct field *field, json_object *value)
{
    switch (field->kind) {
    case FIELD_INTEGER:
    case FIELD_SWEEP:
    case FIELD_ENUM:
    case FIELD_TIME:
        return check_number(call, field, value);
    case FIELD_FLAGS:
        return check_flags(call, field, value);
    case FIELD_REAL:
        return json_object_is_type(value, json_type_int) ||
               check_type(call, field, value, json_type_double);
    case FIELD_BOOL:
        return check_type(call, field, value, json_type_boolean);
    case FIELD_TEXT:
    case FIELD_VERSION:
        return check_type(call, field, value, json_type_string);
    case FIELD_OBJECT:
        return check_type(call, field, value, json_type_string) &&
               registry_resolve(call, json_object_get_string(value), field->types);
    case FIELD_REMOTE:
        return check_remote(call, field, value);
    case FIELD_RECORD:
        return check_type(call, field, value, json_type_object) &&
               check_record(call, field->members, value);
    case FIELD_MAPPING:
        return check_mapping(call, field, value);
    case FIELD_END:
        break;
    }
    return refuse(call, field, value);
}

static bool check_value(struct call *call, const struct field *field, json_object *value)
{
    if (!field->list && field->kind != FIELD_SWEEP)
        return check_item(call, field, value);
    for (size_t i = 0; i < json_count(value); i++) {
        if (!check_item(call, field, json_object_array_get_idx(value, i)))
            return false;
    }
    return check_type(call, field, value, json_type_array);
}

static bool check_keys(struct call *call, const struct field *table, json_object *values)
{
    if (!json_object_is_type(values, json_type_object))
        return call_misuse(call, "arguments must be a mapping");
    json_object_object_foreach(values, key, value) {
        const struct field *field = field_find(table, key);

        if (!field)
            return call_misuse(call, "there is no argument '%s'", key);
        if (!value)
            return refuse(call, field, value);
    }
    return true;
}

static bool check_record(struct call *call, const struct field *table, json_object *values)
{
    if (values && !check_keys(call, table, values))
        return false;
    for (const struct field *field = table; field && field->name; field++) {
        json_object *value = json_object_object_get(values, field->name);

        if (!value && field->kind == FIELD_OBJECT)
            value = call_keep(call, field_fallback(field));
        if (!value && field->required && field->kind != FIELD_END)
            return call_misuse(call, "%s is required", field->name);
        if (value && !check_value(call, field, value))
            return false;
    }
    return true;
}

bool arguments_resolve(struct call *call)
{
    return check_record(call, call->args.table, call->args.values);
}
