#include "drivers/host/usage/modules.h"
#include "drivers/sdk/call.h"
#include "drivers/sdk/driver.h"
#include "engine/base/buffer.h"

#include <errno.h>

static bool report_absent(struct call *call, const char *const *names)
{
    struct buffer list = {0};

    for (; *names; names++)
        buffer_printf(&list, "%s%s", list.length ? " or " : "", *names);
    call_unsupported(call, EOPNOTSUPP, "the target has no counter %s", buffer_text(&list));
    buffer_free(&list);
    return false;
}

static bool read_counter(struct call *call)
{
    const char *const *names = record_texts(call_args(call), "name");
    uint64_t value;

    if (!*names)
        return call_misuse(call, "name is an empty list");
    for (const char *const *name = names; *name && the_driver.read_counter; name++) {
        if (the_driver.read_counter(call, *name, &value)) {
            record_put_u64(call_result(call), "value", value);
            record_put_text(call_result(call), "name", *name);
            return true;
        }
    }
    return report_absent(call, names);
}

static const struct field counter_args[] = {
    F_TEXT("name", "The counter's names on different devices; the first that exists counts.",
           .list = true, .required = true),
    {0},
};

static const struct field counter_results[] = {
    F_INTEGER("value", "Its value now."),
    F_TEXT("name", "The name that the target has."),
    {0},
};

static const struct operation operations[] = {
    {"counter", "Reads one of the target's counters afresh. With none, the case skips.",
     counter_args, counter_results, read_counter},
    {0},
};

const struct module counter_module = {.operations = operations};
