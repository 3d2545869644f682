/* A driver whose ends and waits do as a spec tells them, for testing the engine with the agent. */
#include "drivers/sdk/call.h"
#include "drivers/sdk/driver.h"
#include "drivers/sdk/ends.h"
#include "drivers/sdk/object.h"
#include "drivers/sdk/wait.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const int64_t NAP = 20 * NS_PER_MS;

struct role {
    char fate[16];
    uint64_t turns;
    char word[16];
};

static bool create_role(struct call *call, struct object *object)
{
    record_to_struct(call_args(call), object->data);
    call_upcoming(call, "role", 0);
    return true;
}

static void describe_role(const struct object *object, struct record *fields)
{
    record_put_text(fields, "word", ((const struct role *)object->data)->word);
}

static const struct object_type role_type = {
    .name = "role",
    .args =
        (const struct field[]){
            F_TEXT("fate", "", .fallback = "success", AT(struct role, fate)),
            {0},
        },
    .fields = (const struct field[]){F_TEXT("word", ""), {0}},
    .size = sizeof(struct role),
    .has_default = true,
    .create = create_role,
    .describe = describe_role,
};

static bool await_cancel(struct call *call)
{
    while (wait_asleep(call, WAIT_FOREVER))
        continue;
    return false;
}

static bool suffer(struct call *call, const char *fate)
{
    if (strcmp(fate, "crash") == 0)
        abort();
    if (strcmp(fate, "misuse") == 0)
        return call_misuse(call, "misused");
    if (strcmp(fate, "failure") == 0)
        return call_fail(call, "failed");
    if (strcmp(fate, "unsupported") == 0)
        return call_unsupported(call, EOPNOTSUPP, "meet");
    if (strcmp(fate, "einval") == 0 || strcmp(fate, "ebusy") == 0)
        return call_errno(call, fate[1] == 'i' ? EINVAL : EBUSY, "meet");
    if (strcmp(fate, "cancelled") == 0)
        return await_cancel(call) || call_errno(call, ECANCELED, "meet");
    if (strcmp(fate, "untidy") == 0)
        return call_fail(call, "failed before it was cancelled") || await_cancel(call);
    return true;
}

/* The second end meets its fate only once it has heard from the first. */
static bool meet(struct call *call)
{
    const struct role *role = end_object(call)->data;

    if (end_side(call) == 0)
        end_tell(call, json_object_new_object());
    else if (!end_hear(call))
        return false;
    return suffer(call, role->fate);
}

static void touch(struct call *call, const char *argument)
{
    close(open(record_text(call_args(call), argument), O_WRONLY | O_CREAT | O_CLOEXEC, 0644));
}

static bool is_released(struct call *call)
{
    return access(record_text(call_args(call), "release"), F_OK) == 0;
}

static bool await_release(struct call *call)
{
    const int64_t deadline = clock_now() + record_time(call_args(call), "within");
    const bool polling = record_bool(call_args(call), "polling");

    touch(call, "ready");
    while (!is_released(call)) {
        if (!(polling ? wait_turn(call, deadline) : wait_nap(call, NAP, deadline)))
            return call_errno(call, ETIMEDOUT, "await");
    }
    return true;
}

/* The first end sends a note once it is released, and the second waits only so long for that. */
static bool relay(struct call *call)
{
    const int64_t deadline = clock_now() + record_time(call_args(call), "within");

    if (end_side(call) == 0) {
        while (!is_released(call) && wait_nap(call, NAP, WAIT_FOREVER))
            continue;
        end_tell(call, json_object_new_object());
        return true;
    }
    touch(call, "ready");
    while (!end_heard(call)) {
        if (!wait_asleep(call, deadline))
            return call_errno(call, ETIMEDOUT, "relay");
    }
    return true;
}

/* Logs its call. From the call `nth` of a role on, that is late, and then meets its fate. */
static bool take_turn(struct call *call)
{
    const struct record *args = call_args(call);
    struct object *object = record_object(args, "role");
    struct role *role = object->data;
    FILE *log = fopen("turns", "ae");

    fprintf(log, "%s ", record_text(args, "word"));
    fclose(log);
    const bool is_late = ++role->turns >= record_u64_or(args, "nth", UINT64_MAX);

    record_put_bool(call_result(call), "late", is_late);
    if (record_bool(args, "changes")) {
        snprintf(role->word, sizeof(role->word), "%s", record_text(args, "word"));
        object_changed(object);
    }
    return role->turns != record_u64_or(args, "nth", 0) || suffer(call, role->fate);
}

#define ENDS F_END("from", "role", ""), F_END("to", "role", "")
#define FILES F_TEXT("ready", "It makes this"), F_TEXT("release", "And waits for this")

static const struct field await_args[] = {FILES, F_TIME("within", ""), F_BOOL("polling", ""), {0}};
static const struct field relay_args[] = {ENDS, FILES, F_TIME("within", ""), {0}};
static const struct field meet_args[] = {ENDS, {0}};

static const struct field turn_args[] = {F_OBJECT("role", "role", ""),
                                         F_TEXT("word", ""),
                                         F_INTEGER("nth", ""),
                                         F_BOOL("changes", ""),
                                         {0}};
static const struct field turn_results[] = {F_BOOL("late", ""), {0}};

static const struct operation operations[] = {
    {"turn", "", turn_args, turn_results, take_turn},
    {"meet", "", meet_args, NULL, meet},
    {"await", "", await_args, NULL, await_release},
    {"relay", "", relay_args, NULL, relay},
    {0},
};

static const struct module actor_module = {
    .types = (const struct object_type *const[]){&role_type, NULL},
    .operations = operations,
};

const struct driver the_driver = {
    .name = "actor",
    .modules = (const struct module *const[]){&actor_module, NULL},
};
