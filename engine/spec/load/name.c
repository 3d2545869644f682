#include "engine/spec/load/name.h"

#include "engine/base/text.h"

#include <ctype.h>

bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

size_t dotted_length(const char *text)
{
    size_t length = 0;

    while (is_name_byte(text[length]) ||
           (length && text[length] == '.' && is_name_byte(text[length + 1])))
        length++;
    return length;
}

size_t dotted_name_length(const char *text)
{
    return isdigit((unsigned char)*text) ? 0 : dotted_length(text);
}

bool is_name(const char *text)
{
    static const char *const reserved[] = {"and", "or", "not", "in", "true", "false", "none"};

    for (size_t i = 0; i < ARRAY_SIZE(reserved); i++)
        if (same_text(text, reserved[i]))
            return false;
    return *text && !text[dotted_name_length(text)] && !strchr(text, '.');
}

bool check_name(const struct value *name, const char *what, struct problems *problems)
{
    return is_name(name->text) ||
           complain(problems, name->place,
                    "'%s' cannot name %s: use letters, digits and '_', and no keyword", name->text,
                    what);
}
