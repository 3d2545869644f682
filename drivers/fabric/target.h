/* Targets: provider[/fabric][@domain]. */
#ifndef RDMASPEC_FABRIC_TARGET_H
#define RDMASPEC_FABRIC_TARGET_H

#include "drivers/sdk/driver.h"

#include <rdma/fabric.h>

struct target {
    char *provider;     /* the one allocation, which target_free frees */
    const char *fabric; /* NULL for any */
    const char *domain;
};

struct target target_parse(const char *name);
void target_free(struct target *target);

/*
 * The target's entry that serves best, or NULL: a reliable endpoint type, then an address on
 * loopback or, if `remote`, one that another host can reach.
 */
const struct fi_info *target_choose(const struct target *target, const struct fi_info *list,
                                    bool remote);

void list_targets(struct target_list *list, const char *selector, bool each_device);
void report_providers(void);

#endif
