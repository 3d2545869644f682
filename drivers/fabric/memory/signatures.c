#include "drivers/fabric/memory/signatures.h"

#include <rdma/fi_domain.h>

static const struct constant flag_list[] = {CONSTANT(FI_, RMA_EVENT), CONSTANT(FI_, RMA_PMEM), {0}};
const struct constant_set mr_flags = {"mr_flags", flag_list};

static const struct constant interface_list[] = {
    CONSTANT(FI_HMEM_, SYSTEM),
    CONSTANT(FI_HMEM_, CUDA),
    CONSTANT(FI_HMEM_, NEURON),
    {0},
};
static const struct constant_set interfaces = {"iface", interface_list};

const struct c_struct iovec_layout = LAYOUT(struct iovec, MEMBER(struct iovec, iov_base, C_POINTER),
                                            NUMBER_OF(struct iovec, iov_len));

static bool is_cuda(const void *attr)
{
    return ((const struct fi_mr_attr *)attr)->iface == FI_HMEM_CUDA;
}

static bool is_neuron(const void *attr)
{
    return ((const struct fi_mr_attr *)attr)->iface == FI_HMEM_NEURON;
}

static const struct c_struct attr_layout = LAYOUT(
    struct fi_mr_attr,
    MEMBER(struct fi_mr_attr, mr_iov, C_STRUCT, TO(struct iovec), .layout = &iovec_layout,
           .count = "iov_count"),
    NUMBER_OF(struct fi_mr_attr, iov_count), FLAGS_OF(struct fi_mr_attr, access, access_flags),
    NUMBER_OF(struct fi_mr_attr, offset), MEMBER(struct fi_mr_attr, requested_key, C_HEX),
    MEMBER(struct fi_mr_attr, context, C_POINTER), ENUM_OF(struct fi_mr_attr, iface, interfaces),
    MEMBER(struct fi_mr_attr, device.cuda, C_SIGNED, .when = is_cuda),
    MEMBER(struct fi_mr_attr, device.neuron, C_SIGNED, .when = is_neuron));

#define SEGMENTS ARRAY(iov, struct iovec, iovec_layout, count), NUMBER(count)
#define REQUEST                                                                                    \
    FLAGS(access, access_flags), NUMBER(offset), HEX(requested_key), FLAGS(flags, mr_flags),       \
        OPENED(mr), POINTER(context)

STATUS_SIGNATURE(fi_mr_reg, POINTER(domain), POINTER(buf), NUMBER(len), REQUEST);
STATUS_SIGNATURE(fi_mr_regv, POINTER(domain), SEGMENTS, REQUEST);
STATUS_SIGNATURE(fi_mr_regattr, POINTER(domain), STRUCT(attr, struct fi_mr_attr, attr_layout),
                 FLAGS(flags, mr_flags), OPENED(mr));
STATUS_SIGNATURE(fi_mr_bind, POINTER(mr), POINTER(bfid), FLAGS(flags, access_flags));
STATUS_SIGNATURE(fi_mr_enable, POINTER(mr));
STATUS_SIGNATURE(fi_mr_refresh, POINTER(mr), SEGMENTS, NUMBER(flags));
STATUS_SIGNATURE(fi_mr_raw_attr, POINTER(mr),
                 ARG(base_addr, C_HEX, TO(uint64_t), .direction = C_OUT),
                 ARG(raw_key, C_BYTES, TO(uint8_t), .count = "key_size", .direction = C_OUT),
                 ARG(key_size, C_UNSIGNED, TO(size_t), .direction = C_IN_OUT), NUMBER(flags));
SIGNATURE(fi_mr_desc, RETURNS_VALUE, PARAMETERS(POINTER(mr)), .result = {.form = C_POINTER},
          .quiet = QUIET_WHEN_UNCHANGED);
SIGNATURE(fi_mr_key, RETURNS_VALUE, PARAMETERS(POINTER(mr)), .result = {.form = C_HEX});
