/* The values that the command line gives to drivers' options. */
#ifndef RDMASPEC_CATALOG_OPTIONS_H
#define RDMASPEC_CATALOG_OPTIONS_H

#include "engine/catalog/catalog.h"

/* In the protocol's form, which the caller owns. NULL if the text does not suit the option. */
json_object *option_value(const struct field_def *option, const char *text);

/* What it takes: as a word for the help, and in a complaint. */
const char *option_placeholder(const struct field_def *option);
const char *option_wanted(const struct field_def *option, struct arena *arena);

#endif
