/* efa-stand-in runs a command whose verbs devices are stand-ins for EFA, and is those devices. */
#include "engine/base/alloc.h"
#include "t/devices/efa/device/server.h"
#include "t/devices/efa/device/sysfs.h"

#include <err.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2,
    EXIT_CANNOT_RUN = 127,
    EXIT_SIGNALLED = 128,
    OPEN_FOLDERS = 16,
};

static char *folder;

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    if (nftw(folder, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0)
        warn("cannot remove %s", folder);
}

static void make_folder(void)
{
    const char *temporary = getenv("TMPDIR");
    folder =
        xasprintf("%s/efa-stand-in-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
    if (!mkdtemp(folder))
        err(EXIT_FAILURE, "%s", folder);
    atexit(remove_folder);
}

/* It lies beside the program. It goes last, so that other preloads can wrap its functions. */
static void preload_library(void)
{
    char *program = realpath("/proc/self/exe", NULL);
    const char *others = getenv("LD_PRELOAD");
    char *library = xasprintf("%s.so", program ? program : "efa-stand-in");
    char *all = xasprintf("%s%s%s", others ? others : "", others ? ":" : "", library);
    if (access(library, R_OK) != 0)
        err(EXIT_FAILURE, "%s", library);
    setenv("LD_PRELOAD", all, true);
    free(all);
    free(library);
    free(program);
}

static pid_t start(char *const *command, const sigset_t *mask)
{
    const pid_t child = fork();
    if (child < 0)
        err(EXIT_FAILURE, "fork");
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(command[0], command);
    warn("%s", command[0]);
    _exit(EXIT_CANNOT_RUN);
}

/* The devices outlast the command, which needs them to clean up after a signal. */
static int serve_command(char *const *command)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t handled;
    sigset_t original;
    sigemptyset(&handled);
    for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++)
        sigaddset(&handled, numbers[i]);
    sigprocmask(SIG_BLOCK, &handled, &original);
    const int signals = signalfd(-1, &handled, SFD_CLOEXEC);
    if (signals < 0)
        err(EXIT_FAILURE, "signalfd");
    const pid_t child = start(command, &original);
    signal(SIGPIPE, SIG_IGN);

    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        struct signalfd_siginfo caught;
        server_run(signals);
        /* What a terminal sends has reached the command already. */
        if (read(signals, &caught, sizeof(caught)) > 0 && caught.ssi_signo != SIGCHLD &&
            caught.ssi_code != SI_KERNEL)
            kill(child, (int)caught.ssi_signo);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
}

int main(int argc, char **argv)
{
    unsigned long model = MODEL_WRITES;
    char *rest = NULL;
    char **command = argv + 1;
    if (argc > 2 && strcmp(argv[1], "--model") == 0) {
        model = strtoul(argv[2], &rest, 16);
        command += 2;
    }
    if (!*command || **command == '-' || (rest && *rest) || model < MODEL_SENDS ||
        model > MODEL_WRITES) {
        fputs("usage: efa-stand-in [--model efa0|efa1|efa2] COMMAND [ARGUMENT...]\n", stderr);
        return EXIT_USAGE;
    }
    preload_library();
    make_folder();
    sysfs_create(folder);
    server_open(folder, model);
    setenv(FOLDER_VARIABLE, folder, true);
    setenv("SYSFS_PATH", folder, true);
    return serve_command(command);
}
