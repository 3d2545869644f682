#include "drivers/fabric/connect/connect.h"

#include "drivers/fabric/connect/passive.h"
#include "drivers/fabric/endpoint/av.h"
#include "drivers/fabric/queues/eq.h"
#include "drivers/sdk/ends.h"

#include <rdma/fi_cm.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <utlist.h>

/* What one end tells the other. */
struct introduction {
    uint64_t id;
    uint64_t owner;
    uint64_t ep_type;
    char machine[64]; /* empty unless the provider cannot leave its machine */
    struct address name;
};

/* Two processes share memory only under one kernel and one /dev/shm. */
static void identify_machine(char *machine, size_t size)
{
    char boot[40] = "";
    struct stat shm = {0};
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (file) {
        if (fscanf(file, "%39s", boot) != 1)
            boot[0] = '\0';
        fclose(file);
    }
    stat("/dev/shm", &shm);
    snprintf(machine, size, "%s %llx", boot, (unsigned long long)shm.st_dev);
}

static bool introduce(struct call *call, const struct endpoint *endpoint,
                      const struct address *name, struct introduction *other)
{
    const struct fi_info *info = endpoint->info;
    struct introduction own = {
        .id = endpoint->id,
        .owner = session_of(call)->id,
        .ep_type = info->ep_attr->type,
        .name = *name,
    };
    if (call_settings(call)->hosts > 1 && info->addr_format == FI_ADDR_STR &&
        !(info->caps & FI_REMOTE_COMM))
        identify_machine(own.machine, sizeof(own.machine));

    json_object *note = json_object_new_object();
    note_put_bytes(note, "endpoint", &own, sizeof(own));
    const json_object *reply = end_exchange(call, note);
    if (!reply)
        return false;
    if (note_bytes(reply, "endpoint", other, sizeof(*other)) != sizeof(*other) ||
        other->name.length > sizeof(other->name.bytes))
        return call_fail(call, "the other end's introduction is malformed");
    if (other->ep_type != own.ep_type)
        return call_misuse(call, "cannot connect a %s endpoint to a %s one",
                           constant_name(&ep_types, own.ep_type),
                           constant_name(&ep_types, other->ep_type));
    if (memcmp(own.machine, other->machine, sizeof(own.machine)) != 0)
        return call_unsupported(call, FI_EOPNOTSUPP, "%s between machines", call_target(call));
    return true;
}

static bool add_peer(struct endpoint *endpoint, const struct introduction *other, fi_addr_t address)
{
    struct peer *peer;
    LL_SEARCH_SCALAR(endpoint->peers, peer, id, other->id);
    if (peer)
        LL_DELETE(endpoint->peers, peer);
    else
        peer = arena_alloc(&endpoint->handle.arena, 1, sizeof(*peer));
    *peer = (struct peer){.id = other->id, .owner = other->owner, .address = address};
    LL_PREPEND(endpoint->peers, peer);
    object_changed(endpoint->handle.object);
    return true;
}

static bool exchange_addresses(struct call *call, struct endpoint *endpoint)
{
    struct introduction other;
    fi_addr_t address;
    if (!endpoint->av)
        return call_misuse(call, "%s has no address vector", endpoint->handle.object->name);
    if ((!endpoint->enabled && !endpoint_enable(call, endpoint)) ||
        !introduce(call, endpoint, &endpoint->name, &other))
        return false;
    return av_add(call, endpoint->av, &other.name, &address) && add_peer(endpoint, &other, address);
}

static bool await_connected(struct call *call, struct endpoint *endpoint,
                            const struct introduction *other)
{
    struct event event;
    return eq_await(call, endpoint->eq, endpoint->handle.fid, FI_CONNECTED, &event) &&
           add_peer(endpoint, other, FI_ADDR_UNSPEC);
}

static bool dial(struct call *call, struct endpoint *endpoint)
{
    struct introduction other;
    return introduce(call, endpoint, &(struct address){0}, &other) &&
           connection_request(call, endpoint, &other.name, NULL) &&
           await_connected(call, endpoint, &other);
}

static bool answer_on(struct call *call, struct endpoint *endpoint, struct fid_pep *pep)
{
    struct address name;
    struct introduction other;
    struct event event;
    return CALLED(call, fi_pep_bind, pep, endpoint->eq->handle.fid, 0) &&
           CALLED(call, fi_listen, pep) &&
           address_of(call, &pep->fid, endpoint->info->addr_format, &name) &&
           introduce(call, endpoint, &name, &other) &&
           eq_await(call, endpoint->eq, &pep->fid, FI_CONNREQ, &event) &&
           connection_accept(call, endpoint, event.request, NULL) &&
           await_connected(call, endpoint, &other);
}

static bool answer(struct call *call, struct endpoint *endpoint)
{
    struct fid_pep *pep;
    if (!CREATED(call, fi_passive_ep, endpoint->domain->fabric->fabric, endpoint->info, &pep, NULL))
        return false;
    const bool connected = answer_on(call, endpoint, pep);
    return fid_close(call, &pep->fid) && connected;
}

static bool run_connect(struct call *call)
{
    struct endpoint *endpoint = end_object(call)->data;
    if (endpoint->info->ep_attr->type != FI_EP_MSG)
        return exchange_addresses(call, endpoint);
    if (!endpoint->eq)
        return call_misuse(call, "%s has no event queue", endpoint->handle.object->name);
    return end_side(call) == 0 ? dial(call, endpoint) : answer(call, endpoint);
}

static const struct field connect_args[] = {
    F_END("ends", "endpoint scalable_ep", "The two endpoints; of msg ones, the second listens",
          .list = true, .required = true),
    {0},
};

static const struct operation operations[] = {
    {"connect", "Connects two msg endpoints, or gives two others each other's address",
     connect_args, NULL, run_connect},
    {0},
};

const struct module connect_module = {.operations = operations};
