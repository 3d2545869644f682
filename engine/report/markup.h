/* Text inside XML or HTML. */
#ifndef RDMASPEC_REPORT_MARKUP_H
#define RDMASPEC_REPORT_MARKUP_H

#include <stdio.h>

/* Safe between tags and inside a quoted attribute. The text must be printable UTF-8. */
void markup_write(FILE *out, const char *text, size_t length);
void markup_puts(FILE *out, const char *text);

#endif
