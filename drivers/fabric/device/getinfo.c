#include "drivers/fabric/device/getinfo.h"

#include "drivers/fabric/common/session.h"
#include "drivers/fabric/device/fault.h"
#include "drivers/fabric/device/info.h"
#include "drivers/fabric/device/target.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct field args[] = {
    HINT_ROWS,
    F_TEXT("node", "A host name or address"),
    F_TEXT("service", "A port"),
    F_FLAGS("flags", getinfo_flags, "With source, node and service are the local address"),
    F_TEXT("version", "The interface version, such as 1.9; by default the newest"),
    F_TEXT("prov_name", "The provider; by default the target's"),
    F_TEXT("fabric_name", "The fabric; by default the target's"),
    F_TEXT("domain_name", "The domain; by default the target's"),
    F_BOOL("hints", "False passes no hints at all", .fallback = "true"),
    F_INTEGER("index", "Which of the provider's entries the results describe"),
    {0},
};

static const struct field results[] = {
    OFFER_ROWS,
    F_INTEGER("entries", "How many entries are the provider's"),
    F_TEXT("src_addr", "The local address, as NODE:SERVICE if it is a socket's; else empty"),
    F_TEXT("dest_addr", "The destination, in the same form"),
    {0},
};

static void put_address(struct record *result, const char *name, uint32_t format,
                        const void *address, size_t length)
{
    char node[INET6_ADDRSTRLEN + 32];
    char service[NI_MAXSERV];
    char text[sizeof(node) + sizeof(service)] = "";
    if (address && format >= FI_SOCKADDR && format <= FI_SOCKADDR_IN6 &&
        getnameinfo(address, length, node, sizeof(node), service, sizeof(service),
                    NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        snprintf(text, sizeof(text), "%s:%s", node, service);
    record_put_text(result, name, text);
}

static void describe(const struct fi_info *info, struct record *result)
{
    info_describe(info, result);
    put_address(result, "src_addr", info->addr_format, info->src_addr, info->src_addrlen);
    put_address(result, "dest_addr", info->addr_format, info->dest_addr, info->dest_addrlen);
}

static const char *text_or(const struct record *record, const char *name, const char *otherwise)
{
    return record_has(record, name) ? record_text(record, name) : otherwise;
}

static struct fi_info *make_hints(const struct record *given, const struct target *target)
{
    if (!record_bool(given, "hints"))
        return NULL;
    struct hints hints;
    hints_init(&hints);
    hints_read(&hints, given);
    struct fi_info *info = hints_to_info(&hints, text_or(given, "prov_name", target->provider));
    const char *fabric = text_or(given, "fabric_name", target->fabric);
    const char *domain = text_or(given, "domain_name", target->domain);
    info->fabric_attr->name = fabric ? xstrdup(fabric) : NULL;
    info->domain_attr->name = domain ? xstrdup(domain) : NULL;
    return info;
}

/* A provider that has failed gives the same error as hints that it cannot meet. */
static bool find_nothing(struct call *call, const char *provider)
{
    char *fault = provider_fault(provider, api_version());
    if (fault)
        call_fail(call, "%s", fault);
    else
        call_unsupported(call, FI_ENODATA, "fi_getinfo");
    free(fault);
    return false;
}

static bool query(struct call *call, const struct target *target, struct fi_info **list)
{
    const struct record *given = call_args(call);
    const char *wanted = record_text(given, "version");
    uint32_t version = api_version();
    if (wanted) {
        unsigned int major;
        unsigned int minor;
        if (sscanf(wanted, "%5u.%5u", &major, &minor) != 2)
            return call_misuse(call, "version must be MAJOR.MINOR, not '%s'", wanted);
        version = FI_VERSION(major, minor);
    }
    struct fi_info *hints = make_hints(given, target);
    const int code =
        LIBRARY(fi_getinfo, version, record_text(given, "node"), record_text(given, "service"),
                record_u64(given, "flags"), hints, list);
    info_free(hints);
    if (code != -FI_ENODATA)
        return library_called(call, &signature_of_fi_getinfo, code);
    return find_nothing(call, target->provider);
}

/* A core provider's name also brings its layers and variants, which are other targets. */
static const struct fi_info *pick(struct call *call, const struct fi_info *list,
                                  const struct target *target)
{
    const char *provider = text_or(call_args(call), "prov_name", target->provider);
    const bool is_any_fabric =
        record_has(call_args(call), "fabric_name") || strcmp(provider, target->provider) != 0;
    const uint64_t index = record_u64(call_args(call), "index");
    const struct fi_info *picked = NULL;
    uint64_t entries = 0;
    for (const struct fi_info *info = list; info; info = info->next) {
        if (strcmp(info->fabric_attr->prov_name, provider) == 0 &&
            (is_any_fabric || target_has_fabric(target, info)) && entries++ == index)
            picked = info;
    }
    record_put_u64(call_result(call), "entries", entries);
    if (entries == 0)
        find_nothing(call, provider);
    else if (!picked)
        call_misuse(call, "index is past the last entry");
    return picked;
}

static bool get(struct call *call, bool through_copy)
{
    struct target target = target_parse(call_target(call));
    struct fi_info *list = NULL;
    if (!query(call, &target, &list)) {
        target_free(&target);
        return false;
    }
    const struct fi_info *info = pick(call, list, &target);
    const bool found = info != NULL;
    if (found && through_copy) {
        struct fi_info *copy = info_copy(info);
        info_free(list);
        info = list = copy;
    }
    if (found)
        describe(info, call_result(call));
    info_free(list);
    target_free(&target);
    return found;
}

static bool run_getinfo(struct call *call)
{
    return get(call, false);
}

static bool run_dupinfo(struct call *call)
{
    return get(call, true);
}

static const struct operation operations[] = {
    {"getinfo", "Asks what the provider offers for some hints", args, results, run_getinfo},
    {"dupinfo", "The same as getinfo, read from a copy once the original is freed", args, results,
     run_dupinfo},
    {0},
};

const struct module getinfo_module = {.operations = operations};
