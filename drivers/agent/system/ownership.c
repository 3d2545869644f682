#include "drivers/agent/system/ownership.h"

#include "engine/base/alloc.h"
#include "engine/base/lines.h"
#include "engine/base/serial_lock.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define OWNER_FILE ".owner"

/* Frees the text. */
static void add_text(json_object *place, const char *key, char *text)
{
    json_set_text(place, key, text ? text : "");
    free(text);
}

static json_object *describe_place(void)
{
    json_object *place = json_object_new_object();
    struct utsname system = {0};

    uname(&system);
    json_set_text(place, "host", system.nodename);
    add_text(place, "boot", boot_identity());
    add_text(place, "root", file_identity("/"));
    add_text(place, "processes", file_identity("/proc/self/ns/pid"));
    add_text(place, "network", file_identity("/proc/self/ns/net"));
    add_text(place, "folder", getcwd(NULL, 0));
    return place;
}

/* The file is empty until it is locked, so nobody takes it for abandoned meanwhile. */
int ownership_claim(const char *scratch)
{
    char *path = xasprintf("%s/" OWNER_FILE, scratch);
    const int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd >= 0 && flock(fd, LOCK_EX) == 0) {
        json_object *place = describe_place();

        write_json_line(fd, place);
        json_object_put(place);
    }
    free(path);
    return fd;
}

static bool is_private(int fd)
{
    struct stat status;

    return fd >= 0 && fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH)) && status.st_nlink > 0;
}

/* -1 if it is not this user's alone, or if somebody has the lock. */
static int lock_owner_file(const char *scratch)
{
    const int folder = open(scratch, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    int fd = is_private(folder)
                 ? openat(folder, OWNER_FILE, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                 : -1;

    if (fd >= 0 && (flock(fd, LOCK_EX | LOCK_NB) < 0 || !is_private(fd))) {
        close(fd);
        fd = -1;
    }
    if (folder >= 0)
        close(folder);
    return fd;
}

static bool agree(const json_object *one, const json_object *other, const char *key)
{
    return json_text_at(one, key) && strcmp(json_text_at(one, key), json_text_at(other, key)) == 0;
}

/* Anywhere but on a disk of its own, another kernel's lock may just be out of sight. */
static bool predates_boot(int fd)
{
    struct statfs disk;
    struct sysinfo system;
    struct stat status;

    return fstatfs(fd, &disk) == 0 &&
           (disk.f_type == EXT4_SUPER_MAGIC || disk.f_type == XFS_SUPER_MAGIC ||
            disk.f_type == BTRFS_SUPER_MAGIC) &&
           fstat(fd, &status) == 0 && sysinfo(&system) == 0 &&
           status.st_mtime < time(NULL) - system.uptime;
}

bool ownership_take_over(const char *scratch, struct abandoned *abandoned)
{
    const int fd = lock_owner_file(scratch);

    if (fd < 0)
        return false;
    json_object *there = json_object_from_fd(fd), *here = describe_place();
    const char *folder = json_text_at(there, "folder");

    *abandoned = (struct abandoned){
        fd, agree(there, here, "host") && !agree(there, here, "boot") && predates_boot(fd),
        agree(there, here, "network"), xstrdup(folder ? folder : "")};
    const bool is_ours =
        abandoned->before_boot || (agree(there, here, "root") && agree(there, here, "processes"));

    json_object_put(there);
    json_object_put(here);
    if (!is_ours)
        ownership_give_up(abandoned);
    return is_ours;
}

void ownership_give_up(struct abandoned *abandoned)
{
    close(abandoned->lock_fd);
    free(abandoned->folder);
}
