/* The agent's side of object.h: names, defaults, and the objects' lives. */
#ifndef RDMASPEC_AGENT_CALLS_REGISTRY_H
#define RDMASPEC_AGENT_CALLS_REGISTRY_H

#include "drivers/sdk/object.h"

#include <json-c/json.h>

/* The newest object of that name, alive or not. */
struct object *registry_find(const char *name);

/* The object that a step names. `types` is as in a field. It makes nothing: see missing_default. */
struct object *registry_resolve(struct call *call, const char *name, const char *types);

/* Makes an object from the call's arguments. */
bool registry_create(struct call *call, const struct object_type *type, const char *name);
bool registry_create_default(struct call *call, const struct object_type *type);
bool registry_destroy(struct call *call, struct object *object);

/* The living objects, newest first. Start with NULL. */
struct object *registry_previous(const struct object *later);

/* The outcome's `objects`, which the caller owns; NULL if nothing changed. */
json_object *registry_take_changes(struct call *call);

/* Forgets every object, without calling the driver. */
void registry_clear(void);

#endif
