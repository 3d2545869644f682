#include "engine/spec/steps/workers.h"

#include "engine/spec/expr/eval.h"
#include "engine/spec/load/vacuous.h"
#include "engine/spec/steps/arguments.h"

#include <string.h>

/* A variable's own name may have a dot, so only what is nearly a peer's name is taken for a slip.
 */
static bool split_variable(struct scope *scope, const struct value *key, int *peer,
                           const char **name)
{
    const char *dot = strchr(key->text, '.');
    struct suggestion suggestion = {
        .word = arena_copy(scope->arena, key->text, dot ? (size_t)(dot - key->text) : 0)};

    *peer = dot && dot[1] ? test_find_peer(scope->test, suggestion.word) : PEER_NONE;
    *name = *peer >= 0 ? dot + 1 : key->text;
    for (size_t i = 0; *peer < 0 && is_format_2(key->place) && i < scope->test->peers->count; i++)
        suggest(&suggestion, scope->test->peers->items[i]->text);
    return !suggestion.best ||
           complain(scope->problems, key->place, "unknown peer '%s'%s", suggestion.word,
                    suggestion_text(&suggestion, scope->arena));
}

/* Takes those that are for `owner`: one peer, or with PEER_NONE all. */
static bool read_env(struct scope *scope, int owner, struct value *env)
{
    const struct value *layers = scope->test->env;

    for (size_t i = 0; i < layers->count; i++) {
        const struct value *layer = expand(scope, layers->items[i]);

        if (!layer || !(layer = bind_mapping(scope, "env", layer)))
            return false;
        for (size_t j = 0; j < layer->count; j++) {
            const char *name;
            int peer;

            if (!split_variable(scope, layer->keys[j], &peer, &name))
                return false;
            if (peer == owner)
                map_set(scope->arena, env, name, layer->items[j]);
        }
    }
    return true;
}

static const struct value *read_wrap(struct scope *scope, size_t owner)
{
    static const struct field_def command = {.name = "wrap", .kind = FIELD_TEXT, .list = true};
    const struct value *layers = scope->test->wrap, *wrap = value_new(scope->arena, VALUE_LIST);

    for (size_t i = 0; wrap && i < layers->count; i++) {
        const struct value *layer = expand(scope, layers->items[i]);

        if (!layer || layer->kind != VALUE_MAP) {
            wrap = layer ? bind_field(scope, &command, layer) : NULL;
            continue;
        }
        for (size_t j = 0; wrap && j < layer->count; j++) {
            int peer;

            if (!scope_find_peer(scope, layer->keys[j], &peer))
                return NULL;
            if (peer == (int)owner)
                wrap = bind_field(scope, &command, layer->items[j]);
        }
    }
    return wrap;
}

const struct value *workers_read(struct scope *scope)
{
    struct value *workers = value_new(scope->arena, VALUE_LIST);

    for (size_t peer = 0; peer < test_peer_count(scope->test); peer++) {
        struct value *worker = value_new(scope->arena, VALUE_MAP);
        struct value *env = value_new(scope->arena, VALUE_MAP);
        const struct value *wrap = read_wrap(scope, peer);

        if (!read_env(scope, PEER_NONE, env) || !read_env(scope, (int)peer, env) || !wrap)
            return NULL;
        if (env->count)
            map_set(scope->arena, worker, "env", env);
        if (wrap->count)
            map_set(scope->arena, worker, "wrap", wrap);
        list_append(scope->arena, workers, worker);
    }
    return workers;
}

bool workers_are_changed(const struct value *workers)
{
    for (size_t i = 0; i < workers->count; i++)
        if (workers->items[i]->count)
            return true;
    return false;
}
