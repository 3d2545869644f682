/*
 * The part of efadv(7) that the stand-in has, from the man pages of rdma-core 64. The installed
 * header may be older than the programs that run on the stand-in, so it is not used.
 */
#ifndef RDMASPEC_T_EFA_EFADV_H
#define RDMASPEC_T_EFA_EFADV_H

#include <infiniband/verbs.h>
#include <stdbool.h>

enum {
    EFADV_DEVICE_ATTR_CAPS_RDMA_READ = 1 << 0,
    EFADV_DEVICE_ATTR_CAPS_RNR_RETRY = 1 << 1,
    EFADV_DEVICE_ATTR_CAPS_CQ_WITH_SGID = 1 << 2,
    EFADV_DEVICE_ATTR_CAPS_RDMA_WRITE = 1 << 3,
    EFADV_DEVICE_ATTR_CAPS_UNSOLICITED_WRITE_RECV = 1 << 4,

    EFADV_QP_DRIVER_TYPE_SRD = 0,
    EFADV_QP_FLAGS_UNSOLICITED_WRITE_RECV = 1 << 0,

    EFADV_WC_EX_WITH_SGID = 1 << 0,
    EFADV_WC_EX_WITH_IS_UNSOLICITED = 1 << 1,
};

struct efadv_device_attr {
    uint64_t comp_mask;
    uint32_t max_sq_wr, max_rq_wr;
    uint16_t max_sq_sge, max_rq_sge, inline_buf_size, inline_buf_size_ex;
    uint32_t device_caps, max_rdma_size;
};

struct efadv_ah_attr {
    uint64_t comp_mask;
    uint16_t ahn;
};

struct efadv_qp_init_attr {
    uint64_t comp_mask;
    uint32_t driver_qp_type;
    uint16_t flags;
    uint8_t sl, reserved;
};

struct efadv_cq_init_attr {
    uint64_t comp_mask, wc_flags;
};

struct efadv_cq {
    uint64_t comp_mask;
    int (*wc_read_sgid)(struct efadv_cq *cq, union ibv_gid *sgid);
    bool (*wc_is_unsolicited)(struct efadv_cq *cq);
};

int efadv_query_device(struct ibv_context *context, struct efadv_device_attr *attr, uint32_t inlen);
int efadv_query_ah(struct ibv_ah *ah, struct efadv_ah_attr *attr, uint32_t inlen);
int efadv_query_mr(struct ibv_mr *mr, void *attr, uint32_t inlen);
int efadv_query_cq(struct ibv_cq *cq, void *attr, uint32_t inlen);
int efadv_query_qp_wqs(struct ibv_qp *qp, void *sq_attr, void *rq_attr, uint32_t inlen);
struct ibv_cq_ex *efadv_create_cq(struct ibv_context *context, struct ibv_cq_init_attr_ex *attr,
                                  struct efadv_cq_init_attr *efa_attr, uint32_t inlen);
struct efadv_cq *efadv_cq_from_ibv_cq_ex(struct ibv_cq_ex *cq);
struct ibv_qp *efadv_create_qp_ex(struct ibv_context *context, struct ibv_qp_init_attr_ex *attr,
                                  struct efadv_qp_init_attr *efa_attr, uint32_t inlen);
struct ibv_qp *efadv_create_driver_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr,
                                      uint32_t driver_qp_type);

#endif
