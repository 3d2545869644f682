#include "drivers/agent/system/signals.h"

#include <signal.h>
#include <stdio.h>

static const struct constant signals[] = {
    CONSTANT(SIG, HUP),  CONSTANT(SIG, INT),  CONSTANT(SIG, QUIT),
    CONSTANT(SIG, ILL),  CONSTANT(SIG, TRAP), CONSTANT(SIG, ABRT),
    CONSTANT(SIG, BUS),  CONSTANT(SIG, FPE),  CONSTANT(SIG, KILL),
    CONSTANT(SIG, USR1), CONSTANT(SIG, SEGV), CONSTANT(SIG, USR2),
    CONSTANT(SIG, PIPE), CONSTANT(SIG, ALRM), CONSTANT(SIG, TERM),
    CONSTANT(SIG, CONT), CONSTANT(SIG, STOP), CONSTANT(SIG, XCPU),
    CONSTANT(SIG, XFSZ), CONSTANT(SIG, SYS),  {0},
};

const struct constant_set signal_names = {.name = "signal", .constants = signals};

const char *signal_name(int number)
{
    static char text[32];

    for (const struct constant *known = signals; known->name; known++) {
        if (known->value == (uint64_t)number)
            return known->c_name;
    }
    snprintf(text, sizeof(text), "signal %d", number);
    return text;
}
