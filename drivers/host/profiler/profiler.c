/* Heap profiles of running processes. */
#include "drivers/agent/system/scratch.h"
#include "drivers/host/profiler/heap_report.h"
#include "drivers/host/profiler/heaptrack.h"
#include "drivers/host/profiler/modules.h"
#include "drivers/host/programs/child.h"
#include "drivers/host/programs/proc.h"
#include "drivers/sdk/object.h"
#include "drivers/sdk/wait.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process's files are STEM.raw as recorded, STEM.data with symbols, and the reports. */
struct profile {
    pid_t pid;
    const char *stem;
    const char *raw_path;
    bool attached;
    char *stop_note;
};

struct profiler {
    char *dir;
    bool owns_dir;
    struct arena arena;
    struct profile *profiles;
    size_t profile_count;
};

static bool make_folders(struct call *call, const char *path)
{
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        if (mkdir(call_printf(call, "%.*s", (int)(end - path), path), 0777) < 0 && errno != EEXIST)
            return call_errno(call, errno, "cannot make %s", path);
    }
    return true;
}

static bool create_profiler(struct call *call, struct object *object)
{
    struct profiler *profiler = object->data;
    const char *dir = record_text(call_args(call), "dir");

    if (dir && !make_folders(call, dir))
        return false;
    profiler->owns_dir = !dir;
    profiler->dir =
        dir ? realpath(call_printf(call, "%s/.", *dir ? dir : "."), NULL) : scratch_new_folder();
    return profiler->dir || call_errno(call, errno, "the profiler's folder");
}

static void describe_profiler(const struct object *object, struct record *fields)
{
    const struct profiler *profiler = object->data;

    record_put_text(fields, "dir", profiler->dir);
}

static void forget_stop_note(struct profile *profile)
{
    if (profile->stop_note)
        unlink(profile->stop_note);
    free(profile->stop_note);
    profile->stop_note = NULL;
}

static bool detach(struct call *call, struct profile *profile)
{
    if (profile->attached && !heaptrack_detach(call, profile->pid, profile->raw_path))
        return false;
    profile->attached = false;
    forget_stop_note(profile);
    return true;
}

static bool quiesce_profiler(struct call *call, struct object *object)
{
    struct profiler *profiler = object->data;
    bool detached = true;

    for (size_t i = 0; i < profiler->profile_count; i++)
        detached &= detach(call, &profiler->profiles[i]);
    return detached;
}

static bool interpret(struct call *call, const struct profile *profile)
{
    return heaptrack_interpret(call, profile->raw_path,
                               call_printf(call, "%s.data", profile->stem));
}

static bool keep_as_artifacts(struct call *call, const struct profile *profile)
{
    static const char *const extensions[] = {"data", "svg", "txt"};
    const char *folder = call_settings(call)->artifacts;

    if (!folder)
        return true;
    bool kept = make_folders(call, folder) && interpret(call, profile);

    for (size_t i = 0; kept && i < ARRAY_SIZE(extensions); i++) {
        const char *path = call_printf(call, "%s.%s", profile->stem, extensions[i]);
        const char *const argv[] = {"cp", "--", path, folder, NULL};

        if (access(path, F_OK) == 0)
            kept = run_helper(call, &(struct command){.argv = argv});
    }
    return kept;
}

static bool destroy_profiler(struct call *call, struct object *object)
{
    struct profiler *profiler = object->data;

    quiesce_profiler(call, object);
    for (size_t i = 0; i < profiler->profile_count; i++) {
        keep_as_artifacts(call, &profiler->profiles[i]);
        free(profiler->profiles[i].stop_note);
    }
    if (profiler->owns_dir)
        remove_tree(profiler->dir);
    free(profiler->dir);
    arena_free(&profiler->arena);
    *profiler = (struct profiler){0};
    /* Whatever the call now says, there is nothing to try again. */
    return true;
}

static const struct object_type profiler_type = {
    .name = "profiler",
    .help = "Records the heap allocations of running processes, with heaptrack.",
    .args =
        (const struct field[]){
            F_TEXT("dir", "The folder for its files; by default a temporary one."), {0}},
    .fields = (const struct field[]){F_TEXT("dir", "The folder's absolute path."), {0}},
    .size = sizeof(struct profiler),
    .has_default = true,
    .create = create_profiler,
    .describe = describe_profiler,
    .quiesce = quiesce_profiler,
    .destroy = destroy_profiler,
};

/* What each operation is about. */
struct subject {
    struct profiler *profiler;
    pid_t pid;
    struct profile *profile; /* NULL if it was never attached */
};

static bool find_subject(struct call *call, struct subject *subject)
{
    const struct object *object = call_object(call, "profiler", &profiler_type);

    if (!object)
        return false;
    struct profiler *profiler = object->data;

    *subject = (struct subject){profiler, (pid_t)record_u64(call_args(call), "pid"), NULL};
    for (size_t i = 0; i < profiler->profile_count; i++) {
        if (profiler->profiles[i].pid == subject->pid)
            subject->profile = &profiler->profiles[i];
    }
    return true;
}

static bool refuse(struct call *call, int error, const char *message)
{
    call_errno(call, error, "%s", message);
    call_message(call, "%s", message);
    return false;
}

static bool announce(struct call *call, const char *what, const struct profile *profile)
{
    record_put_u64(call_result(call), "pid", (uint64_t)profile->pid);
    record_put_text(call_result(call), "path", profile->raw_path);
    call_message(call, "%s process %d", what, profile->pid);
    return true;
}

static bool dies_with_this_worker(pid_t pid)
{
    siginfo_t unused;

    return pid == getpid() || waitid(P_PID, (id_t)pid, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static bool attach(struct call *call, struct profile *profile)
{
    struct heaptrack heaptrack;

    if (!heaptrack_find(call, &heaptrack))
        return false;
    /* heaptrack would write over an earlier recording, and leave its tail. */
    unlink(profile->raw_path);
    profile->attached = heaptrack_attach(call, profile->pid, profile->raw_path);
    if (profile->attached && !dies_with_this_worker(profile->pid))
        profile->stop_note = heaptrack_note_stop(call, profile->pid);
    return profile->attached;
}

static bool run_attach(struct call *call)
{
    struct subject subject;

    if (!find_subject(call, &subject))
        return false;
    struct profiler *profiler = subject.profiler;

    if (!proc_is_alive(subject.pid))
        return refuse(call, ESRCH, call_printf(call, "there is no process %d", subject.pid));
    if (subject.profile)
        return (subject.profile->attached || attach(call, subject.profile)) &&
               announce(call, "attached to", subject.profile);
    struct profile profile = {.pid = subject.pid};

    profile.stem = arena_printf(&profiler->arena, "%s/heaptrack.%d", profiler->dir, profile.pid);
    profile.raw_path = arena_printf(&profiler->arena, "%s.raw", profile.stem);
    if (!attach(call, &profile))
        return false;
    ARENA_APPEND(&profiler->arena, profiler->profiles, profiler->profile_count, profile);
    return announce(call, "attached to", &profile);
}

static bool run_detach(struct call *call)
{
    struct subject subject;

    if (!find_subject(call, &subject))
        return false;
    if (!subject.profile || !subject.profile->attached)
        return refuse(call, ENOENT,
                      call_printf(call, "the profiler is not attached to process %d", subject.pid));
    return detach(call, subject.profile) && announce(call, "detached from", subject.profile);
}

static off_t file_size(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? status.st_size : 0;
}

/* heaptrack buffers its records, but its clock ticks fill the buffer within seconds. */
static bool catch_up(struct call *call, const struct profile *profile)
{
    const off_t size = file_size(profile->raw_path);

    while (profile->attached && file_size(profile->raw_path) == size &&
           proc_has_open(profile->pid, profile->raw_path)) {
        if (!child_wait_turn(call, WAIT_FOREVER))
            return false;
    }
    return true;
}

static bool run_report(struct call *call)
{
    const char *format_name = record_text(call_args(call), "format");
    const struct report_format *format = heap_report_format(format_name);
    const uint64_t weight = record_u64(call_args(call), "weight");
    struct subject subject;

    if (weight >= COST_COUNT)
        return call_misuse(call, "weight is leaked, peak or allocations");
    if (!format)
        return refuse(call, EINVAL, call_printf(call, "%s is not supported", format_name));
    if (!find_subject(call, &subject))
        return false;
    if (!subject.profile)
        return refuse(call, ENOENT,
                      call_printf(call, "process %d has not been profiled", subject.pid));
    return catch_up(call, subject.profile) && interpret(call, subject.profile) &&
           heap_report(call, subject.profile->stem, format, (enum cost)weight);
}

#define SUBJECT_ROWS                                                                               \
    F_OBJECT("profiler", "profiler", "The profiler; by default the peer's own."),                  \
        F_INTEGER("pid", "A process on the profiler's host.", .required = true,                    \
                  .width = sizeof(pid_t))

static const struct field subject_args[] = {SUBJECT_ROWS, {0}};

static const struct field subject_results[] = {
    F_INTEGER("pid", "The process."),
    F_TEXT("path", "The file in which it records."),
    {0},
};

static const struct field report_args[] = {
    SUBJECT_ROWS,
    F_TEXT("format", "flamegraph or table; any other is EINVAL.", .fallback = "table"),
    F_ENUM("weight", heap_costs, "What sizes the flames and sorts the table.", .fallback = "peak"),
    {0},
};

static const struct field report_results[] = {
    F_TEXT("path", "The report's file."),
    F_TEXT("text", "What the file holds. Absent if that passes 4 MiB."),
    F_INTEGER("leaked_bytes", "Allocated while attached, and not freed."),
    F_INTEGER("peak_bytes", "The most that was allocated while attached and in use at once."),
    F_INTEGER("allocations", "Calls that allocated."),
    {0},
};

static const struct operation operations[] = {
    {"profiler_attach", "Starts recording a process's allocations, unless it already does.",
     subject_args, subject_results, run_attach},
    {"profiler_detach", "Stops recording; the process goes on. ENOENT if it is not attached.",
     subject_args, subject_results, run_detach},
    {"profiler_report", "Reports on the latest recording of a process. ENOENT if there is none.",
     report_args, report_results, run_report},
    {0},
};

const struct module profiler_module = {
    .types = (const struct object_type *const[]){&profiler_type, NULL},
    .operations = operations,
};
