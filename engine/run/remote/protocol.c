#include "engine/run/remote/protocol.h"

json_object *protocol_request(const char *kind, const char *name)
{
    json_object *request = json_object_new_object();

    json_set_text(request, kind, name);
    return request;
}

json_object *protocol_action(const struct action *action)
{
    json_object *request = protocol_request("call", action->operation ? "step"
                                                    : action->type    ? "create"
                                                                      : "destroy");

    if (action->operation)
        json_set_text(request, "op", action->operation->name);
    else
        json_set_text(request, "name", action->resource);
    if (action->type)
        json_set_text(request, "type", action->type->name);
    if (action->kind == ACTION_DEFAULT)
        json_object_object_add(request, "default", json_object_new_boolean(true));
    json_object_object_add(request, "args",
                           action->args ? value_to_json(action->args) : json_object_new_object());
    return request;
}

bool protocol_is_foreseen(const json_object *message)
{
    return json_flag_at(message, "foreseen");
}

bool protocol_is_question(const json_object *message)
{
    return json_object_object_get(message, "note") && !json_object_object_get(message, "to");
}

static json_object *from_flags(const struct value *value)
{
    json_object *list = json_object_new_array();
    uint64_t bits = (uint64_t)value->integer;

    if (value->integer < 0)
        bits &= UINT64_MAX >> (64 - 8 * value->field->width);
    for (const struct constant_def *flag; (flag = take_flag(value->field->constants, &bits));)
        json_object_array_add(list, json_object_new_string(flag->name));
    if (bits)
        json_object_array_add(list, json_object_new_uint64(bits));
    return list;
}

static json_object *from_collection(const struct value *value)
{
    const bool is_map = value->kind == VALUE_MAP;
    json_object *json = is_map ? json_object_new_object() : json_object_new_array();

    for (size_t i = 0; i < value->count; i++) {
        if (is_map)
            json_object_object_add(json, value->keys[i]->text, value_to_json(value->items[i]));
        else
            json_object_array_add(json, value_to_json(value->items[i]));
    }
    return json;
}

json_object *value_to_json(const struct value *value)
{
    const struct constant_def *constant;

    switch (value->kind) {
    case VALUE_INTEGER:
    case VALUE_TIME:
        return json_new_wide_int(value->integer);
    case VALUE_REAL:
        return json_object_new_double(value->real);
    case VALUE_BOOL:
        return json_object_new_boolean(value->integer != 0);
    case VALUE_CONSTANT:
        constant = constant_valued(value->field->constants, value->integer);
        return constant ? json_object_new_string(constant->name)
                        : json_new_wide_int(value->integer);
    case VALUE_FLAGS:
        return from_flags(value);
    case VALUE_LIST:
    case VALUE_MAP:
        return from_collection(value);
    default:
        return json_object_new_string(value->text ? value->text : "");
    }
}

/* A name that the table lacks must not pass for any constant, least of all for success. */
static wide_int to_constant(const struct field_def *field, json_object *json)
{
    if (json_object_is_type(json, json_type_int))
        return json_wide_int(json);
    const char *name = json ? json_object_get_string(json) : "";
    const struct constant_def *constant = constant_named(field->constants, name);

    return constant ? constant->value : INT64_MIN;
}

static struct value *to_map(struct arena *arena, const struct field_def *field, json_object *json)
{
    struct value *map = value_new(arena, VALUE_MAP);

    if (!json_object_is_type(json, json_type_object))
        return map;
    json_object_object_foreach(json, name, item) {
        static const struct field_def any_text = {.name = "text", .kind = FIELD_TEXT};
        const struct field_def *state =
            field->kind == FIELD_MAPPING ? &any_text : field_member(field, name);

        if (state)
            map_append(arena, map, value_of_text(arena, VALUE_TEXT, arena_strdup(arena, name)),
                       value_from_json(arena, state, item));
    }
    return map;
}

static struct value *to_one(struct arena *arena, const struct field_def *field, json_object *json)
{
    struct value *value = value_new(arena, VALUE_FLAGS);

    switch (field->kind) {
    case FIELD_INTEGER:
        return value_of_integer(arena, VALUE_INTEGER, json_wide_int(json));
    case FIELD_TIME:
        return value_of_integer(arena, VALUE_TIME, json_wide_int(json));
    case FIELD_BOOL:
        return value_of_integer(arena, VALUE_BOOL, json_object_get_boolean(json));
    case FIELD_ENUM:
        return value_of_integer(arena, VALUE_CONSTANT, to_constant(field, json));
    case FIELD_REAL:
        value->kind = VALUE_REAL;
        value->real = json_object_get_double(json);
        return value;
    case FIELD_FLAGS:
        for (size_t i = 0; i < json_count(json); i++)
            value->integer |= (uint64_t)to_constant(field, json_object_array_get_idx(json, i));
        return value;
    case FIELD_RECORD:
    case FIELD_MAPPING:
        return to_map(arena, field, json);
    default:
        return value_of_text(arena, field->kind == FIELD_VERSION ? VALUE_VERSION : VALUE_TEXT,
                             arena_strdup(arena, json ? json_object_get_string(json) : ""));
    }
}

const struct value *value_from_json(struct arena *arena, const struct field_def *field,
                                    json_object *json)
{
    struct value *value = field->list ? value_new(arena, VALUE_LIST) : to_one(arena, field, json);

    for (size_t i = 0; field->list && i < json_count(json); i++) {
        struct value *item = to_one(arena, field, json_object_array_get_idx(json, i));

        item->field = field;
        list_append(arena, value, item);
    }
    value->field = field;
    return value;
}
