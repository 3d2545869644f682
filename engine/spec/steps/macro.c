#include "engine/spec/steps/macro.h"

#include "engine/base/text.h"
#include "engine/spec/expr/eval.h"
#include "engine/spec/load/keys.h"

enum {
    MOST_DEPTH = 64
};

static const struct value *argument_name(const struct value *declared, size_t index)
{
    return declared->keys ? declared->keys[index] : declared->items[index];
}

static bool find_macro(struct scope *scope, const struct value *name, struct macro_call *call)
{
    const struct value *macros = scope->test->spec->macros;
    struct suggestion suggestion = {.word = value_as_text(scope->arena, name)};
    const size_t position = map_position(macros, suggestion.word);
    unsigned int depth = 1;

    if (position == macros->count) {
        for (size_t i = 0; i < macros->count; i++)
            suggest(&suggestion, macros->keys[i]->text);
        return complain(scope->problems, name->place, "unknown macro '%s'%s", suggestion.word,
                        suggestion_text(&suggestion, scope->arena));
    }
    call->name = macros->keys[position]->text;
    call->macro = macros->items[position];
    for (const struct macro_call *outer = call->caller; outer; outer = outer->caller, depth++)
        if (outer->name == call->name)
            return complain(scope->problems, name->place, "calling '%s' makes a cycle", call->name);
    return depth <= MOST_DEPTH ||
           complain(scope->problems, name->place, "macros are nested more than 64 deep");
}

static bool check_given(struct scope *scope, const struct value *key, const struct value *declared,
                        const struct macro_call *call)
{
    struct suggestion suggestion = {.word = key->text};

    for (size_t i = 0; declared && i < declared->count; i++) {
        if (same_text(argument_name(declared, i)->text, key->text))
            return true;
        suggest(&suggestion, argument_name(declared, i)->text);
    }
    return same_text(key->text, "macro") ||
           complain(scope->problems, key->place, "macro '%s' has no argument '%s'%s", call->name,
                    key->text, suggestion_text(&suggestion, scope->arena));
}

/* A default belongs to the macro, and may read the arguments before it. */
static const struct value *default_of(struct scope *scope, const struct value *declared,
                                      const char *name, const struct macro_call *call)
{
    const struct value *fallback = map_get(declared, name);

    if (!fallback || (fallback->text && same_text(fallback->text, "~"))) {
        complain(scope->problems, call->place, "macro '%s' needs '%s'", call->name, name);
        return NULL;
    }
    scope->call = call;
    fallback = expand(scope, fallback);
    scope->call = call->caller;
    return fallback;
}

static bool read_arguments(struct scope *scope, const struct value *given, struct arena *arena,
                           struct macro_call *call)
{
    const struct value *declared = map_get(call->macro, "args");
    struct value *args = value_new(arena, VALUE_MAP);

    call->args = args;
    for (size_t i = 0; given->keys && i < given->count; i++)
        if (!check_given(scope, given->keys[i], declared, call))
            return false;
    for (size_t i = 0; declared && i < declared->count; i++) {
        const struct value *name = argument_name(declared, i), *value = map_get(given, name->text);

        value = value ? expand(scope, value) : default_of(scope, declared, name->text, call);
        if (!value)
            return false;
        map_append(arena, args, name, value_copy(arena, value));
    }
    return true;
}

bool macro_call_read(struct scope *scope, const struct value *step, struct arena *arena,
                     struct macro_call *call)
{
    const struct value *given = map_get(step, "call");
    const struct value *name = given->kind == VALUE_MAP ? map_get(given, "macro") : given;

    *call = (struct macro_call){.caller = scope->call, .place = step->place};
    if (!keys_check(step, "a call", call_keys, NULL, scope->problems))
        return false;
    if (!name || value_is_collection(name))
        return complain(scope->problems, given->place, "a call needs a name, as in {macro: NAME}");
    if (!(name = expand(scope, name)))
        return false;
    return name->kind == VALUE_UNKNOWN ||
           (find_macro(scope, name, call) && read_arguments(scope, given, arena, call));
}

const char *macro_call_text(const struct macro_call *call, struct arena *arena)
{
    return arena_printf(arena, "in %s, called at %s:%u", call->name, call->place.file,
                        call->place.line);
}
