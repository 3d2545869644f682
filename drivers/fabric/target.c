#include "drivers/fabric/target.h"

#include "drivers/fabric/device.h"
#include "drivers/fabric/info.h"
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
           name_matches(target->fabric, info->fabric_attr->name) &&
           (!target->domain || same_device(target->domain, info->domain_attr->name));
}

/* In order of preference between hosts. */
enum reach {
    REACH_NATIVE, /* not an IP address */
    REACH_IPV4,
    REACH_IPV6,
    REACH_LINK_LOCAL,
    REACH_INFINIBAND, /* verbs offers it on RoCE too, where it does not work */
    REACH_LOOPBACK_IPV4,
    REACH_LOOPBACK_IPV6,
    REACH_COUNT
};

static enum reach reach_of(const struct fi_info *info)
{
    const uint32_t format = info->addr_format;
    const struct sockaddr *address = info->src_addr;
    if (format == FI_SOCKADDR_IB)
        return REACH_INFINIBAND;
    if (!address ||
        (format != FI_SOCKADDR && format != FI_SOCKADDR_IN && format != FI_SOCKADDR_IN6))
        return REACH_NATIVE;
    if (address->sa_family == AF_INET) {
        const struct in_addr *ip = &((const struct sockaddr_in *)info->src_addr)->sin_addr;
        const bool loopback = ntohl(ip->s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
        return loopback ? REACH_LOOPBACK_IPV4 : REACH_IPV4;
    }
    if (address->sa_family != AF_INET6)
        return REACH_NATIVE;
    const struct in6_addr *ip = &((const struct sockaddr_in6 *)info->src_addr)->sin6_addr;
    if (IN6_IS_ADDR_LOOPBACK(ip))
        return REACH_LOOPBACK_IPV6;
    return IN6_IS_ADDR_LINKLOCAL(ip) ? REACH_LINK_LOCAL : REACH_IPV6;
}

static bool is_loopback(const struct fi_info *info)
{
    return reach_of(info) >= REACH_LOOPBACK_IPV4;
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
    if (!list || !*list || !name || reach_of(info) == REACH_NATIVE || !if_nametoindex(name))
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
    return score * REACH_COUNT + (int)reach_of(info);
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

/* NULL if there is nothing. With no hints, providers show themselves whatever modes they need. */
static struct fi_info *all_offers(void)
{
    struct fi_info *list = NULL;
    const int code = fi_getinfo(api_version(), NULL, NULL, 0, NULL, &list);
    TRACE("fi_getinfo(no hints) = %d", code);
    return code == 0 ? list : NULL;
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

static bool picked(const struct target *selector, const struct fi_info *info)
{
    const char *provider = info->fabric_attr->prov_name;
    if (!selector->provider)
        return !is_layer_only(provider);
    return provider_picked(selector->provider, provider) && place_matches(selector, info);
}

/* Whether the entry stands for a device that can be paired with others. */
static bool is_device(const struct fi_info *list, const struct fi_info *info)
{
    struct target target = {.provider = info->fabric_attr->prov_name};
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

static void add_target(struct target_list *list, const struct fi_info *info, const char *fabric,
                       const char *domain)
{
    const char *provider = info->fabric_attr->prov_name;
    char *name = xasprintf("%s%s%s%s%s", provider, fabric ? "/" : "", fabric ? fabric : "",
                           domain ? "@" : "", domain ? domain : "");
    target_list_add(list, name, provider);
    free(name);
}

/* Sorted, since the library's own order changes with its version and with link speeds. */
static int compare_offers(const void *left, const void *right)
{
    const struct fi_info *a = *(const struct fi_info *const *)left;
    const struct fi_info *b = *(const struct fi_info *const *)right;
    const int order = strcmp(a->fabric_attr->prov_name, b->fabric_attr->prov_name);
    if (order != 0 || !a->domain_attr->name || !b->domain_attr->name)
        return order;
    return strverscmp(a->domain_attr->name, b->domain_attr->name);
}

/* Ends with NULL. The caller frees the array. */
static const struct fi_info **sorted_offers(const struct fi_info *list)
{
    size_t count = 0;
    for (const struct fi_info *info = list; info; info = info->next)
        count++;
    const struct fi_info **sorted = xcalloc(count + 1, sizeof(*sorted));
    for (size_t i = 0; i < count; i++, list = list->next)
        sorted[i] = list;
    qsort(sorted, count, sizeof(*sorted), compare_offers);
    return sorted;
}

void list_targets(struct target_list *list, const char *selector, bool each_device)
{
    struct target wanted = selector ? target_parse(selector) : (struct target){0};
    struct fi_info *offers = all_offers();
    const struct fi_info **sorted = sorted_offers(offers);
    for (const struct fi_info **info = sorted; *info; info++) {
        if (!picked(&wanted, *info))
            continue;
        if (!each_device || wanted.domain)
            add_target(list, *info, wanted.fabric, wanted.domain);
        else if (is_device(offers, *info))
            add_target(list, *info, wanted.fabric, (*info)->domain_attr->name);
    }
    free(sorted);
    fi_freeinfo(offers);
    target_free(&wanted);
}

static void add_once(struct buffer *words, const char *word)
{
    char *padded = xasprintf(" %s,", word ? word : "unnamed");
    if (!strstr(buffer_text(words), padded))
        buffer_puts(words, padded);
    free(padded);
}

/* Gives the first offer of the next provider. */
static const struct fi_info **report_provider(const struct fi_info **info)
{
    const char *provider = (*info)->fabric_attr->prov_name;
    struct buffer types = {0};
    struct buffer domains = {0};
    for (; *info && name_matches(provider, (*info)->fabric_attr->prov_name); info++) {
        add_once(&types, constant_name(&ep_types, (*info)->ep_attr->type));
        add_once(&domains, (*info)->domain_attr->name);
    }
    buffer_truncate(&types, types.length - 1);
    buffer_truncate(&domains, domains.length - 1);
    doctor_found("provider %s: endpoints%s; domains%s", provider, buffer_text(&types),
                 buffer_text(&domains));
    buffer_free(&types);
    buffer_free(&domains);
    return info;
}

void report_providers(void)
{
    const uint32_t version = fi_version();
    doctor_found("libfabric %u.%u, driver built with the headers of %d.%d", FI_MAJOR(version),
                 FI_MINOR(version), FI_MAJOR_VERSION, FI_MINOR_VERSION);
    const char *filter = getenv("FI_PROVIDER");
    struct fi_info *offers = all_offers();
    const struct fi_info **sorted = sorted_offers(offers);
    for (const struct fi_info **info = sorted; *info;)
        info = report_provider(info);
    if (!offers && filter)
        doctor_problem("unset FI_PROVIDER", "FI_PROVIDER=%s leaves no provider", filter);
    else if (!offers)
        doctor_problem("FI_LOG_LEVEL=info fi_info", "libfabric has no usable provider");
    else if (filter)
        doctor_found("FI_PROVIDER=%s hides any other provider", filter);
    free(sorted);
    fi_freeinfo(offers);
}
