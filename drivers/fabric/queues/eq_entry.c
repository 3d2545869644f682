#include "drivers/fabric/queues/eq_entry.h"

#include "drivers/fabric/device/layouts.h"

static const struct constant event_list[] = {
    CONSTANT(FI_, NOTIFY),        CONSTANT(FI_, CONNREQ),
    CONSTANT(FI_, CONNECTED),     CONSTANT(FI_, SHUTDOWN),
    CONSTANT(FI_, MR_COMPLETE),   CONSTANT(FI_, AV_COMPLETE),
    CONSTANT(FI_, JOIN_COMPLETE), {0},
};
const struct constant_set event_types = {"eq_event", event_list};

static const struct constant read_flag_list[] = {CONSTANT(FI_, PEEK), {0}};
const struct constant_set eq_read_flags = {"eq_read_flags", read_flag_list};

static bool is_request(const void *event)
{
    return ((const struct raw_event *)event)->type == FI_CONNREQ;
}

static bool is_plain(const void *event)
{
    return !is_connection_event(((const struct raw_event *)event)->type);
}

/* Both forms of entry start with the fid. */
static const struct c_struct event_layout = {
    .name = "struct fi_eq_entry or fi_eq_cm_entry",
    .size = sizeof(struct raw_event),
    .members =
        (const struct c_value[]){
            MEMBER(struct fi_eq_entry, fid, C_POINTER),
            MEMBER(struct fi_eq_entry, context, C_POINTER, .when = is_plain),
            MEMBER(struct fi_eq_entry, data, C_HEX, .when = is_plain),
            MEMBER(struct fi_eq_cm_entry, info, C_POINTER, .layout = &info_layout,
                   NEW_HANDLE("request"), .when = is_request),
            {0},
        },
};

static const struct c_struct entry_layout =
    LAYOUT(struct fi_eq_entry, MEMBER(struct fi_eq_entry, fid, C_POINTER),
           MEMBER(struct fi_eq_entry, context, C_POINTER), MEMBER(struct fi_eq_entry, data, C_HEX));

/* A provider with nothing to add may leave the size as it was given. */
static bool has_error_data(const void *entry)
{
    const size_t size = ((const struct fi_eq_err_entry *)entry)->err_data_size;
    return size > 0 && size < EVENT_DATA_LIMIT;
}

static const struct c_struct error_layout = LAYOUT(
    struct fi_eq_err_entry, MEMBER(struct fi_eq_err_entry, fid, C_POINTER),
    MEMBER(struct fi_eq_err_entry, context, C_POINTER), MEMBER(struct fi_eq_err_entry, data, C_HEX),
    ENUM_OF(struct fi_eq_err_entry, err, error_numbers),
    MEMBER(struct fi_eq_err_entry, prov_errno, C_SIGNED),
    NUMBER_OF(struct fi_eq_err_entry, err_data_size),
    MEMBER(struct fi_eq_err_entry, err_data, C_BYTES, TO(char), .count = "err_data_size",
           .when = has_error_data));

#define EVENT ARG(event, C_CONSTANT, TO(uint32_t), .constants = &event_types, .direction = C_OUT)
#define ENTRY(type, layout_) ARG(buf, C_STRUCT, TO(type), .layout = &(layout_), .direction = C_OUT)

SIGNATURE(fi_eq_read, RETURNS_COUNT,
          PARAMETERS(POINTER(eq), EVENT, ENTRY(struct raw_event, event_layout), NUMBER(len),
                     FLAGS(flags, eq_read_flags)),
          .quiet = QUIET_WHEN_EMPTY);
SIGNATURE(fi_eq_sread, RETURNS_COUNT,
          PARAMETERS(POINTER(eq), EVENT, ENTRY(struct raw_event, event_layout), NUMBER(len),
                     ARG(timeout, C_SIGNED), FLAGS(flags, eq_read_flags)));
SIGNATURE(fi_eq_readerr, RETURNS_COUNT,
          PARAMETERS(POINTER(eq), ENTRY(struct fi_eq_err_entry, error_layout), NUMBER(flags)));
SIGNATURE(fi_eq_write, RETURNS_COUNT,
          PARAMETERS(POINTER(eq), ENUM(event, event_types),
                     STRUCT(buf, struct fi_eq_entry, entry_layout), NUMBER(len), NUMBER(flags)));

const struct signature eq_progress_signature =
    VARIANT(fi_eq_read, RETURNS_COUNT,
            PARAMETERS(POINTER(eq), EVENT, ARG(buf, C_POINTER, .direction = C_OUT), NUMBER(len),
                       FLAGS(flags, eq_read_flags)),
            .quiet = QUIET_WHEN_EMPTY);
