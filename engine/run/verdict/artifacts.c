#include "engine/run/verdict/artifacts.h"

#include "engine/base/lines.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READABLE_BYTES = 80
};

const char *artifacts_folder(const char *root, struct outcome *outcome)
{
    const char *name = outcome->test_case.name;
    char readable[READABLE_BYTES + 1];
    size_t length = 0;

    for (const char *at = name; *at && length < READABLE_BYTES; at++) {
        if (isalnum((unsigned char)*at) || *at == '_')
            readable[length++] = *at;
        else if (length && readable[length - 1] != '-')
            readable[length++] = '-';
    }
    length -= length && readable[length - 1] == '-';
    return arena_printf(&outcome->arena, "%s/%.*s.%016" PRIx64, root, (int)length, readable,
                        seed_mix(0, name));
}

static void save_output(const char *folder, const char *path, const struct outcome *outcome)
{
    mkdir(folder, 0777);
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

    if (fd < 0 || !write_all(fd, buffer_text(&outcome->output), outcome->output.length))
        fprintf(stderr, "rdmaspec: cannot write %s: %s\n", path, strerror(errno));
    if (fd >= 0)
        close(fd);
}

void artifacts_collect(const char *folder, struct outcome *outcome)
{
    const char *output_path = arena_printf(&outcome->arena, "%s/output.txt", folder);
    struct dirent **entries = NULL;

    if (outcome->failure_count)
        save_output(folder, output_path, outcome);
    else if (unlink(output_path) == 0)
        rmdir(folder);
    const int count = scandir(folder, &entries, NULL, alphasort);

    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            ARENA_APPEND(&outcome->arena, outcome->artifacts.items, outcome->artifacts.count,
                         arena_printf(&outcome->arena, "%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
}
