/* Run under efa-stand-in, this checks in TAP that the stand-in holds its caller to the man pages.
 */
#include "t/devices/efa/efadv.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    QKEY = 0x11,
    DEPTH = 64,
    SIZE = 16384,
    ALL_ACCESS = IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE,
    PATIENCE_MS = 60 * 1000,
};

struct end {
    struct ibv_context *context;
    struct ibv_comp_channel *channel;
    struct ibv_pd *pd;
    struct ibv_cq *cq;
    struct ibv_qp *qp;
    struct ibv_ah *ah; /* for the other end */
    struct ibv_mr *mr;
    unsigned char bytes[SIZE];
};

/* What a request says. Each check changes one thing in a sound one. */
struct request {
    enum ibv_wr_opcode opcode;
    struct ibv_sge local;
    uint64_t remote_addr;
    uint32_t rkey, qpn, qkey;
};

static struct end near, far;
static int checks;

#define CHECK(condition, name) printf("%sok %d - %s\n", (condition) ? "" : "not ", ++checks, name)
#define NEEDED(pointer) needed(pointer, #pointer)

static void *needed(void *pointer, const char *what)
{
    if (!pointer)
        err(EXIT_FAILURE, "%s", what);
    return pointer;
}

static int move(struct ibv_qp *qp, enum ibv_qp_state state, int mask)
{
    struct ibv_qp_attr attr = {.qp_state = state, .qkey = QKEY, .port_num = 1, .rnr_retry = 1};
    return ibv_modify_qp(qp, &attr, IBV_QP_STATE | mask);
}

static void open_end(struct end *end, struct ibv_device *device)
{
    end->context = NEEDED(ibv_open_device(device));
    end->channel = NEEDED(ibv_create_comp_channel(end->context));
    end->pd = NEEDED(ibv_alloc_pd(end->context));
    end->cq = NEEDED(ibv_create_cq(end->context, DEPTH, end, end->channel, 0));
    end->mr = NEEDED(ibv_reg_mr(end->pd, end->bytes, SIZE, ALL_ACCESS));
    struct ibv_qp_init_attr_ex attr = {
        .send_cq = end->cq,
        .recv_cq = end->cq,
        .cap = {DEPTH, DEPTH, 1, 1, 0},
        .qp_type = IBV_QPT_DRIVER,
        .sq_sig_all = 1,
        .comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS,
        .pd = end->pd,
        .send_ops_flags =
            IBV_QP_EX_WITH_SEND | IBV_QP_EX_WITH_RDMA_READ | IBV_QP_EX_WITH_RDMA_WRITE,
    };
    struct efadv_qp_init_attr srd = {.driver_qp_type = EFADV_QP_DRIVER_TYPE_SRD};
    end->qp = NEEDED(efadv_create_qp_ex(end->context, &attr, &srd, sizeof(srd)));
    if (move(end->qp, IBV_QPS_INIT, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY) ||
        move(end->qp, IBV_QPS_RTR, 0) ||
        move(end->qp, IBV_QPS_RTS, IBV_QP_SQ_PSN | IBV_QP_RNR_RETRY))
        errx(EXIT_FAILURE, "ibv_modify_qp");
}

static void introduce(struct end *end, const struct end *other)
{
    struct ibv_ah_attr attr = {.is_global = 1, .port_num = 1};
    ibv_query_gid(other->context, 1, 0, &attr.grh.dgid);
    end->ah = NEEDED(ibv_create_ah(end->pd, &attr));
}

static struct request sound(enum ibv_wr_opcode opcode)
{
    return (struct request){opcode,
                            {(uintptr_t)near.bytes, 100, near.mr->lkey},
                            (uintptr_t)far.bytes,
                            far.mr->rkey,
                            far.qp->qp_num,
                            QKEY};
}

static int post(struct request request, unsigned int count)
{
    struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(near.qp);
    ibv_wr_start(qp);
    for (qp->wr_id = 0; qp->wr_id < count; qp->wr_id++) {
        if (request.opcode == IBV_WR_SEND)
            ibv_wr_send(qp);
        else if (request.opcode == IBV_WR_RDMA_READ)
            ibv_wr_rdma_read(qp, request.rkey, request.remote_addr);
        else
            ibv_wr_rdma_write(qp, request.rkey, request.remote_addr);
        ibv_wr_set_sge_list(qp, 1, &request.local);
        ibv_wr_set_ud_addr(qp, near.ah, request.qpn, request.qkey);
    }
    return ibv_wr_complete(qp);
}

static void receive(uint32_t length, uint32_t lkey)
{
    struct ibv_recv_wr *bad;
    struct ibv_sge segment = {(uintptr_t)far.bytes, length, lkey};
    if (ibv_post_recv(far.qp, &(struct ibv_recv_wr){.sg_list = &segment, .num_sge = 1}, &bad))
        errx(EXIT_FAILURE, "ibv_post_recv");
}

static struct ibv_wc completion(const struct end *end)
{
    struct ibv_wc wc;
    int count;
    while ((count = ibv_poll_cq(end->cq, 1, &wc)) == 0)
        sched_yield();
    if (count < 0)
        errx(EXIT_FAILURE, "ibv_poll_cq");
    return wc;
}

static enum ibv_wc_status outcome(struct request request)
{
    memset(near.bytes, 'n', SIZE);
    memset(far.bytes, 'f', SIZE);
    return post(request, 1) == 0 ? completion(&near).status : IBV_WC_GENERAL_ERR;
}

static bool is_refused(struct request request, enum ibv_wc_status status)
{
    return outcome(request) == status && !memchr(near.bytes, 'f', SIZE) &&
           !memchr(far.bytes, 'n', SIZE);
}

static uint32_t key_with(struct end *end, struct ibv_pd *pd, unsigned int access)
{
    const struct ibv_mr *mr =
        NEEDED(ibv_reg_mr_iova2(pd, end->bytes, SIZE, (uintptr_t)end->bytes, access));
    return mr->lkey;
}

static void check_rdma(enum ibv_wr_opcode opcode)
{
    const bool reading = opcode == IBV_WR_RDMA_READ;
    const unsigned char *target = reading ? near.bytes : far.bytes;
    struct request request = sound(opcode);
    CHECK(outcome(request) == IBV_WC_SUCCESS && target[99] != target[100], "RDMA moves its bytes");
    request.remote_addr += SIZE - 100;
    CHECK(outcome(request) == IBV_WC_SUCCESS, "up to the region's end");
    request.remote_addr++;
    CHECK(is_refused(request, IBV_WC_REM_ACCESS_ERR), "but not past it");
    request.remote_addr = (uintptr_t)far.bytes - 1;
    CHECK(is_refused(request, IBV_WC_REM_ACCESS_ERR), "nor before its start");

    request = sound(opcode);
    request.rkey++;
    CHECK(is_refused(request, IBV_WC_REM_ACCESS_ERR), "nor with a wrong key");
    request.rkey = key_with(&far, NEEDED(ibv_alloc_pd(far.context)), ALL_ACCESS);
    CHECK(is_refused(request, IBV_WC_REM_ACCESS_ERR), "nor with another domain's");
    request.rkey = key_with(
        &far, far.pd, ALL_ACCESS & ~(reading ? IBV_ACCESS_REMOTE_READ : IBV_ACCESS_REMOTE_WRITE));
    CHECK(is_refused(request, IBV_WC_REM_ACCESS_ERR), "nor without the right");
    struct ibv_mr *gone = NEEDED(ibv_reg_mr(far.pd, far.bytes, SIZE, ALL_ACCESS));
    request.rkey = gone->rkey;
    CHECK(ibv_dereg_mr(gone) == 0 && is_refused(request, IBV_WC_REM_ACCESS_ERR),
          "nor after deregistration");

    request = sound(opcode);
    request.local.addr += SIZE - 99;
    CHECK(is_refused(request, IBV_WC_LOC_PROT_ERR), "local bounds count too");
    request = sound(opcode);
    request.local.lkey = key_with(&near, near.pd, 0);
    CHECK(reading ? is_refused(request, IBV_WC_LOC_PROT_ERR) : outcome(request) == IBV_WC_SUCCESS,
          "only a read needs local write access");
}

static void check_sends(void)
{
    struct request request = sound(IBV_WR_SEND);
    CHECK(is_refused(request, IBV_WC_RNR_RETRY_EXC_ERR), "a send needs a receive");
    receive(99, far.mr->lkey);
    CHECK(is_refused(request, IBV_WC_REM_INV_REQ_ERR) &&
              completion(&far).status == IBV_WC_LOC_LEN_ERR,
          "that is long enough");
    receive(100, key_with(&far, far.pd, 0));
    CHECK(is_refused(request, IBV_WC_BAD_RESP_ERR) &&
              completion(&far).status == IBV_WC_LOC_PROT_ERR,
          "and writable");
    receive(SIZE, far.mr->lkey);
    request.qkey++;
    CHECK(is_refused(request, IBV_WC_REM_INV_RD_REQ_ERR), "a wrong Q_Key reaches nobody");
    request = sound(IBV_WR_SEND);
    request.local.length = 8929;
    CHECK(is_refused(request, IBV_WC_LOC_LEN_ERR), "a send is one packet at most");
    request.local.length--;
    CHECK(outcome(request) == IBV_WC_SUCCESS && completion(&far).byte_len == 8928 &&
              far.bytes[8927] == 'n' && far.bytes[8928] == 'f',
          "and one of that size arrives");
}

static void check_queues(void)
{
    uint64_t seen = 0;
    bool in_order = true;
    CHECK(post(sound(IBV_WR_RDMA_WRITE), DEPTH + 1) == ENOMEM, "a batch must fit the send queue");
    CHECK(post(sound(IBV_WR_RDMA_WRITE), DEPTH) == 0 && post(sound(IBV_WR_RDMA_WRITE), 1) == ENOMEM,
          "which stays full until it is polled");
    for (uint64_t i = 0; i < DEPTH; i++) {
        const uint64_t wr_id = completion(&near).wr_id;
        in_order &= wr_id == i;
        seen |= UINT64_C(1) << wr_id % DEPTH;
    }
    CHECK(seen == UINT64_MAX && !in_order, "all complete, out of order");
    CHECK(ibv_destroy_cq(near.cq) == EBUSY && ibv_dealloc_pd(near.pd) == EBUSY &&
              ibv_destroy_comp_channel(near.channel) == EBUSY,
          "what is in use cannot be destroyed");
    CHECK(move(far.qp, IBV_QPS_INIT, 0) == EINVAL, "states follow the table");
    receive(1, far.mr->lkey);
    CHECK(move(far.qp, IBV_QPS_ERR, 0) == 0 && completion(&far).status == IBV_WC_WR_FLUSH_ERR &&
              is_refused(sound(IBV_WR_RDMA_WRITE), IBV_WC_REM_INV_RD_REQ_ERR),
          "the error state flushes, and takes nothing more");
}

/* A command is answered only after the device has finished with the earlier completions. */
static bool has_no_event(void)
{
    struct ibv_cq *cq;
    void *context;
    ibv_dealloc_pd(NEEDED(ibv_alloc_pd(near.context)));
    return ibv_get_cq_event(near.channel, &cq, &context) != 0 && errno == EAGAIN;
}

static void check_events(void)
{
    struct ibv_cq *cq = NULL;
    void *context = NULL;
    fcntl(near.channel->fd, F_SETFL, O_NONBLOCK);
    CHECK(has_no_event(), "a queue that is not armed gives no event");
    ibv_req_notify_cq(near.cq, 0);
    post(sound(IBV_WR_RDMA_WRITE), 2);
    poll(&(struct pollfd){.fd = near.channel->fd, .events = POLLIN}, 1, PATIENCE_MS);
    CHECK(ibv_get_cq_event(near.channel, &cq, &context) == 0 && cq == near.cq && context == &near,
          "an armed one wakes a sleeper");
    ibv_ack_cq_events(near.cq, 1);
    completion(&near);
    completion(&near);
    CHECK(has_no_event(), "once");
}

/*
 * Opens an end and exits, leaving its descriptors to a child, so that the device still has its
 * queue pair. That is how any process looks for a moment while it dies. The child sends once, when
 * told.
 */
static _Noreturn void open_and_die(struct ibv_device *device, int link)
{
    const struct end survivor = far;
    const struct request to_survivor = sound(IBV_WR_SEND);
    open_end(&far, device);
    introduce(&far, &near);
    introduce(&far, &survivor);
    receive(SIZE, far.mr->lkey);
    const struct request to_dead = sound(IBV_WR_SEND);
    char go;
    if (fork() != 0 || write(link, &to_dead, sizeof(to_dead)) < 0 || read(link, &go, 1) != 1)
        _exit(0);
    struct request request = to_survivor;
    request.local = (struct ibv_sge){(uintptr_t)far.bytes, 100, far.mr->lkey};
    near = far;
    post(request, 1);
    completion(&near);
    _exit(0);
}

static void check_death(struct ibv_device *device)
{
    int link[2];
    struct request request;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, link) != 0)
        err(EXIT_FAILURE, "socketpair");
    const pid_t pid = fork();
    if (pid == 0) {
        close(link[0]);
        open_and_die(device, link[1]);
    }
    close(link[1]);
    if (waitpid(pid, NULL, 0) != pid || read(link[0], &request, sizeof(request)) != sizeof(request))
        err(EXIT_FAILURE, "the process that dies");
    CHECK(is_refused(request, IBV_WC_REM_INV_RD_REQ_ERR), "a send to a dying process finds nobody");
    request.opcode = IBV_WR_RDMA_WRITE;
    CHECK(is_refused(request, IBV_WC_REM_INV_RD_REQ_ERR), "nor does a write");

    char end;
    receive(SIZE, far.mr->lkey);
    CHECK(write(link[0], "", 1) == 1 && read(link[0], &end, 1) == 0 &&
              outcome(sound(IBV_WR_SEND)) == IBV_WC_SUCCESS &&
              completion(&far).status == IBV_WC_SUCCESS,
          "a send from one leaves its receive to the next");
    close(link[0]);
}

int main(void)
{
    struct ibv_device **devices = NEEDED(ibv_get_device_list(NULL));
    open_end(&near, NEEDED(devices[0]));
    open_end(&far, NEEDED(devices[1]));
    introduce(&near, &far);
    CHECK(is_refused(sound(IBV_WR_RDMA_WRITE), IBV_WC_REM_OP_ERR),
          "RDMA's target must know its initiator");
    introduce(&far, &near);
    check_rdma(IBV_WR_RDMA_WRITE);
    check_rdma(IBV_WR_RDMA_READ);
    check_sends();
    check_death(devices[1]);
    check_events();
    check_queues();
    ibv_free_device_list(devices);
    printf("1..%d\n", checks);
    return 0;
}
