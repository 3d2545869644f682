#include "drivers/agent/memory/mapping_steps.h"

#include "drivers/sdk/call.h"
#include "drivers/sdk/memory.h"
#include "drivers/sdk/object.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct constant_set page_advices = {
    "page_advices",
    (const struct constant[]){CONSTANT(MADV_, DONTNEED), {0}},
};

static const struct field madvise_args[] = {
    F_OBJECT("memory", NULL, "A resource that has ordinary host memory.", .required = true),
    F_ENUM("advice", page_advices, "With dontneed the pages go, and new ones of zeros follow.",
           .required = true, .width = 4),
    F_INTEGER("offset", "Where in the memory to begin, at a page.", .fallback = "0"),
    F_INTEGER("length", "Whole pages; by default the rest."),
    {0},
};

static bool advise(struct call *call)
{
    const struct record *args = call_args(call);
    const struct object *object = record_object(args, "memory");
    const struct memory *memory = object->memory;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t offset = record_u64(args, "offset");

    if (!memory || memory->kind != MEMORY_HOST)
        return call_misuse(call, "%s has no ordinary host memory", object->name);

    const size_t rest = offset < memory->length ? memory->length - offset : 0;
    const size_t length = record_u64_or(args, "length", rest);
    /* The kernel would round up, into the guard bytes. */
    if (length == 0 || length > rest || offset % page || length % page)
        return call_misuse(call, "offset %zu and length %zu are not whole %zu-byte pages of %s",
                           offset, length, page, object->name);
    return madvise(memory->start + offset, length, (int)record_u64(args, "advice")) == 0 ||
           call_errno(call, errno, "madvise");
}

static const struct operation operations[] = {
    {"madvise", "Tells the kernel what to do with pages.", madvise_args, NULL, advise},
    {0},
};

const struct module mapping_module = {.operations = operations};
