/* Targets: provider[/fabric][@domain]. */
#ifndef RDMASPEC_FABRIC_DEVICE_TARGET_H
#define RDMASPEC_FABRIC_DEVICE_TARGET_H

#include <rdma/fabric.h>
#include <stdbool.h>

struct target {
    char *provider;     /* the one allocation, which target_free frees */
    const char *fabric; /* NULL for any */
    const char *domain;
};

struct target target_parse(const char *name);
void target_free(struct target *target);

/*
 * A fabric that is named after its provider, as efa-direct is, is another implementation over the
 * same devices. It is a target of its own, and no part of the provider's. Gives its name, or NULL.
 */
const char *variant_of(const struct fi_info *info);
bool target_has_fabric(const struct target *target, const struct fi_info *info);

/*
 * The target's entry that serves best, or NULL: a reliable endpoint type, then an address on
 * loopback or, if `remote`, one that another host can reach.
 */
const struct fi_info *target_choose(const struct target *target, const struct fi_info *list,
                                    bool remote);

/* Whether --provider picks the entry. A selector with no provider picks the default ones. */
bool target_selects(const struct target *selector, const struct fi_info *info);
bool target_selects_provider(const struct target *selector, const char *provider);
/* Whether the entry stands for a device that can be paired with others. */
bool is_pairable_device(const struct fi_info *list, const struct fi_info *info);

#endif
