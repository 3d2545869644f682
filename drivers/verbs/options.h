/* The driver's options, which are accepted even where its library is not installed. */
#ifndef RDMASPEC_VERBS_OPTIONS_H
#define RDMASPEC_VERBS_OPTIONS_H

#include "drivers/sdk/table.h"

extern const struct field verbs_options[];

#endif
