#include "t/devices/efa/device/objects.h"

#include <err.h>
#include <stdlib.h>

/* Odd, so that every handle comes once; large, so that a key's neighbours are no keys. */
#define HANDLE_STEP UINT32_C(0x10301)

static struct object *objects; /* oldest first */

void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        err(EXIT_FAILURE, "calloc");
    return memory;
}

void *object_find(const struct client *owner, enum kind kind, uint32_t handle)
{
    struct object *object;
    HASH_FIND(hh, objects, &handle, sizeof(handle), object);
    return object && object->owner == owner && object->kind == kind ? object : NULL;
}

void *object_new(const struct client *owner, enum kind kind, size_t size)
{
    static uint32_t last_handle;
    struct object *object = allocate(size);
    last_handle += HANDLE_STEP;
    *object = (struct object){.handle = last_handle, .kind = kind, .owner = owner};
    HASH_ADD(hh, objects, handle, sizeof(object->handle), object);
    return object;
}

void object_free(struct object *object)
{
    HASH_DEL(objects, object);
    free(object);
}

struct object *object_newest(const struct client *owner)
{
    struct object *object = objects ? ELMT_FROM_HH(objects->hh.tbl, objects->hh.tbl->tail) : NULL;
    while (object && object->owner != owner)
        object = object->hh.prev;
    return object;
}

struct qp **qp_slot(uint32_t device, uint32_t number)
{
    static struct qp *slots[DEVICES][MAX_QP];
    return device < DEVICES && number < MAX_QP ? &slots[device][number] : NULL;
}
