/* A worker: one driver behind the protocol of docs/protocol.md. */
#include "drivers/agent/calls/channel.h"
#include "drivers/agent/system/children.h"
#include "drivers/agent/system/descriptors.h"
#include "drivers/agent/system/progress_gate.h"
#include "drivers/agent/system/scratch.h"
#include "drivers/agent/tables/describe.h"
#include "drivers/agent/tables/errors.h"
#include "drivers/agent/tables/plugins.h"
#include "drivers/agent/worker/requests.h"
#include "drivers/sdk/driver.h"
#include "engine/base/lines.h"

#include <malloc.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int describe(char *const *plugin_paths)
{
    /* What a plug-in prints as it loads is no part of it. */
    const int out = dup(STDOUT_FILENO);
    struct description_hash hash;

    dup2(STDERR_FILENO, STDOUT_FILENO);
    const char *complaint = plugins_open(plugin_paths);

    if (complaint) {
        fprintf(stderr, "rdmaspec: %s\n", complaint);
        return 2;
    }
    char *description = describe_driver(&hash);
    const bool written = write_all(out, description, strlen(description));

    free(description);
    return written ? 0 : 1;
}

static int doctor(void)
{
    if (the_driver.doctor)
        the_driver.doctor();
    return 0;
}

/*
 * A library may take and free tens of megabytes in each case. Left to itself, malloc returns them
 * to the kernel or not by the luck of the heap's layout, and faulting them in triples a short case.
 */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 32 * 1024 * 1024);
    mallopt(M_TRIM_THRESHOLD, 256 * 1024 * 1024);
}

static bool has_served;

/* LeakSanitizer asks at exit, when a case may be open and libraries keep what they like. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return has_served;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* In place of the greeting. It ends only when told to, so that no exit hides the reason. */
static int refuse_to_serve(const char *why)
{
    channel_send(misuse_reply(why));
    while (!channel_closed() && poll(&(struct pollfd){channel_fd(), POLLIN, 0}, 1, -1) > 0)
        channel_read();
    return 2;
}

static int serve(const char *scratch, char *const *plugin_paths)
{
    if (!channel_open(REQUEST_FD, REPLY_FD)) {
        fprintf(stderr, "rdmaspec-%s: only the supervisor can start a worker\n", the_driver.name);
        return 2;
    }
    const char *complaint = plugins_open(plugin_paths);

    if (complaint)
        return refuse_to_serve(complaint);
    keep_freed_memory();
    children_adopt_orphans();
    scratch_use(scratch);
    progress_gate_use(scratch);
    has_served = true;
    requests_serve();
    /* Asked to end first, since the worker's own end would kill them. */
    children_end_all(false);
    return 0;
}

int main(int argc, char **argv)
{
    errors_init();
    if (argc >= 2 && strcmp(argv[1], "--describe") == 0)
        return describe(argv + 2);
    if (argc == 2 && strcmp(argv[1], "--doctor") == 0)
        return doctor();
    if (argc >= 3 && strcmp(argv[1], "--serve") == 0)
        return serve(argv[2], argv + 3);
    fprintf(stderr, "usage: rdmaspec-%s --describe [PLUGIN]... | --doctor\n", the_driver.name);
    return 2;
}
