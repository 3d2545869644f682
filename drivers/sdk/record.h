/*
 * Values under a table of fields: a call's arguments and results, an object's fields, the facts.
 * Records and what they return belong to the call. Naming a field that the table lacks is a bug
 * in the driver, and aborts. Look-ups go by name, so keep them out of hot loops.
 */
#ifndef RDMASPEC_SDK_RECORD_H
#define RDMASPEC_SDK_RECORD_H

#include "drivers/sdk/table.h"

/* Whether the spec gave it; a fallback does not count. */
bool record_has(const struct record *record, const char *name);

/* Each gives the value, else the field's fallback, else 0 or NULL. */
uint64_t record_u64(const struct record *record, const char *name); /* also enums and flags */
uint64_t record_u64_or(const struct record *record, const char *name, uint64_t otherwise);
double record_real(const struct record *record, const char *name);
bool record_bool(const struct record *record, const char *name);
const char *record_text(const struct record *record, const char *name);
/* In nanoseconds, with --timeout-scale applied. */
int64_t record_time(const struct record *record, const char *name);
/* A given name is known to be alive and of an allowed type. For defaults, see call_object. */
struct object *record_object(const struct record *record, const char *name);
/* A FIELD_RECORD's members, or a FIELD_REMOTE's fields under its type's table. */
const struct record *record_child(const struct record *record, const char *name);
const struct object_type *record_remote_type(const struct record *record, const char *name);

/* Lists and sweeps. */
size_t record_count(const struct record *record, const char *name);
uint64_t record_u64_at(const struct record *record, const char *name, size_t index);
struct object *record_object_at(const struct record *record, const char *name, size_t index);
const struct record *record_child_at(const struct record *record, const char *name, size_t index);
/* A list of text, or a mapping as KEY=VALUE, ended by NULL; empty if it was not given. */
const char *const *record_texts(const struct record *record, const char *name);

/* Each sets the field, or appends to it if it is a list. Enums and flags go as numbers. */
void record_put_u64(struct record *record, const char *name, uint64_t value);
void record_put_real(struct record *record, const char *name, double value);
void record_put_bool(struct record *record, const char *name, bool value);
void record_put_text(struct record *record, const char *name, const char *text);
/* Text of any bytes; a NUL is written as \x00. */
void record_put_bytes(struct record *record, const char *name, const void *bytes, size_t length);
struct record *record_put_child(struct record *record, const char *name);

/* Stores each AT row that is given or has a fallback; returns the masks of those given. */
uint64_t record_to_struct(const struct record *record, void *target);
/* Puts every AT row: numbers by their width, text from a char array. */
void record_from_struct(struct record *record, const void *source);

/* For messages: the lower-case name, or the number. Valid for the next few calls. */
const char *constant_name(const struct constant_set *set, uint64_t value);

#endif
