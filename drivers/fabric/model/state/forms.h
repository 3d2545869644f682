/* The choices that transmits of every kind have in common. */
#ifndef RDMASPEC_FABRIC_MODEL_FORMS_H
#define RDMASPEC_FABRIC_MODEL_FORMS_H

#include "drivers/fabric/model/state/world.h"

enum form {
    FORM_PLAIN,
    FORM_VECTOR,
    FORM_MSG,
    FORM_INJECT,
};

struct transmit {
    enum form form;
    bool has_data;
    bool is_injected;  /* by its form or by a flag, so that its buffer is free at once */
    const char *level; /* the flag of a completion level, or NULL */
};

/* `injected` is the limit, which may be 0. */
struct transmit choose_transmit(struct program *program, uint64_t injected, bool may_have_data);
/* Never inject. */
enum form choose_form(struct program *program, const char *name);
const char *form_suffix(enum form form);

/* 0 only if `may_be_empty`. */
uint64_t choose_length(struct program *program, const struct transmit *transmit, struct sizes sizes,
                       bool may_be_empty);
/* A value within the mask, whose low byte is `low`. */
uint64_t choose_bits(struct program *program, const char *name, uint64_t mask, uint8_t low);

/* The operation's name. */
const char *send_call(struct program *program, const struct transmit *transmit, bool is_tagged);
const char *write_call(struct program *program, const struct transmit *transmit);

/* The call's `flags`, with a comma before; or "". */
const char *transmit_flags(struct program *program, const struct transmit *transmit);

/*
 * Takes the source buffer. Gives the operation's context and adds its completion, or gives 0 if it
 * has none.
 */
unsigned int expect_transmit(struct program *program, struct endpoint *endpoint,
                             const struct transmit *transmit, struct buffer_list source,
                             const char *flags);
/* With a comma before; or "" for 0. */
const char *context_argument(struct program *program, unsigned int context);

bool choose_tagged(struct program *program);

#endif
