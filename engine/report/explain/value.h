/* An axis's value in one case, as an explanation may name it. */
#ifndef RDMASPEC_REPORT_EXPLAIN_VALUE_H
#define RDMASPEC_REPORT_EXPLAIN_VALUE_H

#include "engine/base/number.h"

enum explain_kind {
    EXPLAIN_NUMBER, /* size >= 4KiB: the label must read as `number` in an expression */
    EXPLAIN_WORD,   /* op == read */
    EXPLAIN_TEXT,   /* target == 'rxe0': the label is the bare text; a quote in it is doubled */
    EXPLAIN_FLAGS,  /* remote_write in access: the label is a|b, or none */
    EXPLAIN_OTHER,  /* no expression can name it, so conditions leave its axis out */
};

struct explain_value {
    enum explain_kind kind;
    const char *label;
    wide_int number;
};

#endif
