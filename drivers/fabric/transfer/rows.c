#include "drivers/fabric/transfer/rows.h"

#include <rdma/fi_trigger.h>

static const struct constant event_list[] = {CONSTANT(FI_TRIGGER_, THRESHOLD), {0}};
static const struct constant_set trigger_events = {"event_type", event_list};

const struct c_struct trigger_layout = LAYOUT(
    struct fi_triggered_context2, ENUM_OF(struct fi_triggered_context2, event_type, trigger_events),
    MEMBER(struct fi_triggered_context2, trigger.threshold.cntr, C_POINTER),
    NUMBER_OF(struct fi_triggered_context2, trigger.threshold.threshold));
