#include "engine/spec/load/yaml.h"

#include "engine/base/escape.h"

#include <errno.h>
#include <uthash.h>
#include <yaml.h>

enum {
    MOST_BYTES = 16 * 1024 * 1024,
    MOST_DEPTH = 64,
    MOST_NODES = 1000000,
};

/* A node, and how large it would be with its aliases written out. */
struct node {
    const struct value *value;
    size_t size;
    unsigned int height;
    bool plain;
};

struct named_node {
    struct node node;
    UT_hash_handle hh;
};

struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file;
    const unsigned char *bytes;
    size_t length;
    struct arena *arena;
    struct arena scratch;
    struct problems *problems;
    struct named_node *anchors;
    size_t nodes;
};

static struct place place_of(const struct reader *reader, yaml_mark_t mark)
{
    return (struct place){.file = reader->file,
                          .line = (unsigned int)mark.line + 1,
                          .column = (unsigned int)mark.column + 1};
}

static struct named_node *table_find(struct named_node *table, const char *name)
{
    struct named_node *entry;

    HASH_FIND_STR(table, name, entry);
    return entry;
}

static void table_set(struct reader *reader, struct named_node **table, const char *name,
                      struct node node)
{
    struct named_node *entry = table_find(*table, name);

    if (!entry) {
        entry = arena_alloc(&reader->scratch, 1, sizeof(*entry));
        HASH_ADD_KEYPTR(hh, *table, name, strlen(name), entry);
    }
    entry->node = node;
}

/* libyaml gives only an offset for bytes that are not text. */
static struct place place_of_offset(const struct reader *reader, size_t offset)
{
    struct place place = {.file = reader->file, .line = 1, .column = 1};

    for (size_t i = 0; i < offset && i < reader->length; i++) {
        if (reader->bytes[i] == '\n')
            place = (struct place){.file = reader->file, .line = place.line + 1, .column = 1};
        else if (reader->bytes[i] && (reader->bytes[i] & 0xc0) != 0x80)
            place.column++;
    }
    return place;
}

/* The line of a syntax error with the one before it, where the cause often is. */
static const char *lines_up_to(struct reader *reader, size_t line)
{
    size_t start = 0, end = 0;

    for (size_t seen = 0; end < reader->length && seen <= line; end++)
        if (reader->bytes[end] == '\n' && ++seen < line)
            start = end;
    return arena_copy(&reader->scratch, (const char *)reader->bytes + start, end - start);
}

static const char *syntax_hint(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    const char *lookalike = lookalike_hint(lines_up_to(reader, parser->problem_mark.line));

    if (*lookalike)
        return lookalike;
    if (strstr(parser->problem, "tab") || strstr(parser->problem, "cannot start any token"))
        return "; indent with spaces, not tabs, and quote text that starts with a symbol";
    if (parser->context && strstr(parser->context, "flow"))
        return "; inside {} or [], quote text that holds a comma, a bracket or a colon";
    if (strstr(parser->problem, "mapping values are not allowed"))
        return "; check the indentation, and quote text that holds ': '";
    if (strstr(parser->problem, "expected key"))
        return "; check the indentation, and quote the whole of text that starts with a quote";
    return "";
}

static bool complain_of_syntax(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;

    if (!parser->problem)
        return complain(reader->problems, place_of_offset(reader, 0), "cannot be read as YAML");
    if (parser->error == YAML_READER_ERROR)
        return complain(reader->problems, place_of_offset(reader, parser->problem_offset),
                        "%s; save the file as UTF-8 text", parser->problem);
    const char *context = !parser->context
                              ? ""
                              : arena_printf(&reader->scratch, " %s from line %zu", parser->context,
                                             parser->context_mark.line + 1);

    return complain(reader->problems, place_of(reader, parser->problem_mark), "%s%s%s",
                    parser->problem, context, syntax_hint(reader));
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || complain_of_syntax(reader);
}

static bool count_nodes(struct reader *reader, size_t size, unsigned int depth)
{
    const struct place place = place_of(reader, reader->event.start_mark);

    reader->nodes += size;
    if (reader->nodes > MOST_NODES)
        return complain(reader->problems, place,
                        "more than 1,000,000 nodes, with the aliases written out");
    return depth <= MOST_DEPTH || complain(reader->problems, place, "nested more than 64 deep");
}

static bool read_scalar(struct reader *reader, struct value *value, struct node *node)
{
    const yaml_event_t *event = &reader->event;
    const size_t length = event->data.scalar.length;

    value->kind = VALUE_SCALAR;
    value->text = arena_copy(reader->arena, (const char *)event->data.scalar.value, length);
    value->has_dollar = strchr(value->text, '$') != NULL;
    node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (event->start_mark.line == event->end_mark.line &&
        event->end_mark.column - event->start_mark.column ==
            character_count(value->text, length) + (node->plain ? 0 : 2))
        value->text_column = value->place.column + !node->plain;
    return strlen(value->text) == length ||
           complain(reader->problems, value->place, "text cannot hold a NUL");
}

static bool read_node(struct reader *reader, unsigned int depth, struct node *node);

/* Remembers a plain scalar of a flow collection that leaves a parenthesis open. */
struct split_watch {
    bool in_flow;
    const struct value *open;
};

static bool read_child(struct reader *reader, unsigned int depth, struct node *parent,
                       struct split_watch *watch, struct node *child)
{
    long balance = 0;

    if (!read_node(reader, depth + 1, child))
        return false;
    if (child->height >= parent->height)
        parent->height = child->height + 1;
    for (const char *c = child->value->text; watch->in_flow && child->plain && *c; c++)
        balance += (*c == '(') - (*c == ')');
    if (balance < 0 && watch->open)
        return complain(reader->problems, watch->open->place,
                        "YAML splits this at the comma, inside {} or []; quote it");
    if (balance > 0 && !watch->open)
        watch->open = child->value;
    return true;
}

static bool read_list(struct reader *reader, unsigned int depth, struct value *list,
                      struct node *node)
{
    struct split_watch watch = {.in_flow = reader->event.data.sequence_start.style ==
                                           YAML_FLOW_SEQUENCE_STYLE};
    struct node item = {0};

    list->kind = VALUE_LIST;
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!read_child(reader, depth, node, &watch, &item))
            return false;
        list_append(reader->arena, list, item.value);
    }
    return false;
}

struct map_builder {
    struct value *map;
    struct named_node *positions; /* node.size is the position, node.plain that it was merged in */
    bool has_merged;
};

static void add_entry(struct reader *reader, struct map_builder *builder, const struct value *key,
                      const struct value *item, bool merged)
{
    table_set(reader, &builder->positions, key->text,
              (struct node){.size = builder->map->count, .plain = merged});
    map_append(reader->arena, builder->map, key, item);
}

static bool merge_entries(struct reader *reader, struct map_builder *builder,
                          const struct value *key, const struct value *sources)
{
    if (builder->has_merged)
        return complain(reader->problems, key->place, "repeated key '<<'; give it a list");
    builder->has_merged = true;
    for (size_t i = 0; i < items_count(sources); i++) {
        const struct value *source = items_at(sources, i);

        if (source->kind != VALUE_MAP)
            return complain(reader->problems, key->place, "'<<' takes mappings");
        for (size_t j = 0; j < source->count; j++)
            if (!table_find(builder->positions, source->keys[j]->text))
                add_entry(reader, builder, source->keys[j], source->items[j], true);
    }
    return true;
}

static bool set_entry(struct reader *reader, struct map_builder *builder, struct node key,
                      const struct value *item)
{
    struct value *map = builder->map;

    if (key.value->kind != VALUE_SCALAR)
        return complain(reader->problems, key.value->place, "a key must be text");
    if (key.plain && strcmp(key.value->text, "<<") == 0)
        return merge_entries(reader, builder, key.value, item);
    struct named_node *earlier = table_find(builder->positions, key.value->text);

    if (!earlier) {
        add_entry(reader, builder, key.value, item, false);
        return true;
    }
    if (!earlier->node.plain)
        return complain(reader->problems, key.value->place, "repeated key '%s', first on line %u",
                        key.value->text, map->keys[earlier->node.size]->place.line);
    earlier->node.plain = false;
    map->keys[earlier->node.size] = key.value;
    map->items[earlier->node.size] = item;
    map->has_dollar |= item->has_dollar;
    return true;
}

static bool read_entries(struct reader *reader, unsigned int depth, struct map_builder *builder,
                         struct node *node)
{
    struct split_watch watch = {.in_flow = reader->event.data.mapping_start.style ==
                                           YAML_FLOW_MAPPING_STYLE};
    const struct value *map = builder->map;
    struct node key = {0}, item = {0};

    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return true;
        if (!read_child(reader, depth, node, &watch, &key) || !advance(reader) ||
            !read_child(reader, depth, node, &watch, &item))
            return false;
        if (watch.in_flow && key.plain && item.plain && !*item.value->text && map->count)
            return complain(reader->problems, key.value->place,
                            "'%s' has no value; if YAML split text at the comma, quote it",
                            key.value->text);
        if (!set_entry(reader, builder, key, item.value))
            return false;
    }
    return false;
}

static bool read_map(struct reader *reader, unsigned int depth, struct value *map,
                     struct node *node)
{
    struct map_builder builder = {.map = map};

    map->kind = VALUE_MAP;
    const bool good = read_entries(reader, depth, &builder, node);
    HASH_CLEAR(hh, builder.positions);
    return good;
}

static bool read_alias(struct reader *reader, unsigned int depth, struct node *node)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const struct named_node *anchor = table_find(reader->anchors, name);

    if (!anchor)
        return complain(reader->problems, place_of(reader, reader->event.start_mark),
                        "no anchor &%s ends before this alias", name);
    *node = anchor->node;
    return count_nodes(reader, node->size, depth + node->height);
}

/* Scalars, lists and maps all start with an anchor and a tag, which may each be NULL. */
static void read_properties(const yaml_event_t *event, const char **anchor, const char **tag)
{
    if (event->type == YAML_SCALAR_EVENT) {
        *anchor = (const char *)event->data.scalar.anchor;
        *tag = (const char *)event->data.scalar.tag;
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        *anchor = (const char *)event->data.sequence_start.anchor;
        *tag = (const char *)event->data.sequence_start.tag;
    } else {
        *anchor = (const char *)event->data.mapping_start.anchor;
        *tag = (const char *)event->data.mapping_start.tag;
    }
}

static bool read_node(struct reader *reader, unsigned int depth, struct node *node)
{
    const yaml_event_type_t type = reader->event.type;
    const size_t nodes_before = reader->nodes;
    const char *anchor, *tag;

    if (type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth, node);
    struct value *value = value_new(reader->arena, VALUE_SCALAR);

    value->place = place_of(reader, reader->event.start_mark);
    *node = (struct node){.value = value};
    read_properties(&reader->event, &anchor, &tag);
    if (tag && !strstr(tag, "tag:yaml.org,"))
        return complain(reader->problems, value->place,
                        "YAML reads '%s' as a tag; quote it, or write 'not' for '!'", tag);
    anchor = anchor ? arena_strdup(&reader->scratch, anchor) : NULL;
    if (!count_nodes(reader, 1, depth))
        return false;
    if (!(type == YAML_SCALAR_EVENT           ? read_scalar(reader, value, node)
          : type == YAML_SEQUENCE_START_EVENT ? read_list(reader, depth, value, node)
                                              : read_map(reader, depth, value, node)))
        return false;
    node->size = reader->nodes - nodes_before;
    if (anchor)
        table_set(reader, &reader->anchors, anchor, *node);
    return true;
}

/* Empty documents are passed over, so that `---` may stand anywhere around the real one. */
static const struct value *read_stream(struct reader *reader)
{
    const struct value *root = NULL;
    struct node node = {0};

    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) {
            if (!root)
                complain(reader->problems, place_of_offset(reader, 0),
                         "the file is empty; a spec starts with 'rdmaspec: 2'");
            return root;
        }
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (!advance(reader) || !read_node(reader, 0, &node))
            break;
        if (node.plain && !*node.value->text)
            continue;
        if (root) {
            complain(reader->problems, node.value->place,
                     "a second YAML document starts here; a file holds one");
            break;
        }
        root = node.value;
    }
    return NULL;
}

/* The version may be the file's last line. Nobody else has seen these values yet. */
static void mark_origin(const struct value *value, unsigned int format, bool in_fixture)
{
    struct value *own = (struct value *)value;

    own->place.format = format;
    own->in_fixture |= in_fixture;
    for (size_t i = 0; i < value->count; i++) {
        mark_origin(value->items[i], format, in_fixture);
        if (value->keys)
            mark_origin(value->keys[i], format, in_fixture);
    }
}

static void mark_origins(const struct value *root)
{
    const struct value *version = map_get(root, "rdmaspec"), *fixtures = map_get(root, "fixtures");
    const struct value *macros = map_get(root, "macros");
    const unsigned int format = version && version->text && strcmp(version->text, "2") == 0 ? 2 : 1;

    mark_origin(root, format, false);
    if (fixtures)
        mark_origin(fixtures, format, true);
    if (macros)
        mark_origin(macros, format, true);
}

const struct value *yaml_read(const char *file, const unsigned char *bytes, size_t length,
                              struct arena *arena, struct problems *problems)
{
    struct reader reader = {
        .file = file, .bytes = bytes, .length = length, .arena = arena, .problems = problems};

    if (length > MOST_BYTES) {
        complain(problems, place_of_offset(&reader, 0), "the file is larger than 16 MiB");
        return NULL;
    }
    if (!yaml_parser_initialize(&reader.parser))
        abort();
    yaml_parser_set_input_string(&reader.parser, bytes, length);
    /* libyaml recognises UTF-16 only by a byte order mark. */
    if (length >= 2 && !bytes[0] != !bytes[1])
        yaml_parser_set_encoding(&reader.parser,
                                 bytes[0] ? YAML_UTF16LE_ENCODING : YAML_UTF16BE_ENCODING);
    const struct value *root = read_stream(&reader);

    if (root)
        mark_origins(root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    HASH_CLEAR(hh, reader.anchors);
    arena_free(&reader.scratch);
    return root;
}

/* Stops soon after the limit, so that an endless file is refused too. Gives 0 or an errno. */
static int read_bytes(const char *file, struct buffer *bytes)
{
    FILE *stream = fopen(file, "rbe");
    char chunk[64 * 1024];
    size_t length;

    if (!stream)
        return errno;
    while (bytes->length <= MOST_BYTES && (length = fread(chunk, 1, sizeof(chunk), stream)))
        buffer_add(bytes, chunk, length);
    const int error = ferror(stream) ? errno : 0;

    fclose(stream);
    return error;
}

const struct value *yaml_read_file(const char *file, struct place wanted_at, struct arena *arena,
                                   struct problems *problems)
{
    struct buffer bytes = {0};
    const struct value *root = NULL;
    const int error = read_bytes(file, &bytes);

    if (error)
        complain(problems, wanted_at, "cannot read %s: %s", file, strerror(error));
    else
        root = yaml_read(file, (const unsigned char *)buffer_text(&bytes), bytes.length, arena,
                         problems);
    buffer_free(&bytes);
    return root;
}
