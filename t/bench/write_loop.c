/*
 * The least that a program can do to stream RMA writes between two processes: the yardstick for
 * unverified traffic. Prints MB/s.
 *
 *     write_loop PROVIDER SIZE WINDOW WARMUP ITERATIONS
 */
#include <rdma/fi_cm.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_rma.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MUST(call) must((call), #call)

enum {
    BATCH = 16,
    DEADLINE_S = 120,
};

/* What each process shows the other. */
struct card {
    char name[256];
    uint64_t address;
    uint64_t key;
    atomic_bool ready;
    atomic_bool done;
};

struct side {
    struct fid_ep *ep;
    struct fid_cq *cq;
    struct fid_av *av;
    struct fid_mr *mr;
    void *buffer;
    size_t size;
    fi_addr_t peer;
};

static void must(ssize_t code, const char *what)
{
    if (code < 0) {
        fprintf(stderr, "%s: %s\n", what, fi_strerror((int)-code));
        exit(1);
    }
}

static struct fi_info *find(const char *provider)
{
    struct fi_info *hints = fi_allocinfo();
    struct fi_info *info;
    hints->caps = FI_MSG | FI_RMA;
    hints->ep_attr->type = FI_EP_RDM;
    hints->fabric_attr->prov_name = strdup(provider);
    hints->domain_attr->mr_mode = FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY;
    hints->domain_attr->threading = FI_THREAD_DOMAIN;
    const char *node = strcmp(provider, "shm") == 0 ? NULL : "127.0.0.1";
    MUST(fi_getinfo(FI_VERSION(1, 17), node, NULL, node ? FI_SOURCE : 0, hints, &info));
    fi_freeinfo(hints);
    return info;
}

static void open_side(struct side *side, struct fi_info *info, struct card *card)
{
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fi_cq_attr cq_attr = {.format = FI_CQ_FORMAT_CONTEXT};
    struct fi_av_attr av_attr = {0};
    size_t name_length = sizeof(card->name);
    MUST(fi_fabric(info->fabric_attr, &fabric, NULL));
    MUST(fi_domain(fabric, info, &domain, NULL));
    MUST(fi_cq_open(domain, &cq_attr, &side->cq, NULL));
    MUST(fi_av_open(domain, &av_attr, &side->av, NULL));
    MUST(fi_endpoint(domain, info, &side->ep, NULL));
    MUST(fi_ep_bind(side->ep, &side->cq->fid, FI_TRANSMIT | FI_RECV));
    MUST(fi_ep_bind(side->ep, &side->av->fid, 0));
    MUST(fi_enable(side->ep));
    MUST(fi_getname(&side->ep->fid, card->name, &name_length));

    side->buffer =
        mmap(NULL, side->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(side->buffer == MAP_FAILED ? -FI_ENOMEM : 0);
    memset(side->buffer, 1, side->size);
    MUST(fi_mr_reg(domain, side->buffer, side->size, FI_WRITE | FI_REMOTE_WRITE, 0, 1, 0, &side->mr,
                   NULL));
    card->address = info->domain_attr->mr_mode & FI_MR_VIRT_ADDR ? (uintptr_t)side->buffer : 0;
    card->key = fi_mr_key(side->mr);
    card->ready = true;
}

static size_t reap(const struct side *side)
{
    struct fi_cq_entry entries[BATCH];
    const ssize_t count = fi_cq_read(side->cq, entries, BATCH);
    if (count == -FI_EAGAIN)
        return 0;
    MUST(count);
    return count;
}

static void stream(const struct side *side, const struct card *target, size_t window, size_t count)
{
    void *desc = fi_mr_desc(side->mr);
    for (size_t posted = 0, completed = 0; completed < count; completed += reap(side)) {
        while (posted < count && posted - completed < window) {
            const ssize_t code = fi_write(side->ep, side->buffer, side->size, desc, side->peer,
                                          target->address, target->key, NULL);
            if (code == -FI_EAGAIN)
                break;
            MUST(code);
            posted++;
        }
    }
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    struct card *cards =
        mmap(NULL, 2 * sizeof(*cards), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (argc != 6 || cards == MAP_FAILED) {
        fputs("usage: write_loop PROVIDER SIZE WINDOW WARMUP ITERATIONS\n", stderr);
        return 2;
    }
    struct side side = {.size = strtoul(argv[2], NULL, 0)};
    const size_t window = strtoul(argv[3], NULL, 0);
    const size_t iterations = strtoul(argv[5], NULL, 0);
    const pid_t child = fork();
    MUST(child);
    const bool writer = child > 0;
    const struct card *other = &cards[!writer];

    alarm(DEADLINE_S);
    open_side(&side, find(argv[1]), &cards[writer]);
    while (!other->ready)
        continue;
    MUST(fi_av_insert(side.av, other->name, 1, &side.peer, 0, NULL));
    if (writer) {
        stream(&side, other, window, strtoul(argv[4], NULL, 0));
        const double start = seconds();
        stream(&side, other, window, iterations);
        printf("%.1f\n", (double)(iterations * side.size) / 1e6 / (seconds() - start));
        cards[writer].done = true;
        waitpid(child, NULL, 0);
    }
    while (!writer && !other->done)
        reap(&side);
    return fi_close(&side.ep->fid) != 0;
}
