#include "drivers/agent/system/scratch.h"

#include "drivers/agent/system/children.h"
#include "engine/base/clock.h"
#include "engine/base/lines.h"
#include "engine/base/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCRATCH_PREFIX "rdmaspec-"
#define UNDO_PREFIX "undo-"
#define PROCESS_LIST ".processes"

static const int64_t UNDO_PATIENCE = 10 * NS_PER_S;

static const char *own_scratch = "";

static char *make_folder(const char *parent, const char *prefix)
{
    char *template = xasprintf("%s/%sXXXXXX", parent, prefix);

    if (mkdtemp(template))
        return template;
    free(template);
    return NULL;
}

const char *scratch_parent(void)
{
    const char *parent = getenv("TMPDIR");

    return parent && *parent ? parent : "/tmp";
}

char *scratch_create(void)
{
    char *parent = realpath(scratch_parent(), NULL);
    char *path = parent ? make_folder(parent, SCRATCH_PREFIX) : NULL;

    free(parent);
    return path;
}

bool scratch_is_named_so(const char *name)
{
    return strncmp(name, SCRATCH_PREFIX, strlen(SCRATCH_PREFIX)) == 0 &&
           strlen(name) == strlen(SCRATCH_PREFIX "XXXXXX");
}

void scratch_use(const char *scratch)
{
    own_scratch = scratch;
    scratch_note_process(getpid());
}

void scratch_note_process(pid_t pid)
{
    char *path = xasprintf("%s/" PROCESS_LIST, own_scratch);
    const int fd = *own_scratch ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600) : -1;

    if (fd >= 0) {
        write_all(fd, &pid, sizeof(pid));
        close(fd);
    }
    free(path);
}

void scratch_each_process(const char *scratch, void (*visit)(pid_t pid))
{
    char *path = xasprintf("%s/" PROCESS_LIST, scratch);
    FILE *list = fopen(path, "re");

    for (pid_t pid; list && fread(&pid, sizeof(pid), 1, list) == 1;)
        visit(pid);
    if (list)
        fclose(list);
    free(path);
}

char *scratch_new_folder(void)
{
    return make_folder(own_scratch, "");
}

static void add_texts(json_object *command, const char *key, const char *const *texts)
{
    json_object *list = json_object_new_array();

    for (; *texts; texts++)
        json_object_array_add(list, json_object_new_string(*texts));
    json_object_object_add(command, key, list);
}

char *scratch_note_undo(const char *const *argv, const char *const *env)
{
    static unsigned long serial;
    char *path = xasprintf("%s/" UNDO_PREFIX "%020lu", own_scratch, serial++);
    json_object *command = json_object_new_object();

    add_texts(command, "argv", argv);
    add_texts(command, "env", env);
    const int error = json_object_to_file(path, command) == 0 ? 0 : errno;

    json_object_put(command);
    if (!error)
        return path;
    free(path);
    errno = error;
    return NULL;
}

static const char **texts_at(struct arena *arena, const json_object *command, const char *key)
{
    const json_object *list = json_object_object_get(command, key);
    const size_t count = list ? json_object_array_length(list) : 0;
    const char **texts = arena_alloc(arena, count + 1, sizeof(*texts));

    for (size_t i = 0; i < count; i++)
        texts[i] = json_object_get_string(json_object_array_get_idx(list, i));
    return texts;
}

static void run_to_its_end(const struct process *options, int output_fd)
{
    const int64_t deadline = clock_now() + UNDO_PATIENCE;
    const pid_t pid = process_start(options);
    int status = -1;

    while (pid > 0 && children_reap(pid, &status) == 0 && clock_now() < deadline)
        usleep(1000);
    if (status != 0)
        dprintf(output_fd, "rdmaspec: the undo command %s failed\n", options->argv[0]);
    children_end_all(false);
}

static void run_undo(const char *scratch, const char *name, int output_fd)
{
    struct arena arena = {0};
    const char *path = arena_printf(&arena, "%s/%s", scratch, name);
    json_object *command = json_object_from_file(path);
    const struct process options = {
        .orphan_signal = SIGKILL,
        .argv = texts_at(&arena, command, "argv"),
        .env = texts_at(&arena, command, "env"),
        .fds = {[STDOUT_FILENO] = output_fd, [STDERR_FILENO] = output_fd},
    };

    if (options.argv[0])
        run_to_its_end(&options, output_fd);
    unlink(path);
    json_object_put(command);
    arena_free(&arena);
}

static int is_undo(const struct dirent *entry)
{
    return strncmp(entry->d_name, UNDO_PREFIX, strlen(UNDO_PREFIX)) == 0;
}

unsigned int scratch_count_undos(const char *scratch)
{
    DIR *folder = opendir(scratch);
    unsigned int count = 0;

    if (!folder)
        return 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += (unsigned int)is_undo(entry);
    closedir(folder);
    return count;
}

void scratch_run_undos(const char *scratch, int output_fd)
{
    struct dirent **entries = NULL;

    for (int i = scandir(scratch, &entries, is_undo, alphasort); i-- > 0;) {
        run_undo(scratch, entries[i]->d_name, output_fd);
        free(entries[i]);
    }
    free(entries);
}

static bool remove_at(int parent, const char *name, dev_t device);

static void empty_folder(int parent, const char *name, dev_t device)
{
    /* A spec may have taken the folder's permissions away. */
    fchmodat(parent, name, S_IRWXU, 0);
    const int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);

    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_at(fd, entry->d_name, device);
    }
    closedir(folder);
}

static bool remove_at(int parent, const char *name, dev_t device)
{
    struct stat status;

    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return errno == ENOENT;
    if (!S_ISDIR(status.st_mode))
        return unlinkat(parent, name, 0) == 0;
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0)
        return true;
    /* EBUSY is a mount point, which a bind mount's device would not give away. */
    if (errno == EBUSY || status.st_dev != device)
        return false;
    empty_folder(parent, name, device);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool remove_tree(const char *path)
{
    struct stat status;

    if (lstat(path, &status) < 0)
        return errno == ENOENT;
    return remove_at(AT_FDCWD, path, status.st_dev);
}
