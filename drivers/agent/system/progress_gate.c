#include "drivers/agent/system/progress_gate.h"

#include "engine/base/alloc.h"
#include "engine/base/clock.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct gate {
    atomic_bool is_shut;
    atomic_bool is_inside;
};

/* For a worker that cannot reach its scratch folder, as under some wrappers. */
static struct gate unshared;
static struct gate *own = &unshared;

static struct gate *map_gate(const char *scratch)
{
    char *path = xasprintf("%s/.progress", scratch);
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    void *gate = MAP_FAILED;

    free(path);
    if (fd < 0)
        return NULL;
    if (posix_fallocate(fd, 0, sizeof(struct gate)) == 0)
        gate = mmap(NULL, sizeof(struct gate), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return gate == MAP_FAILED ? NULL : gate;
}

static void set_gate(const char *scratch, bool is_shut)
{
    const int64_t deadline = clock_now() + NS_PER_S;
    struct gate *gate = map_gate(scratch);

    if (!gate)
        return;
    gate->is_shut = is_shut;
    while (is_shut && gate->is_inside && clock_now() < deadline)
        usleep(20);
    munmap(gate, sizeof(*gate));
}

void progress_gate_shut(const char *scratch)
{
    set_gate(scratch, true);
}

void progress_gate_open(const char *scratch)
{
    set_gate(scratch, false);
}

void progress_gate_use(const char *scratch)
{
    struct gate *gate = map_gate(scratch);

    own = gate ? gate : &unshared;
}

/* Each side writes its own flag before it reads the other's, so one of them gives way. */
bool progress_gate_enter(void)
{
    own->is_inside = true;
    if (!own->is_shut)
        return true;
    progress_gate_leave();
    return false;
}

void progress_gate_leave(void)
{
    atomic_store_explicit(&own->is_inside, false, memory_order_release);
}
