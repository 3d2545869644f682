/* Bytes as specs see them, such as addresses and raw keys. */
#ifndef RDMASPEC_FABRIC_COMMON_HEX_H
#define RDMASPEC_FABRIC_COMMON_HEX_H

#include "drivers/sdk/record.h"

void record_put_hex(struct record *record, const char *name, const void *bytes, size_t length);
/* The number of bytes; 0 if the text is not hex or does not fit. */
size_t parse_hex(const char *text, unsigned char *bytes, size_t capacity);

#endif
