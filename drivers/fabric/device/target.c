#include "drivers/fabric/device/target.h"

#include "drivers/fabric/device/device.h"
#include "drivers/sdk/base.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>

/* A fabric's name may hold a slash, as in 127.0.0.1/32. */
struct target target_parse(const char *name)
{
    struct target target = {.provider = xstrdup(name)};
    char *at = strrchr(target.provider, '@');
    if (at) {
        *at = '\0';
        target.domain = at + 1;
    }
    char *slash = strchr(target.provider, '/');
    if (slash) {
        *slash = '\0';
        target.fabric = slash + 1;
    }
    return target;
}

void target_free(struct target *target)
{
    free(target->provider);
}

static bool name_matches(const char *wanted, const char *name)
{
    return !wanted || (name && strcmp(wanted, name) == 0);
}

const char *variant_of(const struct fi_info *info)
{
    const char *provider = info->fabric_attr->prov_name;
    const char *fabric = info->fabric_attr->name;
    const size_t length = strlen(provider);
    return fabric && strncmp(fabric, provider, length) == 0 && fabric[length] == '-' ? fabric
                                                                                     : NULL;
}

bool target_has_fabric(const struct target *target, const struct fi_info *info)
{
    return target->fabric ? name_matches(target->fabric, info->fabric_attr->name)
                          : !variant_of(info);
}

static bool same_device(const char *domain, const char *other)
{
    const size_t length = device_name_length(domain);
    return other && device_name_length(other) == length && strncmp(domain, other, length) == 0;
}

static bool place_matches(const struct target *target, const struct fi_info *info)
{
    return name_matches(target->fabric, info->fabric_attr->name) &&
           name_matches(target->domain, info->domain_attr->name);
}

/* A device's domain for datagrams serves a target that names its reliable one, and the reverse. */
static bool target_matches(const struct target *target, const struct fi_info *info)
{
    return name_matches(target->provider, info->fabric_attr->prov_name) &&
           target_has_fabric(target, info) &&
           (!target->domain || same_device(target->domain, info->domain_attr->name));
}

/* In order of preference between hosts. */
enum address_scope {
    SCOPE_NATIVE, /* not an IP address */
    SCOPE_IPV4,
    SCOPE_IPV6,
    SCOPE_LINK_LOCAL,
    SCOPE_INFINIBAND, /* verbs offers it on RoCE too, where it does not work */
    SCOPE_LOOPBACK_IPV4,
    SCOPE_LOOPBACK_IPV6,
    SCOPE_COUNT
};

static enum address_scope scope_of(const struct fi_info *info)
{
    const uint32_t format = info->addr_format;
    const struct sockaddr *address = info->src_addr;
    if (format == FI_SOCKADDR_IB)
        return SCOPE_INFINIBAND;
    if (!address ||
        (format != FI_SOCKADDR && format != FI_SOCKADDR_IN && format != FI_SOCKADDR_IN6))
        return SCOPE_NATIVE;
    if (address->sa_family == AF_INET) {
        const struct in_addr *ip = &((const struct sockaddr_in *)info->src_addr)->sin_addr;
        const bool loopback = ntohl(ip->s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
        return loopback ? SCOPE_LOOPBACK_IPV4 : SCOPE_IPV4;
    }
    if (address->sa_family != AF_INET6)
        return SCOPE_NATIVE;
    const struct in6_addr *ip = &((const struct sockaddr_in6 *)info->src_addr)->sin6_addr;
    if (IN6_IS_ADDR_LOOPBACK(ip))
        return SCOPE_LOOPBACK_IPV6;
    return IN6_IS_ADDR_LINKLOCAL(ip) ? SCOPE_LINK_LOCAL : SCOPE_IPV6;
}

static bool is_loopback(const struct fi_info *info)
{
    return scope_of(info) >= SCOPE_LOOPBACK_IPV4;
}

enum {
    UNLISTED = 1000
};

/*
 * Across hosts, the engine lists the interfaces that the others can reach, best first. Gives the
 * place of the entry's interface in that list, or 0 if the list has no bearing on it.
 */
static int interface_place(const struct fi_info *info)
{
    const char *list = getenv("RDMASPEC_INTERFACES");
    const char *name = info->domain_attr->name;
    if (!list || !*list || !name || scope_of(info) == SCOPE_NATIVE || !if_nametoindex(name))
        return 0;
    for (int place = 0; *list && place < UNLISTED; place++) {
        const size_t length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return place;
        list += length + (list[length] == ',');
    }
    return UNLISTED;
}

static int type_rank(const struct fi_info *info)
{
    const enum fi_ep_type type = info->ep_attr->type;
    return type == FI_EP_RDM ? 0 : type == FI_EP_MSG ? 1 : 2;
}

/* Lower is better. Each criterion only breaks the ties of those before it. */
static int rank(const struct target *target, const struct fi_info *info, bool remote)
{
    int score = !name_matches(target->domain, info->domain_attr->name);
    score = score * 3 + type_rank(info);
    score = score * (UNLISTED + 1) + (remote ? interface_place(info) : !is_loopback(info));
    return score * SCOPE_COUNT + (int)scope_of(info);
}

const struct fi_info *target_choose(const struct target *target, const struct fi_info *list,
                                    bool remote)
{
    const struct fi_info *best = NULL;
    for (const struct fi_info *info = list; info; info = info->next) {
        if (target_matches(target, info) &&
            (!best || rank(target, info, remote) < rank(target, best, remote)))
            best = info;
    }
    return best;
}

/* Hooks and utility providers, which are nothing without a core provider before them. */
static bool is_layer_only(const char *provider)
{
    return strncmp(provider, "ofi_", 4) == 0 || strncmp(provider, "off_", 4) == 0;
}

/* `tcp` picks `tcp` and `tcp;ofi_rxm`; `ofi_rxm` picks that layer on every core provider. */
static bool provider_picked(const char *wanted, const char *provider)
{
    const char *layer = strchr(provider, ';');
    if (strcmp(wanted, provider) == 0)
        return true;
    return layer &&
           (strcmp(wanted, layer + 1) == 0 || (strlen(wanted) == (size_t)(layer - provider) &&
                                               strncmp(wanted, provider, layer - provider) == 0));
}

bool target_selects_provider(const struct target *selector, const char *provider)
{
    return selector->provider ? provider_picked(selector->provider, provider)
                              : !is_layer_only(provider);
}

bool target_selects(const struct target *selector, const struct fi_info *info)
{
    return target_selects_provider(selector, info->fabric_attr->prov_name) &&
           place_matches(selector, info);
}

bool is_pairable_device(const struct fi_info *list, const struct fi_info *info)
{
    struct target target = {.provider = info->fabric_attr->prov_name, .fabric = variant_of(info)};
    if (!info->domain_attr->name || interface_place(info) == UNLISTED ||
        (is_loopback(info) && !is_loopback(target_choose(&target, list, true))))
        return false;
    /* Of a device's domains, the one with the most reliable endpoints stands for it. */
    char *device = strndup(info->domain_attr->name, device_name_length(info->domain_attr->name));
    target.domain = device;
    const struct fi_info *best = target_choose(&target, list, true);
    free(device);
    return best && strcmp(best->domain_attr->name, info->domain_attr->name) == 0;
}
