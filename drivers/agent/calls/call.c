#include "drivers/sdk/call.h"

#include "drivers/agent/calls/channel.h"
#include "drivers/agent/calls/registry.h"
#include "drivers/agent/calls/state.h"
#include "drivers/agent/tables/errors.h"
#include "engine/base/lines.h"

#include <errno.h>
#include <stdlib.h>

void call_open(struct call *call, const struct field *arg_table, json_object *args,
               const struct field *result_table)
{
    *call = (struct call){
        .args = {.call = call, .table = arg_table, .values = args},
        .result = {.call = call, .table = result_table, .values = json_object_new_object()},
        .message = "",
    };
}

void call_close(struct call *call)
{
    json_object_put(call->result.values);
    json_object_put(call->kept);
    arena_free(&call->arena);
}

json_object *call_keep(struct call *call, json_object *value)
{
    if (!value)
        return NULL;
    if (!call->kept)
        call->kept = json_object_new_array();
    json_object_array_add(call->kept, value);
    return value;
}

const struct record *call_args(const struct call *call)
{
    return &call->args;
}

struct record *call_result(struct call *call)
{
    return &call->result;
}

void *call_alloc(struct call *call, size_t count, size_t size)
{
    return arena_alloc(&call->arena, count, size);
}

char *call_printf(struct call *call, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_vprintf(&call->arena, format, arguments);
    va_end(arguments);
    return text;
}

static void conclude(struct call *call, enum verdict verdict, int error, const char *format,
                     va_list arguments)
{
    if (call->verdict != VERDICT_SUCCESS)
        return;
    const bool has_errno = verdict == VERDICT_ERRNO || verdict == VERDICT_UNSUPPORTED;
    const char *text = arena_vprintf(&call->arena, format, arguments);

    call->verdict = verdict;
    call->error = error;
    call->message = text;
    if (has_errno && error) {
        call->message = arena_printf(&call->arena, "%s: %s", text, error_text(error));
    } else if (has_errno) {
        call->verdict = VERDICT_FAILURE;
        call->message = arena_printf(&call->arena, "%s failed without giving a reason", text);
    }
}

/* The body of each function below: C has no other way to pass on `...`. */
#define CONCLUDE(call, verdict, error, format)                                                     \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        conclude(call, verdict, error, format, arguments);                                         \
        va_end(arguments);                                                                         \
    } while (0)

bool call_errno(struct call *call, int error, const char *format, ...)
{
    CONCLUDE(call, VERDICT_ERRNO, error, format);
    return false;
}

bool call_create_errno(struct call *call, int error, const char *format, ...)
{
    const bool unsupported = error == EOPNOTSUPP || error == ENOSYS;

    CONCLUDE(call, unsupported ? VERDICT_UNSUPPORTED : VERDICT_ERRNO, error, format);
    return false;
}

bool call_unsupported(struct call *call, int error, const char *format, ...)
{
    CONCLUDE(call, VERDICT_UNSUPPORTED, error, format);
    return false;
}

bool call_fail(struct call *call, const char *format, ...)
{
    CONCLUDE(call, VERDICT_FAILURE, 0, format);
    return false;
}

bool call_misuse(struct call *call, const char *format, ...)
{
    CONCLUDE(call, VERDICT_MISUSE, 0, format);
    return false;
}

void call_message(struct call *call, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    call->message = arena_vprintf(&call->arena, format, arguments);
    va_end(arguments);
}

bool call_cancel(struct call *call)
{
    call->cancelled = true;
    if (call->verdict == VERDICT_SUCCESS) {
        call->verdict = VERDICT_CANCELLED;
        call->message = "cancelled";
    }
    return false;
}

bool call_returned(struct call *call, bool succeeded)
{
    return succeeded ||
           (channel_cancelled() ? call_cancel(call)
                                : call_fail(call, "the driver failed without saying why"));
}

json_object *call_outcome(struct call *call)
{
    static const char *const keys[] = {
        [VERDICT_UNSUPPORTED] = "unsupported",
        [VERDICT_FAILURE] = "failure",
        [VERDICT_MISUSE] = "misuse",
    };
    json_object *outcome = json_object_new_object();
    json_object *result = json_object_get(call->result.values);
    json_object *objects = registry_take_changes(call);

    json_object_object_add(result, "errno", enum_json(&error_codes, (uint64_t)call->error));
    json_set_text(result, "message", call->message);
    json_object_object_add(outcome, "result", result);
    if (call->verdict == VERDICT_CANCELLED)
        json_object_object_add(outcome, "cancelled", json_object_new_boolean(true));
    else if (keys[call->verdict])
        json_set_text(outcome, keys[call->verdict], call->message);
    if (objects)
        json_object_object_add(outcome, "objects", objects);
    return outcome;
}
