#include "drivers/fabric/device/providers.h"

#include "drivers/fabric/device/fault.h"
#include "drivers/fabric/device/info.h"
#include "drivers/fabric/device/route.h"
#include "drivers/fabric/device/target.h"

#include <stdlib.h>
#include <string.h>

/* With no hints, providers show themselves whatever modes they need. Gives 0 or an error. */
static int ask_all(uint64_t flags, struct fi_info **list)
{
    const int code =
        LIBRARY_AS(&search_signature, fi_getinfo, api_version(), NULL, NULL, flags, NULL, list);
    if (code != 0)
        *list = NULL;
    return code == -FI_ENODATA ? 0 : abs(code);
}

static bool is_offered(const struct fi_info *offers, const char *provider)
{
    while (offers && strcmp(offers->fabric_attr->prov_name, provider) != 0)
        offers = offers->next;
    return offers != NULL;
}

/* Why a provider that the library lists has no offer, which the caller frees; or NULL. */
static char *fault_of(const struct fi_info *listed, const struct fi_info *offers)
{
    const struct target any = {0};
    const char *provider = listed->fabric_attr->prov_name;
    if (!target_selects_provider(&any, provider) || is_offered(offers, provider))
        return NULL;
    return provider_fault(provider, api_version());
}

/* A variant is a group of its own, since it cannot talk to the rest of its provider. */
static void add_target(struct target_list *list, const struct fi_info *info, const char *fabric,
                       const char *domain)
{
    const char *provider = info->fabric_attr->prov_name;
    const char *variant = variant_of(info);
    fabric = variant ? variant : fabric;
    char *name = xasprintf("%s%s%s%s%s", provider, fabric ? "/" : "", fabric ? fabric : "",
                           domain ? "@" : "", domain ? domain : "");
    target_list_add(list, name, variant ? variant : provider);
    free(name);
}

/* A provider that has failed stays a target, so that its cases fail and say why. */
static void add_failed(struct target_list *list, const struct target *wanted,
                       const struct fi_info *offers)
{
    struct fi_info *providers;
    ask_all(FI_PROV_ATTR_ONLY, &providers);
    for (const struct fi_info *listed = providers; listed; listed = listed->next) {
        const char *provider = listed->fabric_attr->prov_name;
        char *fault = target_selects_provider(wanted, provider) ? fault_of(listed, offers) : NULL;
        if (fault)
            add_target(list, listed, wanted->fabric, wanted->domain);
        free(fault);
    }
    info_free(providers);
}

static int compare_groups(const struct fi_info *a, const struct fi_info *b)
{
    const int order = strcmp(a->fabric_attr->prov_name, b->fabric_attr->prov_name);
    return order ? order
                 : strcmp(variant_of(a) ? variant_of(a) : "", variant_of(b) ? variant_of(b) : "");
}

/* Sorted, since the library's own order changes with its version and with link speeds. */
static int compare_offers(const void *left, const void *right)
{
    const struct fi_info *a = *(const struct fi_info *const *)left;
    const struct fi_info *b = *(const struct fi_info *const *)right;
    const int order = compare_groups(a, b);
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
    struct fi_info *offers;
    const int error = ask_all(0, &offers);
    if (error)
        target_list_fail(list, "fi_getinfo: %s", fabric_error_text(error));
    const struct fi_info **sorted = sorted_offers(offers);
    for (const struct fi_info **info = sorted; *info; info++) {
        if (!target_selects(&wanted, *info))
            continue;
        if (!each_device || wanted.domain)
            add_target(list, *info, wanted.fabric, wanted.domain);
        else if (is_pairable_device(offers, *info))
            add_target(list, *info, wanted.fabric, (*info)->domain_attr->name);
    }
    add_failed(list, &wanted, offers);
    free(sorted);
    info_free(offers);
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
    const struct fi_info *first = *info;
    const char *variant = variant_of(first);
    struct buffer types = {0};
    struct buffer domains = {0};
    for (; *info && compare_groups(first, *info) == 0; info++) {
        add_once(&types, constant_name(&ep_types, (*info)->ep_attr->type));
        add_once(&domains, (*info)->domain_attr->name);
    }
    buffer_truncate(&types, types.length - 1);
    buffer_truncate(&domains, domains.length - 1);
    doctor_found("provider %s%s%s: endpoints%s; domains%s", first->fabric_attr->prov_name,
                 variant ? "/" : "", variant ? variant : "", buffer_text(&types),
                 buffer_text(&domains));
    buffer_free(&types);
    buffer_free(&domains);
    return info;
}

static void report_failed(const struct fi_info *offers)
{
    struct fi_info *providers;
    ask_all(FI_PROV_ATTR_ONLY, &providers);
    for (const struct fi_info *listed = providers; listed; listed = listed->next) {
        char *fault = fault_of(listed, offers);
        char *remedy = xasprintf("FI_LOG_LEVEL=info fi_info -p %s", listed->fabric_attr->prov_name);
        if (fault)
            doctor_problem(remedy, "%s", fault);
        free(remedy);
        free(fault);
    }
    info_free(providers);
}

void report_providers(void)
{
    const uint32_t version = library_version();
    doctor_found("libfabric %u.%u, driver built with the headers of %d.%d", FI_MAJOR(version),
                 FI_MINOR(version), FI_MAJOR_VERSION, FI_MINOR_VERSION);
    const char *filter = getenv("FI_PROVIDER");
    struct fi_info *offers;
    const int error = ask_all(0, &offers);
    const struct fi_info **sorted = sorted_offers(offers);
    for (const struct fi_info **info = sorted; *info;)
        info = report_provider(info);
    report_failed(offers);
    route_examine(offers);
    if (error)
        doctor_problem("FI_LOG_LEVEL=info fi_info", "fi_getinfo: %s", fabric_error_text(error));
    else if (!offers && filter)
        doctor_problem("unset FI_PROVIDER", "FI_PROVIDER=%s leaves no provider", filter);
    else if (!offers)
        doctor_problem("FI_LOG_LEVEL=info fi_info", "libfabric has no usable provider");
    else if (filter)
        doctor_found("FI_PROVIDER=%s hides any other provider", filter);
    free(sorted);
    info_free(offers);
}
