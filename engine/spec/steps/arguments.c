#include "engine/spec/steps/arguments.h"

#include "engine/spec/expr/convert.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/load/keys.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_SWEEP = 100000
};

static bool check_type(struct scope *scope, const struct field_def *field, const struct value *name,
                       const struct type_def *type)
{
    struct buffer allowed = {0};

    if (!type || !field->type_count)
        return true;
    for (size_t i = 0; i < field->type_count; i++)
        if (strcmp(field->types[i], type->name) == 0)
            return true;
    for (size_t i = 0; i < field->type_count; i++)
        buffer_printf(&allowed, "%s%s", i ? " or " : "", field->types[i]);
    return complain(scope->problems, name->place,
                    "%s needs a resource of type %s, but '%s' is a %s", field->name,
                    buffer_move(&allowed, scope->arena), name->text, type->name);
}

static bool find_typed(struct scope *scope, const struct field_def *field, const struct value *name,
                       struct resource *resource)
{
    return scope_need_resource(scope, name, resource) &&
           check_type(scope, field, name, resource->type) &&
           (field->kind == FIELD_REMOTE || scope_check_not_lost(scope, resource, name));
}

static bool find_single(struct scope *scope, const struct field_def *field,
                        const struct value *name, struct resource *resource)
{
    return find_typed(scope, field, name, resource) &&
           (!resource->instances ||
            complain(scope->problems, name->place,
                     "%s takes one resource, but '%s' is an array; say which, as in %s.0",
                     field->name, name->text, name->text));
}

static const struct value *bind_object(struct scope *scope, const struct field_def *field,
                                       const struct value *name)
{
    struct resource resource;

    if (!find_single(scope, field, name, &resource))
        return NULL;
    if (resource.peer >= 0 && scope->peer >= 0 && resource.peer != scope->peer) {
        complain(scope->problems, name->place, "'%s' belongs to %s, but this runs on %s",
                 name->text, test_peer_name(scope->test, (size_t)resource.peer),
                 test_peer_name(scope->test, (size_t)scope->peer));
        return NULL;
    }
    return value_of_text(scope->arena, VALUE_TEXT, resource.name);
}

static const struct value *bind_remote(struct scope *scope, const struct field_def *field,
                                       const struct value *name)
{
    struct value *remote = value_new(scope->arena, VALUE_MAP);
    struct resource resource;

    if (!find_single(scope, field, name, &resource))
        return NULL;
    const struct value *fields = scope_resource_fields(scope, &resource, name->place);

    if (!fields || !resource.type)
        return fields;
    map_set(scope->arena, remote, "type",
            value_of_text(scope->arena, VALUE_TEXT, resource.type->name));
    map_set(scope->arena, remote, "fields", fields);
    return remote;
}

static bool holds_unknown(const struct value *value)
{
    for (size_t i = 0; i < value->count; i++)
        if (holds_unknown(value->items[i]))
            return true;
    return value->kind == VALUE_UNKNOWN;
}

static bool add_to_sweep(struct scope *scope, const struct field_def *field,
                         const struct value *given, struct value *sweep)
{
    struct axis axis;

    if (given->kind == VALUE_LIST) {
        for (size_t i = 0; i < given->count; i++)
            if (!add_to_sweep(scope, field, given->items[i], sweep))
                return false;
        return true;
    }
    if (given->kind != VALUE_MAP || holds_unknown(given)) {
        const struct value *number =
            convert(scope, given->place, field,
                    given->kind == VALUE_MAP ? value_unknown(scope->arena, NULL) : given);

        if (number)
            list_append(scope->arena, sweep, number);
        return number != NULL;
    }
    if (!axis_read(&axis, field->name, given, scope->test->seed, scope->problems))
        return false;
    if (sweep->count + axis.count > LONGEST_SWEEP)
        return complain(scope->problems, given->place, "%s has more than 100,000 values",
                        field->name);
    /* For a check, the two ends of a run of integers say it all. */
    const uint64_t stride = scope->checking && !axis.source && axis.count > 1 ? axis.count - 1 : 1;

    for (uint64_t i = 0; i < axis.count; i += stride)
        if (!add_to_sweep(scope, field, axis_value(&axis, i, scope->arena), sweep))
            return false;
    return true;
}

static const struct value *bind_sweep(struct scope *scope, const struct field_def *field,
                                      const struct value *given)
{
    struct value *sweep = value_new(scope->arena, VALUE_LIST);

    if (!add_to_sweep(scope, field, given, sweep))
        return NULL;
    if (!sweep->count)
        complain(scope->problems, given->place, "%s has no values", field->name);
    return sweep->count ? sweep : NULL;
}

const struct value *bind_mapping(struct scope *scope, const char *name, const struct value *given)
{
    struct value *mapping = value_new(scope->arena, VALUE_MAP);

    if (given->kind == VALUE_UNKNOWN)
        return mapping;
    if (given->kind != VALUE_MAP) {
        complain(scope->problems, given->place, "%s must be a mapping", name);
        return NULL;
    }
    for (size_t i = 0; i < given->count; i++) {
        const struct value *key = given->keys[i];
        const struct value *text = convert_key(scope, key->text, FIELD_TEXT, given->items[i]);

        if (!text ||
            ((!*key->text || strchr(key->text, '=')) &&
             !complain(scope->problems, key->place, "'%s' cannot name a variable", key->text)))
            return NULL;
        map_append(scope->arena, mapping, key, text);
    }
    return mapping;
}

static const struct value *bind_record(struct scope *scope, const struct field_def *table,
                                       const struct value *given);

static const struct value *bind_one(struct scope *scope, const struct field_def *field,
                                    const struct value *given)
{
    if (given->kind == VALUE_UNKNOWN)
        return given;
    switch (field->kind) {
    case FIELD_OBJECT:
        return bind_object(scope, field, given);
    case FIELD_REMOTE:
        return bind_remote(scope, field, given);
    case FIELD_RECORD:
        return bind_record(scope, field, given);
    case FIELD_MAPPING:
        return bind_mapping(scope, field->name, given);
    default:
        return convert(scope, given->place, field, given);
    }
}

/* The names of its items, if the value names an array; else the value. One item does for a check.
 */
static const struct value *spread_array(struct scope *scope, const struct value *name)
{
    struct resource array;

    if (!value_is_text(name) || !scope_find_resource(scope, name->text, &array) || !array.instances)
        return name;
    struct value *items = value_new(scope->arena, VALUE_LIST);

    for (uint64_t i = 0; i < (scope->checking ? 1 : array.instances); i++) {
        struct value *item = value_clone(scope->arena, name);

        item->text = arena_printf(scope->arena, "%s.%" PRIu64, name->text, i);
        list_append(scope->arena, items, item);
    }
    return items;
}

/* Nested lists flatten, so that an axis can give several items. */
static bool add_items(struct scope *scope, const struct field_def *field, const struct value *given,
                      struct value *list)
{
    if (field->kind == FIELD_OBJECT || field->kind == FIELD_REMOTE)
        given = spread_array(scope, given);
    for (size_t i = 0; given->kind == VALUE_LIST && i < given->count; i++)
        if (!add_items(scope, field, given->items[i], list))
            return false;
    if (given->kind == VALUE_LIST)
        return true;
    const struct value *item = field->kind == FIELD_END ? given : bind_one(scope, field, given);

    if (item)
        list_append(scope->arena, list, item);
    return item != NULL;
}

const struct value *bind_field(struct scope *scope, const struct field_def *field,
                               const struct value *given)
{
    if (field->kind == FIELD_SWEEP)
        return bind_sweep(scope, field, given);
    if (!field->list && field->kind != FIELD_END)
        return bind_one(scope, field, given);
    struct value *list = value_new(scope->arena, VALUE_LIST);

    list->place = given->place;
    return add_items(scope, field, given, list) ? list : NULL;
}

static bool complain_of_argument(struct scope *scope, const struct field_def *table,
                                 const struct value *key)
{
    struct suggestion suggestion = {.word = key->text};

    if (key_find(step_keys, key->text))
        return complain(scope->problems, key->place,
                        "'%s' belongs beside the operation, not among its arguments", key->text);
    for (size_t i = 0; i < table->member_count; i++)
        suggest(&suggestion, table->members[i].name);
    return complain(scope->problems, key->place, "%s has no argument '%s'%s", table->name,
                    key->text, suggestion_text(&suggestion, scope->arena));
}

static const struct value *bind_record(struct scope *scope, const struct field_def *table,
                                       const struct value *given)
{
    struct value *record = value_new(scope->arena, VALUE_MAP);
    bool good = given->kind == VALUE_MAP ||
                complain(scope->problems, given->place, "%s must be a mapping", table->name);

    for (size_t i = 0; given->keys && i < given->count && (good || scope->checking); i++) {
        const struct field_def *field = field_member(table, given->keys[i]->text);
        const struct value *value = field ? bind_field(scope, field, given->items[i]) : NULL;

        if (value)
            map_append(scope->arena, record, given->keys[i], value);
        else
            good = !field && complain_of_argument(scope, table, given->keys[i]);
    }
    for (size_t i = 0; i < table->member_count && good; i++) {
        const struct field_def *field = &table->members[i];

        if ((field->required || field->kind == FIELD_END) && !map_get(given, field->name))
            good = complain(scope->problems, given->place, "%s needs '%s' (%s)", table->name,
                            field->name, field->help);
    }
    return good ? record : NULL;
}

/* One side of a two-ended operation. */
struct side {
    const struct field_def *field;
    struct resource *ends; /* in a check, one stands for a whole array */
    size_t found;
    uint64_t count; /* or INSTANCES_UNKNOWN */
};

static bool add_to_side(struct scope *scope, struct side *side, const struct value *name)
{
    struct resource whole, end;

    if (!find_typed(scope, side->field, name, &whole))
        return false;
    const bool is_unknown = name->kind == VALUE_UNKNOWN || whole.instances == INSTANCES_UNKNOWN;
    const uint64_t count = whole.instances ? whole.instances : 1;

    side->count =
        is_unknown || side->count == INSTANCES_UNKNOWN ? INSTANCES_UNKNOWN : side->count + count;
    for (uint64_t i = 0; i < (scope->checking ? 1 : count); i++) {
        if (whole.instances && !scope_find_item(scope, &whole, i, &end))
            return complain(scope->problems, name->place, "%s.%" PRIu64 " was not made", name->text,
                            i);
        ARENA_APPEND(scope->arena, side->ends, side->found, whole.instances ? end : whole);
    }
    return true;
}

/* Two lists pair up in order; a single end meets each of the other side's. */
static bool link_sides(struct scope *scope, const struct side sides[2], struct place place,
                       struct action *action)
{
    const uint64_t links = sides[0].count == 1 ? sides[1].count : sides[0].count;

    if (sides[0].count == INSTANCES_UNKNOWN || sides[1].count == INSTANCES_UNKNOWN)
        return true;
    if (!links || (sides[1].count != links && sides[1].count != 1))
        return complain(scope->problems, place,
                        "%s has %" PRIu64 " ends on one side and %" PRIu64
                        " on the other; they need "
                        "the same number of ends, or one of them a single end",
                        action->title, sides[0].count, sides[1].count);
    for (size_t i = 0; i < 2 * links && !scope->checking; i++)
        ARENA_APPEND(scope->arena, action->ends, action->end_count,
                     sides[i % 2].ends[sides[i % 2].count == 1 ? 0 : i / 2]);
    return true;
}

/* One argument is a list of the two sides; two are a side each. */
static bool bind_ends(struct scope *scope, const struct field_def *const fields[2],
                      const struct value *const names[2], size_t count, struct action *action)
{
    struct side sides[2] = {{.field = fields[0]}, {.field = fields[count - 1]}};

    if (count == 1 && names[0]->count != 2)
        return holds_unknown(names[0]) || complain(scope->problems, names[0]->place,
                                                   "%s needs exactly two ends", action->title);
    for (size_t i = 0; i < 2; i++) {
        const struct value *own = count == 1 ? names[0]->items[i] : names[i];

        for (size_t j = 0; j < items_count(own); j++)
            if (!add_to_side(scope, &sides[i], items_at(own, j)))
                return false;
    }
    return link_sides(scope, sides, names[count - 1]->place, action);
}

bool bind_arguments(struct scope *scope, const struct field_def *table, const struct value *given,
                    struct action *action)
{
    const struct field_def *end_fields[2];
    const struct value *end_names[2];
    size_t sides = 0;

    if (given->kind == VALUE_UNKNOWN)
        return true;
    const struct value *record = bind_record(scope, table, given);
    struct value *args = value_new(scope->arena, VALUE_MAP);

    if (!record)
        return false;
    for (size_t i = 0; i < table->member_count; i++) {
        const struct field_def *field = &table->members[i];
        const struct value *value = map_get(record, field->name);

        if (value && field->kind == FIELD_END && sides < 2) {
            end_fields[sides] = field;
            end_names[sides++] = value;
        } else if (value) {
            map_set(scope->arena, args, field->name, value);
        }
    }
    action->args = args;
    return !sides || bind_ends(scope, end_fields, end_names, sides, action);
}
