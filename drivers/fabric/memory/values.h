/* Numbers of the atomic datatypes in memory: fill_values and verify_values. */
#ifndef RDMASPEC_FABRIC_MEMORY_VALUES_H
#define RDMASPEC_FABRIC_MEMORY_VALUES_H

#include "drivers/sdk/table.h"

/* 0 if there is no such datatype. */
size_t datatype_size(uint64_t datatype);

extern const struct module values_module;

#endif
