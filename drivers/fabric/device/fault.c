/* fi_getinfo turns every provider's error into FI_ENODATA. Only its log has the true one. */
#include "drivers/fabric/device/fault.h"

#include "drivers/fabric/common/rows.h"
#include "drivers/sdk/base.h"

#include <rdma/fi_errno.h>
#include <rdma/fi_ext.h>
#include <stdio.h>
#include <string.h>

#define SILENT_SIGNATURE(function, returns, ...)                                                   \
    SIGNATURE(function, returns, PARAMETERS(__VA_ARGS__), .quiet = QUIET_ALWAYS)

static SILENT_SIGNATURE(fi_import_log, RETURNS_NEGATIVE_ERRNO, HEX(version), HEX(flags),
                        POINTER(log_fid));
static SILENT_SIGNATURE(fi_close, RETURNS_NEGATIVE_ERRNO, POINTER(fid));
static SILENT_SIGNATURE(fi_getinfo, RETURNS_NEGATIVE_ERRNO, HEX(version), POINTER(node),
                        POINTER(service), HEX(flags), POINTER(hints), POINTER(info));
static SILENT_SIGNATURE(fi_dupinfo, RETURNS_POINTER, POINTER(info));
static SILENT_SIGNATURE(fi_freeinfo, RETURNS_NOTHING, POINTER(info));

/* The log's functions get no context. A provider's own thread may log too, and is not heard. */
static _Thread_local struct hearing {
    char warning[256]; /* the latest since a provider last answered */
    char fault[512];
} * hearing;

/* FI_EINVAL is from one that runs only when it is configured, as lnx does. */
static bool means_absence(int error)
{
    return error == FI_ENODATA || error == FI_ENODEV || error == FI_ENOSYS ||
           error == FI_EOPNOTSUPP || error == FI_EINVAL;
}

static int is_wanted(const struct fi_provider *provider, enum fi_log_level level,
                     enum fi_log_subsys subsystem, uint64_t flags)
{
    (void)provider, (void)flags;
    return hearing && (level == FI_LOG_WARN || (level == FI_LOG_INFO && subsystem == FI_LOG_CORE));
}

static void hear(const struct fi_provider *provider, enum fi_log_level level,
                 enum fi_log_subsys subsystem, const char *function, int line, const char *message)
{
    char name[64];
    char text[128];
    int error;
    (void)provider, (void)subsystem, (void)function, (void)line;
    if (!hearing || *hearing->fault)
        return;
    if (sscanf(message, "fi_getinfo: provider %63s returned -%9d (%127[^)]", name, &error, text) !=
        3) {
        if (level == FI_LOG_WARN)
            snprintf(hearing->warning, sizeof(hearing->warning), "%.*s",
                     (int)strcspn(message, "\n"), message);
        return;
    }
    if (!means_absence(error))
        snprintf(hearing->fault, sizeof(hearing->fault), "provider %s cannot be opened: %s%s%s",
                 name, text, *hearing->warning ? ": " : "", hearing->warning);
    *hearing->warning = '\0';
}

/* Gives whether it offers anything. */
static bool ask(const char *provider, uint32_t version)
{
    struct fi_info *hints = LIBRARY(fi_dupinfo, NULL);
    struct fi_info *offers = NULL;
    if (!hints)
        return false;
    hints->mode = ~UINT64_C(0);
    hints->domain_attr->mr_mode = ~(MR_BASIC | MR_SCALABLE);
    hints->fabric_attr->prov_name = xstrdup(provider);
    const int code = LIBRARY(fi_getinfo, version, NULL, NULL, 0, hints, &offers);
    LIBRARY_VOID(fi_freeinfo, hints);
    if (code == 0)
        LIBRARY_VOID(fi_freeinfo, offers);
    return code == 0;
}

char *provider_fault(const char *provider, uint32_t version)
{
    static struct fi_ops_log functions = {.enabled = is_wanted, .log = hear};
    static struct fid_logging log = {.ops = &functions};
    struct hearing heard = {0};
    if (LIBRARY(fi_import_log, version, 0, &log) != 0)
        return NULL;
    hearing = &heard;
    const bool answers = ask(provider, version);
    hearing = NULL;
    LIBRARY(fi_close, &log.fid);
    return !answers && *heard.fault ? xstrdup(heard.fault) : NULL;
}
