/* A driver for testing the agent. Its library does nothing, so that the events show what is called.
 */
#include "drivers/sdk/call.h"
#include "drivers/sdk/driver.h"
#include "drivers/sdk/ends.h"
#include "drivers/sdk/library.h"
#include "drivers/sdk/memory.h"
#include "drivers/sdk/object.h"
#include "drivers/sdk/wait.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    PROBE_EODD = 300,
    PROBE_ENOKEY = 301,
    COLOUR_RED = 1,
    COLOUR_BLUE = 4,
};

static const struct constant_set colours = {
    "colour",
    (const struct constant[]){CONSTANT(COLOUR_, RED), CONSTANT(COLOUR_, BLUE), {0}},
};

static void note(const char *verb, const char *name)
{
    (void)verb;
    (void)name;
}

static SIGNATURE(note, RETURNS_NOTHING, PARAMETERS(ARG(verb, C_TEXT), ARG(name, C_TEXT)));

struct item {
    uint64_t refusals;
    uint64_t size;
};

static bool create_pool(struct call *call, struct object *object)
{
    (void)object;
    return strcmp(call_target(call), "full") != 0 || call_errno(call, EINVAL, "make_pool");
}

static bool quiesce_any(struct call *call, struct object *object)
{
    (void)call;
    LIBRARY_VOID(note, "quiesce", object->name);
    return true;
}

static bool destroy_any(struct call *call, struct object *object)
{
    struct item *item = object->data;

    LIBRARY_VOID(note, "destroy", object->name);
    if (item->refusals == 0)
        return true;
    item->refusals--;
    return call_errno(call, EBUSY, "free_item");
}

static const struct object_type pool_type = {
    .name = "pool",
    .size = sizeof(struct item),
    .has_default = true,
    .create = create_pool,
    .destroy = destroy_any,
};

static bool create_item(struct call *call, struct object *object)
{
    struct item *item = object->data;
    const struct object *shared = record_object(call_args(call), "over");

    record_to_struct(call_args(call), item);
    if (!call_object(call, "pool", &pool_type))
        return false;
    object->memory =
        shared ? shared->memory : memory_new(call, object->name, item->size, MEMORY_HOST);
    return object->memory != NULL;
}

static void describe_item(const struct object *object, struct record *fields)
{
    record_from_struct(fields, object->data);
}

static const struct object_type item_type = {
    .name = "item",
    .args =
        (const struct field[]){
            F_OBJECT("pool", "pool", ""),
            F_OBJECT("over", "item", "Shares that item's memory."),
            F_INTEGER("size", "", .fallback = "1KiB", AT(struct item, size)),
            F_INTEGER("refusals", "How often destroying it fails.", AT(struct item, refusals)),
            {0},
        },
    .fields = (const struct field[]){F_INTEGER("size", "", AT(struct item, size)), {0}},
    .size = sizeof(struct item),
    .outlives_destroy = true,
    .create = create_item,
    .describe = describe_item,
    .quiesce = quiesce_any,
    .destroy = destroy_any,
};

struct sample {
    uint8_t small;
    int32_t negative;
    uint64_t large;
    uint32_t colour, colours;
    char label[8];
};

static const struct field sample_fields[] = {
    F_INTEGER("small", "", AT(struct sample, small), .mask = 1, .fallback = "7"),
    F_INTEGER("negative", "", AT(struct sample, negative), .mask = 2, .is_signed = true),
    F_INTEGER("large", "", AT(struct sample, large), .mask = 4),
    F_ENUM("colour", colours, "", AT(struct sample, colour), .fallback = "COLOUR_BLUE"),
    F_FLAGS("colours", colours, "", AT(struct sample, colours), .fallback = "red|blue"),
    F_TEXT("label", "", AT(struct sample, label)),
    F_TIME("time", "", .fallback = "2ms"),
    F_INTEGER("mask", ""),
    F_OBJECT("pools", "pool", "", .list = true),
    F_REMOTE("remote", "item", ""),
    F_RECORD("next", sample_fields, ""),
    {0},
};

static void echo_record(const struct record *args, struct record *result)
{
    struct sample sample = {0};

    record_put_u64(result, "mask", record_to_struct(args, &sample));
    if (record_has(args, "remote"))
        sample.large = record_u64(record_child(args, "remote"), "size");
    record_from_struct(result, &sample);
    record_put_u64(result, "time", (uint64_t)record_time(args, "time"));
    if (record_has(args, "next"))
        echo_record(record_child(args, "next"), record_put_child(result, "next"));
}

static bool echo(struct call *call)
{
    echo_record(call_args(call), call_result(call));
    return true;
}

static bool report(struct call *call)
{
    return record_has(call_args(call), "error") &&
           call_create_errno(call, (int)record_u64(call_args(call), "error"), "probe");
}

static bool print(struct call *call)
{
    FILE *stream = record_bool(call_args(call), "stdout") ? stdout : stderr;

    for (uint64_t i = 0; i < record_u64(call_args(call), "times"); i++)
        fputs(record_text(call_args(call), "text"), stream);
    return true;
}

static bool linger(struct call *call)
{
    LIBRARY_VOID(note, "lingering", NULL);
    while (wait_turn(call, WAIT_FOREVER))
        continue;
    return false;
}

/* The two ends of a link add to a number in turn. */
static bool rally(struct call *call)
{
    unsigned char count = (unsigned char)(10 * end_link(call));

    for (unsigned int turn = 0; turn < 6; turn++) {
        if (turn % 2 == end_side(call)) {
            json_object *note = json_object_new_object();

            count++;
            note_put_bytes(note, "count", &count, sizeof(count));
            end_tell(call, note);
        } else if (!note_bytes(end_hear(call), "count", &count, sizeof(count))) {
            return false;
        }
    }
    record_put_u64(call_result(call), "total", count);
    return true;
}

struct parcel {
    struct parcel *next;
    const void *address;
    const int16_t *marks;
    int mark_count;
    uint32_t colours;
    unsigned char port[2];
};

static const struct c_struct parcel_layout =
    LINKED_LAYOUT(struct parcel, next, MEMBER(struct parcel, address, C_POINTER),
                  MEMBER(struct parcel, marks, C_SIGNED, TO(int16_t), .count = "mark_count"),
                  MEMBER(struct parcel, mark_count, C_SIGNED),
                  MEMBER(struct parcel, colours, C_FLAGS, .constants = &colours),
                  MEMBER(struct parcel, port, C_UNSIGNED, .big_endian = true));

static int ship(const struct parcel *parcels, int colour, const void **receipt)
{
    *receipt = &parcels->next;
    return colour == COLOUR_RED ? 0 : -ENOSPC;
}

static SIGNATURE(ship, RETURNS_NEGATIVE_ERRNO,
                 PARAMETERS(ARG(parcels, C_STRUCT, TO(struct parcel), .layout = &parcel_layout),
                            ARG(colour, C_CONSTANT, .constants = &colours),
                            ARG(receipt, C_POINTER, TO(void *), NEW_HANDLE("receipt"),
                                .direction = C_OUT)));

/* The second parcel points at nothing that is mapped. */
static bool ship_two(struct call *call)
{
    const struct object *item = record_object(call_args(call), "item");
    struct parcel wild = {.address = (void *)32, .marks = (int16_t *)16, .mark_count = 1000000};
    const struct parcel first = {&wild, item->memory->start + 5, (const int16_t[]){-1, 2},
                                 2,     COLOUR_BLUE | 64,        {1, 2}};
    const void *receipt;

    return CALLED(call, ship, &first, record_u64(call_args(call), "colour"), &receipt);
}

static const struct field ship_args[] = {
    F_OBJECT("item", "item", ""), F_ENUM("colour", colours, ""), {0}};

static const struct field print_args[] = {
    F_TEXT("text", "", .required = true),
    F_INTEGER("times", "", .fallback = "1"),
    F_BOOL("stdout", ""),
    {0},
};

static const struct field rally_args[] = {F_END("from", "item", ""), F_END("to", "item", ""), {0}};

static const struct operation operations[] = {
    {"echo", "", sample_fields, sample_fields, echo},
    {"report", "", (const struct field[]){F_INTEGER("error", ""), {0}}, NULL, report},
    {"print", "", print_args, NULL, print},
    {"ship", "", ship_args, NULL, ship_two},
    {"linger", "", NULL, NULL, linger},
    {"rally", "", rally_args, (const struct field[]){F_INTEGER("total", ""), {0}}, rally},
    {0},
};

static void list_targets(struct target_list *list, const char *selector, bool each_device)
{
    (void)each_device;
    if (!selector || strcmp(selector, "roomy") == 0)
        target_list_add(list, "roomy", "probes");
}

static bool begin(struct call *call)
{
    return strcmp(call_target(call), "absent") != 0 || call_unsupported(call, ENODEV, "open");
}

static bool end(struct call *call)
{
    (void)call;
    LIBRARY_VOID(note, "end", NULL);
    return true;
}

static bool read_counter(struct call *call, const char *name, uint64_t *value)
{
    static uint64_t readings;

    (void)call;
    if (strcmp(name, "readings") != 0)
        return false;
    *value = ++readings;
    return true;
}

static const char *error_text(int error)
{
    (void)error;
    return "Odd";
}

static const struct module probe_module = {
    .types = (const struct object_type *const[]){&pool_type, &item_type, NULL},
    .operations = operations,
};

const struct driver the_driver = {
    .name = "probe",
    .modules = (const struct module *const[]){&probe_module, NULL},
    .extra_errors =
        (const struct constant[]){CONSTANT(PROBE_, EODD), CONSTANT(PROBE_, ENOKEY), {0}},
    .list_targets = list_targets,
    .begin = begin,
    .end = end,
    .read_counter = read_counter,
    .error_text = error_text,
};
