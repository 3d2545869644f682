/* The kinds of value that drivers declare and specs give. docs/protocol.md has their forms. */
#ifndef RDMASPEC_BASE_FIELD_KIND_H
#define RDMASPEC_BASE_FIELD_KIND_H

#include <stdbool.h>

enum field_kind {
    FIELD_INTEGER, /* also sizes */
    FIELD_REAL,
    FIELD_BOOL,
    FIELD_TEXT,
    FIELD_VERSION, /* text that compares as a version */
    FIELD_TIME,
    FIELD_ENUM,    /* one of `constants`, or a raw integer */
    FIELD_FLAGS,   /* any of `constants`, and raw bits */
    FIELD_OBJECT,  /* a resource of the peer that runs the step */
    FIELD_REMOTE,  /* a resource of any peer, of which only the fields arrive */
    FIELD_END,     /* a resource at one end of a two-ended operation */
    FIELD_SWEEP,   /* a number, a list or an axis form; arrives as a list of integers */
    FIELD_RECORD,  /* a mapping with the keys of `members`, which may be the table it is in */
    FIELD_MAPPING, /* any keys, each with text */
};

const char *field_kind_name(enum field_kind kind);
/* False if no kind has that name, which may be NULL. */
bool field_kind_named(const char *name, enum field_kind *kind);

#endif
