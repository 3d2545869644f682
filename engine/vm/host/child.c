#include "engine/vm/host/child.h"

#include "engine/base/alloc.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static char **environment_without_preload(void)
{
    size_t count = 0;

    while (environ[count])
        count++;
    char **variables = xcalloc(count + 1, sizeof(*variables));

    for (size_t i = 0, kept = 0; i < count; i++)
        if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
            variables[kept++] = environ[i];
    return variables;
}

/* Other threads may hold locks, so this makes only system calls. */
static _Noreturn void become(const struct child *child, char *const *variables, pid_t parent)
{
    sigset_t none;

    prctl(PR_SET_PDEATHSIG, child->orphan_signal);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    if (child->own_group)
        setpgid(0, 0);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(child->output, STDOUT_FILENO);
    dup2(child->errors, STDERR_FILENO);
    for (size_t i = 0; i < child->kept_count; i++)
        fcntl(child->kept[i], F_SETFD, 0);
    execve(child->argv[0], child->argv, variables);
    _exit(EXIT_FAILURE);
}

pid_t child_start(const struct child *child)
{
    char **variables = environment_without_preload();
    const pid_t parent = getpid();
    const pid_t pid = fork();

    if (pid == 0)
        become(child, variables, parent);
    free(variables);
    return pid;
}
