#include "drivers/agent/worker/session.h"

#include "drivers/agent/calls/registry.h"
#include "drivers/agent/calls/state.h"
#include "drivers/agent/library/events.h"
#include "drivers/agent/system/children.h"
#include "drivers/agent/system/progress_gate.h"
#include "drivers/agent/tables/errors.h"
#include "drivers/agent/worker/settings.h"
#include "drivers/agent/worker/threads.h"
#include "drivers/sdk/driver.h"
#include "drivers/sdk/library.h"
#include "drivers/sdk/memory.h"
#include "engine/base/lines.h"

#include <stdlib.h>
#include <string.h>

static struct {
    json_object *request; /* owns the target's name */
    const char *target;
    void *data;
    bool open;
} session;

void *call_session(const struct call *call)
{
    (void)call;
    return session.data;
}

const char *call_target(const struct call *call)
{
    (void)call;
    return session.target ? session.target : "";
}

bool session_is_open(void)
{
    return session.open;
}

bool session_progress(void)
{
    if (!session.open || !the_driver.progress)
        return false;
    if (!progress_gate_enter())
        return true;
    events_set_background(true);
    library_keep_lock(true);
    const bool needed = the_driver.progress(session.data);

    library_keep_lock(false);
    events_set_background(false);
    progress_gate_leave();
    return needed;
}

static bool begin(struct call *call, json_object *request)
{
    if (session.request)
        return call_misuse(call, "the last case has not been torn down");
    session.request = json_object_get(request);
    session.target = json_text_at(request, "target");
    settings_adopt(request);
    if (json_flag_at(json_object_object_get(request, "settings"), "record"))
        events_record(the_driver.reproducer_rules);
    session.data = xcalloc(1, the_driver.session_size ? the_driver.session_size : 1);
    session.open = !the_driver.begin || the_driver.begin(call);
    events_mark("stage", "begin");
    return session.open;
}

json_object *answer_begin(json_object *request)
{
    struct call call;

    call_open(&call, NULL, NULL, NULL);
    call_returned(&call, begin(&call, request));
    json_object *outcome = call_outcome(&call);
    call_close(&call);
    return outcome;
}

typedef bool teardown_action(struct call *call, struct object *object);

/* Runs one action in a call of its own, so that every failure is reported. */
static void attempt(json_object *failures, const char *verb, teardown_action *action,
                    struct object *object)
{
    struct call call;

    call_open(&call, NULL, NULL, NULL);
    call_returned(&call, action(&call, object));
    if (call.verdict != VERDICT_SUCCESS) {
        const char *text = call.message;

        if (call.verdict == VERDICT_ERRNO || call.verdict == VERDICT_UNSUPPORTED)
            text = arena_printf(&call.arena, "errno is %s, expected 0", error_c_name(call.error));
        if (verb)
            text = arena_printf(&call.arena, "%s %s: %s", verb,
                                object ? object->name : call_target(&call), text);
        json_object_array_add(failures, json_object_new_string(text));
    }
    call_close(&call);
}

static void quiesce_stage(json_object *failures)
{
    for (struct object *object = NULL; (object = registry_previous(object));) {
        if (object->type->quiesce)
            attempt(failures, "quiesce", object->type->quiesce, object);
    }
}

static bool close_target(struct call *call, struct object *none)
{
    (void)none;
    return !the_driver.end || the_driver.end(call);
}

static bool end_stray_processes(struct call *call, struct object *none)
{
    (void)none;
    return children_end_all(false) || call_fail(call, "a process survives SIGKILL");
}

static void destroy_stage(json_object *failures)
{
    for (struct object *object = NULL; (object = registry_previous(object));)
        attempt(failures, "destroy", registry_destroy, object);
    attempt(failures, NULL, end_stray_processes, NULL);
    const bool can_close = session.open && !registry_previous(NULL);

    session.open = false;
    if (can_close)
        attempt(failures, "close", close_target, NULL);
}

static bool release_memory(struct call *call, struct object *none)
{
    (void)none;
    return memory_release_all(call);
}

static void release_stage(json_object *failures)
{
    if (session.open)
        destroy_stage(failures);
    threads_end();
    attempt(failures, NULL, release_memory, NULL);
    registry_clear();
    json_object_put(session.request);
    free(session.data);
    memset(&session, 0, sizeof(session));
    settings_adopt(NULL);
}

static bool run_stage(const char *name, json_object *failures)
{
    static const struct {
        const char *name;
        void (*run)(json_object *failures);
    } stages[] = {
        {"quiesce", quiesce_stage},
        {"destroy", destroy_stage},
        {"release", release_stage},
    };

    for (size_t i = 0; name && i < ARRAY_SIZE(stages); i++) {
        if (strcmp(stages[i].name, name) == 0) {
            events_mark("stage", name);
            stages[i].run(failures);
            return true;
        }
    }
    return false;
}

json_object *answer_teardown(json_object *request)
{
    json_object *stages = json_object_object_get(request, "stages");
    json_object *reply = json_object_new_object();
    json_object *failures = json_object_new_array();
    bool understood = json_count(stages) > 0;

    for (size_t i = 0; understood && i < json_count(stages); i++)
        understood =
            run_stage(json_object_get_string(json_object_array_get_idx(stages, i)), failures);
    if (!understood)
        json_set_text(reply, "misuse", "the stages are quiesce, destroy and release");
    json_object_object_add(reply, "failures", failures);
    return reply;
}
