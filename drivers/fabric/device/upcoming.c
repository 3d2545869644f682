#include "drivers/fabric/device/upcoming.h"

#include "drivers/sdk/object.h"

#include <string.h>
#include <utlist.h>

/* Those that take hints and a domain. */
#define DOMAIN_USERS "endpoint scalable_ep stx_context srx_context"

/* A domain that is yet to be made. It hides any earlier one of its name. */
struct future_domain {
    const char *name;
    bool is_in_fabric;
    struct future_domain *next;
};

static bool has_type(const struct upcoming *upcoming, const char *type)
{
    return strcmp(upcoming->type->name, type) == 0;
}

/* From then on, the name means another resource. */
static bool replaces(const struct upcoming *upcoming, const char *type, const char *name)
{
    return has_type(upcoming, type) && upcoming->name && strcmp(upcoming->name, name) == 0;
}

/* The argument is named after the type, as is the default. */
static bool uses(const struct upcoming *upcoming, const char *type, const char *name)
{
    const char *given = record_text(upcoming->args, type);
    return strcmp(given ? given : type, name) == 0;
}

static void add_domain(struct call *call, struct future_domain **domains, const char *name,
                       bool is_in_fabric)
{
    struct future_domain *domain = call_alloc(call, 1, sizeof(*domain));
    *domain = (struct future_domain){name, is_in_fabric, NULL};
    LL_PREPEND(*domains, domain);
}

static bool uses_fabric(const struct upcoming *user, const char *name,
                        const struct future_domain *domains)
{
    if (has_type(user, "domain") || has_type(user, "passive_ep"))
        return uses(user, "fabric", name);
    while (domains && !uses(user, "domain", domains->name))
        domains = domains->next;
    return domains && domains->is_in_fabric;
}

/* NULL too for a domain without hints, which leaves the choice to its endpoints. */
static struct fi_info *offer_for(struct call *call, const struct upcoming *user,
                                 const char *fabric_name)
{
    struct hints hints;
    if (has_type(user, "passive_ep"))
        hints_init_listener(&hints);
    else
        hints_init(&hints);
    if (!hints_read(&hints, user->args) && has_type(user, "domain"))
        return NULL;
    return info_if_offered(call, &hints, fabric_name);
}

struct fi_info *upcoming_fabric_info(struct call *call, const char *name, bool has_default_domain)
{
    struct future_domain *domains = NULL;
    add_domain(call, &domains, "domain", has_default_domain);
    for (size_t i = 0;; i++) {
        const struct upcoming *next =
            call_upcoming(call, "fabric domain passive_ep " DOMAIN_USERS, i);
        if (!next || replaces(next, "fabric", name))
            return info_default(call, NULL);
        const bool is_user = !has_type(next, "fabric") && uses_fabric(next, name, domains);
        struct fi_info *info = is_user ? offer_for(call, next, NULL) : NULL;
        if (info)
            return info;
        if (has_type(next, "domain") && next->name)
            add_domain(call, &domains, next->name, is_user);
    }
}

struct fi_info *upcoming_domain_info(struct call *call, const char *name, const char *fabric_name)
{
    for (size_t i = 0;; i++) {
        const struct upcoming *next = call_upcoming(call, "domain " DOMAIN_USERS, i);
        if (!next || replaces(next, "domain", name))
            return info_default(call, fabric_name);
        const bool is_user = !has_type(next, "domain") && uses(next, "domain", name);
        struct fi_info *info = is_user ? offer_for(call, next, fabric_name) : NULL;
        if (info)
            return info;
    }
}
