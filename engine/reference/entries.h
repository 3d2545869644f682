/* The reference's entries: one for each type, operation, set of constants and group of keys. */
#ifndef RDMASPEC_REFERENCE_ENTRIES_H
#define RDMASPEC_REFERENCE_ENTRIES_H

#include "engine/catalog/catalog.h"
#include "engine/reference/page.h"
#include "engine/spec/load/keys.h"

/* Keys of the language that stand in the same place. The array ends with a zeroed row. */
struct key_group {
    const char *place;
    const struct key *keys;
};

extern const struct key_group key_groups[];

/*
 * `driver` is for an entry that stands alone: the heading names it, and the constants that the
 * entry uses follow. It is NULL on a driver's own page.
 */
void entry_type(struct page *page, const struct type_def *type, const char *driver);
void entry_operation(struct page *page, const struct operation_def *operation, const char *driver);
void entry_constants(struct page *page, const struct constant_set_def *set, const char *driver);

/* Each adds rows for page_table. A record's members follow it, as `prefix.name.member`. */
void rows_of_field(struct page *page, const char *prefix, const struct field_def *field,
                   const struct field_def *record);
void rows_of_record(struct page *page, const char *prefix, const struct field_def *record);
void row_of_key(struct page *page, const struct key *key);

#endif
