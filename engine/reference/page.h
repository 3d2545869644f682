/* A document that comes out as Markdown or as text for a terminal. Backquotes mark code. */
#ifndef RDMASPEC_REFERENCE_PAGE_H
#define RDMASPEC_REFERENCE_PAGE_H

#include "engine/base/arena.h"

#include <stdbool.h>
#include <stdio.h>

struct page_row {
    const char *name, *form, *help; /* `form` is NULL in a table of two columns */
};

/* Set the first two members and zero the rest. The arena lasts until page_end. */
struct page {
    FILE *out;
    bool markdown;
    struct arena arena;
    bool started;
    struct page_row *rows;
    size_t row_count;
};

void page_heading(struct page *page, int level, const char *format, ...) PRINTF_LIKE(3);
void page_paragraph(struct page *page, const char *format, ...) PRINTF_LIKE(2);

/* Rows gather until page_table writes them, with `title` over the names. No rows, no table. */
void page_row(struct page *page, const char *name, const char *form, const char *help);
void page_table(struct page *page, const char *title);

void page_end(struct page *page);

#endif
