#include "engine/run/schedule.h"

#include "engine/run/case.h"

#include <pthread.h>
#include <stdlib.h>

/* How far the job slots may run ahead of a slow case, which bounds the memory that outcomes take.
 */
enum {
    WINDOW = 1024
};

struct schedule {
    pthread_mutex_t lock;
    pthread_cond_t window_moved;
    struct plan_cursor cursor;
    uint64_t taken;
    uint64_t delivered;
    struct outcome *finished[WINDOW];
    outcome_sink *sink;
    void *context;
    bool abandoned;
};

struct worker {
    pthread_t thread;
    struct schedule *schedule;
    struct job_slot *job_slot;
};

static struct outcome *take_case(struct schedule *schedule, uint64_t *number)
{
    struct outcome *outcome = NULL;
    struct test_case next = {0};

    pthread_mutex_lock(&schedule->lock);
    while (schedule->taken - schedule->delivered == WINDOW)
        pthread_cond_wait(&schedule->window_moved, &schedule->lock);
    if (!schedule->abandoned && plan_next(&schedule->cursor, &next)) {
        outcome = outcome_new(&next);
        *number = schedule->taken++;
    }
    pthread_mutex_unlock(&schedule->lock);
    return outcome;
}

static void deliver(struct schedule *schedule, uint64_t number, struct outcome *outcome)
{
    pthread_mutex_lock(&schedule->lock);
    schedule->finished[number % WINDOW] = outcome;
    while ((outcome = schedule->finished[schedule->delivered % WINDOW])) {
        schedule->finished[schedule->delivered++ % WINDOW] = NULL;
        if (!schedule->abandoned)
            schedule->abandoned = !schedule->sink(schedule->context, outcome);
        outcome_free(outcome);
    }
    pthread_cond_broadcast(&schedule->window_moved);
    pthread_mutex_unlock(&schedule->lock);
}

static void *work(void *argument)
{
    const struct worker *worker = argument;
    uint64_t number = 0;

    for (struct outcome *outcome; (outcome = take_case(worker->schedule, &number));) {
        run_case(worker->job_slot, outcome);
        deliver(worker->schedule, number, outcome);
    }
    return NULL;
}

void run_plan(struct testbed *testbed, struct plan *plan, outcome_sink *sink, void *context)
{
    struct schedule schedule = {.lock = PTHREAD_MUTEX_INITIALIZER,
                                .window_moved = PTHREAD_COND_INITIALIZER,
                                .cursor = {.plan = plan},
                                .sink = sink,
                                .context = context};
    struct worker *workers = xcalloc(testbed->options->jobs, sizeof(*workers));
    unsigned int started = 1;

    for (unsigned int i = 0; i < testbed->options->jobs; i++)
        workers[i] = (struct worker){.schedule = &schedule, .job_slot = &testbed->job_slots[i]};
    while (started < testbed->options->jobs &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    while (--started)
        pthread_join(workers[started].thread, NULL);
    plan_cursor_free(&schedule.cursor);
    free(workers);
}
