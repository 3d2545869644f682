/* Shows the devices under /sys/class/infiniband to glob, and their counters as text to fopen. */
#include "t/devices/efa/library/link.h"

#include <dlfcn.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum {
    LONGEST_NUMBER = 32
};

static bool starts_with(const char *text, const char *start)
{
    return text && start && strncmp(text, start, strlen(start)) == 0;
}

EXPORTED int glob(const char *pattern, int flags, int (*errfunc)(const char *, int), glob_t *pglob)
{
    char *sysfs = starts_with(pattern, "/sys/class/infiniband/") ? link_sysfs() : NULL;
    char *moved = NULL;
    if (sysfs && asprintf(&moved, "%s%s", sysfs, pattern + strlen("/sys")) < 0)
        moved = NULL;
    const int result = NEXT(glob)(moved ? moved : pattern, flags, errfunc, pglob);
    free(moved);
    free(sysfs);
    return result;
}

/* Closes the counter's own file. */
static FILE *as_text(FILE *counter)
{
    void *value = mmap(NULL, sizeof(uint64_t), PROT_READ, MAP_SHARED, fileno(counter), 0);
    fclose(counter);
    if (value == MAP_FAILED)
        return NULL;
    FILE *text = fmemopen(NULL, LONGEST_NUMBER, "w+");
    if (text) {
        fprintf(text, "%" PRIu64 "\n", atomic_load((_Atomic uint64_t *)value));
        fseek(text, 0, SEEK_SET);
    }
    munmap(value, sizeof(uint64_t));
    return text;
}

EXPORTED FILE *fopen(const char *filename, const char *modes)
{
    FILE *file = NEXT(fopen)(filename, modes);
    return file && starts_with(filename, getenv(FOLDER_VARIABLE)) &&
                   strstr(filename, "/hw_counters/")
               ? as_text(file)
               : file;
}
