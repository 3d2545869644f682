#include "drivers/verbs/transfer/poll.h"

#include "drivers/sdk/wait.h"
#include "drivers/verbs/common/arguments.h"
#include "drivers/verbs/common/constants.h"
#include "drivers/verbs/queues/cq.h"
#include "drivers/verbs/transfer/completion.h"

#include <arpa/inet.h>

enum {
    POLL_LIMIT = 1 << 22
};

static const struct field poll_args[] = {
    F_OBJECT("cq", "cq", "The completion queue"),
    WITHIN_ROW,
    F_INTEGER("num_entries",
              "How many to take. The fields are then the first failure's, else the last one's",
              .fallback = "1", .width = 4, .expects = "count"),
    {0},
};

#define IN_WC(member) AT(struct ibv_wc, member)

static const struct field poll_results[] = {
    F_INTEGER("count", "How many came"),
    F_INTEGER("wr_id", "The request's", IN_WC(wr_id)),
    F_ENUM("status", wc_statuses, "How it ended", IN_WC(status)),
    F_ENUM("opcode", wc_opcodes, "What it was", IN_WC(opcode)),
    F_INTEGER("vendor_err", "The device's own error code", .hex = true, IN_WC(vendor_err)),
    F_INTEGER("byte_len", "The bytes transferred", IN_WC(byte_len)),
    F_INTEGER("imm_data", "The immediate data, in host order", .hex = true),
    F_INTEGER("invalidated_rkey", "The key that was invalidated", .hex = true,
              IN_WC(invalidated_rkey)),
    F_INTEGER("qp_num", "The local queue pair", IN_WC(qp_num)),
    F_INTEGER("src_qp", "UD: the sending queue pair", IN_WC(src_qp)),
    F_FLAGS("wc_flags", wc_flags, "Which fields hold", IN_WC(wc_flags)),
    F_INTEGER("pkey_index", "The P_Key's index, for GSI queue pairs", IN_WC(pkey_index)),
    F_INTEGER("slid", "UD: the source LID", IN_WC(slid)),
    F_INTEGER("sl", "UD: the service level", IN_WC(sl)),
    F_INTEGER("dlid_path_bits", "UD: the destination LID's low bits", IN_WC(dlid_path_bits)),
    F_INTEGER("completion_ts", "Extended: when it completed, on the device's clock"),
    F_INTEGER("completion_wallclock_ns", "Extended: the same on the wall clock"),
    F_INTEGER("cvlan", "Extended: the VLAN tag that was stripped"),
    F_INTEGER("flow_tag", "Extended: the tag of the flow"),
    F_INTEGER("wr_ids", "Every completion's wr_id, in order", .list = true),
    F_ENUM("statuses", wc_statuses, "Every completion's status, in order", .list = true),
    F_BOOL("consecutive", "Whether each wr_id is one more than the one before"),
    {0},
};

static const struct c_struct current_layout =
    LAYOUT(struct ibv_cq_ex, MEMBER(struct ibv_cq_ex, wr_id, C_UNSIGNED),
           MEMBER(struct ibv_cq_ex, status, C_CONSTANT, .constants = &wc_statuses));

static const struct c_struct poll_attr_layout =
    LAYOUT(struct ibv_poll_cq_attr, MEMBER(struct ibv_poll_cq_attr, comp_mask, C_HEX));

static SIGNATURE(ibv_start_poll, RETURNS_ERRNO,
                 PARAMETERS(ARG_CHANGED(cq, current_layout),
                            ARG_IN(attr, struct ibv_poll_cq_attr, poll_attr_layout)),
                 .quiet = QUIET_WHEN_EMPTY);
static SIGNATURE(ibv_next_poll, RETURNS_ERRNO, PARAMETERS(ARG_CHANGED(cq, current_layout)),
                 .quiet = QUIET_WHEN_EMPTY);
static SIGNATURE(ibv_end_poll, RETURNS_NOTHING, PARAMETERS(ARG_POINTER(cq)));

#define READER(function, ...)                                                                      \
    static SIGNATURE(function, RETURNS_VALUE, PARAMETERS(ARG_POINTER(cq)),                         \
                     .result = {.form = __VA_ARGS__})
READER(ibv_wc_read_opcode, C_CONSTANT, .constants = &wc_opcodes);
READER(ibv_wc_read_wc_flags, C_FLAGS, .constants = &wc_flags);
READER(ibv_wc_read_imm_data, C_HEX, .big_endian = true);
READER(ibv_wc_read_vendor_err, C_HEX);
READER(ibv_wc_read_invalidated_rkey, C_HEX);
READER(ibv_wc_read_byte_len, C_UNSIGNED);
READER(ibv_wc_read_qp_num, C_UNSIGNED);
READER(ibv_wc_read_src_qp, C_UNSIGNED);
READER(ibv_wc_read_slid, C_UNSIGNED);
READER(ibv_wc_read_sl, C_UNSIGNED);
READER(ibv_wc_read_dlid_path_bits, C_UNSIGNED);
READER(ibv_wc_read_completion_ts, C_UNSIGNED);
READER(ibv_wc_read_completion_wallclock_ns, C_UNSIGNED);
READER(ibv_wc_read_cvlan, C_UNSIGNED);
READER(ibv_wc_read_flow_tag, C_UNSIGNED);

static void read_optional_fields(struct ibv_cq_ex *cq, uint64_t flags, struct ibv_wc *wc)
{
    if (flags & IBV_WC_EX_WITH_BYTE_LEN)
        wc->byte_len = LIBRARY(ibv_wc_read_byte_len, cq);
    if (flags & IBV_WC_EX_WITH_IMM)
        wc->imm_data = wc->wc_flags & IBV_WC_WITH_INV ? LIBRARY(ibv_wc_read_invalidated_rkey, cq)
                                                      : LIBRARY(ibv_wc_read_imm_data, cq);
    if (flags & IBV_WC_EX_WITH_SRC_QP)
        wc->src_qp = LIBRARY(ibv_wc_read_src_qp, cq);
    if (flags & IBV_WC_EX_WITH_SLID)
        wc->slid = LIBRARY(ibv_wc_read_slid, cq);
    if (flags & IBV_WC_EX_WITH_SL)
        wc->sl = LIBRARY(ibv_wc_read_sl, cq);
    if (flags & IBV_WC_EX_WITH_DLID_PATH_BITS)
        wc->dlid_path_bits = LIBRARY(ibv_wc_read_dlid_path_bits, cq);
}

/* The fields that struct ibv_wc has no room for. */
static void put_extended_fields(struct ibv_cq_ex *cq, uint64_t flags, struct record *result)
{
    if (flags & IBV_WC_EX_WITH_COMPLETION_TIMESTAMP)
        record_put_u64(result, "completion_ts", LIBRARY(ibv_wc_read_completion_ts, cq));
    if (flags & IBV_WC_EX_WITH_COMPLETION_TIMESTAMP_WALLCLOCK)
        record_put_u64(result, "completion_wallclock_ns",
                       LIBRARY(ibv_wc_read_completion_wallclock_ns, cq));
    if (flags & IBV_WC_EX_WITH_CVLAN)
        record_put_u64(result, "cvlan", LIBRARY(ibv_wc_read_cvlan, cq));
    if (flags & IBV_WC_EX_WITH_FLOW_TAG)
        record_put_u64(result, "flow_tag", LIBRARY(ibv_wc_read_flow_tag, cq));
}

static void read_current(struct call *call, const struct verbs_cq *data, struct ibv_wc *wc)
{
    struct ibv_cq_ex *cq = data->extended;

    wc->wr_id = cq->wr_id;
    wc->status = cq->status;
    wc->vendor_err = LIBRARY(ibv_wc_read_vendor_err, cq);
    if (data->wc_flags & IBV_WC_EX_WITH_QP_NUM)
        wc->qp_num = LIBRARY(ibv_wc_read_qp_num, cq);
    /* Nothing else is defined after an error. */
    if (wc->status != IBV_WC_SUCCESS)
        return;
    wc->opcode = LIBRARY(ibv_wc_read_opcode, cq);
    wc->wc_flags = LIBRARY(ibv_wc_read_wc_flags, cq);
    read_optional_fields(cq, data->wc_flags, wc);
    put_extended_fields(cq, data->wc_flags, call_result(call));
}

/* Behaves as ibv_poll_cq does, in one batch from ibv_start_poll to ibv_end_poll. */
static int poll_extended(struct call *call, const struct verbs_cq *data, int room,
                         struct ibv_wc *entries)
{
    struct ibv_poll_cq_attr attr = {0};
    int error = LIBRARY(ibv_start_poll, data->extended, &attr);
    int count = 0;

    if (error)
        return error == ENOENT ? 0 : -library_error(&signature_of_ibv_start_poll, error);
    do
        read_current(call, data, &entries[count++]);
    while (count < room && (error = LIBRARY(ibv_next_poll, data->extended)) == 0);
    /* The manual page asks for this after a failed ibv_next_poll too. */
    LIBRARY_VOID(ibv_end_poll, data->extended);
    return error == 0 || error == ENOENT ? count
                                         : -library_error(&signature_of_ibv_next_poll, error);
}

static void put_completions(struct record *result, struct verbs_cq *cq,
                            const struct ibv_wc *entries, int count)
{
    const struct ibv_wc *shown = entries;
    bool consecutive = true;

    record_put_u64(result, "count", count);
    if (count == 0)
        return;
    for (int i = 0; i < count; i++) {
        if (shown->status == IBV_WC_SUCCESS)
            shown = &entries[i];
        consecutive = consecutive && entries[i].wr_id == entries->wr_id + i;
        record_put_u64(result, "wr_ids", entries[i].wr_id);
        record_put_u64(result, "statuses", entries[i].status);
    }
    record_from_struct(result, shown);
    record_put_u64(result, "imm_data", ntohl(shown->imm_data));
    record_put_bool(result, "consecutive", consecutive);
    cq->last = entries[count - 1];
}

static bool poll_cq(struct call *call)
{
    struct verbs_cq *cq = call_cq(call, "cq");
    const uint64_t wanted = record_u64(call_args(call), "num_entries");
    const int64_t deadline = clock_now() + record_time(call_args(call), "within");

    if (!cq)
        return false;
    if (wanted > POLL_LIMIT || (wanted == 0 && cq->extended))
        return call_misuse(call, "num_entries must be from 1 to %d", POLL_LIMIT);

    const char *function = cq->extended ? "ibv_start_poll" : "ibv_poll_cq";
    struct ibv_wc *entries = call_alloc(call, wanted + 1, sizeof(*entries));
    int count = 0;
    int room;
    int taken;

    poison(entries, (wanted + 1) * sizeof(*entries));
    do {
        room = wanted - count;
        taken = cq->extended ? poll_extended(call, cq, room, entries + count)
                             : LIBRARY(ibv_poll_cq, cq->cq, room, entries + count);
        count += taken;
    } while (taken >= 0 && taken < room && wait_turn(call, deadline));

    if (taken < 0)
        return call_errno(call, library_error(&signature_of_ibv_poll_cq, taken), "%s", function);
    if (taken > room || !is_poison(&entries[wanted], sizeof(*entries)))
        return call_fail(call, "%s went past the %d entries asked for", function, room);
    put_completions(call_result(call), cq, entries, count);
    return true;
}

static const struct operation operations[] = {
    {"poll_cq", "Takes a completion, or gives count 0 if none comes", poll_args, poll_results,
     poll_cq},
    {0},
};

const struct module poll_module = {.operations = operations};
