#include "drivers/fabric/device/providers.h"

#include "drivers/fabric/device/info.h"
#include "drivers/fabric/device/target.h"

#include <stdlib.h>
#include <string.h>

/* NULL if there is nothing. With no hints, providers show themselves whatever modes they need. */
static struct fi_info *all_offers(void)
{
    struct fi_info *list = NULL;
    const int code =
        LIBRARY_AS(&search_signature, fi_getinfo, api_version(), NULL, NULL, 0, NULL, &list);
    return code == 0 ? list : NULL;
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
        if (!target_selects(&wanted, *info))
            continue;
        if (!each_device || wanted.domain)
            add_target(list, *info, wanted.fabric, wanted.domain);
        else if (is_pairable_device(offers, *info))
            add_target(list, *info, wanted.fabric, (*info)->domain_attr->name);
    }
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
    const char *provider = (*info)->fabric_attr->prov_name;
    struct buffer types = {0};
    struct buffer domains = {0};
    for (; *info && strcmp(provider, (*info)->fabric_attr->prov_name) == 0; info++) {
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
    const uint32_t version = library_version();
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
    info_free(offers);
}
