/* The user's setup script, and the modules that it may load. */
#include "engine/vm/init/init.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    QUOTED_BYTES = 4096
};

/* The kernel starts its helper in the initramfs, which has no program but this one. */
void become_modprobe(char **argv)
{
    must(chroot(HOST_ROOT) == 0 && chdir("/") == 0, "enter the host's files");
    execvp("modprobe", argv);
    must(false, "run modprobe");
}

/* Inside the host's files, since their links are meant for that root. */
static void mount_modules(const char *folder)
{
    const int own_root = open("/", O_RDONLY | O_CLOEXEC);
    struct utsname kernel;

    must(uname(&kernel) == 0 && chroot(HOST_ROOT) == 0, "enter the host's files");
    char *place = xasprintf("/lib/modules/%s", kernel.release);

    bind_at(place, folder);
    free(place);
    must(fchdir(own_root) == 0 && chroot(".") == 0, "leave the host's files");
    close(own_root);
    must((mkdir("/sbin", 0755) == 0 || errno == EEXIST) && symlink("/init", MODPROBE) == 0,
         "make " MODPROBE);
}

static _Noreturn void report_failure(int status, int output)
{
    char tail[QUOTED_BYTES];
    const off_t start = MAX(lseek(output, 0, SEEK_END) - QUOTED_BYTES, 0);
    int length = (int)MAX(pread(output, tail, sizeof(tail), start), 0);

    while (length > 0 && tail[length - 1] == '\n')
        length--;
    if (WIFSIGNALED(status))
        dprintf(STDOUT_FILENO, "was ended by signal %d", WTERMSIG(status));
    else
        dprintf(STDOUT_FILENO, "exited with status %d", WEXITSTATUS(status));
    dprintf(STDOUT_FILENO, "%s%.*s", length ? ":\n" : "", length, tail);
    _exit(EXIT_FAILURE);
}

/* The script gets no part of the stream, which a daemon that it leaves would hold open. */
void set_up(const char *modules_folder, char **words)
{
    const int output = memfd_create("setup", MFD_CLOEXEC);
    int status = 0;

    mount_modules(modules_folder);
    signal(SIGCHLD, SIG_DFL);
    const pid_t script = fork();

    if (script == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        run(words);
    }
    must(script > 0 && waitpid(script, &status, 0) == script, "run it");
    if (status != 0)
        report_failure(status, output);
    await_links();
}
