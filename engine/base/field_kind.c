#include "engine/base/field_kind.h"

#include "engine/base/alloc.h"
#include "engine/base/text.h"

static const char *const kind_names[] = {
    [FIELD_INTEGER] = "integer", [FIELD_REAL] = "real",       [FIELD_BOOL] = "bool",
    [FIELD_TEXT] = "text",       [FIELD_VERSION] = "version", [FIELD_TIME] = "time",
    [FIELD_ENUM] = "enum",       [FIELD_FLAGS] = "flags",     [FIELD_OBJECT] = "object",
    [FIELD_REMOTE] = "remote",   [FIELD_END] = "end",         [FIELD_SWEEP] = "sweep",
    [FIELD_RECORD] = "record",   [FIELD_MAPPING] = "mapping",
};

const char *field_kind_name(enum field_kind kind)
{
    return kind_names[kind];
}

bool field_kind_named(const char *name, enum field_kind *kind)
{
    for (size_t i = 0; name && i < ARRAY_SIZE(kind_names); i++) {
        if (same_text(kind_names[i], name)) {
            *kind = (enum field_kind)i;
            return true;
        }
    }
    return false;
}
