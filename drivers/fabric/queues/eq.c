#include "drivers/fabric/queues/eq.h"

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
const struct constant_set event_types = {"eq_event", event_list};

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

bool eq_take_set_aside(struct eq *eq, const struct fid *fid, bool peek, struct event *event)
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
    while (eq_take_set_aside(eq, NULL, false, &event))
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

enum arrival eq_read_event(struct call *call, const struct eq *eq, uint64_t flags, int timeout,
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
    while (!eq_take_set_aside(eq, fid, false, event)) {
        const enum arrival arrival = eq_read_event(call, eq, 0, -1, event);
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

static const struct object_type *const types[] = {&eq_type, NULL};

const struct module eq_module = {.types = types};
