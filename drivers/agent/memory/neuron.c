/* Memory on the first visible AWS Neuron core, as a tensor of libnrt, loaded on first need. */
#include "drivers/agent/memory/backend.h"
#include "drivers/sdk/call.h"
#include "drivers/sdk/library.h"

#include <errno.h>
#include <stdlib.h>

enum {
    NEURON_NO_FRAMEWORK = 1,
    NEURON_ON_DEVICE = 0,
};

/* An int result is an NRT_STATUS. */
static struct {
    int (*init)(int framework, const char *framework_version, const char *adapter_version);
    int (*allocate)(int placement, int core, size_t size, const char *name, void **tensor);
    void (*release)(void **tensor);
    void *(*address_of)(const void *tensor);
    int (*copy_out)(const void *tensor, void *bytes, size_t offset, size_t length);
    int (*copy_in)(void *tensor, const void *bytes, size_t offset, size_t length);
    bool ready;
} neuron;

static const struct late_symbol symbols[] = {
    {"nrt_init", &neuron.init},
    {"nrt_tensor_allocate", &neuron.allocate},
    {"nrt_tensor_free", &neuron.release},
    {"nrt_tensor_get_va", &neuron.address_of},
    {"nrt_tensor_read", &neuron.copy_out},
    {"nrt_tensor_write", &neuron.copy_in},
    {0},
};

static SIGNATURE(nrt_init, RETURNS_CODE,
                 PARAMETERS(ARG(framework, C_SIGNED), ARG(framework_version, C_TEXT),
                            ARG(adapter_version, C_TEXT)));
static SIGNATURE(nrt_tensor_allocate, RETURNS_CODE,
                 PARAMETERS(ARG(placement, C_SIGNED), ARG(core, C_SIGNED), ARG(size, C_UNSIGNED),
                            ARG(name, C_TEXT),
                            ARG(tensor, C_POINTER, TO(void *), .direction = C_OUT,
                                NEW_HANDLE("tensor"))));
static SIGNATURE(nrt_tensor_free, RETURNS_NOTHING, PARAMETERS(ARG(tensor, C_POINTER, TO(void *))));
static SIGNATURE(nrt_tensor_get_va, RETURNS_VALUE, .result = {.form = C_HEX},
                 PARAMETERS(ARG(tensor, C_POINTER)));
static SIGNATURE(nrt_tensor_read, RETURNS_CODE,
                 PARAMETERS(ARG(tensor, C_POINTER), ARG(bytes, C_POINTER), ARG(offset, C_UNSIGNED),
                            ARG(length, C_UNSIGNED)));
static SIGNATURE(nrt_tensor_write, RETURNS_CODE,
                 PARAMETERS(ARG(tensor, C_POINTER), ARG(bytes, C_POINTER), ARG(offset, C_UNSIGNED),
                            ARG(length, C_UNSIGNED)));

static bool check(struct call *call, int status, const char *function)
{
    return status == 0 || call_fail(call, "%s: status %d", function, status);
}

static bool open_runtime(struct call *call)
{
    if (neuron.ready)
        return true;
    if (!memory_load_library(call, "neuron", "libnrt.so.1", symbols))
        return false;
    const int status =
        LIBRARY_AS(&signature_of_nrt_init, neuron.init, NEURON_NO_FRAMEWORK, "2.0", "");
    neuron.ready = status == 0;
    return neuron.ready ||
           call_unsupported(call, ENODEV, "neuron memory: nrt_init gave status %d", status);
}

static bool copy_out(struct call *call, const struct allocation *allocation, uintptr_t address,
                     void *bytes, size_t length)
{
    const size_t offset = address - (uintptr_t)allocation->base;
    return check(call,
                 LIBRARY_AS(&signature_of_nrt_tensor_read, neuron.copy_out, allocation->handle,
                            bytes, offset, length),
                 "nrt_tensor_read");
}

static bool copy_in(struct call *call, const struct allocation *allocation, uintptr_t address,
                    const void *bytes, size_t length)
{
    const size_t offset = address - (uintptr_t)allocation->base;
    return check(call,
                 LIBRARY_AS(&signature_of_nrt_tensor_write, neuron.copy_in, allocation->handle,
                            bytes, offset, length),
                 "nrt_tensor_write");
}

static void release(const struct allocation *allocation)
{
    void *tensor = allocation->handle;
    LIBRARY_VOID_AS(&signature_of_nrt_tensor_free, neuron.release, &tensor);
}

static bool clear(struct call *call, const struct allocation *allocation)
{
    void *zeroes = xcalloc(1, allocation->size);
    const bool done =
        copy_in(call, allocation, (uintptr_t)allocation->base, zeroes, allocation->size);
    free(zeroes);
    return done;
}

static bool allocate(struct call *call, struct allocation *allocation, size_t length, size_t margin)
{
    allocation->size = length + 3 * margin;
    if (!open_runtime(call) ||
        !check(call,
               LIBRARY_AS(&signature_of_nrt_tensor_allocate, neuron.allocate, NEURON_ON_DEVICE,
                          allocation->device, allocation->size, "rdmaspec", &allocation->handle),
               "nrt_tensor_allocate"))
        return false;
    allocation->base =
        LIBRARY_AS(&signature_of_nrt_tensor_get_va, neuron.address_of, allocation->handle);
    allocation->start = aligned_start(allocation->base, margin, margin);
    if (clear(call, allocation))
        return true;
    release(allocation);
    return false;
}

const struct memory_backend neuron_memory = {
    .allocate = allocate, .release = release, .read = copy_out, .write = copy_in};
