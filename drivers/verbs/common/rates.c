#include "drivers/verbs/common/rates.h"

#include "drivers/verbs/common/constants.h"

static SIGNATURE(ibv_rate_to_mult, RETURNS_VALUE,
                 PARAMETERS(ARG(rate, C_CONSTANT, .constants = &rates)),
                 .result = {.form = C_SIGNED});
static SIGNATURE(mult_to_ibv_rate, RETURNS_VALUE, PARAMETERS(ARG(mult, C_SIGNED)),
                 .result = {.form = C_CONSTANT, .constants = &rates});
static SIGNATURE(ibv_rate_to_mbps, RETURNS_VALUE,
                 PARAMETERS(ARG(rate, C_CONSTANT, .constants = &rates)),
                 .result = {.form = C_SIGNED});
static SIGNATURE(mbps_to_ibv_rate, RETURNS_VALUE, PARAMETERS(ARG(mbps, C_SIGNED)),
                 .result = {.form = C_CONSTANT, .constants = &rates});

static const struct field rate_row[] = {F_ENUM("rate", rates, "The rate", .width = 4), {0}};

static const struct field mult_row[] = {
    F_INTEGER("mult", "A multiple of 2.5 Gbit/s, or -1", .width = 4, .is_signed = true),
    {0},
};

static const struct field mbps_row[] = {
    F_INTEGER("mbps", "The signalling rate in Mbit/s, or -1", .width = 4, .is_signed = true),
    {0},
};

static int argument(const struct call *call, const char *name)
{
    return record_u64(call_args(call), name);
}

static bool converted(struct call *call, const char *name, int value)
{
    record_put_u64(call_result(call), name, value);
    return true;
}

static bool to_mult(struct call *call)
{
    return converted(call, "mult", LIBRARY(ibv_rate_to_mult, argument(call, "rate")));
}

static bool from_mult(struct call *call)
{
    return converted(call, "rate", LIBRARY(mult_to_ibv_rate, argument(call, "mult")));
}

static bool to_mbps(struct call *call)
{
    return converted(call, "mbps", LIBRARY(ibv_rate_to_mbps, argument(call, "rate")));
}

static bool from_mbps(struct call *call)
{
    return converted(call, "rate", LIBRARY(mbps_to_ibv_rate, argument(call, "mbps")));
}

static const struct operation operations[] = {
    {"rate_to_mult", "Gives a rate as a multiple of 2.5 Gbit/s", rate_row, mult_row, to_mult},
    {"mult_to_ibv_rate", "Gives the rate for such a multiple", mult_row, rate_row, from_mult},
    {"rate_to_mbps", "Gives a rate in Mbit/s", rate_row, mbps_row, to_mbps},
    {"mbps_to_ibv_rate", "Gives the rate for so many Mbit/s", mbps_row, rate_row, from_mbps},
    {0},
};

const struct module rates_module = {.operations = operations};
