/* Taking queue pairs through their states until they are ready for each other. */
#ifndef RDMASPEC_VERBS_CONNECT_CONNECT_H
#define RDMASPEC_VERBS_CONNECT_CONNECT_H

#include "drivers/verbs/common/verbs.h"

extern const struct module connect_module;

#endif
