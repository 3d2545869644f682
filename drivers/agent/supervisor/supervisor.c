#include "drivers/agent/supervisor/supervisor.h"

#include "drivers/agent/supervisor/leftovers.h"
#include "drivers/agent/supervisor/locality.h"
#include "drivers/agent/supervisor/lock_holders.h"
#include "drivers/agent/system/children.h"
#include "drivers/agent/system/progress_gate.h"
#include "drivers/agent/system/signals.h"
#include "engine/base/clock.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool begins(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void reply_text(struct supervisor *supervisor, const char *key, const char *text)
{
    json_object *reply = json_object_new_object();

    json_set_text(reply, key, text);
    outbox_add(&supervisor->engine, reply);
}

static void report_side_effects(struct supervisor *supervisor)
{
    struct buffer *stray = &supervisor->capture.stray;

    worker_read_stdout(&supervisor->worker, &supervisor->capture);
    if (stray->length)
        outbox_add_event(&supervisor->engine, "stdout", buffer_text(stray));
    buffer_truncate(stray, 0);
    kernel_log_report(&supervisor->kernel, &supervisor->engine);
}

void supervisor_relay(struct supervisor *supervisor)
{
    struct worker *worker = &supervisor->worker;
    bool has_reported = false;

    if (!lines_fill(&worker->replies, worker->reply_fd)) {
        /* A worker that can no longer answer is of no use, even if it lives. */
        close_descriptor(&worker->reply_fd);
        close_descriptor(&worker->requests.fd);
        buffer_truncate(&worker->requests.pending, 0);
    }
    for (const char *line; (line = lines_next(&worker->replies));) {
        if (!has_reported && !begins(line, "{\"note\":") && !begins(line, "{\"event\":")) {
            report_side_effects(supervisor);
            has_reported = true;
        }
        outbox_add_line(&supervisor->engine, line);
    }
}

static json_object *exit_event(int status)
{
    json_object *event = json_object_new_object();

    json_set_text(event, "event", "exit");
    if (WIFSIGNALED(status))
        json_set_text(event, "signal", signal_name(WTERMSIG(status)));
    else
        json_object_object_add(event, "status", json_object_new_int(WEXITSTATUS(status)));
    return event;
}

static void lose_worker(struct supervisor *supervisor, int status)
{
    struct worker *worker = &supervisor->worker;

    while (poll(&(struct pollfd){.fd = worker->reply_fd, .events = POLLIN}, 1, 0) > 0)
        supervisor_relay(supervisor);
    report_side_effects(supervisor);
    outbox_add(&supervisor->engine, exit_event(status));
    outbox_flush(&supervisor->engine);
    worker_stop(worker, &supervisor->capture, false);
    worker->state = WORKER_LOST;
}

static bool has_stopped(pid_t pid)
{
    siginfo_t change = {0};

    return waitid(P_PID, (id_t)pid, &change, WSTOPPED | WNOHANG) == 0 && change.si_pid == pid;
}

void supervisor_check_children(struct supervisor *supervisor)
{
    struct worker *worker = &supervisor->worker;
    int status;

    for (pid_t pid; (pid = children_reap(-1, &status)) > 0;) {
        if (pid == worker->pid)
            lose_worker(supervisor, status);
    }
    if (worker->state == WORKER_PAUSING && has_stopped(worker->pid)) {
        worker->state = WORKER_PAUSED;
        outbox_add_line(&supervisor->engine, "{}");
    }
}

/* After an `exit` event, requests that crossed it get no reply of their own. */
static bool needs_worker(struct supervisor *supervisor)
{
    if (supervisor->worker.state == WORKER_ABSENT)
        reply_text(supervisor, "misuse", "no worker is running");
    return supervisor->worker.pid > 0;
}

static void start(struct supervisor *supervisor, json_object *request)
{
    const char *driver = json_text_at(request, "driver");

    if (!driver || supervisor->worker.pid) {
        reply_text(supervisor, "misuse", driver ? "a worker is running" : "start needs a driver");
        return;
    }
    supervisor->worker.state = WORKER_ABSENT;
    char *problem = worker_start(&supervisor->worker, driver, request);

    if (problem)
        reply_text(supervisor, "misuse", problem);
    supervisor->kernel.worker = supervisor->worker.pid;
    free(problem);
}

/* Under --coverage, the first library that writes its counts makes this folder. */
static bool lacks_gcov_counts(void)
{
    const char *folder = getenv("GCOV_PREFIX");

    return folder && access(folder, F_OK) != 0;
}

static void stop(struct supervisor *supervisor, json_object *request)
{
    const bool at_once = json_object_get_boolean(json_object_object_get(request, "kill"));
    const bool ended = worker_stop(&supervisor->worker, &supervisor->capture, at_once);
    json_object *reply = json_object_new_object();

    kernel_log_report(&supervisor->kernel, &supervisor->engine);
    json_object_object_add(reply, "stopped", json_object_new_boolean(ended));
    if (lacks_gcov_counts())
        json_object_object_add(reply, "no_counts", json_object_new_boolean(true));
    outbox_add(&supervisor->engine, reply);
}

static void pause_worker(struct supervisor *supervisor, json_object *request)
{
    struct worker *worker = &supervisor->worker;

    (void)request;
    if (!needs_worker(supervisor))
        return;
    if (worker->state == WORKER_PAUSED) {
        outbox_add_line(&supervisor->engine, "{}");
        return;
    }
    worker->state = WORKER_PAUSING;
    progress_gate_shut(worker->scratch);
    /* The group, since `wrap` may have started the worker as a child. */
    kill(-worker->pid, SIGSTOP);
    /* Something else may have stopped it already, and then no SIGCHLD follows. */
    supervisor_check_children(supervisor);
}

static void resume_worker(struct supervisor *supervisor, json_object *request)
{
    (void)request;
    if (!needs_worker(supervisor))
        return;
    progress_gate_open(supervisor->worker.scratch);
    kill(-supervisor->worker.pid, SIGCONT);
    supervisor->worker.state = WORKER_RUNNING;
    outbox_add_line(&supervisor->engine, "{}");
}

static void send_output(struct supervisor *supervisor, json_object *request)
{
    (void)request;
    worker_read_stdout(&supervisor->worker, &supervisor->capture);
    worker_read_stderr(&supervisor->worker, &supervisor->capture);
    reply_text(supervisor, "output", capture_text(&supervisor->capture));
}

static void clear_output(struct supervisor *supervisor, json_object *request)
{
    (void)request;
    worker_read_stderr(&supervisor->worker, &supervisor->capture);
    buffer_truncate(&supervisor->capture.recent, 0);
}

static struct serial_lock *host_lock(struct supervisor *supervisor)
{
    if (!supervisor->has_serial_lock)
        serial_lock_open(&supervisor->serial_lock);
    supervisor->has_serial_lock = true;
    return &supervisor->serial_lock;
}

static void describe_host(struct supervisor *supervisor, json_object *request)
{
    json_object *reply = json_object_new_object(), *host = locality_describe();
    char *lock = serial_lock_identity(host_lock(supervisor));

    (void)request;
    json_set_text(host, "lock", lock);
    if (supervisor->kernel.problem)
        json_set_text(host, "no_kernel_log", supervisor->kernel.problem);
    else
        json_set_text(host, "kernel_log", supervisor->kernel.identity);
    json_object_object_add(reply, "host", host);
    outbox_add(&supervisor->engine, reply);
    free(lock);
}

static void watch(struct supervisor *supervisor, json_object *request)
{
    kernel_log_begin_case(&supervisor->kernel, &supervisor->engine,
                          json_object_get_int64(json_object_object_get(request, "case")),
                          supervisor->worker.pid);
}

static const char *text_or_none(const json_object *request, const char *key)
{
    const char *text = json_text_at(request, key);

    return text ? text : "";
}

static void enter(struct supervisor *supervisor, json_object *request)
{
    static const char *const names[] = {[SERIAL_LOCK_TAKEN] = "taken",
                                        [SERIAL_LOCK_BUSY] = "busy",
                                        [SERIAL_LOCK_IMPOSSIBLE] = "impossible"};
    const bool serial = json_object_get_boolean(json_object_object_get(request, "serial"));
    const struct lock_user user = {text_or_none(request, "run"), text_or_none(request, "case")};

    reply_text(supervisor, "turn", names[serial_lock_try(host_lock(supervisor), serial, user)]);
}

static void name_holders(struct supervisor *supervisor, json_object *request)
{
    char *holders = lock_holders_describe(host_lock(supervisor), text_or_none(request, "run"));

    reply_text(supervisor, "holders", holders);
    free(holders);
}

static void sweep(struct supervisor *supervisor, json_object *request)
{
    json_object *reply = json_object_new_object();

    (void)request;
    json_object_object_add(reply, "swept", leftovers_sweep());
    outbox_add(&supervisor->engine, reply);
}

static void leave(struct supervisor *supervisor, json_object *request)
{
    (void)request;
    serial_lock_leave(host_lock(supervisor), true);
}

static void renew_lease(struct supervisor *supervisor, json_object *request)
{
    const int milliseconds = json_object_get_int(json_object_object_get(request, "ms"));

    supervisor->lease_end = milliseconds > 0 ? clock_now() + milliseconds * NS_PER_MS : 0;
}

static void answer_ping(struct supervisor *supervisor, json_object *request)
{
    (void)request;
    outbox_add_line(&supervisor->engine, "{\"event\":\"pong\"}");
}

static void carry_out(struct supervisor *supervisor, json_object *request)
{
    static const struct {
        const char *name;
        void (*run)(struct supervisor *supervisor, json_object *request);
    } commands[] = {
        {"clear", clear_output},   {"start", start},          {"stop", stop},
        {"pause", pause_worker},   {"resume", resume_worker}, {"output", send_output},
        {"host", describe_host},   {"enter", enter},          {"leave", leave},
        {"lease", renew_lease},    {"ping", answer_ping},     {"watch", watch},
        {"holders", name_holders}, {"sweep", sweep},
    };
    const char *name = json_text_at(request, "agent");

    for (size_t i = 0; name && i < ARRAY_SIZE(commands); i++) {
        if (strcmp(commands[i].name, name) == 0) {
            commands[i].run(supervisor, request);
            return;
        }
    }
    reply_text(supervisor, "misuse", "the request is not a JSON object with a known command");
}

static bool expects_reply(const char *line)
{
    return !begins(line, "{\"note\":") && !begins(line, "{\"call\":\"cancel\"");
}

void supervisor_take_line(struct supervisor *supervisor, const char *line)
{
    if (begins(line, "{\"agent\":")) {
        json_object *request = parse_json_line(line);

        carry_out(supervisor, request);
        json_object_put(request);
    } else if (supervisor->worker.requests.fd >= 0) {
        outbox_add_line(&supervisor->worker.requests, line);
    } else if (expects_reply(line)) {
        needs_worker(supervisor);
    }
}
