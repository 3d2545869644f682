#include "t/devices/efa/device/schedule.h"

#include "t/devices/efa/device/transport.h"

#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <utlist.h>

enum {
    HELD_ONE_IN = 4,
    LONGEST_HOLD_NS = 150 * 1000,
    FIRST_RNR_WAIT_NS = 250 * 1000,
    RNR_DOUBLINGS = 4,
};

struct request {
    struct qp *qp;
    struct send_entry entry;
    int64_t hold; /* counts from the next run, so that a slow fetch cannot use it up */
    int64_t due;
    unsigned int retries;
    struct request *prev, *next;
};

static struct request *requests; /* oldest first */

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static void take(struct qp *qp, const struct send_entry *entry)
{
    struct request *request = allocate(sizeof(*request));
    request->qp = qp;
    request->entry = *entry;
    if (qp->is_reliable && lrand48() % HELD_ONE_IN == 0)
        request->hold = 1 + lrand48() % LONGEST_HOLD_NS;
    DL_APPEND(requests, request);
}

static void take_all(struct qp *qp)
{
    struct ring *ring = &qp->memory->send_ring;
    const unsigned int produced = ring->produced;
    for (unsigned int next = ring->consumed; next != produced; next++)
        take(qp, &qp->memory->sends[next % MAX_SEND_WR]);
    ring->consumed = produced;
}

void schedule_fetch(struct qp *qp)
{
    /* Armed first, so that whatever this misses rings the doorbell. */
    qp->memory->send_ring.armed = true;
    if (qp->state == IBV_QPS_RTS)
        take_all(qp);
}

static void drop(struct request *request)
{
    DL_DELETE(requests, request);
    free(request);
}

void schedule_withdraw(struct qp *qp, bool flush)
{
    struct request *request;
    struct request *next;
    take_all(qp);
    DL_FOREACH_SAFE(requests, request, next) {
        if (request->qp != qp)
            continue;
        if (flush)
            transport_complete_send(qp, &request->entry, STATUS_FLUSHED);
        drop(request);
    }
    transport_withdraw_receives(qp, flush);
}

/* False if it is to be tried again. */
static bool attempt(struct request *request, int64_t time)
{
    struct qp *qp = request->qp;
    const enum status status = transport_carry(qp, &request->entry);
    if (status == STATUS_REMOTE_RNR &&
        (qp->rnr_retry == RNR_FOREVER || request->retries < qp->rnr_retry)) {
        request->due = time + (FIRST_RNR_WAIT_NS << MIN(request->retries, RNR_DOUBLINGS));
        request->retries++;
        return false;
    }
    transport_complete_send(qp, &request->entry, status);
    return true;
}

int64_t schedule_run(void)
{
    const int64_t time = now();
    int64_t earliest = INT64_MAX;
    struct request *request;
    struct request *next;
    DL_FOREACH_SAFE(requests, request, next) {
        if (!request->due)
            request->due = time + request->hold;
        if (request->due <= time && attempt(request, time))
            drop(request);
        else
            earliest = MIN(earliest, request->due);
    }
    if (!requests)
        return -1;
    const int64_t wait = earliest - now();
    return MAX(wait, 0);
}
