#include "drivers/agent/memory/content.h"
#include "drivers/agent/memory/pattern.h"
#include "drivers/agent/traffic/flow.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/param.h>

enum {
    EDGE = 32,
    DATA_NUMBER_BITS = 20,
};

static const unsigned char zeroes[2 * EDGE + SLOT_GAP];

/* One byte of a pattern is too often that of another end's, so in a crowd it names its sender. */
static struct content content_of(const struct flow *flow, uint64_t message)
{
    static unsigned char names[UCHAR_MAX];
    if (!flow->plan.crowded || plan_size(&flow->plan, number_of(message)) != 1)
        return (struct content){.kind = CONTENT_PATTERN, .number = message};
    const size_t end = (message >> NUMBER_BITS) % (1U << END_BITS) % sizeof(names);
    names[end] = (unsigned char)(end + 1);
    return (struct content){.kind = CONTENT_REPEATED, .unit = &names[end], .unit_length = 1};
}

/* The gap is filled too, so that an overrun carries bytes that show. */
bool payload_fill(struct flow *flow, const struct slot *slot, uint64_t key)
{
    const struct content content = content_of(flow, key + slot->number);
    return content_fill(flow_call(flow), &content, flow->memory, slot->offset,
                        slot->size + SLOT_GAP);
}

bool payload_clear(struct flow *flow, const struct slot *slot)
{
    if (slot->size <= 2 * EDGE)
        return memory_write(flow_call(flow), flow->memory, slot->offset, zeroes,
                            slot->size + SLOT_GAP);
    return memory_write(flow_call(flow), flow->memory, slot->offset, zeroes, EDGE) &&
           memory_write(flow_call(flow), flow->memory, slot->offset + slot->size - EDGE, zeroes,
                        EDGE + SLOT_GAP);
}

bool payload_last_byte_came(struct flow *flow, const struct slot *slot, bool *came)
{
    unsigned char last = 1;
    const bool reached = slot->size == 0 || memory_read(flow_call(flow), flow->memory,
                                                        slot->offset + slot->size - 1, &last, 1);
    *came = last != 0;
    return reached;
}

static bool compare(struct flow *flow, const struct slot *slot, size_t length, uint64_t message,
                    struct difference *difference)
{
    const struct content content = content_of(flow, message);
    return content_compare(flow_call(flow), &content, flow->memory, slot->offset, length,
                           difference);
}

bool payload_matches(struct flow *flow, const struct slot *slot, size_t length, uint64_t message,
                     bool *matches)
{
    if (memory_is_direct(flow->memory) && !flow->plan.crowded) {
        *matches = pattern_matches(flow->memory->start + slot->offset, length, message, 0);
        return true;
    }
    struct difference difference;
    const bool reached = compare(flow, slot, length, message, &difference);
    *matches = difference.count == 0;
    return reached;
}

bool payload_check_gap(struct flow *flow, const struct slot *slot, uint64_t message)
{
    uint64_t gap = 0;
    _Static_assert(sizeof(gap) == SLOT_GAP, "the gap is read as one word");
    return memory_read(flow_call(flow), flow->memory, slot->offset + slot->size, &gap, SLOT_GAP) &&
           (gap == 0 ||
            call_fail(flow_call(flow), "message %" PRIu64 " (%zu bytes) overran its buffer",
                      number_of(message), plan_size(&flow->plan, number_of(message))));
}

bool payload_check(struct flow *flow, const struct slot *slot, size_t length, uint64_t message)
{
    struct difference difference;
    if (!compare(flow, slot, length, message, &difference))
        return false;
    if (difference.count == 0)
        return payload_check_gap(flow, slot, message);
    return call_fail(flow_call(flow),
                     "message %" PRIu64 " differs at offset %zu: byte is 0x%02x, expected 0x%02x; "
                     "%zu of %zu bytes differ",
                     number_of(message), difference.first, difference.found, difference.expected,
                     difference.count, length);
}

/*
 * The end and the low bits of the number fit in 32 bits, where multiplying by an odd number keeps
 * them distinct. It also sets bits all the way up, so that narrowed data shows.
 */
uint64_t payload_data(uint64_t message)
{
    const uint32_t low = message & ((UINT32_C(1) << DATA_NUMBER_BITS) - 1);
    const uint32_t end = (uint32_t)(message >> NUMBER_BITS) << DATA_NUMBER_BITS;
    return ((uint64_t)(end | low) + 1) * UINT64_C(0x9e3779b97f4a7c15);
}
