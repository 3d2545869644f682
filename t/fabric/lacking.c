/* What the provider offers, and which of its objects' functions are missing. */
#include "t/fabric/lacking.h"

#include "t/mutants/fabric_tables.h"

#include <rdma/fi_atomic.h>
#include <rdma/fi_errno.h>
#include <sys/param.h>

#define NAME "lacking"
#define READS (FI_READ | FI_REMOTE_READ)
#define WRITES (FI_WRITE | FI_REMOTE_WRITE)

/* Gives what follows the word in LACKING, or NULL. */
static const char *find(const char *word)
{
    const size_t length = strlen(word);
    for (const char *rest = getenv("LACKING"); rest && *rest; rest += strspn(rest, " ")) {
        if (strcspn(rest, " =") == length && strncmp(rest, word, length) == 0)
            return rest + length;
        rest += strcspn(rest, " ");
    }
    return NULL;
}

bool lacks(const char *word)
{
    return find(word) != NULL;
}

size_t limit(const char *name, size_t otherwise)
{
    const char *value = find(name);
    return value && *value == '=' ? MIN(strtoull(value + 1, NULL, 0), otherwise) : otherwise;
}

static const char *base(void)
{
    const char *name = getenv("LACKING_BASE");
    return name ? name : "sockets";
}

static uint64_t lost_caps(void)
{
    static const struct {
        const char *word;
        uint64_t caps;
    } rows[] = {
        {"untagged", FI_MSG},
        {"tagged", FI_TAGGED},
        {"rma", FI_RMA | FI_RMA_EVENT},
        {"rma_read", READS | FI_ATOMIC},
        {"rma_write", WRITES | FI_ATOMIC},
        {"atomic", FI_ATOMIC},
        {"secondary", FI_MULTI_RECV | FI_DIRECTED_RECV | FI_SOURCE | FI_RMA_EVENT | FI_TRIGGER |
                          FI_FENCE | FI_NAMED_RX_CTX},
    };
    uint64_t caps = 0;
    for (size_t i = 0; i < sizeof(rows) / sizeof(*rows); i++)
        caps |= lacks(rows[i].word) ? rows[i].caps : 0;
    return caps;
}

static void reduce(struct fi_info *info)
{
    struct fi_tx_attr *tx = info->tx_attr;
    struct fi_rx_attr *rx = info->rx_attr;
    struct fi_domain_attr *domain = info->domain_attr;
    info->caps &= ~lost_caps();
    tx->caps &= ~lost_caps();
    rx->caps &= ~lost_caps();
    info->ep_attr->max_msg_size = limit("max_msg_size", info->ep_attr->max_msg_size);
    info->ep_attr->mem_tag_format &= limit("tag_mask", UINT64_MAX);
    tx->inject_size = limit("inject_size", tx->inject_size);
    tx->iov_limit = limit("iov_limit", tx->iov_limit);
    tx->rma_iov_limit = limit("iov_limit", tx->rma_iov_limit);
    rx->iov_limit = limit("iov_limit", rx->iov_limit);
    domain->mr_iov_limit = limit("iov_limit", domain->mr_iov_limit);
    domain->cq_data_size = limit("cq_data_size", domain->cq_data_size);
    if (lacks("order"))
        tx->msg_order = rx->msg_order = 0;
    if (lacks("resource_mgmt"))
        domain->resource_mgmt = FI_RM_DISABLED;
    if (lacks("unregistered"))
        domain->mr_mode |= FI_MR_LOCAL;
    free(info->fabric_attr->prov_name);
    info->fabric_attr->prov_name = strdup(NAME);
}

static bool meets(const struct fi_info *info, const struct fi_info *hints)
{
    const uint64_t implied = hints->caps & (READS | WRITES) ? 0 : READS | WRITES;
    const uint64_t caps = hints->caps | (hints->caps & (FI_RMA | FI_ATOMIC) ? implied : 0);
    return !(caps & lost_caps()) && !(hints->tx_attr->msg_order & ~info->tx_attr->msg_order) &&
           !(hints->tx_attr->op_flags & FI_DELIVERY_COMPLETE && lacks("delivery_complete")) &&
           !(hints->domain_attr->resource_mgmt == FI_RM_ENABLED && lacks("resource_mgmt")) &&
           (hints->domain_attr->mr_mode & FI_MR_LOCAL || !lacks("unregistered")) &&
           hints->ep_attr->max_msg_size <= info->ep_attr->max_msg_size &&
           hints->tx_attr->inject_size <= info->tx_attr->inject_size &&
           hints->tx_attr->iov_limit <= info->tx_attr->iov_limit &&
           hints->domain_attr->cq_data_size <= info->domain_attr->cq_data_size;
}

static bool has_type(const struct fi_info *info)
{
    const enum fi_ep_type type = info->ep_attr->type;
    return !lacks(type == FI_EP_RDM ? "rdm" : type == FI_EP_MSG ? "msg" : "dgram");
}

static void keep_offers(struct fi_info **link, const struct fi_info *hints, uint64_t flags)
{
    while (*link) {
        struct fi_info *info = *link;
        const bool is_base = strcmp(info->fabric_attr->prov_name, base()) == 0;
        reduce(info);
        if (is_base &&
            (flags & FI_PROV_ATTR_ONLY || (has_type(info) && (!hints || meets(info, hints))))) {
            link = &info->next;
            continue;
        }
        *link = info->next;
        info->next = NULL;
        fi_freeinfo(info);
    }
}

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags,
               const struct fi_info *hints, struct fi_info **info)
{
    static int depth;
    if (depth > 0)
        return LIBRARY(fi_getinfo)(version, node, service, flags, hints, info);
    struct fi_info *real = hints ? fi_dupinfo(hints) : NULL;
    char **name = real ? &real->fabric_attr->prov_name : NULL;
    if (name && (!*name || strcmp(*name, NAME) == 0)) {
        free(*name);
        *name = strdup(base());
    }
    depth++;
    const int code = LIBRARY(fi_getinfo)(version, node, service, flags, real, info);
    depth--;
    fi_freeinfo(real);
    if (code != 0)
        return code;
    keep_offers(info, hints, flags);
    return *info ? 0 : -FI_ENODATA;
}

static int absent(void)
{
    return -FI_ENOSYS;
}

static ssize_t absent_wide(void)
{
    return -FI_ENOSYS;
}

/* The caller's arguments go unread, so one function stands for all that give the same type. */
#define REMOVE(member, stand_in) ((member) = (__typeof__(member))(void (*)(void))(stand_in))

static int open_endpoint(struct fid_domain *domain, struct fi_info *info, struct fid_ep **ep,
                         void *context)
{
    const int code = ORIGINAL(domain->ops)->endpoint(domain, info, ep, context);
    if (code != 0)
        return code;
    OWN_TABLE((*ep)->ops);
    if (lacks("cancel"))
        REMOVE((*ep)->ops->cancel, absent_wide);
    if (lacks("options")) {
        REMOVE((*ep)->ops->getopt, absent);
        REMOVE((*ep)->ops->setopt, absent);
    }
    limit_transfers(*ep);
    return 0;
}

static int open_av(struct fid_domain *domain, struct fi_av_attr *attr, struct fid_av **av,
                   void *context)
{
    const int code = ORIGINAL(domain->ops)->av_open(domain, attr, av, context);
    if (code != 0 || !lacks("av_extras"))
        return code;
    OWN_TABLE((*av)->ops);
    REMOVE((*av)->ops->insertsvc, absent);
    REMOVE((*av)->ops->insertsym, absent);
    REMOVE((*av)->ops->remove, absent);
    return 0;
}

static int open_cq(struct fid_domain *domain, struct fi_cq_attr *attr, struct fid_cq **cq,
                   void *context)
{
    if (attr->wait_obj != FI_WAIT_NONE && lacks("waits"))
        return -FI_ENOSYS;
    return ORIGINAL(domain->ops)->cq_open(domain, attr, cq, context);
}

static int open_cntr(struct fid_domain *domain, struct fi_cntr_attr *attr, struct fid_cntr **cntr,
                     void *context)
{
    if (lacks("counters") || (attr->wait_obj != FI_WAIT_NONE && lacks("waits")))
        return -FI_ENOSYS;
    return ORIGINAL(domain->ops)->cntr_open(domain, attr, cntr, context);
}

static int query_atomic(struct fid_domain *domain, enum fi_datatype datatype, enum fi_op op,
                        struct fi_atomic_attr *attr, uint64_t flags)
{
    if (!has_atomic(datatype, op))
        return -FI_EOPNOTSUPP;
    const int code = ORIGINAL(domain->ops)->query_atomic(domain, datatype, op, attr, flags);
    attr->count = limit("atomic_count", attr->count);
    return code;
}

static int open_domain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **domain,
                       void *context)
{
    const int code = ORIGINAL(fabric->ops)->domain(fabric, info, domain, context);
    if (code != 0)
        return code;
    struct fi_ops_domain *ops = OWN_TABLE((*domain)->ops);
    ops->endpoint = open_endpoint;
    ops->av_open = open_av;
    ops->cq_open = open_cq;
    ops->cntr_open = open_cntr;
    ops->query_atomic = query_atomic;
    if (lacks("contexts")) {
        REMOVE(ops->scalable_ep, absent);
        REMOVE(ops->stx_ctx, absent);
        REMOVE(ops->srx_ctx, absent);
    }
    return 0;
}

int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context)
{
    if (!attr->prov_name || strcmp(attr->prov_name, NAME) != 0)
        return LIBRARY(fi_fabric)(attr, fabric, context);
    struct fi_fabric_attr real = *attr;
    real.prov_name = strdup(base());
    const int code = LIBRARY(fi_fabric)(&real, fabric, context);
    free(real.prov_name);
    if (code == 0) {
        OWN_TABLE((*fabric)->ops);
        (*fabric)->ops->domain = open_domain;
    }
    return code;
}
