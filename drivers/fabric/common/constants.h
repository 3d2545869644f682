/* libfabric's constants by name. Bits are reused from one set to the next. */
#ifndef RDMASPEC_FABRIC_COMMON_CONSTANTS_H
#define RDMASPEC_FABRIC_COMMON_CONSTANTS_H

#include "drivers/sdk/table.h"

/* The two modes from before libfabric 1.5, whose own names draw warnings from the 2.x headers. */
enum {
    MR_BASIC = 1 << 0,
    MR_SCALABLE = 1 << 1,
};

extern const struct constant_set access_flags;
extern const struct constant_set address_formats;
extern const struct constant_set atomic_ops;
extern const struct constant_set av_types;
extern const struct constant_set bind_flags;
extern const struct constant_set capabilities;
extern const struct constant_set completion_flags;
extern const struct constant_set datatypes;
extern const struct constant_set ep_types;
extern const struct constant_set error_numbers;
extern const struct constant_set message_orders;
extern const struct constant_set modes;
extern const struct constant_set mr_modes;
extern const struct constant_set operation_flags;
extern const struct constant_set progress_models;
extern const struct constant_set resource_models;
extern const struct constant_set sided_operation_flags; /* as fi_control takes them */
extern const struct constant_set special_addresses;
extern const struct constant_set threading_models;
extern const struct constant_set wait_objects;

extern const struct constant fabric_errors[];

#endif
