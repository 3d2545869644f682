#include "engine/base/program.h"

#include "engine/base/alloc.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_program(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *find_program(const char *name, const char *search_path)
{
    if (strchr(name, '/'))
        return is_program(name) ? xstrdup(name) : NULL;
    const char *folder = search_path ? search_path : getenv("PATH");

    while (folder) {
        const size_t length = strcspn(folder, ":");
        char *path = xasprintf("%.*s%s/%s", (int)length, folder, length ? "" : ".", name);

        if (is_program(path))
            return path;
        free(path);
        folder = folder[length] ? folder + length + 1 : NULL;
    }
    return NULL;
}

char *own_path(void)
{
    char *path = realpath("/proc/self/exe", NULL);

    return path ? path : xstrdup("/usr/bin/rdmaspec");
}

char *libexec_path(const char *name)
{
    static const char *const places[] = {"libexec", "../libexec/rdmaspec", "."};
    char *folder = own_path();
    char *found = NULL;

    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < ARRAY_SIZE(places) && !found; i++) {
        char *path = xasprintf("%s/%s/%s", folder, places[i], name);

        found = realpath(path, NULL);
        free(path);
    }
    free(folder);
    return found;
}
