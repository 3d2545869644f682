#include "drivers/host/profiler/heaptrack.h"

#include "drivers/agent/system/scratch.h"
#include "drivers/host/profiler/debugger.h"
#include "drivers/host/programs/child.h"
#include "drivers/host/programs/proc.h"
#include "engine/base/program.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No function of ours may be named as heaptrack's are, or in a worker gdb would call ours. */
#define LOAD_SYMBOLS "sharedlibrary libheaptrack_inject"
#define CALL_STOP "call ((void (*)(void)) heaptrack_stop)()"

static const char *find_part(struct call *call, const char *bin, const char *name)
{
    static const char *const places[] = {
        ".",
        "../lib/heaptrack",
        "../lib64/heaptrack",
        "../lib/heaptrack/libexec",
        "../lib64/heaptrack/libexec",
        "../libexec/heaptrack",
    };

    for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
        const char *path = call_printf(call, "%s/%s/%s", bin, places[i], name);

        if (access(path, R_OK) == 0)
            return path;
    }
    call_errno(call, ENOENT, "heaptrack is not installed in full: %s", name);
    return NULL;
}

bool heaptrack_find(struct call *call, struct heaptrack *heaptrack)
{
    char *script = find_program("heaptrack", NULL);
    char *bin = script ? realpath(script, NULL) : NULL;

    free(script);
    *heaptrack = (struct heaptrack){0};
    if (!bin) {
        call_errno(call, ENOENT, "heaptrack");
        call_message(call, "heaptrack is not installed");
        return false;
    }
    *strrchr(bin, '/') = '\0';
    heaptrack->inject_library = find_part(call, bin, "libheaptrack_inject.so");
    heaptrack->interpreter = find_part(call, bin, "heaptrack_interpret");
    heaptrack->printer = find_part(call, bin, "heaptrack_print");
    free(bin);
    return heaptrack->inject_library && heaptrack->interpreter && heaptrack->printer;
}

/* The worker needs no debugger to profile itself. The library stays loaded, as its hooks may. */
static void *own_function(struct call *call, const char *name)
{
    static void *library;
    struct heaptrack heaptrack;

    if (!library) {
        if (!heaptrack_find(call, &heaptrack))
            return NULL;
        library = dlopen(heaptrack.inject_library, RTLD_NOW);
    }
    void *function = library ? dlsym(library, name) : NULL;

    if (!function)
        call_fail(call, "%s", dlerror());
    return function;
}

static bool start_here(struct call *call, const char *raw_path)
{
    void (*inject)(const char *) = own_function(call, "heaptrack_inject");

    if (inject)
        inject(raw_path);
    return inject != NULL;
}

static bool stop_here(struct call *call)
{
    void (*stop)(void) = own_function(call, "heaptrack_stop");

    if (stop)
        stop();
    return stop != NULL;
}

static bool start_there(struct call *call, pid_t pid, const char *raw_path)
{
    struct heaptrack heaptrack;

    if (!heaptrack_find(call, &heaptrack))
        return false;
    const char *commands = call_printf(
        call,
        "sharedlibrary /libc\\.so\\|/libc-\\|/libdl\n"
        "call ((void *(*)(const char *, int)) dlopen)(%s, %d)\n" LOAD_SYMBOLS "\n"
        "call ((void (*)(const char *)) heaptrack_inject)(%s)\n",
        debugger_string(call, heaptrack.inject_library), RTLD_NOW, debugger_string(call, raw_path));

    return debugger_run(call, pid, commands);
}

/* heaptrack's functions give no result, so the open file is the evidence. */
bool heaptrack_attach(struct call *call, pid_t pid, const char *raw_path)
{
    if (!(pid == getpid() ? start_here(call, raw_path) : start_there(call, pid, raw_path)))
        return false;
    return proc_has_open(pid, raw_path) ||
           call_fail(call,
                     "heaptrack did not start in process %d: it may be linked statically, "
                     "be profiled already, or be unable to write %s",
                     pid, raw_path);
}

bool heaptrack_detach(struct call *call, pid_t pid, const char *raw_path)
{
    if (!proc_has_open(pid, raw_path))
        return true;
    if (!(pid == getpid() ? stop_here(call)
                          : debugger_run(call, pid, LOAD_SYMBOLS "\n" CALL_STOP "\n")))
        return false;
    return !proc_has_open(pid, raw_path) ||
           call_fail(call, "heaptrack did not stop in process %d", pid);
}

char *heaptrack_note_stop(struct call *call, pid_t pid)
{
    const char *const argv[] = {
        DEBUGGER_ARGV, "--batch", "-p", call_printf(call, "%d", pid), "-ex", LOAD_SYMBOLS,
        "-ex",         CALL_STOP, NULL,
    };

    return scratch_note_undo(argv, debugger_env);
}

bool heaptrack_interpret(struct call *call, const char *raw_path, const char *data_path)
{
    struct heaptrack heaptrack;

    if (!heaptrack_find(call, &heaptrack))
        return false;
    const char *const argv[] = {heaptrack.interpreter, NULL};
    const int raw = open(raw_path, O_RDONLY | O_CLOEXEC);

    if (raw < 0)
        return call_fail(call, "cannot read %s: %m", raw_path);
    const bool done = run_helper_into(
        call, (struct command){.argv = argv, .env = debugger_env, .stdin_fd = raw}, data_path);

    close(raw);
    return done;
}
