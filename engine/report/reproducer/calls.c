#include "engine/report/reproducer/calls.h"

#include "engine/base/text.h"
#include "engine/report/reproducer/arguments.h"

/* How a function's result becomes a statement; by its signature's `returns`. */
static const struct convention {
    const char *name;
    const char *must_succeed;
    const char *keeps_error; /* NULL if it cannot fail */
} conventions[] = {
    {"pointer", "MADE(%)", "error = (%) ? 0 : errno"},
    {"errno", "OK(%)", "error = errno_of(%)"},
    {"negative_errno", "OK(%)", "error = -%"},
    {"count", "OK(counted(%))", "error = -counted(%)"},
    {"count_or_errno", "OK(counted(%))", "error = errno_of(counted(%))"},
    {"status", "OK(%)", "error = (value = %) ? errno : 0"},
    {"", "%", NULL},
};

/* Where a call's outputs are being gathered from. */
struct gathering {
    struct site site;
    struct output output; /* what all of them have in common, and `code` for this one */
};

static const char *function_of(const struct heard_call *call)
{
    return json_text_at(call->before, "function");
}

static bool has_failed(const struct heard_call *call)
{
    return json_text_at(call->after, "errno") != NULL;
}

const struct heard_call *last_failed_call(const struct heard_call *calls, size_t count)
{
    while (count-- > 0)
        if (has_failed(&calls[count]))
            return &calls[count];
    return NULL;
}

static void gather(struct gathering at, json_object *value);

static void gather_members(struct gathering at, const json_object *value, const char *prefix)
{
    json_object *members = json_object_object_get(value, "members");

    json_object_object_foreach(members, name, member) {
        at.site = (struct site){at.site.part, tag_of(value), name, members};
        at.output.code = part_printf(at.site.part, "%s%s", prefix, name);
        gather(at, member);
    }
}

static void gather_object(struct gathering at, json_object *value)
{
    struct part *part = at.site.part;
    struct variable *variable = variable_of(part, value);

    if (!variable && json_text_at(value, "new")) {
        variable = variable_new(part, value, json_text_at(value, "new"));
        part_add(part, "%s%s = %s;", at.output.guard, variable->code, at.output.code);
        at.output.after = part_add_place(part);
    }
    if (!variable || !json_object_object_get(value, "members"))
        return;
    if (json_text_at(value, "new"))
        variable->members = arena_strdup(&part->program->arena, json_object_to_json_string(value));
    at.output.owner = variable;
    at.output.before = NULL;
    gather_members(at, value, part_printf(part, "%s->", variable->code));
}

/* `code` is the thing itself: a local variable, or what a member points to. */
static void gather_pointee(struct gathering at, json_object *pointee)
{
    const char *array = at.output.code;

    if (!json_object_is_type(pointee, json_type_array))
        gather(at, pointee);
    for (size_t i = 0; i < json_count(pointee); i++) {
        at.output.code = part_printf(at.site.part, "%s[%zu]", array, i);
        gather(at, json_object_array_get_idx(pointee, i));
    }
}

static void gather_leaf(struct gathering at, json_object *value)
{
    struct part *part = at.site.part;
    struct arena *arena = &part->program->arena;
    const char *socket = json_text_at(json_object_object_get(value, "shown"), "sockaddr");
    const int width = json_object_get_int(json_object_object_get(value, "big_endian"));
    const json_object *pointer = json_object_object_get(value, "pointer");

    if (json_object_is_type(value, json_type_string))
        at.output.text = arena_strdup(arena, json_object_get_string(value));
    else if (json_text_at(value, "bytes"))
        at.output.bytes = arena_strdup(arena, json_text_at(value, "bytes"));
    else
        at.output.number = json_wide_int(pointer ? pointer : json_object_object_get(value, "bits"));
    if (pointer)
        at.output.code = part_printf(part, "(uintptr_t)%s", at.output.code);
    if (width)
        at.output.code = part_printf(part, "be%dtoh(%s)", width * 8, at.output.code);
    if (socket)
        *program_entry(part->program, "port %s", strrchr(socket, ':')) = part;
    output_add(part, site_key(at.site), at.output);
}

static void gather(struct gathering at, json_object *value)
{
    struct part *part = at.site.part;
    json_object *pointee = json_object_object_get(value, "to");

    if (json_object_object_get(value, "serial"))
        gather_object(at, value);
    else if (json_object_object_get(pointee, "members") &&
             !json_object_object_get(pointee, "serial"))
        gather_members(at, pointee, part_printf(part, "%s->", at.output.code));
    else if (json_text_at(pointee, "bytes"))
        gather_leaf(at, pointee);
    else if (json_object_object_get(value, "pointer") || json_object_object_get(value, "shown") ||
             json_object_is_type(value, json_type_string))
        gather_leaf(at, value);
    else if (json_object_object_get(value, "members"))
        gather_members(at, value, part_printf(part, "%s.", at.output.code));
}

/* The memory that a call is given, as when it registers it. */
static uint64_t first_memory(json_object *value)
{
    uint64_t found = 0;

    if (json_text_at(value, "memory"))
        return json_object_get_uint64(json_object_object_get(value, "bits"));
    for (size_t i = 0; !found && i < json_count(value); i++)
        found = first_memory(json_object_array_get_idx(value, i));
    if (json_object_is_type(value, json_type_object)) {
        json_object_object_foreach(value, name, member) {
            (void)name;
            found = found ? found : first_memory(member);
        }
    }
    return found;
}

/* NULL unless the value is a handle that the call has made. */
static struct variable *make_variable(struct part *part, const struct heard_call *call,
                                      const json_object *value)
{
    if (!json_text_at(value, "new"))
        return NULL;
    struct variable *variable = variable_new(part, value, json_text_at(value, "new"));

    variable->origin = first_memory(json_object_object_get(call->before, "args"));
    return variable;
}

static json_object *output_of(const struct heard_call *call, const char *parameter)
{
    return json_object_object_get(json_object_object_get(call->after, "out"), parameter);
}

static const char *parameter_code(struct site site, const struct heard_call *call,
                                  json_object *value)
{
    const struct variable *made =
        make_variable(site.part, call, json_object_object_get(output_of(call, site.name), "to"));
    const char *holds = json_text_at(value, "holds");

    if (c_rule_text(&site.part->program->rules, "ignore", site_key(site)))
        return "NULL";
    if (made) {
        part_define(site.part, site.name, made->code);
        return part_printf(site.part, "&%s", made->code);
    }
    const char *code = argument_code(site, value);
    /* Only a struct's type is sure to be the very one that the function declares. */
    const bool may_differ =
        holds && !json_text_at(value, "type") &&
        (json_flag_at(value, "out")
             ? !same_text(holds, "unsigned") ||
                   json_object_get_int(json_object_object_get(value, "size")) != sizeof(uint64_t)
             : same_text(holds, "bytes") && *code == '"' && !strstr(site.owner, "_bytes"));

    return may_differ ? part_printf(site.part, "(void *)%s", code) : code;
}

static const char *call_code(struct part *part, const struct heard_call *call)
{
    json_object *args = json_object_object_get(call->before, "args");
    struct buffer out = {0};
    const char *separator = "";

    buffer_printf(&out, "%s(", function_of(call));
    json_object_object_foreach(args, name, value) {
        buffer_printf(
            &out, "%s%s", separator,
            parameter_code((struct site){part, function_of(call), name, args}, call, value));
        separator = ", ";
    }
    buffer_putc(&out, ')');
    return buffer_move(&out, &part->program->arena);
}

static void gather_parameters(struct gathering at, const struct heard_call *call)
{
    struct part *part = at.site.part;
    json_object *outputs = json_object_object_get(call->after, "out");
    struct line *before = at.output.before;

    if (!outputs)
        return;
    json_object_object_foreach(outputs, name, value) {
        const json_object *given =
            json_object_object_get(json_object_object_get(call->before, "args"), name);
        const char *local = at.output.code = part_placeholder(part, name);

        at.site.name = name;
        at.output.before = json_flag_at(given, "out") &&
                                   !json_text_at(json_object_object_get(value, "to"), "bytes")
                               ? before
                               : NULL;
        at.output.poison = part_printf(part, "memset(&%s, 0xa5, sizeof(%s));", local, local);
        if (json_object_object_get(value, "to"))
            gather_pointee(at, json_object_object_get(value, "to"));
        else
            gather(at, value);
    }
}

static void add_memory(struct part *part, const struct heard_call *call, const json_object *result,
                       const char *code)
{
    const json_object *length =
        json_object_object_get(json_object_object_get(call->before, "args"), "length");
    struct variable *memory = variable_new(part, result, "mem");

    part_add(part, "%s = %s;", memory->code, code);
    memory->origin = json_object_get_uint64(json_object_object_get(result, "bits"));
    memory->length = json_object_get_uint64(json_object_object_get(length, "bits"));
    memory->older_memory = part->program->memories;
    part->program->memories = memory;
    memory->address =
        output_add(part, "memory.start",
                   (struct output){.code = part_printf(part, "(uintptr_t)%s", memory->code),
                                   .guard = "",
                                   .number = memory->origin,
                                   .owner = memory,
                                   .after = part_add_place(part)});
}

static const char *guard_of(const struct call_writer *writer)
{
    if (writer->is_past_failure)
        return "if (error) ";
    return writer->demand == ERROR_IS_KEPT && writer->written ? "if (!error) " : "";
}

static void add_statement(struct call_writer *writer, const struct heard_call *call,
                          const char *code)
{
    const struct convention *convention = conventions;

    while (convention->keeps_error &&
           !same_text(convention->name, json_text_at(call->before, "returns")))
        convention++;
    const char *form = writer->is_past_failure ? "%"
                       : writer->demand == ERROR_IS_KEPT && convention->keeps_error
                           ? convention->keeps_error
                           : convention->must_succeed;

    part_add(writer->part, "%s%s;", guard_of(writer), template_code(writer->part, form, code));
    writer->written += convention->keeps_error != NULL;
}

/* A function that only reads is called where its value is wanted, if that is anywhere. */
static void note_reading(struct call_writer *writer, const struct heard_call *call,
                         json_object *result)
{
    struct part *part = writer->part;
    const struct site site = {part, function_of(call), "return", NULL};
    json_object *args = json_object_object_get(call->before, "args");
    struct variable *owner = NULL;

    if (!result || !c_rule_text(&part->program->rules, "gives", site_key(site)))
        return;
    json_object_object_foreach(args, name, value) {
        (void)name;
        owner = owner ? owner : variable_of(part, value);
    }
    const char *name_of_value = c_rule_text(&part->program->rules, "gives", site_key(site));
    const char *code = call_code(part, call);

    gather((struct gathering){{part, function_of(call),
                               part_printf(part, "return.%s", name_of_value), NULL},
                              {.code = code,
                               .guard = guard_of(writer),
                               .owner = owner,
                               .after = part_add_place(part)}},
           result);
}

static void write_whole(struct call_writer *writer, const struct heard_call *call, const char *key)
{
    struct part *part = writer->part;
    json_object *result = json_object_object_get(call->after, "result");
    const char *code = call_code(part, call), *by_rule = rule_code(part, "call", key, code);
    const struct variable *made = make_variable(part, call, result);
    const bool gives_number =
        same_text(json_text_at(call->before, "returns"), "value") &&
        json_object_object_get(json_object_object_get(result, "shown") ? result : NULL, "bits");
    struct gathering at = {{part, function_of(call), "value", NULL},
                           {.before = part_add_place(part)}};

    code = by_rule ? by_rule : code;
    if (json_text_at(result, "memory")) {
        add_memory(part, call, result, code);
        return;
    }
    if (made || gives_number)
        code = part_printf(part, "%s = %s", made ? made->code : "value", code);
    add_statement(writer, call, code);
    if ((code = rule_code(part, "after", key, NULL)))
        part_add(part, "%s%s;", guard_of(writer), code);
    at.output.guard = guard_of(writer);
    at.output.after = part_add_place(part);
    gather_parameters(at, call);
    at.output =
        (struct output){.code = "value", .guard = at.output.guard, .after = at.output.after};
    if (made || gives_number)
        gather(at, result);
}

/* In such a rule, a parameter that the call fills stands for its type. */
static bool write_by_rule(struct call_writer *writer, const struct heard_call *call,
                          const char *key)
{
    struct part *part = writer->part;
    json_object *args = call ? json_object_object_get(call->before, "args") : NULL;

    if (!c_rule_text(&part->program->rules, "step", key))
        return false;
    if (args) {
        json_object_object_foreach(args, name, value) {
            if (json_flag_at(value, "out") && json_text_at(value, "type"))
                part_define(part, name,
                            arena_strdup(&part->program->arena, json_text_at(value, "type")));
        }
    }
    const char *code = rule_code(part, "step", key, NULL);

    part_add(part, "%s;",
             code ? code
                  : program_refuse(part->program, "it cannot tell which resource %s acts on",
                                   part->block->operation));
    writer->by_rule = writer->is_done = true;
    return true;
}

bool is_quiet(const struct heard_call *call, const char *kind)
{
    const char *quiet = json_text_at(call->after ? call->after : call->before, "quiet");

    return quiet && same_text(quiet, kind);
}

void write_call(struct call_writer *writer, const struct heard_call *call)
{
    struct part *part = writer->part;
    const struct c_rules *rules = &part->program->rules;
    const char *key = part_printf(part, "%s:%s", part->block->operation, function_of(call));
    const char *refusal = c_rule_text(rules, "refuse", key);

    for (size_t i = 0; i < json_count(call->forgotten); i++)
        variable_forget(part,
                        json_object_get_uint64(json_object_array_get_idx(call->forgotten, i)));
    if (writer->is_done || is_quiet(call, "background"))
        return;
    part->block->is_unfinished |= !call->after;
    if (refusal)
        program_refuse(part->program, "%s", refusal);
    if (write_by_rule(writer, call, key))
        return;
    if (is_quiet(call, "minor") ||
        (c_rule_text(rules, "omit", key) && !c_rule_text(rules, "keep", key))) {
        note_reading(writer, call, json_object_object_get(call->after, "result"));
        return;
    }
    if (!c_rule_text(rules, "knows", function_of(call)))
        program_refuse(part->program, "no rule says how to call %s", function_of(call));
    /* The driver has tried something, and gone on without it. */
    if (has_failed(call) && call != writer->deciding)
        return;
    write_whole(writer, call, key);
    if (call == writer->deciding) {
        writer->is_past_failure = true;
        writer->is_done = writer->demand == EACH_SUCCEEDS;
    }
}

void finish_calls(struct call_writer *writer)
{
    struct part *part = writer->part;

    if (!writer->is_done && !writer->written)
        write_by_rule(writer, NULL, part_printf(part, "%s:", part->block->operation));
    part->end = part_add_place(part);
}
