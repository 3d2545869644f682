#include "drivers/sdk/nldev.h"

#include <errno.h>
#include <libmnl/libmnl.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_DATAGRAM = 32 * 1024 /* of a dump */
};

struct search {
    const uint16_t *path;
    void (*found)(uint32_t value, void *data);
    void *data;
};

static int search_attribute(const struct nlattr *attribute, void *data)
{
    struct search inner = *(const struct search *)data;

    if (mnl_attr_get_type(attribute) != *inner.path++)
        return MNL_CB_OK;
    if (*inner.path)
        return mnl_attr_parse_nested(attribute, search_attribute, &inner);
    if (mnl_attr_validate(attribute, MNL_TYPE_U32) < 0)
        return MNL_CB_ERROR;
    inner.found(mnl_attr_get_u32(attribute), inner.data);
    return MNL_CB_OK;
}

static int search_message(const struct nlmsghdr *message, void *data)
{
    return mnl_attr_parse(message, 0, search_attribute, data);
}

/* Both kinds begin with a negative errno, or 0. libmnl by itself overlooks that of a dump. */
static int read_outcome(const struct nlmsghdr *message, void *data)
{
    int outcome = 0;

    (void)data;
    if (mnl_nlmsg_get_payload_len(message) >= sizeof(outcome))
        memcpy(&outcome, mnl_nlmsg_get_payload(message), sizeof(outcome));
    errno = -outcome;
    return outcome ? MNL_CB_ERROR : MNL_CB_STOP;
}

static bool send_query(const struct mnl_socket *kernel, const struct nldev_query *query)
{
    _Alignas(struct nlmsghdr) char bytes[128] = {0};
    struct nlmsghdr *request = mnl_nlmsg_put_header(bytes);

    request->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, query->command);
    request->nlmsg_flags = NLM_F_REQUEST | (query->dump ? NLM_F_DUMP : NLM_F_ACK);
    mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, query->device);
    errno = EMSGSIZE;
    if (query->chardev_type &&
        !mnl_attr_put_strz_check(request, sizeof(bytes), RDMA_NLDEV_ATTR_CHARDEV_TYPE,
                                 query->chardev_type))
        return false;
    return mnl_socket_sendto(kernel, request, request->nlmsg_len) > 0;
}

static bool read_answers(const struct mnl_socket *kernel, struct search *search)
{
    mnl_cb_t endings[] = {[NLMSG_ERROR] = read_outcome, [NLMSG_DONE] = read_outcome};
    _Alignas(struct nlmsghdr) char bytes[LONGEST_DATAGRAM];
    int state = MNL_CB_OK;

    while (state == MNL_CB_OK) {
        const ssize_t length =
            TEMP_FAILURE_RETRY(mnl_socket_recvfrom(kernel, bytes, sizeof(bytes)));

        if (length < 0)
            return false;
        state = mnl_cb_run2(bytes, length, 0, 0, search_message, search, endings,
                            MNL_ARRAY_SIZE(endings));
    }
    return state == MNL_CB_STOP;
}

int nldev_search(const struct nldev_query *query, void (*found)(uint32_t value, void *data),
                 void *data)
{
    struct mnl_socket *kernel = mnl_socket_open2(NETLINK_RDMA, SOCK_CLOEXEC);
    struct search search = {query->path, found, data};

    if (!kernel)
        return errno;
    const int error = send_query(kernel, query) && read_answers(kernel, &search) ? 0 : errno;

    mnl_socket_close(kernel);
    return error;
}
