#include "engine/base/number.h"

#include "engine/base/alloc.h"
#include "engine/base/clock.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct unit {
    const char *suffix;
    int64_t factor;
};

static const struct unit size_units[] = {
    {"", 1},          {"B", 1},       {"K", 1 << 10},   {"KiB", 1 << 10}, {"M", 1 << 20},
    {"MiB", 1 << 20}, {"G", 1 << 30}, {"GiB", 1 << 30}, {NULL, 0},
};

static const struct unit time_units[] = {
    {"us", NS_PER_US}, {"ms", NS_PER_MS}, {"s", NS_PER_S}, {"min", 60 * NS_PER_S}, {NULL, 0},
};

static bool parse_hex(const char *digits, wide_int *number)
{
    if (!*digits)
        return false;
    for (*number = 0; *digits; digits++) {
        const int digit = tolower((unsigned char)*digits);

        if (!isxdigit(digit) || *number >> 60)
            return false;
        *number = *number * 16 + (isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return true;
}

/* Exact arithmetic, so that a fraction is accepted only if its unit makes it whole. */
static bool parse_with_unit(const char *text, const struct unit *unit, wide_int *number)
{
    const wide_int most = (wide_int)1 << 80;
    wide_int digits = 0, divisor = 1;
    bool in_fraction = false;

    if (!isdigit((unsigned char)*text))
        return false;
    for (; digits < most && divisor < most; text++) {
        if (*text == '.' && !in_fraction && isdigit((unsigned char)text[1])) {
            in_fraction = true;
        } else if (isdigit((unsigned char)*text)) {
            digits = digits * 10 + (*text - '0');
            divisor *= in_fraction ? 10 : 1;
        } else {
            break;
        }
    }
    if (*text == ' ' && text[1])
        text++;
    while (unit->suffix && strcmp(text, unit->suffix) != 0)
        unit++;
    if (!unit->suffix || (in_fraction && unit->factor == 1) || digits * unit->factor % divisor)
        return false;
    *number = digits * unit->factor / divisor;
    return true;
}

bool parse_integer(const char *text, wide_int *number)
{
    const bool negative = *text == '-';

    text += negative || *text == '+';
    const bool hex = strncasecmp(text, "0x", 2) == 0;

    if (!(hex ? parse_hex(text + 2, number) : parse_with_unit(text, size_units, number)))
        return false;
    if (negative)
        *number = -*number;
    return fits_64_bits(*number);
}

bool parse_real(const char *text, double *number)
{
    char *end;

    if (!isdigit((unsigned char)text[*text == '-']) || !strchr(text, '.') || strpbrk(text, "xX"))
        return false;
    *number = strtod(text, &end);
    return *end == '\0' && isfinite(*number);
}

bool parse_time(const char *text, int64_t *nanoseconds)
{
    /* Leaves room to add a clock reading. */
    const int64_t longest = INT64_MAX / 4;
    wide_int number = 0;

    if (strcmp(text, "0") != 0 && (!parse_with_unit(text, time_units, &number) || number > longest))
        return false;
    *nanoseconds = (int64_t)number;
    return true;
}

bool parse_bool(const char *text, bool *truth)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};

    for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *truth = i % 2;
            return true;
        }
    }
    return false;
}
