#include "engine/spec/steps/resolve.h"

#include "engine/base/text.h"
#include "engine/catalog/drivers.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/load/keys.h"
#include "engine/spec/steps/arguments.h"

#include <string.h>

enum {
    MOST_INSTANCES = 1000000
};

static const char *const forms[] = {"repeat", "let", "call", "together", "start", "join"};

bool step_is_action(const struct value *step)
{
    for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
        if (map_get(step, forms[i]))
            return false;
    return true;
}

const char *title_on_peer(const struct scope *scope, const char *title, int peer)
{
    const char *name = peer >= 0 ? test_peer_name(scope->test, (size_t)peer) : NULL;

    return name ? arena_printf(scope->arena, "%s on %s", title, name) : title;
}

/* For a word that this test's driver lacks: the driver that has it, or the nearest word. */
static const char *hint_for(struct scope *scope, const char *word, bool is_type)
{
    const struct catalog *catalog = scope->test->catalog;
    struct suggestion suggestion = {.word = word};

    for (size_t i = 0; scope->checking && i < driver_count; i++) {
        const struct catalog *other = catalog_find(driver_names[i]);

        if (other && (is_type ? !!catalog_type(other, word) : !!catalog_operation(other, word)))
            return arena_printf(scope->arena, "; it belongs to 'driver: %s'", other->driver);
    }
    for (size_t i = 0; is_type && i < catalog->type_count; i++)
        suggest(&suggestion, catalog->types[i].name);
    for (size_t i = 0; !is_type && i < catalog->operation_count; i++)
        suggest(&suggestion, catalog->operations[i].name);
    if (!is_type) {
        keys_suggest(builtin_operations, &suggestion);
        keys_suggest(step_keys, &suggestion);
        for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
            suggest(&suggestion, forms[i]);
    }
    return suggestion_text(&suggestion, scope->arena);
}

static const struct value *first_scalar(const struct value *value)
{
    while (value && value->kind == VALUE_LIST)
        value = value->count ? value->items[0] : NULL;
    return value;
}

/* Moves the step to the owner of the resource that the argument names, if it names one. */
static bool follow_owner(struct scope *scope, const struct field_def *field,
                         const struct value *given, bool *followed)
{
    const struct value *name = first_scalar(map_get(given, field->name));
    struct resource resource;

    if (!name || (field->kind != FIELD_OBJECT && field->kind != FIELD_END))
        return true;
    if (!(name = expand(scope, name)))
        return false;
    if (!(name = first_scalar(name)))
        return true;
    if (!scope_need_resource(scope, name, &resource))
        return false;
    scope->peer = resource.peer;
    *followed = true;
    return true;
}

/* The first argument decides; failing that `peer`, and failing that any other resource. */
static bool bind_on_owner(struct scope *scope, const struct field_def *table,
                          const struct value *given, bool peer_given, struct action *action)
{
    const size_t candidates = peer_given && table->member_count ? 1 : table->member_count;
    bool followed = false;

    for (size_t i = 0; i < candidates && !followed; i++)
        if (!follow_owner(scope, &table->members[i], given, &followed))
            return false;
    action->peer = scope->peer;
    given = expand(scope, given);
    return given && bind_arguments(scope, table, given, action);
}

/* What is whole in one `$` is expanded at once; a map's parts wait until its peer is known. */
static const struct value *expand_outside(struct scope *scope, const struct value *value)
{
    return value->kind == VALUE_MAP ? value : expand(scope, value);
}

static const struct value *arguments_of(struct arena *arena, const struct value *form)
{
    struct value *args = value_new(arena, VALUE_MAP);

    args->place = form->place;
    for (size_t i = 0; form->keys && i < form->count; i++)
        if (!same_text(form->keys[i]->text, "type") && !same_text(form->keys[i]->text, "instances"))
            map_append(arena, args, form->keys[i], form->items[i]);
    return args;
}

static bool find_type(struct scope *scope, const struct value *form, struct action *action)
{
    const struct value *type = form->kind == VALUE_MAP ? map_get(form, "type") : form;

    if (!type || value_is_collection(type))
        return complain(scope->problems, form->place, "a resource needs a type, as in {type: mr}");
    if (!(type = expand(scope, type)))
        return false;
    if (type->kind == VALUE_UNKNOWN)
        return true;
    const char *name = value_as_text(scope->arena, type);

    action->type = catalog_type(scope->test->catalog, name);
    if (!action->type)
        return complain(scope->problems, type->place, "unknown type '%s'%s", name,
                        hint_for(scope, name, true));
    action->results = &action->type->results;
    return true;
}

static bool bind_creation(struct scope *scope, const struct value *form, bool peer_given,
                          struct action *action)
{
    action->kind = ACTION_CREATE;
    action->peer = scope->peer;
    if (!(form = expand_outside(scope, form)) || !find_type(scope, form, action))
        return false;
    const struct value *args = arguments_of(scope->arena, form);

    if (!action->type) {
        action->peer = peer_given ? scope->peer : PEER_UNKNOWN;
        return expand(scope, args) != NULL;
    }
    if (!peer_given)
        return bind_on_owner(scope, &action->type->args, args, false, action);
    args = expand(scope, args);
    return args && bind_arguments(scope, &action->type->args, args, action);
}

bool action_of_resource(struct scope *scope, int peer, const char *name, const struct value *form,
                        struct action *action)
{
    *action = (struct action){.place = form->place,
                              .title = arena_printf(scope->arena, "create %s", name),
                              .resource = name};
    scope->peer = peer;
    return bind_creation(scope, form, true, action);
}

static bool bind_create_step(struct scope *scope, const struct value *step,
                             const struct value *form, struct action *action)
{
    const struct value *name = action->as;
    int peer = PEER_NONE;

    action->kind = ACTION_CREATE;
    /* No spec can give a resource such a name. */
    action->resource = arena_printf(scope->arena, "line %u", step->place.line);
    if (name && !scope_split_peer(scope, name, &peer, &action->resource))
        return false;
    if (peer != PEER_NONE)
        scope->peer = peer;
    return bind_creation(scope, form, peer != PEER_NONE || map_get(step, "peer"), action);
}

static bool bind_destroy(struct scope *scope, const struct value *name, struct action *action)
{
    struct resource resource;

    action->kind = ACTION_DESTROY;
    if (!(name = expand(scope, name)) || !scope_need_resource(scope, name, &resource) ||
        !scope_check_not_lost(scope, &resource, name) ||
        !scope_resource_fields(scope, &resource, name->place))
        return false;
    action->peer = scope->peer = resource.peer;
    action->resource = resource.name;
    action->instances = resource.instances;
    return true;
}

static bool bind_builtin(struct scope *scope, const struct value *step, const struct value *body,
                         struct action *action)
{
    const char *name = action->title;

    if (same_text(name, "create"))
        return bind_create_step(scope, step, body, action);
    action->results = &scope->test->catalog->plain_results;
    if (value_is_collection(body))
        return complain(scope->problems, body->place, "'%s' takes text; if this is text, quote it",
                        name);
    if (same_text(name, "destroy"))
        return bind_destroy(scope, body, action);
    if (map_get(step, "expect") || map_get(step, "as"))
        return complain(scope->problems, step->place, "'%s' has no result for 'expect' or 'as'",
                        name);
    if (same_text(name, "assert")) {
        action->kind = ACTION_ASSERT;
        action->args = body;
        return true;
    }
    if (same_text(name, "skip")) {
        action->kind = ACTION_SKIP;
        return key_check_shape(key_find(builtin_operations, name), body, scope->problems) &&
               (action->args = convert_key(scope, name, FIELD_TEXT, body));
    }
    action->kind = same_text(name, "kill")      ? ACTION_KILL
                   : same_text(name, "restart") ? ACTION_RESTART
                   : same_text(name, "pause")   ? ACTION_PAUSE
                                                : ACTION_RESUME;
    return (body = expand(scope, body)) && scope_find_peer(scope, body, &action->peer);
}

static bool bind_operation(struct scope *scope, const struct value *body, bool peer_given,
                           struct action *action)
{
    const struct field_def *table = &action->operation->args;
    const bool is_empty = body->text && !*body->text;

    action->results = &action->operation->results;
    if (body->kind == VALUE_SCALAR && !(body = expand(scope, body)))
        return false;
    if (body->kind == VALUE_UNKNOWN)
        return true;
    if (body->kind != VALUE_MAP) {
        struct value *args = value_new(scope->arena, VALUE_MAP);

        if (!is_empty && !table->member_count)
            return complain(scope->problems, body->place, "%s takes no arguments", table->name);
        args->place = body->place;
        if (!is_empty)
            map_set(scope->arena, args, table->members[0].name, body);
        body = args;
    }
    return bind_on_owner(scope, table, body, peer_given, action);
}

static bool is_operation(const struct scope *scope, const struct value *key)
{
    return key->has_dollar || key_find(builtin_operations, key->text) ||
           catalog_operation(scope->test->catalog, key->text);
}

static bool complain_of_operation(struct scope *scope, const struct value *key, const char *name)
{
    return complain(scope->problems, key->place, "unknown operation '%s'%s", name,
                    hint_for(scope, name, false));
}

static bool find_operation(struct scope *scope, const struct value *step, size_t *position)
{
    *position = 0;
    while (*position < step->count && !is_operation(scope, step->keys[*position]))
        ++*position;
    for (size_t i = 0; i < step->count; i++) {
        const struct value *key = step->keys[i];
        const struct key *own = key_find(step_keys, key->text);
        struct suggestion suggestion = {.word = key->text};

        if (own && !key_check_shape(own, step->items[i], scope->problems))
            return false;
        if (own || i == *position)
            continue;
        if (*position == step->count)
            return complain_of_operation(scope, key, key->text);
        if (is_operation(scope, key))
            return complain(scope->problems, key->place,
                            "a step has one operation; start '%s' with its own '- '", key->text);
        keys_suggest(step_keys, &suggestion);
        return complain(scope->problems, key->place, "unknown key '%s' in a step%s", key->text,
                        suggestion_text(&suggestion, scope->arena));
    }
    return *position < step->count ||
           complain(scope->problems, step->place, "this step has no operation");
}

const struct value *expand_new_name(struct scope *scope, const struct value *as)
{
    const size_t length = as->text && *as->text == '$' ? strcspn(as->text, ".") : 0;

    if (!length || !as->text[length] || as->text[1] == '(')
        return expand(scope, as);
    /* `$side.buf` would be read as a resource that is there already. */
    struct value *grouped = value_clone(scope->arena, as);

    grouped->text =
        arena_printf(scope->arena, "$(%.*s)%s", (int)length - 1, as->text + 1, as->text + length);
    return expand(scope, grouped);
}

static bool read_name(struct scope *scope, const struct value *step, struct action *action)
{
    const struct value *given = map_get(step, "as");
    const struct value *name = given ? expand_new_name(scope, given) : NULL;

    if (name && !value_is_text(name))
        return complain(
            scope->problems, given->place,
            "'as' needs a name that is the same in every case; see 'peer' and 'instances'");
    action->as = name;
    return name || !given;
}

const struct value *created_form(struct scope *scope, const struct value *step)
{
    for (size_t i = 0; i < step->count; i++) {
        const struct value *key = expand(scope, step->keys[i]);

        if (key && same_text(value_as_text(scope->arena, key), "create"))
            return step->items[i];
    }
    return NULL;
}

bool count_instances(struct scope *scope, const struct value *step, const struct value *form,
                     uint64_t *count)
{
    const struct value *given = map_get(step, "instances");

    *count = 0;
    if (!given && (!(form = expand_outside(scope, form)) || !(given = map_get(form, "instances"))))
        return form != NULL;
    const struct value *number = convert_key(scope, "instances", FIELD_INTEGER, given);

    if (!number)
        return false;
    if (number->kind != VALUE_UNKNOWN && (number->integer < 1 || number->integer > MOST_INSTANCES))
        return complain(scope->problems, given->place, "'instances' must be from 1 to 1,000,000");
    *count = number->kind == VALUE_UNKNOWN ? INSTANCES_UNKNOWN : (uint64_t)number->integer;
    return true;
}

bool action_of_step(struct scope *scope, const struct value *step, struct action *action)
{
    const struct value *peer = map_get(step, "peer"), *key;
    size_t position;

    *action = (struct action){.place = step->place, .peer = scope->peer};
    if (!read_name(scope, step, action) || !find_operation(scope, step, &position) ||
        !(key = expand(scope, step->keys[position])))
        return false;
    const struct value *body = step->items[position];

    if (key->kind == VALUE_UNKNOWN)
        return expand(scope, body) != NULL;
    action->title = value_as_text(scope->arena, key);
    if (map_get(step, "instances") && !same_text(action->title, "create"))
        return complain(scope->problems, map_get(step, "instances")->place,
                        "'instances' goes with 'create'; for any other step, use 'repeat'");
    if (key_find(builtin_operations, action->title))
        return bind_builtin(scope, step, body, action);
    action->operation = catalog_operation(scope->test->catalog, action->title);
    if (!action->operation)
        return complain_of_operation(scope, key, action->title);
    return bind_operation(scope, body, peer != NULL, action);
}

bool start_on_peer(struct scope *scope, const struct value *step)
{
    const struct value *peer = map_get(step, "peer");

    return !peer || ((peer = expand(scope, peer)) && scope_find_peer(scope, peer, &scope->peer));
}
