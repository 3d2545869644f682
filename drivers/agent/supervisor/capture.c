#include "drivers/agent/supervisor/capture.h"

#include <errno.h>
#include <unistd.h>

enum {
    RECENT_LIMIT = 64 * 1024,
    STRAY_LIMIT = 200,
    /* More than a pipe holds, but a library that never stops printing cannot keep us here. */
    READS_AT_A_TIME = 8,
};

static void add_text(struct buffer *text, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (bytes[i])
            buffer_putc(text, bytes[i]);
        else
            buffer_puts(text, "\\x00");
    }
}

static void keep(struct capture *capture, const char *bytes, size_t length, bool is_stdout)
{
    add_text(&capture->recent, bytes, length);
    if (capture->recent.length > 2 * RECENT_LIMIT)
        buffer_drop_front(&capture->recent, capture->recent.length - RECENT_LIMIT);
    if (is_stdout) {
        add_text(&capture->stray, bytes, length < STRAY_LIMIT ? length : STRAY_LIMIT);
        buffer_truncate(&capture->stray, STRAY_LIMIT);
    }
}

bool capture_read(struct capture *capture, int fd, bool is_stdout)
{
    char chunk[16 * 1024];

    for (int i = 0; i < READS_AT_A_TIME; i++) {
        const ssize_t length = read(fd, chunk, sizeof(chunk));

        if (length <= 0)
            return length < 0 && (errno == EAGAIN || errno == EINTR);
        keep(capture, chunk, (size_t)length, is_stdout);
    }
    return true;
}

const char *capture_text(const struct capture *capture)
{
    const size_t length = capture->recent.length;

    return buffer_text(&capture->recent) + (length > RECENT_LIMIT ? length - RECENT_LIMIT : 0);
}
