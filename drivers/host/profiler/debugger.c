#include "drivers/host/profiler/debugger.h"

#include "drivers/agent/system/scratch.h"
#include "drivers/host/programs/child.h"
#include "drivers/host/programs/proc.h"
#include "drivers/sdk/wait.h"
#include "engine/base/lines.h"
#include "engine/base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#define DONE_MARK "rdmaspec: done"

enum {
    MOST_ATTACHES = 40
};

struct debugger {
    struct child gdb;
    int input;
};

const char *const debugger_env[] = {"DEBUGINFOD_URLS=", "LC_ALL=C", NULL};

static bool has_amx(void)
{
#ifdef __x86_64__
    const unsigned int amx_tile = 1U << 24;
    unsigned int eax, ebx, ecx, edx;

    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && edx & amx_tile;
#else
    return false;
#endif
}

/*
 * With AMX, gdb before 14 cannot write a process's extended registers, and so can make no call. A
 * description without them has it keep those of SSE, and at a system call no others are in use.
 */
const char *debugger_register_command(void)
{
    static const char description[] =
        "<target><architecture>i386:x86-64</architecture><osabi>GNU/Linux</osabi></target>";
    static char *command;
    char *folder = !command && has_amx() ? scratch_new_folder() : NULL;

    if (folder) {
        char *path = xasprintf("%s/registers.xml", folder);
        const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

        if (fd >= 0 && write_all(fd, description, strlen(description)))
            command = xasprintf("set tdesc filename %s", path);
        if (fd >= 0)
            close(fd);
        free(path);
        free(folder);
    }
    return command ? command : "unset tdesc filename";
}

const char *debugger_string(struct call *call, const char *text)
{
    const char *literal = "";

    for (; *text; text++)
        literal = call_printf(call, "%s\\%03o", literal, (unsigned char)*text);
    return call_printf(call, "\"%s\"", literal);
}

/* Returns once gdb has carried them out. */
static bool send_commands(struct call *call, struct debugger *debugger, const char *commands)
{
    const char *text = call_printf(call, "%secho \\n" DONE_MARK "\\n\n", commands);

    send(debugger->input, text, strlen(text), MSG_NOSIGNAL);
    do {
        for (const char *line; (line = child_next_line(call, &debugger->gdb));) {
            if (strcmp(line, DONE_MARK) == 0)
                return true;
        }
    } while (!debugger->gdb.ended && child_wait_turn(call, WAIT_FOREVER));
    return call_fail(call, "gdb %s", child_fate(call, &debugger->gdb));
}

static long stopped_in_system_call(pid_t pid)
{
    struct buffer text = {0};
    const long number =
        proc_read(pid, "syscall", &text) ? strtol(buffer_text(&text), NULL, 10) : SYS_read;

    buffer_free(&text);
    return number;
}

/*
 * A call into a process that was stopped inside malloc, the loader or heaptrack corrupts it or
 * deadlocks. In a system call that none of them makes, it is in none of them.
 */
static bool is_safe_to_call(pid_t pid)
{
    static const long unsafe[] = {-1,          SYS_brk,      SYS_mmap,  SYS_munmap, SYS_mremap,
                                  SYS_madvise, SYS_mprotect, SYS_write, SYS_openat};
    const long number = stopped_in_system_call(pid);

    for (size_t i = 0; i < ARRAY_SIZE(unsafe); i++) {
        if (number == unsafe[i])
            return false;
    }
    return true;
}

static bool is_traced_by(pid_t pid, pid_t tracer)
{
    struct buffer status = {0};
    char row[32];

    snprintf(row, sizeof(row), "\nTracerPid:\t%d\n", tracer);
    const bool traced = proc_read(pid, "status", &status) && strstr(buffer_text(&status), row);

    buffer_free(&status);
    return traced;
}

static bool attach(struct call *call, struct debugger *debugger, pid_t pid)
{
    if (!send_commands(call, debugger, call_printf(call, "attach %d\n", pid)))
        return false;
    if (is_traced_by(pid, debugger->gdb.pid))
        return true;
    if (!proc_is_alive(pid))
        return call_errno(call, ESRCH, "process %d", pid);
    if (strstr(buffer_text(&debugger->gdb.err.text), "ptrace: Operation not permitted"))
        return call_unsupported(call, EPERM, "ptrace is not allowed on process %d", pid);
    return call_fail(call, "gdb could not attach to process %d", pid);
}

/* A process that never makes a system call is taken wherever it is. */
static bool attach_safely(struct call *call, struct debugger *debugger, pid_t pid)
{
    for (int tries = 1; attach(call, debugger, pid); tries++) {
        if (is_safe_to_call(pid) || tries == MOST_ATTACHES)
            return true;
        if (!send_commands(call, debugger, "detach\n"))
            break;
        child_wait_turn(call, WAIT_FOREVER);
    }
    return false;
}

static bool start_gdb(struct call *call, struct debugger *debugger)
{
    const char *const argv[] = {DEBUGGER_ARGV, "-iex", "set prompt", NULL};
    char *path = find_program(argv[0], NULL);
    const bool installed = path != NULL;
    int ends[2];

    free(path);
    if (!installed)
        return call_errno(call, ENOENT, "gdb, which heaptrack needs, is not installed");
    /* A socket, so that writing to a gdb that has died raises no SIGPIPE. */
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return call_fail(call, "socketpair: %m");
    const struct command command = {
        .argv = argv, .env = debugger_env, .stdin_fd = ends[0], .quiet = true};
    const bool started = child_start(call, &debugger->gdb, &command);

    close(ends[0]);
    debugger->input = ends[1];
    if (!started)
        close(debugger->input);
    return started;
}

bool debugger_run(struct call *call, pid_t pid, const char *commands)
{
    /* The process's own signals must not interrupt a call. */
    static const char settings[] = "set language c\nset confirm off\n"
                                   "handle all nostop noprint pass\n";
    struct debugger debugger = {0};

    if (!start_gdb(call, &debugger))
        return false;
    const bool done = send_commands(call, &debugger, settings) &&
                      attach_safely(call, &debugger, pid) &&
                      send_commands(call, &debugger, call_printf(call, "%sdetach\n", commands));

    close(debugger.input);
    if (done)
        child_wait(call, &debugger.gdb, WAIT_FOREVER);
    child_close(&debugger.gdb);
    return done;
}
