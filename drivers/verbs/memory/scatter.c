#include "drivers/verbs/memory/scatter.h"

#include <inttypes.h>

const struct field sge_rows[] = {SGE_ROWS, {0}};

const struct c_struct sge_layout =
    LAYOUT(struct ibv_sge, MEMBER(struct ibv_sge, addr, C_POINTER),
           MEMBER(struct ibv_sge, length, C_UNSIGNED), MEMBER(struct ibv_sge, lkey, C_HEX));

static bool build_entry(struct call *call, const struct record *entry, enum scatter_use use,
                        struct ibv_sge *sge)
{
    static const struct verbs_mr nothing;
    const struct object *local = record_object(entry, "local");
    const struct verbs_mr *mr = local ? local->data : &nothing;
    const uint64_t start = use == SCATTER_INLINE ? mr->buffer : mr->iova;
    uint64_t length = mr_span(mr, entry);

    if (!record_has(entry, "length")) {
        if (use == SCATTER_ATOMIC && length > sizeof(uint64_t))
            length = sizeof(uint64_t);
        if (length > UINT32_MAX)
            return call_misuse(call, "%" PRIu64 " bytes do not fit one entry: give `length`",
                               length);
    }
    sge->addr = record_u64_or(entry, "addr", start) + record_u64(entry, "offset");
    sge->length = length;
    sge->lkey = record_u64_or(entry, "lkey", mr->reported.lkey);
    return true;
}

static bool has_own_entry(const struct record *request)
{
    for (const struct field *row = sge_rows; row->name; row++) {
        if (record_has(request, row->name))
            return true;
    }
    return false;
}

bool scatter_list_build(struct call *call, const struct record *request, enum scatter_use use,
                        struct scatter_list *list)
{
    const bool single = has_own_entry(request);
    const size_t given = single ? 1 : record_count(request, "sg_list");

    if (single && record_has(request, "sg_list"))
        return call_misuse(call, "give local, offset, length, lkey and addr inside sg_list");
    list->count = record_u64_or(request, "num_sge", given) & UINT16_MAX;
    list->entries = call_alloc(call, list->count + 1, sizeof(*list->entries));
    for (size_t i = 0; i < (size_t)list->count && given > 0; i++) {
        const struct record *entry =
            single ? request : record_child_at(request, "sg_list", i < given ? i : given - 1);
        if (!build_entry(call, entry, use, &list->entries[i]))
            return false;
    }
    return true;
}
