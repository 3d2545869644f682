/* struct fi_info and its parts, for the calls that take or give one. */
#ifndef RDMASPEC_FABRIC_DEVICE_LAYOUTS_H
#define RDMASPEC_FABRIC_DEVICE_LAYOUTS_H

#include "drivers/fabric/common/rows.h"

#include <rdma/fabric.h>

extern const struct c_struct info_layout;
extern const struct c_struct info_summary; /* only what tells one entry from another */
extern const struct c_struct fabric_attr_layout;
extern const struct c_struct tx_attr_layout;
extern const struct c_struct rx_attr_layout;

#define INFO(name) ARG(name, C_POINTER, .layout = &info_layout)

/* C_SOCKADDR, C_CHARS or C_BYTES. */
enum c_form address_form(uint32_t addr_format);

#endif
