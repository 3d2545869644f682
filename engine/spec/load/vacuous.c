#include "engine/spec/load/vacuous.h"

#include <stdlib.h>

static const char *const messages[] = {
    [VACUOUS_COUNT] = "asks for another number than 1, yet in format 1 the step must get exactly "
                      "1; name 'count' in 'expect', or use 'rdmaspec: 2'",
    [VACUOUS_UNREACHABLE_ENTRY] = "is never judged, since the one before it has no 'when' and only "
                                  "the first that applies counts; make them one mapping",
    [VACUOUS_NO_ASSERTIONS] = "is an empty list, which asserts nothing",
    [VACUOUS_DEAD_CONDITION] = "holds in no case that gets here; see the matrix for its values",
    [VACUOUS_NO_CASES] = "removes every case of this test",
    [VACUOUS_NO_ROUNDS] = "is 0, so the steps never run",
    [VACUOUS_CONSTANT_CONDITION] = "stands alone as a condition, and is the same in every case; "
                                   "compare it with something, as in 'size in [1, 2]'",
    [VACUOUS_TEXT_CONDITION] = "is text that is not empty, so it counts as true; compare it with "
                               "something",
    [VACUOUS_DECIMAL_VERSION] = "is compared as a decimal, where 1.9 is above 1.17; use version() "
                                "for a version, or no quotes for a number",
    [VACUOUS_LINE_END] = "can never equal text that ends with a newline, as this does; use "
                         "'contains' or 'matches', or add the newline",
    [VACUOUS_NO_FLAGS] = "names no flag, so any flags contain it; to expect exactly none, write "
                         "'none' alone, or '== none'",
    [VACUOUS_EMPTY_TEXT] = "is empty, so any text contains it",
    [VACUOUS_ANY_TEXT] = "matches any text",
    [VACUOUS_UNUSED_ARGUMENT] = "never reaches the library",
    [VACUOUS_UNJUDGED_END] = "and no step judged that; add a 'process_wait' that expects it",
    [VACUOUS_ANY_FAILURE] = "matches any failure; name the wrong result, and escape any of "
                            "| . * + ? ( [ that are text",
    [VACUOUS_PART_OF_VALUE] = "matches only a part of a number or a name in this failure, and so "
                              "would excuse another defect; give the whole of it",
    [VACUOUS_ANY_STEP] = "names no step, so with this 'timeout' any slow step is excused, and "
                         "hides those after it; write 'OPERATION on PEER: timed out'",
};

bool vacuous(struct problems *problems, struct place place, enum vacuity vacuity,
             const char *subject)
{
    if (is_format_2(place))
        return complain(problems, place, "%s %s", subject, messages[vacuity]);
    char *text = xasprintf("%s %s", subject, messages[vacuity]);

    problems_warn(problems, place, text);
    free(text);
    return true;
}
