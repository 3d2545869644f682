#include "engine/base/lines.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    JSON_DEPTH = 160
};

bool lines_fill(struct line_reader *reader, int fd)
{
    char chunk[16 * 1024];
    const ssize_t length = read(fd, chunk, sizeof(chunk));

    if (length <= 0)
        return length < 0 && (errno == EINTR || errno == EAGAIN);
    buffer_drop_front(&reader->pending, reader->taken);
    reader->searched -= reader->taken;
    reader->taken = 0;
    buffer_add(&reader->pending, chunk, (size_t)length);
    return reader->pending.length <= LINE_LIMIT;
}

char *lines_next(struct line_reader *reader)
{
    char *bytes = reader->pending.bytes;

    if (!bytes)
        return NULL;
    char *line = bytes + reader->taken;
    char *end = memchr(bytes + reader->searched, '\n', reader->pending.length - reader->searched);

    if (!end) {
        reader->searched = reader->pending.length;
        return NULL;
    }
    *end = '\0';
    reader->taken = reader->searched = (size_t)(end + 1 - bytes);
    return line;
}

const char *lines_unfinished(const struct line_reader *reader)
{
    return buffer_text(&reader->pending) + reader->taken;
}

void lines_free(struct line_reader *reader)
{
    buffer_free(&reader->pending);
    *reader = (struct line_reader){0};
}

bool write_all(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(fd, (const char *)bytes + done, length - done);

        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void buffer_json(struct buffer *buffer, json_object *json)
{
    buffer_puts(buffer, json_object_to_json_string_ext(json, JSON_C_TO_STRING_NOSLASHESCAPE));
}

void buffer_json_line(struct buffer *buffer, json_object *message)
{
    buffer_json(buffer, message);
    buffer_putc(buffer, '\n');
}

bool write_json_line(int fd, json_object *message)
{
    struct buffer line = {0};

    buffer_json_line(&line, message);
    const bool written = write_all(fd, line.bytes, line.length);
    buffer_free(&line);
    return written;
}

json_object *parse_json_line(const char *line)
{
    json_tokener *tokener = json_tokener_new_ex(JSON_DEPTH);
    json_object *message = json_tokener_parse_ex(tokener, line, -1);

    if (!json_object_is_type(message, json_type_object) ||
        line[json_tokener_get_parse_end(tokener)] != '\0') {
        json_object_put(message);
        message = NULL;
    }
    json_tokener_free(tokener);
    return message;
}

const char *json_text_at(const json_object *object, const char *key)
{
    json_object *member = json_object_object_get(object, key);

    return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : NULL;
}

void json_set_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, json_object_new_string(text));
}

size_t json_count(const json_object *list)
{
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

bool json_flag_at(const json_object *object, const char *key)
{
    return json_object_get_boolean(json_object_object_get(object, key));
}

wide_int json_wide_int(const json_object *integer)
{
    const int64_t number = json_object_get_int64(integer);

    return number < 0 ? (wide_int)number : (wide_int)json_object_get_uint64(integer);
}

json_object *json_new_wide_int(wide_int number)
{
    return number < 0 ? json_object_new_int64((int64_t)number)
                      : json_object_new_uint64((uint64_t)number);
}

json_object *json_take_first(json_object *list)
{
    if (!json_count(list))
        return NULL;
    json_object *first = json_object_get(json_object_array_get_idx(list, 0));

    json_object_array_del_idx(list, 0, 1);
    return first;
}
