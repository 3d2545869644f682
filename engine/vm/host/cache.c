#include "engine/vm/host/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define SNAPSHOT_PREFIX "snapshot-"

enum {
    UNUSED_SNAPSHOT_LIFE_S = 24 * 60 * 60
};

/* An empty file for each host, since hosts may share a home folder. It serves every kernel. */
static char *verdict_path(const struct machine_plan *plan, enum kvm_verdict verdict)
{
    struct utsname host = {0};

    uname(&host);
    return xasprintf("%s/../kvm-%s-%016" PRIx64, plan->image.folder,
                     verdict == KVM_WORKS ? "works" : "useless",
                     digest_add(0, &host, sizeof(host)));
}

static bool is_noted(const struct machine_plan *plan, enum kvm_verdict verdict)
{
    char *path = verdict_path(plan, verdict);
    const bool noted = access(path, F_OK) == 0;

    free(path);
    return noted;
}

enum kvm_verdict cache_kvm(const struct machine_plan *plan)
{
    if (access("/dev/kvm", R_OK | W_OK) != 0 || is_noted(plan, KVM_USELESS))
        return KVM_USELESS;
    /* Two machines cannot race for one socket. */
    if (plan->settings.link && !is_noted(plan, KVM_WORKS))
        return KVM_USELESS;
    return is_noted(plan, KVM_WORKS) ? KVM_WORKS : KVM_UNTRIED;
}

void cache_note_kvm(const struct machine_plan *plan, enum kvm_verdict verdict)
{
    char *path = verdict_path(plan, verdict);

    mknod(path, S_IFREG | 0644, 0);
    free(path);
}

static char *snapshot_path(const struct machine_plan *plan)
{
    return xasprintf("%s/" SNAPSHOT_PREFIX "%016" PRIx64, plan->image.folder, qemu_digest(plan));
}

int cache_open_snapshot(const struct machine_plan *plan)
{
    char *path = snapshot_path(plan);
    const int snapshot = open(path, O_RDONLY | O_CLOEXEC);

    if (snapshot >= 0)
        futimens(snapshot, NULL);
    free(path);
    return snapshot;
}

static void remove_unused_snapshots(const char *path)
{
    DIR *folder = opendir(path);
    struct stat status;

    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strncmp(entry->d_name, SNAPSHOT_PREFIX, strlen(SNAPSHOT_PREFIX)) == 0 &&
            fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 &&
            status.st_mtime < time(NULL) - UNUSED_SNAPSHOT_LIFE_S)
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

/* The file has no name until it is complete. */
bool cache_save_snapshot(const struct machine_plan *plan, struct machine *machine)
{
    const int file = open(plan->image.folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0644);

    if (file < 0)
        return false;
    if (machine_save(machine, file)) {
        char *unnamed = xasprintf("/proc/self/fd/%d", file);
        char *path = snapshot_path(plan);

        remove_unused_snapshots(plan->image.folder);
        unlink(path);
        linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
        free(unnamed);
        free(path);
    }
    close(file);
    return true;
}
