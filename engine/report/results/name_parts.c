#include "engine/report/results/name_parts.h"

#include <string.h>

/* With both quotes; 0 if the quotation does not end. */
static size_t quoted_length(const char *value)
{
    for (size_t i = 1; value[i]; i++)
        if (value[i] == '\'' && value[++i] != '\'')
            return i;
    return 0;
}

bool name_next_pair(const char **cursor, struct name_pair *pair)
{
    pair->axis = *cursor;
    pair->axis_length = strcspn(pair->axis, "= []'");
    if (pair->axis_length == 0 || pair->axis[pair->axis_length] != '=')
        return false;
    pair->value = pair->axis + pair->axis_length + 1;
    pair->value_length =
        *pair->value == '\'' ? quoted_length(pair->value) : strcspn(pair->value, " []");
    if (pair->value_length == 0)
        return false;
    *cursor = pair->value + pair->value_length;
    *cursor += **cursor == ' ';
    return true;
}

/* A test's own name may hold brackets, so this is the first that holds pairs up to the end. */
static const char *find_bracket(const char *name)
{
    for (const char *bracket = name; (bracket = strstr(bracket, " [")); bracket++) {
        const char *cursor = bracket + 2;
        struct name_pair pair;

        while (name_next_pair(&cursor, &pair))
            if (strcmp(cursor, "]") == 0)
                return bracket;
    }
    return NULL;
}

void name_split(struct case_result *result, struct arena *arena)
{
    static const char target_key[] = "target=";
    const char *bracket = find_bracket(result->name);

    result->test = result->name;
    result->target = result->axes = "";
    if (!bracket)
        return;
    const char *cursor = bracket + 2;
    struct name_pair pair;

    result->test = arena_copy(arena, result->name, (size_t)(bracket - result->name));
    if (strncmp(cursor, target_key, strlen(target_key)) == 0 && name_next_pair(&cursor, &pair))
        result->target = arena_copy(arena, pair.value, pair.value_length);
    result->axes = arena_copy(arena, cursor, strlen(cursor) - 1);
}

size_t name_stem_length(const char *name)
{
    const char *colon = strstr(name, ": ");

    return colon ? (size_t)(colon - name) : 0;
}
