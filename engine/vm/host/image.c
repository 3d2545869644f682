#include "engine/vm/host/image.h"

#include "engine/base/lines.h"
#include "engine/base/process.h"
#include "engine/base/program.h"
#include "engine/vm/host/environment.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

uint64_t digest_add(uint64_t digest, const void *bytes, size_t length)
{
    const uint64_t fnv_prime = 0x100000001b3;

    for (size_t i = 0; i < length; i++)
        digest = (digest ^ ((const unsigned char *)bytes)[i]) * fnv_prime + 1;
    return digest;
}

/* Closes the descriptor. */
static bool read_to_end(int fd, struct buffer *bytes)
{
    char chunk[64 * 1024];
    ssize_t length;

    if (fd < 0)
        return false;
    while ((length = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0)
        buffer_add(bytes, chunk, length);
    close(fd);
    return length == 0;
}

/* Gives what the script prints: the folder, or else the problem. */
static bool run_script(const char *const *argv, struct buffer *line)
{
    int output[2];
    int status = -1;

    if (pipe2(output, O_CLOEXEC) != 0)
        return false;
    const pid_t pid = process_start(&(struct process){.argv = argv,
                                                      .env = WITHOUT_PRELOAD,
                                                      .fds = {0, output[1], STDERR_FILENO},
                                                      .distance = PROCESS_IN_OUR_GROUP,
                                                      .orphan_signal = SIGTERM});

    close(output[1]);
    read_to_end(output[0], line);
    if (line->length > 0)
        buffer_truncate(line, line->length - 1);
    return pid > 0 && TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && status == 0;
}

static char *prepare_kernel(const char *script, const struct guest_settings *settings,
                            char **problem)
{
    const char *argv[5] = {script};
    size_t count = 1;
    struct buffer line = {0};

    if (settings->siw)
        argv[count++] = "--siw";
    if (settings->setup)
        argv[count++] = "--loadable";
    argv[count] = settings->kernel;
    if (run_script(argv, &line))
        return buffer_take(&line);
    if (line.length == 0)
        buffer_printf(&line, "cannot prepare the kernel %s", settings->kernel);
    *problem = buffer_take(&line);
    return NULL;
}

static void pad_to_word(struct buffer *archive)
{
    while (archive->length % 4 != 0)
        buffer_putc(archive, '\0');
}

/* One member of a "newc" cpio archive. The kernel unpacks archives that follow one another. */
static void add_member(struct buffer *archive, const char *name, mode_t type,
                       const struct buffer *content)
{
    const size_t name_size = strlen(name) + 1;
    const size_t header[13] = {
        [1] = type | 0755, [4] = 1 /* link */, [6] = content->length, [11] = name_size};

    buffer_puts(archive, "070701");
    for (size_t i = 0; i < ARRAY_SIZE(header); i++)
        buffer_printf(archive, "%08zx", header[i]);
    buffer_add(archive, name, name_size);
    pad_to_word(archive);
    buffer_add(archive, buffer_text(content), content->length);
    pad_to_word(archive);
}

static bool add_program(struct buffer *archive, const char *name, const char *path)
{
    struct buffer program = {0};
    const bool is_read = read_to_end(open(path, O_RDONLY | O_CLOEXEC), &program);

    if (is_read)
        add_member(archive, name, S_IFREG, &program);
    buffer_free(&program);
    return is_read;
}

/* The host's own loader says where the library is. */
static bool add_library(struct buffer *archive, const char *soname)
{
    void *library = dlopen(soname, RTLD_LAZY);
    struct link_map *map;

    if (!library)
        return false;
    char *name = xasprintf("lib64/%s", soname);
    const bool added =
        dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && add_program(archive, name, map->l_name);

    free(name);
    dlclose(library);
    return added;
}

/* Debian has no static libmnl, so the first process needs libraries. Gives what is missing, or
 * NULL. */
static const char *add_init(struct buffer *archive, const char *path)
{
    static const char *const libraries[] = {"ld-linux-x86-64.so.2", "libc.so.6", "libmnl.so.0"};

    add_member(archive, "lib64", S_IFDIR, &(struct buffer){0});
    for (size_t i = 0; i < ARRAY_SIZE(libraries); i++) {
        if (!add_library(archive, libraries[i]))
            return libraries[i];
    }
    return add_program(archive, "init", path) ? NULL : path;
}

static int open_cached(const struct image *image, const char *name)
{
    char *path = xasprintf("%s/%s", image->folder, name);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);

    free(path);
    return fd;
}

static bool load(struct image *image, const struct buffer *init)
{
    struct buffer archive = {0};
    bool loaded = (image->kernel = open_cached(image, "kernel")) >= 0 &&
                  read_to_end(open_cached(image, "modules.cpio"), &archive);

    if (loaded) {
        buffer_add(&archive, init->bytes, init->length);
        image->init_digest = digest_add(0, init->bytes, init->length);
        image->initramfs = memfd_create("initramfs", MFD_CLOEXEC);
        loaded = write_all(image->initramfs, archive.bytes, archive.length);
    }
    buffer_free(&archive);
    return loaded;
}

static bool assemble(struct image *image, const char *init_path, char **problem)
{
    struct buffer init = {0};
    const char *missing = add_init(&init, init_path);
    const bool loaded = !missing && load(image, &init);

    if (missing)
        *problem = xasprintf("cannot read %s, which the guest's first process needs", missing);
    else if (!loaded)
        *problem = xasprintf("cannot load the guest from %s: %s; remove that folder", image->folder,
                             strerror(errno));
    buffer_free(&init);
    return loaded;
}

bool image_open(struct image *image, const struct guest_settings *settings, char **problem)
{
    char *script = libexec_path("rdmaspec-prepare-kernel");
    char *init = libexec_path("rdmaspec-guest-init");
    bool opened = false;

    *image = (struct image){.kernel = -1, .initramfs = -1};
    if (!script || !init) {
        *problem = xstrdup("this rdmaspec was built without the guest, which needs x86-64");
    } else if ((image->folder = prepare_kernel(script, settings, problem))) {
        opened = assemble(image, init, problem);
    }
    free(script);
    free(init);
    return opened;
}

void image_close(struct image *image)
{
    if (image->kernel >= 0)
        close(image->kernel);
    if (image->initramfs >= 0)
        close(image->initramfs);
    free(image->folder);
}
