#include "engine/reference/page.h"

#include <string.h>

enum {
    PAGE_WIDTH = 100,
    WIDEST_FORM = 30,
    WIDEST_NAME = 32,
};

static void start_block(struct page *page)
{
    if (page->started)
        fputc('\n', page->out);
    page->started = true;
}

/* Outside code, escapes what Markdown would take for markup. */
static void write_markdown(const struct page *page, const char *text, bool in_table)
{
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        if ((*text == '|' && in_table) || (!in_code && strchr("<*\\", *text)))
            fputc('\\', page->out);
        fputc(*text, page->out);
    }
}

/* Starts at `column`, and indents further lines by `indent`. Gives the column where it ends. */
static size_t write_wrapped(const struct page *page, const char *text, size_t column, size_t indent)
{
    for (bool first = true; *text; first = false) {
        const size_t length = strcspn(text, " ");

        if (!first && column + 1 + length > PAGE_WIDTH)
            column = (size_t)fprintf(page->out, "\n%*s", (int)indent, "") - 1;
        else if (!first)
            column += (size_t)fprintf(page->out, " ");
        for (size_t i = 0; i < length; i++)
            if (text[i] != '`')
                column += fputc(text[i], page->out) != EOF;
        text += length + (text[length] == ' ');
    }
    return column;
}

void page_heading(struct page *page, int level, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = arena_vprintf(&page->arena, format, arguments);
    va_end(arguments);
    start_block(page);
    if (page->markdown) {
        fprintf(page->out, "%.*s %s\n", level, "######", text);
        return;
    }
    const size_t length = write_wrapped(page, text, 0, 0);

    fputc('\n', page->out);
    for (size_t i = 0; i < length; i++)
        fputc(level < 3 ? '=' : '-', page->out);
    fputc('\n', page->out);
}

void page_paragraph(struct page *page, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = arena_vprintf(&page->arena, format, arguments);
    va_end(arguments);
    start_block(page);
    if (page->markdown)
        write_markdown(page, text, false);
    else
        write_wrapped(page, text, 0, 0);
    fputc('\n', page->out);
}

void page_row(struct page *page, const char *name, const char *form, const char *help)
{
    const struct page_row row = {name, form, help ? help : ""};

    ARENA_APPEND(&page->arena, page->rows, page->row_count, row);
}

static void write_markdown_table(const struct page *page, const char *title)
{
    const bool has_forms = page->rows[0].form != NULL;

    fprintf(page->out,
            has_forms ? "| %s | Value | Meaning |\n|---|---|---|\n"
                      : "| %s | Meaning |\n|---|---|\n",
            title);
    for (size_t i = 0; i < page->row_count; i++) {
        fprintf(page->out, "| `%s` | ", page->rows[i].name);
        if (has_forms) {
            write_markdown(page, page->rows[i].form, true);
            fputs(" | ", page->out);
        }
        write_markdown(page, page->rows[i].help, true);
        fputs(" |\n", page->out);
    }
}

/* Moves on to column `wanted`, on a new line if this one has passed it. */
static size_t pad(const struct page *page, size_t column, size_t wanted)
{
    if (column + 2 > wanted)
        fprintf(page->out, "\n%*s", (int)wanted, "");
    else
        fprintf(page->out, "%*s", (int)(wanted - column), "");
    return wanted;
}

static size_t widened(size_t width, const char *text, size_t limit)
{
    size_t length = 0;

    for (; *text; text++)
        length += *text != '`';
    return length > width && length <= limit ? length : width;
}

static void write_text_table(const struct page *page, const char *title)
{
    size_t name_width = 0, form_width = 0;

    for (size_t i = 0; i < page->row_count; i++) {
        name_width = widened(name_width, page->rows[i].name, WIDEST_NAME);
        if (page->rows[i].form)
            form_width = widened(form_width, page->rows[i].form, WIDEST_FORM);
    }
    const size_t form_at = name_width + 4;
    const size_t help_at = form_at + (form_width ? form_width + 2 : 0);

    fprintf(page->out, "%ss:\n", title);
    for (size_t i = 0; i < page->row_count; i++) {
        const struct page_row *row = &page->rows[i];
        size_t column = (size_t)fprintf(page->out, "  %s", row->name);

        if (row->form)
            column = write_wrapped(page, row->form, pad(page, column, form_at), form_at);
        write_wrapped(page, row->help, pad(page, column, help_at), help_at);
        fputc('\n', page->out);
    }
}

void page_table(struct page *page, const char *title)
{
    if (page->row_count == 0)
        return;
    start_block(page);
    if (page->markdown)
        write_markdown_table(page, title);
    else
        write_text_table(page, title);
    page->row_count = 0;
}

void page_end(struct page *page)
{
    arena_free(&page->arena);
}
