/*
 * A record is the outcome, the number of leading cells that equal the last record's, and the
 * differences of the others, all as base-128 numbers.
 */
#include "engine/report/explain/case_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__extension__ typedef unsigned __int128 wide_bits;

enum {
    PENDING_LIMIT = 128 * 1024,
    DIGIT_BITS = 7,
    MORE_DIGITS = 1 << DIGIT_BITS,
};

void case_log_open(struct case_log *log, size_t width)
{
    *log = (struct case_log){.width = width, .newest = xcalloc(width + 1, sizeof(struct cell))};
}

static FILE *open_temporary(void)
{
    const char *folder = getenv("TMPDIR");
    char *path = xasprintf("%s/rdmaspec-cases-XXXXXX", folder && *folder ? folder : "/tmp");
    const int fd = mkostemp(path, O_CLOEXEC);

    if (fd >= 0)
        unlink(path);
    free(path);
    return fd >= 0 ? fdopen(fd, "w+") : NULL;
}

static void spill(struct case_log *log)
{
    const size_t length = log->pending.length;

    if (!log->file && !log->error)
        log->file = open_temporary();
    if (!log->error && (!log->file || fwrite(log->pending.bytes, 1, length, log->file) != length ||
                        fflush(log->file) != 0))
        log->error = errno ? errno : EIO;
    buffer_truncate(&log->pending, 0);
}

static void put_number(struct buffer *out, wide_bits number)
{
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS)
        buffer_putc(out, (char)(number | MORE_DIGITS));
    buffer_putc(out, (char)number);
}

static bool get_number(FILE *in, wide_bits *number)
{
    *number = 0;
    for (unsigned int shift = 0; shift < 8 * sizeof(*number); shift += DIGIT_BITS) {
        const int byte = getc_unlocked(in);

        if (byte == EOF)
            return false;
        *number |= (wide_bits)(byte % MORE_DIGITS) << shift;
        if (byte < MORE_DIGITS)
            return true;
    }
    return false;
}

void case_log_add(struct case_log *log, const struct cell *cells, unsigned int outcome)
{
    size_t same = 0;

    while (same < log->width && cells[same].number == log->newest[same].number &&
           cells[same].bits == log->newest[same].bits)
        same++;
    put_number(&log->pending, outcome);
    put_number(&log->pending, same);
    for (size_t i = same; i < log->width; i++) {
        put_number(&log->pending, (wide_bits)cells[i].number ^ (wide_bits)log->newest[i].number);
        put_number(&log->pending, cells[i].bits ^ log->newest[i].bits);
        log->newest[i] = cells[i];
    }
    if (log->pending.length >= PENDING_LIMIT)
        spill(log);
}

static bool read_cells(FILE *in, struct cell *cells, size_t width)
{
    wide_bits same, number, bits;

    if (!get_number(in, &same))
        return false;
    for (size_t i = (size_t)same; i < width; i++) {
        if (!get_number(in, &number) || !get_number(in, &bits))
            return false;
        cells[i].number = (wide_int)((wide_bits)cells[i].number ^ number);
        cells[i].bits ^= (uint64_t)bits;
    }
    return true;
}

static bool replay_stream(FILE *in, size_t width, case_visitor *visit, void *context)
{
    struct cell *cells = xcalloc(width + 1, sizeof(*cells));
    wide_bits outcome;
    bool whole = fseek(in, 0, SEEK_SET) == 0;

    while (whole && get_number(in, &outcome)) {
        whole = read_cells(in, cells, width);
        if (whole)
            visit(context, cells, (unsigned int)outcome);
    }
    free(cells);
    return whole && !ferror(in);
}

bool case_log_replay(struct case_log *log, case_visitor *visit, void *context)
{
    if (log->file && log->pending.length)
        spill(log);
    if (log->error)
        return false;
    FILE *in = log->file ? log->file : fmemopen(log->pending.bytes, log->pending.length, "r");

    if (!in || !replay_stream(in, log->width, visit, context))
        log->error = EIO;
    if (in && in != log->file)
        fclose(in);
    return !log->error;
}

void case_log_close(struct case_log *log)
{
    if (log->file)
        fclose(log->file);
    buffer_free(&log->pending);
    free(log->newest);
}
