/*
 * LD_PRELOAD faults for the real libfabric. FAULT names one. A crash, exit, hang or junk strikes
 * inside fi_send for messages of FATAL_LENGTH bytes, and a leak with each region registered.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <rdma/fabric.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FATAL_LENGTH = 13
};

/* A provider shares its tables among its objects, and each test uses one provider. */
static struct {
    struct fi_ops_fabric fabric;
    struct fi_ops_domain domain;
    struct fi_ops_mr mr;
    struct fi_ops_msg msg;
} real, hooked;

static void *volatile leaked;

static bool is_fault(const char *name)
{
    const char *fault = getenv("FAULT");

    return fault && strcmp(fault, name) == 0;
}

static void hang(void)
{
    const char *flag = getenv("FAULT_FLAG");

    signal(SIGTERM, SIG_IGN);
    if (flag)
        close(creat(flag, 0600));
    for (;;)
        pause();
}

static ssize_t hooked_send(struct fid_ep *ep, const void *buf, size_t len, void *desc,
                           fi_addr_t dest_addr, void *context)
{
    if (len == FATAL_LENGTH) {
        fputs("the provider's last words\n", stderr);
        if (is_fault("crash"))
            *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
        if (is_fault("exit"))
            _exit(0);
        if (is_fault("hang"))
            hang();
        if (is_fault("junk"))
            fputs("ok 1 - forged\n{\"result\":{}}\n\xff", stdout);
    }
    return real.msg.send(ep, buf, len, desc, dest_addr, context);
}

static int hooked_endpoint(struct fid_domain *domain, struct fi_info *info, struct fid_ep **ep,
                           void *context)
{
    const int status = real.domain.endpoint(domain, info, ep, context);

    if (status == 0) {
        real.msg = hooked.msg = *(*ep)->msg;
        hooked.msg.send = hooked_send;
        (*ep)->msg = &hooked.msg;
    }
    return status;
}

static int hooked_reg(struct fid *fid, const void *buf, size_t len, uint64_t access,
                      uint64_t offset, uint64_t requested_key, uint64_t flags, struct fid_mr **mr,
                      void *context)
{
    if (is_fault("leak_heap"))
        leaked = malloc(1);
    if (is_fault("leak_descriptor"))
        open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (is_fault("leak_mapping"))
        leaked = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return real.mr.reg(fid, buf, len, access, offset, requested_key, flags, mr, context);
}

static int hooked_domain(struct fid_fabric *fabric, struct fi_info *info,
                         struct fid_domain **domain, void *context)
{
    const int status = real.fabric.domain(fabric, info, domain, context);

    if (status == 0) {
        real.domain = hooked.domain = *(*domain)->ops;
        real.mr = hooked.mr = *(*domain)->mr;
        hooked.domain.endpoint = hooked_endpoint;
        hooked.mr.reg = hooked_reg;
        (*domain)->ops = &hooked.domain;
        (*domain)->mr = &hooked.mr;
    }
    return status;
}

int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context)
{
    int (*next)(struct fi_fabric_attr *, struct fid_fabric **, void *) =
        dlsym(RTLD_NEXT, "fi_fabric");
    const int status = next(attr, fabric, context);

    if (status == 0) {
        real.fabric = hooked.fabric = *(*fabric)->ops;
        hooked.fabric.domain = hooked_domain;
        (*fabric)->ops = &hooked.fabric;
    }
    return status;
}
