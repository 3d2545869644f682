/* What one boot leaves for the next. Losing any of it only costs time. */
#ifndef RDMASPEC_VM_HOST_CACHE_H
#define RDMASPEC_VM_HOST_CACHE_H

#include "engine/vm/host/machine.h"

enum kvm_verdict {
    KVM_UNTRIED,
    KVM_WORKS,
    KVM_USELESS,
};

enum kvm_verdict cache_kvm(const struct machine_plan *plan);
void cache_note_kvm(const struct machine_plan *plan, enum kvm_verdict verdict);

/* The state of an emulated guest that has just booted. -1 if there is none for this plan. */
int cache_open_snapshot(const struct machine_plan *plan);

/* True if the machine was used up for it; false if the cache cannot take a snapshot. */
bool cache_save_snapshot(const struct machine_plan *plan, struct machine *machine);

#endif
