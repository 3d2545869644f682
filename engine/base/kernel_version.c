#include "engine/base/kernel_version.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

static int number_length(const char *text)
{
    return (int)strspn(text, "0123456789.");
}

/* Debian 12 calls every 6.1 kernel 6.1.0, and names the package's version in `uname -v`. */
static const char *stable_release(const struct utsname *system)
{
    static const char vendor[] = " Debian ";
    const char *package = strstr(system->version, vendor);
    const int length = number_length(system->release);

    if (!package || length < 2 || strncmp(system->release + length - 2, ".0", 2) != 0)
        return NULL;
    package += strlen(vendor);
    return strncmp(package, system->release, length - 1) == 0 ? package : NULL;
}

struct kernel_version kernel_version(void)
{
    struct kernel_version version;
    struct utsname system = {0};

    uname(&system);

    const char *stable = stable_release(&system);
    if (stable)
        snprintf(version.text, sizeof(version.text), "%.*s (%s)", number_length(stable), stable,
                 system.release);
    else
        snprintf(version.text, sizeof(version.text), "%s", system.release);
    return version;
}
