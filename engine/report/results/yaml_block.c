#include "engine/report/results/yaml_block.h"

#include "engine/base/text.h"
#include "engine/report/results/passes.h"
#include "engine/report/results/printable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* Above 0x7f the TAP means a byte where YAML means a letter, so such escapes stay as written. */
void yaml_block_add_line(struct buffer *block, const char *line)
{
    for (const char *slash; (slash = strchr(line, '\\')) && slash[1]; line = slash + 2) {
        buffer_add(block, line, (size_t)(slash - line));
        if (slash[1] == 'x' && slash[2] >= '8')
            buffer_putc(block, '\\');
        buffer_add(block, slash, 2);
    }
    buffer_puts(block, line);
    buffer_putc(block, '\n');
}

static const yaml_node_t *member(yaml_document_t *document, const yaml_node_t *mapping,
                                 const char *name, yaml_node_type_t type)
{
    if (mapping->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(document, pair->key);
        const yaml_node_t *value = yaml_document_get_node(document, pair->value);

        if (key->type == YAML_SCALAR_NODE && value->type == type &&
            strcmp((const char *)key->data.scalar.value, name) == 0)
            return value;
    }
    return NULL;
}

static const char *text_of(const yaml_node_t *node, struct arena *arena)
{
    if (!node || node->type != YAML_SCALAR_NODE)
        return "";
    return printable_copy(arena, (const char *)node->data.scalar.value, node->data.scalar.length);
}

/* A list gives a line for each item. */
static const char *text_at(yaml_document_t *document, const yaml_node_t *mapping, const char *name,
                           struct arena *arena)
{
    const yaml_node_t *list = member(document, mapping, name, YAML_SEQUENCE_NODE);
    struct buffer lines = {0};

    if (!list)
        return text_of(member(document, mapping, name, YAML_SCALAR_NODE), arena);
    for (const yaml_node_item_t *item = list->data.sequence.items.start;
         item < list->data.sequence.items.top; item++)
        buffer_printf(&lines, "%s%s", lines.length ? "\n" : "",
                      text_of(yaml_document_get_node(document, *item), arena));
    return buffer_move(&lines, arena);
}

static double number_at(yaml_document_t *document, const yaml_node_t *mapping, const char *name)
{
    const yaml_node_t *node = member(document, mapping, name, YAML_SCALAR_NODE);
    const double number = node ? strtod((const char *)node->data.scalar.value, NULL) : 0;

    return isfinite(number) && number > 0 ? number : 0;
}

static void read_measurements(yaml_document_t *document, const yaml_node_t *list,
                              struct case_result *result, struct arena *arena)
{
    const yaml_node_item_t *items = list->data.sequence.items.start;

    result->measured_count = (size_t)(list->data.sequence.items.top - items);
    result->measured = arena_alloc(arena, result->measured_count, sizeof(*result->measured));
    for (size_t i = 0; i < result->measured_count; i++) {
        const yaml_node_t *item = yaml_document_get_node(document, items[i]);
        struct measured *measured = &result->measured[i];

        measured->op = text_at(document, item, "op", arena);
        measured->mode = text_at(document, item, "mode", arena);
        measured->size = number_at(document, item, "size");
        measured->spread = number_at(document, item, "spread");
        for (size_t condition = 0; condition < CONDITIONS; condition++)
            measured->conditions[condition] = number_at(document, item, condition_keys[condition]);
        for (size_t figure = 0; figure < FIGURES; figure++)
            measured->figures[figure] = number_at(document, item, figure_keys[figure]);
        measured->is_again = same_text(text_at(document, item, "again", arena), "true");
    }
    passes_join(result, arena);
}

static bool read_document(yaml_document_t *document, struct case_result *result,
                          struct arena *arena)
{
    const yaml_node_t *root = yaml_document_get_root_node(document);

    if (!root || root->type != YAML_MAPPING_NODE)
        return false;
    const yaml_node_t *list = member(document, root, "measurements", YAML_SEQUENCE_NODE);

    for (size_t i = 0; i < DETAILS; i++)
        result->details[i] = text_at(document, root, detail_keys[i], arena);
    result->duration_ms = number_at(document, root, "duration_ms");
    if (list)
        read_measurements(document, list, result, arena);
    return true;
}

bool yaml_block_read(const struct buffer *block, struct case_result *result, struct arena *arena)
{
    yaml_parser_t parser;
    yaml_document_t document;
    bool good = false;

    if (!yaml_parser_initialize(&parser))
        return false;
    yaml_parser_set_input_string(&parser, (const unsigned char *)buffer_text(block), block->length);
    if (yaml_parser_load(&parser, &document)) {
        good = read_document(&document, result, arena);
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return good;
}
