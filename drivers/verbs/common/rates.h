/* The library's conversions between rates and numbers. */
#ifndef RDMASPEC_VERBS_COMMON_RATES_H
#define RDMASPEC_VERBS_COMMON_RATES_H

#include "drivers/verbs/common/verbs.h"

extern const struct module rates_module;

#endif
