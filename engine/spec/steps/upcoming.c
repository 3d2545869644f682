#include "engine/spec/steps/upcoming.h"

#include "engine/base/text.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/steps/arguments.h"
#include "engine/spec/steps/resolve.h"

#include <string.h>

struct search {
    struct scope scope;
    const struct upcoming_query *query;
    size_t passed;
    struct upcoming *found;
};

static const struct type_def *wanted_type(struct search *search, const struct value *form)
{
    const struct value *type = form->kind == VALUE_MAP ? map_get(form, "type") : form;
    const struct value *wanted = search->query->types;

    if (!type || !(type = expand(&search->scope, type)))
        return NULL;
    const char *name = value_as_text(search->scope.arena, type);

    for (size_t i = 0; i < wanted->count; i++)
        if (same_text(wanted->items[i]->text, name))
            return catalog_type(search->scope.test->catalog, name);
    return NULL;
}

/* Another resource is given by its name, since it may be yet to come too. */
static const struct value *foresee_argument(struct scope *scope, const struct field_def *field,
                                            const struct value *given)
{
    const char *name;
    int peer;

    if (field->kind != FIELD_OBJECT || !value_is_text(given) || field->list)
        return bind_field(scope, field, given);
    return scope_split_peer(scope, given, &peer, &name)
               ? value_of_text(scope->arena, VALUE_TEXT, name)
               : NULL;
}

static const struct value *foresee_arguments(struct scope *scope, const struct field_def *table,
                                             const struct value *form)
{
    struct value *args = value_new(scope->arena, VALUE_MAP);

    for (size_t i = 0; form->keys && i < form->count; i++) {
        const struct value *key = expand(scope, form->keys[i]);
        const struct field_def *field =
            key ? field_member(table, value_as_text(scope->arena, key)) : NULL;
        const struct value *value = field ? expand(scope, form->items[i]) : NULL;

        if (value && (value = foresee_argument(scope, field, value)))
            map_set(scope->arena, args, field->name, value);
    }
    return args;
}

/* A `create` that names no peer runs on the owner of the first resource among its arguments. */
static int owner_of_arguments(struct scope *scope, const struct field_def *table,
                              const struct value *form)
{
    for (size_t i = 0; i < table->member_count; i++) {
        const struct value *given = map_get(form, table->members[i].name);
        struct resource resource = {.peer = scope->peer};

        if (table->members[i].kind != FIELD_OBJECT || !given || !(given = expand(scope, given)) ||
            !value_is_text(given))
            continue;
        if (!scope_find_resource(scope, given->text, &resource)) {
            resource.peer = scope->peer;
            scope_split_peer(scope, given, &resource.peer, &resource.name);
        }
        return resource.peer;
    }
    return scope->peer;
}

/* This and the functions below are true once the resource is found. */
static bool try_form(struct search *search, const char *name, const struct value *form,
                     bool peer_given)
{
    struct scope *scope = &search->scope;
    const struct type_def *type;

    if ((form->kind != VALUE_MAP && !(form = expand(scope, form))) ||
        !(type = wanted_type(search, form)))
        return false;
    if (!peer_given)
        scope->peer = owner_of_arguments(scope, &type->args, form);
    if (scope->peer != search->query->peer || search->passed++ < search->query->index)
        return false;
    *search->found = (struct upcoming){type, name, foresee_arguments(scope, &type->args, form)};
    return true;
}

static bool try_resources(struct search *search, const struct position *position)
{
    const struct value *resources = position->items;
    const int peer = search->query->peer;
    const bool is_past = peer < position->peer || (peer == position->peer && position->begun);

    for (size_t i = position->index + is_past; i < resources->count; i++) {
        const char *name;

        search->scope.peer = peer;
        if (scope_split_peer(&search->scope, resources->keys[i], &search->scope.peer, &name) &&
            try_form(search, name, resources->items[i], true))
            return true;
    }
    return false;
}

static bool try_steps(struct search *search, const struct value *steps, size_t first);

static const struct value *created_form(struct scope *scope, const struct value *step)
{
    for (size_t i = 0; i < step->count; i++) {
        const struct value *key = expand(scope, step->keys[i]);

        if (key && same_text(value_as_text(scope->arena, key), "create"))
            return step->items[i];
    }
    return NULL;
}

static bool try_step(struct search *search, const struct value *step)
{
    struct scope *scope = &search->scope;
    const struct value *as = map_get(step, "as"), *form = created_form(scope, step);
    const char *name = "";
    int peer = PEER_NONE;

    scope->peer = 0;
    if ((!form && !map_get(step, "repeat")) || !start_on_peer(scope, step) ||
        condition(scope, map_get(step, "when")) == TRUTH_FALSE)
        return false;
    if (!form)
        return try_steps(search, map_get(step, "steps"), 0);
    if (as && scope_split_peer(scope, as, &peer, &name) && peer != PEER_NONE)
        scope->peer = peer;
    return try_form(search, name, form, peer != PEER_NONE || map_get(step, "peer"));
}

static bool try_steps(struct search *search, const struct value *steps, size_t first)
{
    for (size_t i = first; i < items_count(steps); i++)
        if (try_step(search, items_at(steps, i)))
            return true;
    return false;
}

static bool try_from(struct search *search, const struct position *position)
{
    const struct test *test = search->scope.test;

    if (!position || position->items == test->resources)
        return (position && try_resources(search, position)) || try_steps(search, test->steps, 0);
    for (; position; position = position->outer)
        if (try_steps(search, position->items, position->index + position->begun))
            return true;
    return false;
}

bool upcoming_find(const struct scope *scope, const struct position *position,
                   const struct upcoming_query *query, struct upcoming *upcoming)
{
    struct problems ignored = {0};
    struct search search = {scope_aside(scope, &ignored), query, .found = upcoming};
    const bool found = try_from(&search, position);

    problems_free(&ignored);
    return found;
}
