/* The verbs driver: libibverbs and librdmacm. */
#include "drivers/verbs/device.h"
#include "drivers/verbs/machine.h"
#include "drivers/verbs/modules.h"
#include "drivers/verbs/options.h"
#include "drivers/verbs/targets.h"

static const struct module *const modules[] = {
    &context_module,   &device_module,   &gid_module,     &conversion_module,
    &pd_module,        &mr_module,       &mw_module,      &dm_module,
    &cq_module,        &poll_module,     &event_module,   &srq_module,
    &qp_module,        &qp_attr_module,  &connect_module, &ah_module,
    &multicast_module, &flow_module,     &send_module,    &recv_module,
    &cm_module,        &cm_event_module, &traffic_module, NULL,
};

const struct driver the_driver = {
    .name = "verbs",
    .options = verbs_options,
    .target_option = "device",
    .no_target =
        "no active verbs device: use --vm for Soft-RoCE in a guest, or see rdmaspec doctor",
    .modules = modules,
    .facts = verbs_facts,
    .session_size = sizeof(struct verbs_session),
    .list_targets = list_targets,
    .begin = session_begin,
    .describe_target = describe_target,
    .end = session_end,
    .read_counter = read_port_counter,
    .doctor = examine_machine,
};
