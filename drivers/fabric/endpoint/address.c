#include "drivers/fabric/endpoint/address.h"

#include "drivers/fabric/common/hex.h"

#include <rdma/fi_cm.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

struct c_value address_parameter(uint32_t addr_format, size_t length)
{
    return (struct c_value)ARG(addr, address_form(addr_format), .pointee = length);
}

static bool get_name(struct call *call, struct fid *fid, uint32_t addr_format, void *bytes,
                     size_t *length)
{
    const enum c_form form = address_form(addr_format);
    const struct c_value socket = ARG(addr, form, TO(struct sockaddr), .direction = C_OUT);
    const struct c_value other = ARG(addr, form, TO(char), .count = "addrlen", .direction = C_OUT);
    const struct signature signature =
        VARIANT(fi_getname, RETURNS_NEGATIVE_ERRNO,
                PARAMETERS(POINTER(fid), form == C_SOCKADDR ? socket : other, ADDRLEN_PARAMETER));
    return library_called(call, &signature, LIBRARY_AS(&signature, fi_getname, fid, bytes, length));
}

bool address_of(struct call *call, struct fid *fid, uint32_t addr_format, struct address *address)
{
    *address = (struct address){0};
    size_t length = sizeof(address->bytes);
    if (!get_name(call, fid, addr_format, address->bytes, &length))
        return false;
    if (length == 0 || length > sizeof(address->bytes))
        return call_fail(call, "fi_getname gave an address of %zu bytes", length);
    address->length = length;
    return true;
}

bool address_from_fields(struct call *call, const struct record *fields, struct address *address)
{
    *address = (struct address){0};
    const char *name = record_text(fields, "name");
    address->length = name ? parse_hex(name, address->bytes, sizeof(address->bytes)) : 0;
    return address->length > 0 ||
           call_misuse(call, "that endpoint has no name: it is disabled, or it is for connections");
}

void address_store(const struct address *address, void **bytes, size_t *length)
{
    free(*bytes);
    *bytes = memcpy(xcalloc(1, address->length), address->bytes, address->length);
    *length = address->length;
}

const struct field name_results[] = {
    F_TEXT("addr", "As much of the address as fitted, in hex"),
    F_INTEGER("addrlen", "The address's full length"),
    {0},
};

struct name_buffer name_buffer_new(struct call *call)
{
    const size_t capacity = record_u64(call_args(call), "addrlen");
    unsigned char *bytes = call_alloc(call, capacity + ADDRESS_LIMIT, 1);
    poison(bytes, capacity + ADDRESS_LIMIT);
    return (struct name_buffer){.bytes = bytes, .capacity = capacity, .length = capacity};
}

bool name_buffer_report(struct call *call, const struct name_buffer *name,
                        const struct signature *signature, int code)
{
    struct record *result = call_result(call);
    const bool overran = !is_poison(name->bytes + name->capacity, ADDRESS_LIMIT);
    record_put_u64(result, "addrlen", name->length);
    record_put_hex(result, "addr", name->bytes,
                   name->length < name->capacity ? name->length : name->capacity);
    if (overran)
        return call_fail(call, "%s wrote past addrlen", signature->function);
    return library_called(call, signature, code);
}
