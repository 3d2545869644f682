/* librdmacm's single calls, as operations on a cm_id. */
#ifndef RDMASPEC_VERBS_CONNECT_CM_H
#define RDMASPEC_VERBS_CONNECT_CM_H

#include "drivers/verbs/common/verbs.h"

extern const struct module cm_module;

#endif
