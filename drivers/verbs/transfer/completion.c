#include "drivers/verbs/transfer/completion.h"

#include "drivers/verbs/common/constants.h"

#define WC(name) CONSTANT(IBV_WC_, name)
CONSTANT_SET(wc_opcodes, WC(SEND), WC(RDMA_WRITE), WC(RDMA_READ), WC(COMP_SWAP), WC(FETCH_ADD),
             WC(BIND_MW), WC(LOCAL_INV), WC(TSO), WC(FLUSH), WC(ATOMIC_WRITE), WC(RECV),
             WC(RECV_RDMA_WITH_IMM));
CONSTANT_SET(wc_flags, WC(GRH), WC(WITH_IMM), WC(IP_CSUM_OK), WC(WITH_INV));

/* After an error, only wr_id, status, vendor_err and qp_num are defined. */
static bool succeeded(const void *entry)
{
    const struct ibv_wc *wc = entry;

    return wc->status == IBV_WC_SUCCESS;
}

static bool failed(const void *entry)
{
    return !succeeded(entry);
}

static bool has_immediate(const void *entry)
{
    const struct ibv_wc *wc = entry;

    return succeeded(wc) && wc->opcode & IBV_WC_RECV && wc->wc_flags & IBV_WC_WITH_IMM;
}

static bool has_invalidated(const void *entry)
{
    const struct ibv_wc *wc = entry;

    return succeeded(wc) && wc->wc_flags & IBV_WC_WITH_INV;
}

/* A datagram does, by its GRH or its LID. */
static bool names_sender(const void *entry)
{
    const struct ibv_wc *wc = entry;

    return succeeded(wc) && wc->opcode & IBV_WC_RECV && (wc->wc_flags & IBV_WC_GRH || wc->slid);
}

#define WC_MEMBER(...) MEMBER(struct ibv_wc, __VA_ARGS__)
const struct c_struct wc_layout =
    LAYOUT(struct ibv_wc, WC_MEMBER(wr_id, C_UNSIGNED),
           WC_MEMBER(status, C_CONSTANT, .constants = &wc_statuses),
           WC_MEMBER(opcode, C_CONSTANT, .constants = &wc_opcodes, .when = succeeded),
           WC_MEMBER(vendor_err, C_HEX, .when = failed),
           WC_MEMBER(byte_len, C_UNSIGNED, .when = succeeded),
           WC_MEMBER(imm_data, C_HEX, .big_endian = true, .when = has_immediate),
           WC_MEMBER(invalidated_rkey, C_HEX, .when = has_invalidated),
           WC_MEMBER(qp_num, C_UNSIGNED), WC_MEMBER(src_qp, C_UNSIGNED, .when = names_sender),
           WC_MEMBER(wc_flags, C_FLAGS, .constants = &wc_flags, .when = succeeded),
           WC_MEMBER(pkey_index, C_UNSIGNED, .when = names_sender),
           WC_MEMBER(slid, C_UNSIGNED, .when = names_sender),
           WC_MEMBER(sl, C_UNSIGNED, .when = names_sender),
           WC_MEMBER(dlid_path_bits, C_UNSIGNED, .when = names_sender));

SIGNATURE(ibv_poll_cq, RETURNS_COUNT_OR_ERRNO,
          PARAMETERS(ARG_POINTER(cq), ARG(num_entries, C_SIGNED),
                     ARG(wc, C_STRUCT, .layout = &wc_layout, TO(struct ibv_wc), .count = "return",
                         .direction = C_OUT)),
          .quiet = QUIET_WHEN_EMPTY);
