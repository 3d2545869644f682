#include "drivers/agent/tables/describe.h"

#include "drivers/agent/tables/catalog.h"
#include "drivers/agent/tables/errors.h"
#include "drivers/agent/tables/field.h"
#include "drivers/sdk/driver.h"
#include "engine/base/lines.h"

/* The facts that every driver has. */
static const struct field host_facts[] = {
    F_VERSION("kernel", "The kernel's release."),
    F_TEXT("platform", "The operating system in lower case, such as linux."),
    F_MAPPING("env", "The peer's environment variables."),
    {0},
};

static void add_text(json_object *object, const char *key, const char *text)
{
    if (text)
        json_set_text(object, key, text);
}

static void add_flag(json_object *object, const char *key, bool flag)
{
    if (flag)
        json_object_object_add(object, key, json_object_new_boolean(true));
}

static void add_number(json_object *object, const char *key, int64_t number)
{
    if (number)
        json_object_object_add(object, key, json_object_new_int64(number));
}

static void add_constant_set(json_object *sets, const struct constant_set *set)
{
    json_object *list = json_object_new_array();
    json_object *earlier = json_object_object_get(sets, set->name);

    for (const struct constant *constant = set->constants; constant->name; constant++) {
        json_object *row = json_object_new_object();

        json_object_object_add(row, "name", constant_json(constant));
        json_set_text(row, "c_name", constant->c_name);
        json_object_object_add(row, "value", json_object_new_uint64(constant->value));
        json_object_array_add(list, row);
    }
    if (earlier && !json_object_equal(earlier, list))
        driver_bug("two sets of constants are named '%s'", set->name);
    json_object_object_add(sets, set->name, list);
}

/* A shared operation may name types that only another driver has. */
static json_object *describe_allowed_types(const struct field *field)
{
    json_object *names = json_object_new_array();

    for (const struct object_type *const *type = catalog_types(); *type; type++) {
        if (type_is_among(*type, field->types))
            json_object_array_add(names, json_object_new_string((*type)->name));
    }
    return names;
}

static json_object *describe_field(const struct field *field)
{
    json_object *row = json_object_new_object();

    json_object_put(field_fallback(field));
    json_set_text(row, "name", field->name);
    json_set_text(row, "kind", field_kind_name(field->kind));
    add_text(row, "help", field->help);
    add_text(row, "fallback", field->fallback);
    if (field->types)
        json_object_object_add(row, "types", describe_allowed_types(field));
    add_text(row, "constants", field->constants ? field->constants->name : NULL);
    add_flag(row, "required", field->required);
    add_flag(row, "list", field->list);
    add_flag(row, "hex", field->hex);
    add_flag(row, "signed", field->is_signed);
    add_flag(row, "summed", field->summed);
    add_number(row, "width", field->width);
    add_number(row, "unit_ns", field->unit_ns);
    return row;
}

/* Appends to the list under `key`, and adds the constants that the rows use to `sets`. */
static void add_table(json_object *owner, const char *key, const struct field *table,
                      json_object *sets)
{
    if (!json_object_object_get(owner, key))
        json_object_object_add(owner, key, json_object_new_array());
    for (const struct field *field = table; field && field->name; field++) {
        json_object *row = describe_field(field);

        if (field_find(table, field->name) != field)
            driver_bug("a table of '%s' has '%s' twice", json_text_at(owner, "name"), field->name);
        if (field->constants)
            add_constant_set(sets, field->constants);
        if (field->members == table)
            json_set_text(row, "members", "self");
        else if (field->members)
            add_table(row, "members", field->members, sets);
        json_object_array_add(json_object_object_get(owner, key), row);
    }
}

static json_object *add_row(json_object *rows, const char *name, const char *help)
{
    json_object *row = json_object_new_object();

    json_set_text(row, "name", name);
    add_text(row, "help", help);
    json_object_array_add(rows, row);
    return row;
}

static json_object *describe_types(json_object *sets)
{
    json_object *rows = json_object_new_array();

    for (const struct object_type *const *each = catalog_types(); *each; each++) {
        const struct object_type *type = *each;
        json_object *row = add_row(rows, type->name, type->help);

        if (catalog_type(type->name) != type)
            driver_bug("two types are named '%s'", type->name);
        add_flag(row, "has_default", type->has_default);
        add_table(row, "args", type->args, sets);
        add_table(row, "fields", type->fields, sets);
    }
    return rows;
}

static json_object *describe_operations(json_object *sets)
{
    json_object *rows = json_object_new_array();

    for (const struct operation *const *each = catalog_operations(); *each; each++) {
        const struct operation *operation = *each;
        json_object *row = add_row(rows, operation->name, operation->help);

        if (catalog_operation(operation->name) != operation)
            driver_bug("two operations are named '%s'", operation->name);
        add_table(row, "args", operation->args, sets);
        add_table(row, "results", operation->results, sets);
    }
    return rows;
}

json_object *describe_driver(void)
{
    json_object *description = json_object_new_object();
    json_object *sets = json_object_new_object();

    json_set_text(description, "driver", the_driver.name);
    json_set_text(description, "hash", catalog_hash());
    add_text(description, "target_option", the_driver.target_option);
    add_text(description, "no_target", the_driver.no_target);
    json_object_object_add(description, "constants", sets);
    add_constant_set(sets, &error_codes);
    add_table(description, "facts", host_facts, sets);
    add_table(description, "facts", the_driver.facts, sets);
    json_object_object_add(description, "types", describe_types(sets));
    json_object_object_add(description, "operations", describe_operations(sets));
    return description;
}
