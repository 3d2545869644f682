#include "engine/spec/load/axis.h"

#include "engine/base/text.h"
#include "engine/spec/load/keys.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_MEMBERS = 64,
    TOO_MANY = MOST_CASES + 1,
};

static uint64_t scramble(uint64_t x)
{
    x = (x ^ (x >> 31)) * UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 29)) * UINT64_C(0xbf58476d1ce4e5b9);
    return x ^ (x >> 32);
}

uint64_t seed_mix(uint64_t seed, const char *text)
{
    do
        seed = scramble(seed) + (unsigned char)*text + 1;
    while (*text++);
    return scramble(seed);
}

static uint64_t capped(wide_int count)
{
    return count > TOO_MANY ? TOO_MANY : (uint64_t)count;
}

static wide_int choose(size_t members, size_t size)
{
    wide_int ways = 1;

    for (size_t i = 0; i < size && ways; i++)
        ways = ways * (wide_int)(members - i) / (wide_int)(i + 1);
    return ways;
}

static bool read_integer(const struct value *value, wide_int *integer, struct problems *problems)
{
    if (!value)
        return true;
    if (value->kind == VALUE_INTEGER && fits_64_bits(value->integer)) {
        *integer = value->integer;
        return true;
    }
    if (value->kind == VALUE_UNKNOWN)
        return complain(problems, value->place,
                        "this must be known before the run; list the values instead");
    const char *text = value_text(&problems->arena, value);

    return parse_integer(text, integer) ||
           complain(problems, value->place, "'%s' is not an integer of at most 64 bits", text);
}

static bool read_bounds(struct axis *axis, const struct value *bounds, wide_int *last,
                        struct problems *problems)
{
    if (items_count(bounds) != 2)
        return complain(problems, bounds->place, "give both ends, as in [1, 4KiB]");
    if (!read_integer(bounds->items[0], &axis->first, problems) ||
        !read_integer(bounds->items[1], last, problems))
        return false;
    return axis->first <= *last || complain(problems, bounds->place, "the lower end comes first");
}

static bool read_range(struct axis *axis, const struct value *form, struct problems *problems)
{
    const struct value *step = map_get(form, "step"), *times = map_get(form, "times");
    wide_int last = 0;

    axis->stride = 1;
    if (step && times)
        return complain(problems, times->place, "give 'step' or 'times', not both");
    if (!read_bounds(axis, map_get(form, "range"), &last, problems) ||
        !read_integer(times ? times : step, &axis->stride, problems))
        return false;
    if (!times) {
        if (axis->stride < 1)
            return complain(problems, step ? step->place : form->place, "'step' must be positive");
        axis->form = AXIS_STEPS;
        axis->count = capped((last - axis->first) / axis->stride + 1);
        return true;
    }
    if (axis->stride < 2 || axis->first < 1)
        return complain(problems, times->place,
                        "'times' must be at least 2, and the range must start at 1 or above");
    axis->form = AXIS_POWERS;
    for (wide_int room = last / axis->first; room; room /= axis->stride)
        axis->count++;
    return true;
}

static bool read_random(struct axis *axis, const struct value *form, struct problems *problems)
{
    const struct value *wanted = map_get(form, "count");
    wide_int last = 0, count = 0;

    if (!read_bounds(axis, map_get(form, "random"), &last, problems) ||
        !read_integer(wanted, &count, problems))
        return false;
    axis->form = AXIS_RANDOM;
    axis->stride = last - axis->first + 1;
    axis->count = capped(count);
    return (count >= 1 && count <= axis->stride) ||
           complain(problems, wanted->place,
                    "'count' must be from 1 to the number of integers between the ends");
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp((*(const struct value *const *)a)->text, (*(const struct value *const *)b)->text);
}

/* Two values that print alike would give two cases one name. */
static bool check_listed(const struct value *list, struct problems *problems)
{
    const size_t count = items_count(list);
    struct arena arena = {0};
    struct value **labels = arena_alloc(&arena, count, sizeof(*labels));
    bool good = true;

    for (size_t i = 0; i < count; i++) {
        const struct value *item = items_at(list, i);

        if (item->kind == VALUE_MAP)
            good = complain(problems, item->place,
                            "a mapping needs a name to be a value: use {variants: {NAME: ...}}");
        labels[i] = value_of_text(&arena, VALUE_TEXT, axis_label(item, &arena));
        labels[i]->place = item->place;
    }
    qsort(labels, count, sizeof(*labels), compare_labels);
    for (size_t i = 1; i < count && good; i++)
        if (compare_labels(&labels[i - 1], &labels[i]) == 0)
            good = complain(problems, labels[i]->place, "repeated value '%s'", labels[i]->text);
    arena_free(&arena);
    return good;
}

static bool read_subsets(struct axis *axis, const struct value *form, struct problems *problems)
{
    axis->form = AXIS_SUBSETS;
    axis->source = map_get(form, "subsets");
    const size_t members = items_count(axis->source);
    wide_int fewest = 0, most = members, count = 0;

    if (members > MOST_MEMBERS)
        return complain(problems, axis->source->place, "more than 64 members");
    if (!check_listed(axis->source, problems) ||
        !read_integer(map_get(form, "min"), &fewest, problems) ||
        !read_integer(map_get(form, "max"), &most, problems))
        return false;
    if (fewest < 0 || fewest > most || fewest > (wide_int)members)
        return complain(problems, form->place, "no subset has a size from 'min' to 'max'");
    axis->fewest_members = (size_t)fewest;
    for (size_t size = axis->fewest_members; size <= members && (wide_int)size <= most; size++)
        count += choose(members, size);
    axis->count = capped(count);
    return true;
}

static bool read_variants(struct axis *axis, const struct value *form, struct problems *problems)
{
    axis->form = AXIS_VARIANTS;
    axis->source = map_get(form, "variants");
    axis->count = axis->source->count;
    return axis->count || complain(problems, axis->source->place, "there are no variants");
}

bool axis_read(struct axis *axis, const char *name, const struct value *form, uint64_t seed,
               struct problems *problems)
{
    static const struct {
        const struct key *keys;
        bool (*read)(struct axis *, const struct value *, struct problems *);
    } forms[] = {{subsets_keys, read_subsets},
                 {range_keys, read_range},
                 {random_keys, read_random},
                 {variants_keys, read_variants}};

    *axis = (struct axis){.name = name, .seed = seed_mix(seed, name)};
    if (form->kind != VALUE_MAP) {
        axis->source = form;
        axis->count = items_count(form);
        if (!axis->count || (form->text && !*form->text))
            return complain(problems, form->place, "'%s' has no values", name);
        return check_listed(form, problems);
    }
    struct suggestion suggestion = {.word = form->count ? form->keys[0]->text : ""};

    for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
        if (map_get(form, forms[i].keys->name))
            return keys_check(form, "an axis", forms[i].keys, NULL, problems) &&
                   forms[i].read(axis, form, problems);
        suggest(&suggestion, forms[i].keys->name);
    }
    return complain(problems, form->count ? form->keys[0]->place : form->place,
                    "'%s' must be a list, or have 'subsets', 'range', 'random' or 'variants'%s",
                    name, suggestion_text(&suggestion, &problems->arena));
}

/* Smaller subsets come first; those of one size are in the order of their members. */
static const struct value *subset_at(const struct axis *axis, wide_int index, struct arena *arena)
{
    const size_t members = items_count(axis->source);
    struct value *subset = value_new(arena, VALUE_LIST);
    size_t size = axis->fewest_members;

    for (; index >= choose(members, size); size++)
        index -= choose(members, size);
    for (size_t i = 0; subset->count < size; i++) {
        const wide_int with_member = choose(members - i - 1, size - subset->count - 1);

        if (index < with_member)
            list_append(arena, subset, items_at(axis->source, i));
        else
            index -= with_member;
    }
    return subset;
}

/* A Feistel network permutes the integers, so that different indices give different values. */
static wide_int random_at(const struct axis *axis, wide_int index)
{
    unsigned int half = 1;

    while ((wide_int)1 << (2 * half) < axis->stride)
        half++;
    const uint64_t mask = (UINT64_C(1) << half) - 1;

    do {
        uint64_t left = (uint64_t)(index >> half), right = (uint64_t)index & mask;

        for (uint64_t round = 0; round < 6; round++) {
            const uint64_t mixed = left ^ (scramble(scramble(axis->seed + round) + right) & mask);

            left = right;
            right = mixed;
        }
        index = (wide_int)left << half | right;
    } while (index >= axis->stride);
    return axis->first + index;
}

static const struct value *variant(const struct axis *axis, const char *label,
                                   const struct value *content, struct arena *arena)
{
    struct value *value = value_clone(arena, content);

    value->label = label;
    value->variants = axis->source;
    return value;
}

const struct value *axis_value(const struct axis *axis, uint64_t index, struct arena *arena)
{
    wide_int power = axis->first;

    if (axis->pinned)
        return axis->pinned;
    switch (axis->form) {
    case AXIS_LIST:
        return items_at(axis->source, index);
    case AXIS_SUBSETS:
        return subset_at(axis, index, arena);
    case AXIS_VARIANTS:
        return variant(axis, axis->source->keys[index]->text, axis->source->items[index], arena);
    case AXIS_STEPS:
        return value_of_integer(arena, VALUE_INTEGER, axis->first + axis->stride * index);
    case AXIS_RANDOM:
        return value_of_integer(arena, VALUE_INTEGER, random_at(axis, index));
    case AXIS_POWERS:
        break;
    }
    while (index--)
        power *= axis->stride;
    return value_of_integer(arena, VALUE_INTEGER, power);
}

const char *axis_label(const struct value *value, struct arena *arena)
{
    return value->label ? value->label : value_text(arena, value);
}

static const struct value *split_flags(const char *label, struct arena *arena)
{
    struct value *list = value_new(arena, VALUE_LIST);
    char *rest = arena_strdup(arena, same_text(label, "none") ? "" : label);

    for (char *word; (word = strsep(&rest, "|"));)
        if (*word)
            list_append(arena, list, value_of_text(arena, VALUE_SCALAR, word));
    return list;
}

static const struct value *value_labelled(const struct axis *axis, const char *label,
                                          struct arena *arena)
{
    if (axis->form == AXIS_SUBSETS)
        return split_flags(label, arena);
    for (uint64_t i = 0; axis->source && i < axis->count; i++) {
        const struct value *value = axis_value(axis, i, arena);

        if (same_text(axis_label(value, arena), label))
            return value;
    }
    if (axis->form == AXIS_LIST && items_at(axis->source, 0)->kind == VALUE_LIST)
        return split_flags(label, arena);
    const struct value *value = value_of_text(arena, VALUE_SCALAR, label);

    return axis->form == AXIS_VARIANTS ? variant(axis, label, value, arena) : value;
}

void axis_pin(struct axis *axis, const char *label, struct arena *arena)
{
    axis->pinned = value_labelled(axis, label, arena);
    axis->declared_count = axis->count;
    axis->count = 1;
}

struct axis axis_as_declared(const struct axis *axis)
{
    struct axis declared = *axis;

    declared.pinned = NULL;
    declared.count = axis->pinned ? axis->declared_count : axis->count;
    if (axis->form == AXIS_RANDOM) {
        declared.form = AXIS_STEPS;
        declared.count = capped(axis->stride);
        declared.stride = 1;
    }
    return declared;
}

bool axis_has_word(const struct axis *axis, const char *word)
{
    return map_get(axis->source, word) || value_holds_word(axis->source, word) ||
           value_holds_word(axis->pinned, word);
}

void axis_suggest(const struct axis *axis, struct suggestion *suggestion)
{
    suggest(suggestion, axis->name);
    for (size_t i = 0; axis->source && i < axis->source->count; i++) {
        const struct value *value =
            axis->form == AXIS_VARIANTS ? axis->source->keys[i] : axis->source->items[i];

        if (value->text)
            suggest(suggestion, value->text);
    }
}
