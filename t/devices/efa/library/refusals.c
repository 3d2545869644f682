/* What the stand-in lacks. The real functions would take its objects for their own, and crash. */
#include "t/devices/efa/library/objects.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#define REFUSE(function, ...)                                                                      \
    EXPORTED int function(__VA_ARGS__)                                                             \
    {                                                                                              \
        return EOPNOTSUPP;                                                                         \
    }
#define REFUSE_TO_MAKE(type, function, ...)                                                        \
    EXPORTED struct type *function(__VA_ARGS__)                                                    \
    {                                                                                              \
        return fail_with(EOPNOTSUPP);                                                              \
    }

/* EFA lacks these too. */
REFUSE(ibv_resize_cq, struct ibv_cq *cq, int cqe)
REFUSE(ibv_attach_mcast, struct ibv_qp *qp, const union ibv_gid *gid, uint16_t lid)
REFUSE(ibv_detach_mcast, struct ibv_qp *qp, const union ibv_gid *gid, uint16_t lid)
REFUSE(ibv_query_ece, struct ibv_qp *qp, struct ibv_ece *ece)
REFUSE(ibv_set_ece, struct ibv_qp *qp, struct ibv_ece *ece)
REFUSE_TO_MAKE(ibv_srq, ibv_create_srq, struct ibv_pd *pd, struct ibv_srq_init_attr *srq_init_attr)
REFUSE_TO_MAKE(ibv_context, ibv_import_device, int cmd_fd)
REFUSE_TO_MAKE(ibv_pd, ibv_import_pd, struct ibv_context *context, uint32_t pd_handle)
REFUSE_TO_MAKE(ibv_mr, ibv_import_mr, struct ibv_pd *pd, uint32_t mr_handle)
REFUSE_TO_MAKE(ibv_dm, ibv_import_dm, struct ibv_context *context, uint32_t dm_handle)

EXPORTED int ibv_rereg_mr(struct ibv_mr *mr, int flags, struct ibv_pd *pd, void *addr,
                          size_t length, int access)
{
    errno = EOPNOTSUPP;
    return IBV_REREG_MR_ERR_CMD;
}

/* No order is promised. */
EXPORTED int ibv_query_qp_data_in_order(struct ibv_qp *qp, enum ibv_wr_opcode op, uint32_t flags)
{
    return 0;
}

/* EFA has these. Without the first two, libfabric posts and polls through libibverbs. */
REFUSE(efadv_query_cq, struct ibv_cq *cq, void *attr, uint32_t inlen)
REFUSE(efadv_query_qp_wqs, struct ibv_qp *qp, void *sq_attr, void *rq_attr, uint32_t inlen)
REFUSE(efadv_query_mr, struct ibv_mr *mr, void *attr, uint32_t inlen)
REFUSE_TO_MAKE(ibv_mr, ibv_reg_dmabuf_mr, struct ibv_pd *pd, uint64_t offset, size_t length,
               uint64_t iova, int fd, int access)
/* NOLINTEND(misc-unused-parameters) */
