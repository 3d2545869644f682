#include "drivers/verbs/transfer/request.h"

enum {
    CHAIN_LIMIT = 1 << 22
};

size_t chain_length(struct call *call)
{
    size_t length = 0;

    for (const struct record *request = call_args(call); request;
         request = record_child(request, "next")) {
        const uint64_t copies = record_u64(request, "copies");
        if (copies < 1 || copies > CHAIN_LIMIT - length) {
            call_misuse(call, "copies: a chain holds 1 to %d requests", CHAIN_LIMIT);
            return 0;
        }
        length += copies;
    }
    return length;
}

void put_bad_wr(struct call *call, const void *bad_wr, const void *chain, size_t length,
                size_t size)
{
    const uintptr_t offset = (uintptr_t)bad_wr - (uintptr_t)chain;
    const bool in_chain = offset < length * size && offset % size == 0;

    record_put_u64(call_result(call), "bad_wr", in_chain ? offset / size : (uint64_t)-1);
}
