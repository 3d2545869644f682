/* libibverbs's constants, by the names that specs use. */
#ifndef RDMASPEC_VERBS_COMMON_CONSTANTS_H
#define RDMASPEC_VERBS_COMMON_CONSTANTS_H

#include "drivers/verbs/common/verbs.h"

/* Defines a set that has the variable's name. */
#define CONSTANT_SET(variable, ...)                                                                \
    const struct constant_set variable = {#variable, (const struct constant[]){__VA_ARGS__, {0}}}

/* Beside enum ibv_qp_type: both halves of XRC and their SRQ, as one resource. */
enum {
    QP_TYPE_XRC = 0x100
};

enum post_api {
    API_POST_SEND,
    API_WR,
};

/* Those that several files use. The others stand beside their rows. */
extern const struct constant_set access_flags;
extern const struct constant_set gid_types;
extern const struct constant_set mtus;
extern const struct constant_set post_apis;
extern const struct constant_set qp_states;
extern const struct constant_set qp_types;
extern const struct constant_set rates;
extern const struct constant_set send_flags;
extern const struct constant_set wc_statuses;
extern const struct constant_set wr_opcodes;

#endif
