#include "drivers/fabric/eq.h"

#include "drivers/fabric/blocking.h"
#include "drivers/fabric/passive.h"
#include "drivers/sdk/wait.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static const struct constant event_list[] = {
    CONSTANT(FI_, NOTIFY),        CONSTANT(FI_, CONNREQ),
    CONSTANT(FI_, CONNECTED),     CONSTANT(FI_, SHUTDOWN),
    CONSTANT(FI_, MR_COMPLETE),   CONSTANT(FI_, AV_COMPLETE),
    CONSTANT(FI_, JOIN_COMPLETE), {0},
};
static const struct constant_set event_types = {"eq_event", event_list};

union entry {
    struct fi_eq_entry plain;
    struct fi_eq_cm_entry cm;
    unsigned char room[sizeof(struct fi_eq_cm_entry) + EVENT_DATA_LIMIT];
};

static bool open_eq(struct call *call, struct handle *handle)
{
    struct eq *eq = (struct eq *)handle;
    struct fi_eq_attr attr = eq->attr;
    if (!CREATED(call, fi_eq_open, eq->fabric->fabric, &attr, &eq->eq, eq))
        return false;
    handle->fid = &eq->eq->fid;
    return true;
}

static void progress_eq(struct handle *handle)
{
    uint32_t type;
    union entry entry;
    fi_eq_read(((struct eq *)handle)->eq, &type, &entry, sizeof(entry), FI_PEEK);
}

void eq_start_progress(struct eq *eq)
{
    eq->handle.progress = progress_eq;
}

static bool create_eq(struct call *call, struct object *object)
{
    struct eq *eq = object->data;
    eq->fabric = arg_data_or_default(call, "fabric", &fabric_type);
    record_to_struct(call_args(call), &eq->attr);
    return eq->fabric && handle_open(call, object, &eq->fabric->handle, open_eq);
}

/* `fid` NULL takes the oldest. */
static bool take_set_aside(struct eq *eq, const struct fid *fid, bool peek, struct event *event)
{
    for (struct event **link = &eq->set_aside; *link; link = &(*link)->next) {
        if (fid && (*link)->fid != fid)
            continue;
        *event = **link;
        if (!peek) {
            free(*link);
            *link = event->next;
        }
        return true;
    }
    return false;
}

static bool destroy_eq(struct call *call, struct object *object)
{
    struct eq *eq = object->data;
    if (!handle_destroy(call, object))
        return false;
    struct event event;
    while (take_set_aside(eq, NULL, false, &event))
        fi_freeinfo(event.request);
    return true;
}

static const struct constant open_flag_list[] = {
    CONSTANT(FI_, WRITE), CONSTANT(FI_, AFFINITY), {0}};
static const struct constant_set open_flags = {"eq_flags", open_flag_list};

#define IN_ATTR(member) AT(struct fi_eq_attr, member)

static const struct field eq_args[] = {
    F_OBJECT("fabric", "fabric", "Its fabric"),
    F_INTEGER("size", "Its least capacity; by default the provider's choice", IN_ATTR(size)),
    F_FLAGS("flags", open_flags, "With write, eq_write may add events", IN_ATTR(flags)),
    F_ENUM("wait_obj", wait_objects, "How eq_sread waits", IN_ATTR(wait_obj), .fallback = "unspec"),
    F_INTEGER("signaling_vector", "The processor to interrupt", IN_ATTR(signaling_vector)),
    {0},
};

const struct object_type eq_type = {
    .name = "eq",
    .help = "An event queue (fi_eq_open)",
    .args = eq_args,
    .size = sizeof(struct eq),
    .has_default = true,
    .create = create_eq,
    .destroy = destroy_eq,
};

static bool decode_error(struct call *call, const struct eq *eq, struct event *event)
{
    struct fi_eq_err_entry entry;
    poison(&entry, sizeof(entry));
    entry.err_data = event->param;
    entry.err_data_size = sizeof(event->param);
    const ssize_t code = fi_eq_readerr(eq->eq, &entry, 0);
    TRACE("fi_eq_readerr(%p) = %zd, err %d", (void *)eq->eq, code, entry.err);
    if (code <= 0)
        return call_fail(call, "an error was waiting, but fi_eq_readerr returned %zd", code);
    if (entry.err <= 0)
        return call_fail(call, "err is %d, expected a positive error number", entry.err);
    if (entry.err_data_size > sizeof(event->param))
        return call_fail(call, "err_data_size is larger than the buffer");
    event->error = entry.err;
    event->fid = entry.fid;
    event->param_length = entry.err_data ? entry.err_data_size : 0;
    if (event->param_length > 0)
        memmove(event->param, entry.err_data, event->param_length);
    return true;
}

/* Makes an event of what a read function returned, which was not FI_EAGAIN. */
static bool decode(struct call *call, const struct eq *eq, ssize_t code, uint32_t type,
                   const union entry *entry, struct event *event)
{
    TRACE("fi_eq_read(%p) = %zd, event %u", (void *)eq->eq, code, type);
    *event = (struct event){.type = type};
    if (code == -FI_EAVAIL)
        return decode_error(call, eq, event);
    if (code < 0)
        return call_errno(call, (int)-code, "fi_eq_read");
    const bool connection = type == FI_CONNREQ || type == FI_CONNECTED || type == FI_SHUTDOWN;
    const size_t least = connection ? sizeof(entry->cm) : sizeof(entry->plain);
    if ((size_t)code < least || (size_t)code > sizeof(*entry))
        return call_fail(call, "fi_eq_read gave an event of %zd bytes", code);
    event->fid = entry->plain.fid;
    if (connection) {
        event->request = type == FI_CONNREQ ? entry->cm.info : NULL;
        event->param_length = code - least;
        memcpy(event->param, entry->room + least, event->param_length);
    } else {
        event->context = (uintptr_t)entry->plain.context;
        event->data = entry->plain.data;
    }
    return true;
}

enum arrival {
    ARRIVED,
    NOTHING,
    FAILED,
};

/* A negative timeout makes a call that does not block. */
static enum arrival read_event(struct call *call, const struct eq *eq, uint64_t flags, int timeout,
                               struct event *event)
{
    uint32_t type;
    union entry entry;
    poison(&type, sizeof(type));
    poison(&entry, sizeof(entry));
    const ssize_t code = timeout < 0
                             ? fi_eq_read(eq->eq, &type, &entry, sizeof(entry), flags)
                             : fi_eq_sread(eq->eq, &type, &entry, sizeof(entry), timeout, flags);
    if (code == -FI_EAGAIN)
        return NOTHING;
    return decode(call, eq, code, type, &entry, event) ? ARRIVED : FAILED;
}

bool eq_await(struct call *call, struct eq *eq, const struct fid *fid, uint32_t type,
              struct event *event)
{
    while (!take_set_aside(eq, fid, false, event)) {
        const enum arrival arrival = read_event(call, eq, 0, -1, event);
        if (arrival == FAILED || (arrival == NOTHING && !wait_turn(call, WAIT_FOREVER)))
            return false;
        if (arrival == ARRIVED) {
            struct event *kept = xcalloc(1, sizeof(*kept));
            *kept = *event;
            LL_APPEND(eq->set_aside, kept);
        }
    }
    if (event->error)
        return call_errno(call, event->error, "waiting for %s", constant_name(&event_types, type));
    if (event->type == type)
        return true;
    fi_freeinfo(event->request);
    return call_fail(call, "the event is %s, expected %s", constant_name(&event_types, event->type),
                     constant_name(&event_types, type));
}

static struct handle *handle_of(struct call *call, const struct fid *fid)
{
    struct handle *handle;
    DL_FOREACH(session_of(call)->handles, handle) {
        if (fid && handle->fid == fid)
            return handle;
    }
    return NULL;
}

static bool report(struct call *call, enum arrival arrival, const struct event *event, bool peek)
{
    struct record *result = call_result(call);
    record_put_u64(result, "count", arrival == ARRIVED);
    if (arrival != ARRIVED)
        return arrival == NOTHING;
    struct handle *about = handle_of(call, event->fid);
    record_put_text(result, "fid", about ? about->object->name : "");
    record_put_bytes(result, "param", event->param,
                     strnlen((const char *)event->param, event->param_length));
    record_put_u64(result, "paramlen", event->param_length);
    if (event->error)
        return call_errno(call, event->error, "the event");
    record_put_u64(result, "event", event->type);
    record_put_u64(result, "context", event->context);
    record_put_u64(result, "data", event->data);
    return event->type != FI_CONNREQ || peek || passive_hold(call, about, event->request);
}

static bool run_read(struct call *call)
{
    struct eq *eq = arg_data(call, "eq");
    const uint64_t flags = record_u64(call_args(call), "flags");
    const int64_t deadline = clock_now() + record_time(call_args(call), "within");
    struct event event;
    enum arrival arrival = ARRIVED;
    if (!take_set_aside(eq, NULL, flags & FI_PEEK, &event)) {
        while ((arrival = read_event(call, eq, flags, -1, &event)) == NOTHING &&
               wait_turn(call, deadline))
            continue;
    }
    return report(call, arrival, &event, flags & FI_PEEK);
}

static bool run_sread(struct call *call)
{
    struct eq *eq = arg_data(call, "eq");
    const uint64_t flags = record_u64(call_args(call), "flags");
    const int64_t start = clock_now();
    struct event event;
    enum arrival arrival = ARRIVED;
    if (!take_set_aside(eq, NULL, flags & FI_PEEK, &event))
        arrival = read_event(call, eq, flags, timeout_ms(call, "timeout"), &event);
    put_elapsed(call, start);
    return report(call, arrival, &event, flags & FI_PEEK);
}

static bool run_write(struct call *call)
{
    const struct record *args = call_args(call);
    const struct eq *eq = arg_data(call, "eq");
    const uint32_t type = record_u64(args, "event");
    if (type == FI_CONNREQ)
        return call_misuse(call, "only a provider can make a connection request");
    const struct fi_eq_entry entry = {
        .fid = eq->handle.fid,
        .context = (void *)(uintptr_t)record_u64(args, "context"),
        .data = record_u64(args, "data"),
    };
    eq->fabric->settled = true;
    const ssize_t code = fi_eq_write(eq->eq, type, &entry, sizeof(entry), 0);
    TRACE("fi_eq_write(%p, %u) = %zd", (void *)eq->eq, type, code);
    if (code < 0)
        return call_errno(call, (int)-code, "fi_eq_write");
    return code == sizeof(entry) ||
           call_fail(call, "fi_eq_write returned %zd, expected %zu", code, sizeof(entry));
}

static const struct constant read_flag_list[] = {CONSTANT(FI_, PEEK), {0}};
static const struct constant_set read_flags = {"eq_read_flags", read_flag_list};

#define EQ_ROW F_OBJECT("eq", "eq", "The queue", .required = true)
#define FLAGS_ROW F_FLAGS("flags", read_flags, "With peek, the event stays in the queue")
#define ENTRY_ROWS                                                                                 \
    F_ENUM("event", event_types, "The kind of event", .width = sizeof(uint32_t)),                  \
        F_INTEGER("context", "The entry's context", .hex = true),                                  \
        F_INTEGER("data", "The entry's data", .hex = true)

static const struct field read_args[] = {
    EQ_ROW,
    F_TIME("within", "How long to wait", .fallback = "5s"),
    FLAGS_ROW,
    {0},
};
static const struct field sread_args[] = {EQ_ROW, TIMEOUT_ROW, FLAGS_ROW, {0}};
static const struct field write_args[] = {EQ_ROW, ENTRY_ROWS, {0}};

static const struct field read_results[] = {
    F_INTEGER("count", "1 if an event came, else 0"),
    ENTRY_ROWS,
    F_TEXT("fid", "The name of the resource that it concerns"),
    F_TEXT("param", "What the peer sent with its request, acceptance or refusal, up to any NUL"),
    F_INTEGER("paramlen", "Its length, which a provider may pad"),
    ELAPSED_ROW,
    {0},
};

static const struct operation operations[] = {
    {"eq_read", "Takes one event; an error event shows as errno", read_args, read_results,
     run_read},
    {"eq_sread", "Takes one event in one blocking call", sread_args, read_results, run_sread},
    {"eq_write", "Adds an event", write_args, NULL, run_write},
    {0},
};

static const struct object_type *const types[] = {&eq_type, NULL};

const struct module eq_module = {types, operations};
