#include "engine/spec/load/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct regex *regex_compile(const char *pattern, struct place place, struct problems *problems)
{
    PCRE2_UCHAR message[200];
    PCRE2_SIZE offset;
    int error;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, NULL);

    if (!code) {
        pcre2_get_error_message(error, message, sizeof(message));
        complain(problems, place, "bad regex '%s': %s", pattern, (const char *)message);
    }
    return (struct regex *)code;
}

enum search regex_search(const struct regex *regex, const char *text, struct buffer *capture)
{
    const pcre2_code *code = (const pcre2_code *)regex;
    pcre2_match_data *match = pcre2_match_data_create_from_pattern(code, NULL);
    const int groups =
        pcre2_match(code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL);

    if (groups > 0 && capture) {
        const PCRE2_SIZE *span = pcre2_get_ovector_pointer(match) + (groups > 1 ? 2 : 0);

        if (span[0] < span[1])
            buffer_add(capture, text + span[0], span[1] - span[0]);
    }
    pcre2_match_data_free(match);
    if (groups > 0)
        return SEARCH_FOUND;
    return groups == PCRE2_ERROR_NOMATCH ? SEARCH_MISSED : SEARCH_GAVE_UP;
}

bool regex_matches_all(const char *pattern, const char *const *texts)
{
    struct problems ignored = {0};
    struct regex *regex = regex_compile(pattern, (struct place){0}, &ignored);

    while (regex && *texts && regex_search(regex, *texts, NULL) == SEARCH_FOUND)
        texts++;
    regex_free(regex);
    problems_free(&ignored);
    return !*texts;
}

void regex_free(struct regex *regex)
{
    pcre2_code_free((pcre2_code *)regex);
}
