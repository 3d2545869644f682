#include "drivers/agent/worker/requests.h"

#include "drivers/agent/calls/channel.h"
#include "drivers/agent/calls/registry.h"
#include "drivers/agent/calls/state.h"
#include "drivers/agent/tables/catalog.h"
#include "drivers/agent/tables/describe.h"
#include "drivers/agent/tables/plugins.h"
#include "drivers/agent/worker/loop.h"
#include "drivers/agent/worker/session.h"
#include "drivers/agent/worker/step.h"
#include "drivers/agent/worker/target.h"
#include "drivers/agent/worker/threads.h"
#include "engine/base/lines.h"
#include "engine/base/program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static json_object *answer_have(json_object *request)
{
    const char *program = json_text_at(request, "program");

    if (!program)
        return misuse_reply("have needs a program");
    char *path = find_program(program, NULL);
    json_object *reply = json_object_new_object();

    json_object_object_add(reply, "have", json_object_new_boolean(path != NULL));
    free(path);
    return reply;
}

static bool create(struct call *call, const struct step *step)
{
    return registry_create(call, step->type, step->name);
}

/* Destroyed or not. */
static struct object *named_object(struct call *call, const char *name)
{
    struct object *object = registry_find(name);

    return object ? object : registry_resolve(call, name, NULL);
}

/* Has the default's fields sent. */
static bool show_default(struct call *call, const struct step *step)
{
    struct object *object = named_object(call, step->name);

    if (object)
        object_changed(object);
    return object != NULL;
}

static json_object *answer_create(json_object *request)
{
    const struct object_type *type = catalog_type(json_text_at(request, "type"));
    const char *name = json_text_at(request, "name");
    const bool wants_default = json_flag_at(request, "default");

    if (!type || (!name && !wants_default))
        return misuse_reply("create needs a name and one of this driver's types");
    if (wants_default)
        return step_outcome(&(struct step){show_default, .name = type->name});
    return step_outcome(&(struct step){create, args_with_plugins(type),
                                       .args = json_object_object_get(request, "args"),
                                       .type = type, .name = name});
}

static bool destroy(struct call *call, const struct step *step)
{
    struct object *object = named_object(call, step->name);

    return object && registry_destroy(call, object);
}

static json_object *answer_destroy(json_object *request)
{
    const char *name = json_text_at(request, "name");

    return name ? step_outcome(&(struct step){destroy, .name = name})
                : misuse_reply("destroy needs a name");
}

static bool operate(struct call *call, const struct step *step)
{
    const struct operation *operation = step->context;

    return arguments_resolve(call) && call_returned(call, operation->run(call));
}

static bool is_two_ended(const struct operation *operation)
{
    for (const struct field *field = operation->args; field && field->name; field++) {
        if (field->kind == FIELD_END)
            return true;
    }
    return false;
}

/* Gives NULL where each end sends its own outcome. */
static json_object *answer_step(json_object *request)
{
    const struct operation *operation = catalog_operation(json_text_at(request, "op"));
    const bool has_ends = json_count(json_object_object_get(request, "ends")) > 0;

    if (!operation)
        return misuse_reply("step needs one of this driver's operations");
    if (has_ends != is_two_ended(operation))
        return misuse_reply(has_ends ? "this operation has no ends"
                                     : "this operation needs its ends");
    if (has_ends) {
        ends_run(operation, request);
        return NULL;
    }
    return step_outcome(&(struct step){operate, operation->args, operation->results,
                                       json_object_object_get(request, "args"),
                                       .context = operation});
}

/* Each step but the last is followed by the index of its foreseen outcome. */
static json_object *answer_series(json_object *request)
{
    const json_object *steps = json_object_object_get(request, "steps");
    const json_object *outcomes = json_object_object_get(request, "outcomes");

    if (json_count(steps) % 2 == 0 || !json_count(outcomes))
        return misuse_reply("a series needs steps and outcomes");
    for (size_t i = 0;; i += 2) {
        json_object *outcome = answer_step(json_object_array_get_idx(steps, i));
        const json_object *index = json_object_array_get_idx(steps, i + 1);

        if (!index || !json_object_equal(outcome, json_object_array_get_idx(
                                                      outcomes, json_object_get_uint64(index))))
            return outcome;
        json_object_put(outcome);
        channel_send_line("{\"foreseen\":true}\n");
        if (!loop_between_steps())
            return misuse_reply("the series was cancelled");
    }
}

static json_object *answer(json_object *request)
{
    static const struct {
        const char *name;
        json_object *(*answer)(json_object *request);
        bool needs_case;
    } calls[] = {
        {"step", answer_step, true},          {"create", answer_create, true},
        {"destroy", answer_destroy, true},    {"begin", answer_begin, false},
        {"teardown", answer_teardown, false}, {"facts", answer_facts, true},
        {"targets", answer_targets, false},   {"have", answer_have, false},
        {"series", answer_series, true},
    };
    const char *name = json_text_at(request, "call");

    for (size_t i = 0; name && i < ARRAY_SIZE(calls); i++) {
        if (strcmp(calls[i].name, name) != 0)
            continue;
        if (calls[i].needs_case && !session_is_open())
            return misuse_reply("no case has begun");
        return calls[i].answer(request);
    }
    return misuse_reply("the request is not a JSON object with a known call");
}

static void greet(void)
{
    json_object *greeting = json_object_new_object();
    struct description_hash hash;

    free(describe_driver(&hash));
    json_set_text(greeting, "hash", hash.text);
    json_object_object_add(greeting, "pid", json_object_new_int(getpid()));
    channel_send(greeting);
}

static void serve(json_object *request)
{
    loop_begin_request();
    json_object *reply = answer(request);

    if (reply)
        channel_send(reply);
}

void requests_serve(void)
{
    greet();
    for (;;) {
        json_object *request = channel_take_request();

        if (json_object_object_get_ex(request, "thread", NULL)) {
            threads_deliver(request, serve);
        } else if (request) {
            serve(request);
            json_object_put(request);
        } else if (channel_closed()) {
            return;
        } else {
            loop_idle();
        }
    }
}
