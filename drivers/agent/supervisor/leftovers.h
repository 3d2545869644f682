/* Cleaning up after supervisors that were killed. */
#ifndef RDMASPEC_SUPERVISOR_LEFTOVERS_H
#define RDMASPEC_SUPERVISOR_LEFTOVERS_H

#include <json-c/json.h>

/* Gives a list, which the caller owns, with a line about each scratch folder that it removed. */
json_object *leftovers_sweep(void);

#endif
