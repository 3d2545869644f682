#include "drivers/fabric/queues/wait_object.h"

#include "drivers/fabric/queues/cq.h"
#include "drivers/sdk/wait.h"

#include <poll.h>

static const struct constant command_list[] = {CONSTANT(FI_, GETWAIT), {0}};
static const struct constant_set commands = {"command", command_list};

static STATUS_SIGNATURE(fi_trywait, POINTER(fabric),
                        ARG(fids, C_POINTER, TO(void *), .count = "count"), NUMBER(count));
static STATUS_SIGNATURE(fi_control, POINTER(fid), ENUM(command, commands),
                        ARG(arg, C_SIGNED, TO(int), .direction = C_OUT));

static bool run_trywait(struct call *call)
{
    struct cq *cq = arg_data(call, "cq");
    return CALLED(call, fi_trywait, cq->domain->fabric->fabric, &cq->handle.fid, 1);
}

static bool run_getwait(struct call *call)
{
    const struct cq *cq = arg_data(call, "cq");
    struct pollfd wait = {.fd = -1, .events = POLLIN};
    if (cq->attr.wait_obj != FI_WAIT_FD)
        return call_misuse(call, "%s needs wait_obj: fd", cq->handle.object->name);
    if (!CALLED(call, fi_control, cq->handle.fid, FI_GETWAIT, &wait.fd))
        return false;
    if (wait.fd < 0)
        return call_fail(call, "FI_GETWAIT gave no descriptor");
    const int64_t deadline = clock_now() + record_time(call_args(call), "within");
    while (poll(&wait, 1, 0) <= 0 && wait_turn(call, deadline))
        continue;
    if (wait.revents & POLLNVAL)
        return call_fail(call, "FI_GETWAIT gave a descriptor that is not open");
    record_put_bool(call_result(call), "readable", wait.revents != 0);
    return true;
}

#define CQ_ROW F_OBJECT("cq", "cq", "The queue", .required = true)

static const struct field trywait_args[] = {CQ_ROW, {0}};

static const struct field getwait_args[] = {
    CQ_ROW,
    F_TIME("within", "How long to wait", .fallback = "5s"),
    {0},
};

static const struct field getwait_results[] = {F_BOOL("readable", "Whether it woke"), {0}};

static const struct operation operations[] = {
    {"trywait", "Asks whether it is safe to sleep on a queue", trywait_args, NULL, run_trywait},
    {"getwait", "Polls the descriptor that FI_GETWAIT gives", getwait_args, getwait_results,
     run_getwait},
    {0},
};

const struct module wait_object_module = {.operations = operations};
