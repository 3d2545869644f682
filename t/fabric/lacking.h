/*
 * A preload that turns a software provider into one called `lacking`, which has no profile and does
 * less, as a correct provider may. It aborts, saying why, when it is asked for what it never
 * offered.
 *
 * LACKING_BASE names the real provider. LACKING lists words for what is gone, and limits as NAME=N.
 */
#ifndef RDMASPEC_T_FABRIC_LACKING_H
#define RDMASPEC_T_FABRIC_LACKING_H

#include <rdma/fi_endpoint.h>
#include <stdbool.h>

bool lacks(const char *word);
/* The smaller of `otherwise` and the limit of that name. */
size_t limit(const char *name, size_t otherwise);

/* Makes an endpoint's transfers hold the caller to the limits. */
void limit_transfers(struct fid_ep *ep);
/* Whether atomics take that operation, where they are narrowed to what InfiniBand has. */
bool has_atomic(int datatype, int op);

#endif
