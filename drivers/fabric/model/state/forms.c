#include "drivers/fabric/model/state/forms.h"

#include "drivers/fabric/model/state/buffers.h"
#include "drivers/fabric/model/state/completions.h"
#include "drivers/model/choice.h"

#include <sys/param.h>

#define FORMS WORDS("plain", "vector", "msg", "inject")

enum form choose_form(struct program *program, const char *name)
{
    return choose_word(program, name, FORMS, ~(1U << FORM_INJECT));
}

const char *form_suffix(enum form form)
{
    return form == FORM_VECTOR ? "v" : form == FORM_MSG ? "msg" : "";
}

struct transmit choose_transmit(struct program *program, uint64_t injected, bool may_have_data)
{
    const struct world *world = program_state(program);
    const char *const *flags = WORDS("none", "inject", "transmit_complete", "delivery_complete");
    const bool injects = injected && !(world->has_counters && world->defects.uncounted_inject);
    struct transmit transmit = {
        .form = choose_word(program, "form", FORMS, ~((uint32_t)!injects << FORM_INJECT))};
    const unsigned int flag =
        transmit.form != FORM_MSG
            ? 0
            : choose_word(program, "flag", flags,
                          1 | (uint32_t)(injects && !world->defects.inject_flag) << 1 |
                              (world->offer.delivers ? 3U << 2 : 0));

    transmit.has_data = may_have_data && world->offer.data_mask && transmit.form != FORM_VECTOR &&
                        choose_flag(program, "data");
    transmit.is_injected = transmit.form == FORM_INJECT || flag == 1;
    transmit.level = flag > 1 ? flags[flag] : NULL;
    return transmit;
}

uint64_t choose_length(struct program *program, const struct transmit *transmit, struct sizes sizes,
                       bool may_be_empty)
{
    const struct world *world = program_state(program);
    const uint64_t longest = longest_transfer(world, sizes);

    if (may_be_empty && !(transmit->level && world->defects.empty_delivery) &&
        choose_rare_flag(program, "empty"))
        return 0;
    return choose_size(program, "length", 1,
                       transmit->is_injected ? MIN(sizes.injected, longest) : longest);
}

uint64_t choose_bits(struct program *program, const char *name, uint64_t mask, uint8_t low)
{
    const uint64_t high[] = {0, UINT64_C(3) << 31, mask ^ mask >> 1, ~UINT64_C(0xff)};

    return (high[choose_word(program, name, WORDS("low", "middle", "top", "all"), EVERY_WORD)] |
            low) &
           mask;
}

const char *send_call(struct program *program, const struct transmit *transmit, bool is_tagged)
{
    return text(program, "%s%s%s%s", is_tagged ? "t" : "",
                transmit->form == FORM_INJECT ? "inject" : "send", form_suffix(transmit->form),
                transmit->has_data && transmit->form != FORM_MSG ? "data" : "");
}

const char *write_call(struct program *program, const struct transmit *transmit)
{
    return text(program, "%swrite%s%s", transmit->form == FORM_INJECT ? "inject_" : "",
                form_suffix(transmit->form),
                transmit->has_data && transmit->form != FORM_MSG ? "data" : "");
}

const char *transmit_flags(struct program *program, const struct transmit *transmit)
{
    const char *first = transmit->is_injected ? "inject" : transmit->level;

    if (transmit->form != FORM_MSG || (!first && !transmit->has_data))
        return "";
    return text(program, ", flags: [%s%s%s]", first ? first : "",
                first && transmit->has_data ? ", " : "",
                transmit->has_data ? "remote_cq_data" : "");
}

unsigned int expect_transmit(struct program *program, struct endpoint *endpoint,
                             const struct transmit *transmit, struct buffer_list source,
                             const char *flags)
{
    if (transmit->is_injected)
        buffer_release(&source);
    if (transmit->form == FORM_INJECT)
        return 0;
    const unsigned int context = context_take(endpoint->peer);

    completion_add(program, endpoint->tx, context, "flags: [%s]", flags)->released[0] = source;
    return context;
}

const char *context_argument(struct program *program, unsigned int context)
{
    return context ? text(program, ", context: %u", context) : "";
}

bool choose_tagged(struct program *program)
{
    const struct world *world = program_state(program);

    return world->offer.tagged && (!world->offer.untagged || choose_flag(program, "tagged"));
}
