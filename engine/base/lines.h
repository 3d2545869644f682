/* Whole lines over a descriptor, and JSON as one line: the framing of the agent protocol. */
#ifndef RDMASPEC_BASE_LINES_H
#define RDMASPEC_BASE_LINES_H

#include "engine/base/buffer.h"
#include "engine/base/number.h"

#include <json-c/json.h>
#include <stdbool.h>

enum {
    LINE_LIMIT = 64 * 1024 * 1024
};

/* Zeroed, it is ready. */
struct line_reader {
    struct buffer pending;
    size_t taken;
    size_t searched;
};

/* Reads once. False at the end of input, on an error, and when a line passes LINE_LIMIT. */
bool lines_fill(struct line_reader *reader, int fd);

/* The next whole line without its end, valid until the next fill; NULL if there is none yet. */
char *lines_next(struct line_reader *reader);

/* What has come of the line that has not ended. */
const char *lines_unfinished(const struct line_reader *reader);
void lines_free(struct line_reader *reader);

/* Waits as long as it takes, also on a non-blocking descriptor. */
bool write_all(int fd, const void *bytes, size_t length);

/* Keys keep the order in which they were added. */
void buffer_json(struct buffer *buffer, json_object *json);
/* The same, and a newline. */
void buffer_json_line(struct buffer *buffer, json_object *message);
bool write_json_line(int fd, json_object *message);

/* NULL unless the line is one JSON object. The caller owns it. */
json_object *parse_json_line(const char *line);

/* NULL if the key is absent or is not text. */
const char *json_text_at(const json_object *object, const char *key);
void json_set_text(json_object *object, const char *key, const char *text);

/* 0 unless it is an array. */
size_t json_count(const json_object *list);
bool json_flag_at(const json_object *object, const char *key);
wide_int json_wide_int(const json_object *integer);
json_object *json_new_wide_int(wide_int number);
/* Removes a list's first item, which the caller then owns. NULL if there is none. */
json_object *json_take_first(json_object *list);

#endif
