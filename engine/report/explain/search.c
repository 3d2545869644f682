/*
 * A box is all that some wanted cases have in common. Boxes grow from single cases until one more
 * would let an unwanted case in. Each is then cut down to the cheapest comparisons that still keep
 * the unwanted out, which makes a term, and the rule is the cheapest few terms that cover all the
 * wanted cases. If one term is enough, the box around all wanted cases finds the shortest.
 */
#include "engine/report/explain/search.h"

#include <stdlib.h>
#include <string.h>

enum {
    SET_WORDS = SAMPLE_LIMIT / 64,
    BOX_ATTEMPTS = 40,
    CUT_STEPS = 20000,
    LIST_LIMIT = 4,

    /* Roughly the effort of reading. The small surcharges break ties towards plainer forms. */
    COMPARISON_COST = 20,
    LIST_ITEM_COST = 7,
    COUNT_COST = 23, /* naming two flags says more than counting them */
    COST_LIMIT = COMPARISON_LIMIT * COMPARISON_COST + 19,
};

/* Rows of a sample. */
struct row_set {
    uint64_t words[SET_WORDS];
};

/* One axis of a box. */
struct extent {
    wide_int least, most;
    uint64_t in_all, in_any;
};

struct candidate {
    struct comparison comparison;
    unsigned int cost;
    struct row_set admits; /* of the unwanted */
    bool tried;
};

struct cut {
    struct candidate *candidates;
    size_t candidate_count;
    struct term term, best;
    unsigned int best_cost;
    unsigned int steps;
};

struct cover {
    struct term term;
    struct row_set misses; /* of the wanted */
};

struct search {
    const struct rule_problem *problem;
    bool intricate; /* a box may count flags, and hold some numbers of a range and not others */
    struct cover covers[BOX_ATTEMPTS + 1];
    size_t cover_count;
    struct rule rule, best;
    unsigned int best_cost;
};

static void set_add(struct row_set *set, size_t row)
{
    set->words[row / 64] |= UINT64_C(1) << row % 64;
}

static bool set_has(const struct row_set *set, size_t row)
{
    return set->words[row / 64] >> row % 64 & 1;
}

static struct row_set set_of_all(size_t count)
{
    struct row_set set = {0};

    for (size_t row = 0; row < count; row++)
        set_add(&set, row);
    return set;
}

static struct row_set set_common(const struct row_set *left, const struct row_set *right)
{
    struct row_set set;

    for (size_t i = 0; i < SET_WORDS; i++)
        set.words[i] = left->words[i] & right->words[i];
    return set;
}

/* SAMPLE_LIMIT if it is empty. */
static size_t set_first(const struct row_set *set)
{
    for (size_t i = 0; i < SET_WORDS; i++)
        if (set->words[i])
            return 64 * i + (size_t)__builtin_ctzll(set->words[i]);
    return SAMPLE_LIMIT;
}

static const struct cell *row_of(const struct search *search, const struct sample *sample,
                                 size_t row)
{
    return &sample->cells[row * search->problem->width];
}

static bool uses_bits(const struct search *search, const struct rule_axis *axis)
{
    return !axis->crowded && (search->intricate || axis->has_words || axis->has_flags);
}

static bool extent_holds(const struct search *search, const struct rule_axis *axis,
                         const struct extent *extent, const struct cell *cell)
{
    if (uses_bits(search, axis) && (cell->bits & ~extent->in_any || ~cell->bits & extent->in_all))
        return false;
    if (axis->has_flags && !search->intricate)
        return true;
    if (axis_is_ordered(axis) || (axis->crowded && extent->least == extent->most))
        return cell->number >= extent->least && cell->number <= extent->most;
    return true;
}

static bool box_holds(const struct search *search, const struct extent *box,
                      const struct cell *cells)
{
    const struct rule_axis *axes = search->problem->axes;

    for (size_t i = 0; i < search->problem->width; i++)
        if (!extent_holds(search, &axes[i], &box[i], &cells[i]) && axis_is_usable(&axes[i]))
            return false;
    return true;
}

static bool box_is_pure(const struct search *search, const struct extent *box)
{
    const struct sample *unwanted = &search->problem->unwanted;

    for (size_t row = 0; row < unwanted->count; row++)
        if (box_holds(search, box, row_of(search, unwanted, row)))
            return false;
    return true;
}

static void box_start(struct extent *box, const struct cell *cells, size_t width)
{
    for (size_t i = 0; i < width; i++)
        box[i] = (struct extent){cells[i].number, cells[i].number, cells[i].bits, cells[i].bits};
}

static void box_widen(struct extent *box, const struct cell *cells, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        box[i].least = cells[i].number < box[i].least ? cells[i].number : box[i].least;
        box[i].most = cells[i].number > box[i].most ? cells[i].number : box[i].most;
        box[i].in_all &= cells[i].bits;
        box[i].in_any |= cells[i].bits;
    }
}

/* Offers the wanted rows in turn. The stride is prime, so it meets each once. */
static void box_grow(const struct search *search, struct extent *box, size_t seed, size_t stride)
{
    const struct sample *wanted = &search->problem->wanted;
    const size_t width = search->problem->width;
    struct extent *wider = xcalloc(width, sizeof(*wider));

    box_start(box, row_of(search, wanted, seed), width);
    for (size_t i = 1; i < wanted->count; i++) {
        const struct cell *cells = row_of(search, wanted, (seed + i * stride) % wanted->count);

        if (box_holds(search, box, cells))
            continue;
        memcpy(wider, box, width * sizeof(*box));
        box_widen(wider, cells, width);
        if (box_is_pure(search, wider))
            memcpy(box, wider, width * sizeof(*box));
    }
    free(wider);
}

static unsigned int comparison_cost(const struct search *search,
                                    const struct comparison *comparison)
{
    const unsigned int listed = (unsigned int)__builtin_popcountll(comparison->operand.bits);
    const unsigned int counts_flags =
        search->problem->axes[comparison->axis].has_flags ? COUNT_COST : 0;

    switch (comparison->relation) {
    case IS_EQUAL:
        return COMPARISON_COST + counts_flags;
    case IS_AT_LEAST:
    case IS_AT_MOST:
        return COMPARISON_COST + counts_flags + 1;
    case IS_AMONG:
        return COMPARISON_COST + LIST_ITEM_COST * (listed - 1);
    case IS_NOT_AMONG:
        return COMPARISON_COST + LIST_ITEM_COST * (listed - 1) + 2;
    case HAS_FLAG:
    case LACKS_FLAG:
        break;
    }
    return COMPARISON_COST;
}

static unsigned int term_cost(const struct search *search, const struct term *term)
{
    unsigned int cost = 0;

    for (size_t i = 0; i < term->count; i++)
        cost += comparison_cost(search, &term->comparisons[i]);
    return cost;
}

static void offer(const struct search *search, struct cut *cut, struct comparison comparison)
{
    const struct sample *unwanted = &search->problem->unwanted;
    struct candidate candidate = {comparison, comparison_cost(search, &comparison), {{0}}, false};
    size_t admitted = 0;

    for (size_t row = 0; row < unwanted->count; row++) {
        if (comparison_holds(&comparison, row_of(search, unwanted, row))) {
            set_add(&candidate.admits, row);
            admitted++;
        }
    }
    if (admitted == unwanted->count)
        return;
    cut->candidates = xrealloc(cut->candidates, cut->candidate_count + 1, sizeof(candidate));
    cut->candidates[cut->candidate_count++] = candidate;
}

static void offer_bits(const struct search *search, struct cut *cut, size_t axis,
                       enum relation relation, uint64_t bits)
{
    if (bits && __builtin_popcountll(bits) <= LIST_LIMIT)
        offer(search, cut, (struct comparison){axis, relation, {.bits = bits}});
}

static void offer_members(const struct search *search, struct cut *cut, size_t index,
                          const struct extent *extent)
{
    const struct rule_axis *axis = &search->problem->axes[index];
    uint64_t absent = 0;

    for (size_t place = 0; place < axis->word_count; place++) {
        const uint64_t bit = UINT64_C(1) << place;

        absent |= bit & ~extent->in_any;
        if (axis->has_flags)
            offer_bits(search, cut, index, HAS_FLAG, bit & extent->in_all);
        offer_bits(search, cut, index, axis->has_flags ? LACKS_FLAG : IS_NOT_AMONG,
                   bit & ~extent->in_any);
    }
    if (axis->has_flags)
        return;
    offer_bits(search, cut, index, IS_AMONG, extent->in_any);
    if (absent & (absent - 1))
        offer_bits(search, cut, index, IS_NOT_AMONG, absent);
}

/* Every comparison on this axis that is true of the whole box. */
static void offer_axis(const struct search *search, struct cut *cut, size_t index,
                       const struct extent *extent)
{
    const struct rule_axis *axis = &search->problem->axes[index];

    if (!axis_is_usable(axis))
        return;
    if (extent->least == extent->most && (axis->crowded || axis->has_flags))
        offer(search, cut, (struct comparison){index, IS_EQUAL, {.number = extent->least}});
    if (axis_is_ordered(axis)) {
        offer(search, cut, (struct comparison){index, IS_AT_LEAST, {.number = extent->least}});
        offer(search, cut, (struct comparison){index, IS_AT_MOST, {.number = extent->most}});
    }
    if (!axis->crowded)
        offer_members(search, cut, index, extent);
}

/* Some comparison must shut out the first unwanted row that is left, so it tries each that does. */
static void cut_deeper(struct cut *cut, const struct row_set *left, unsigned int cost)
{
    const size_t row = set_first(left);

    if (row == SAMPLE_LIMIT) {
        cut->best = cut->term;
        cut->best_cost = cost;
        return;
    }
    if (cost + COMPARISON_COST >= cut->best_cost || ++cut->steps > CUT_STEPS)
        return;
    bool *tried_here = xcalloc(cut->candidate_count + 1, sizeof(*tried_here));

    for (size_t i = 0; i < cut->candidate_count; i++) {
        struct candidate *candidate = &cut->candidates[i];

        if (candidate->tried || set_has(&candidate->admits, row) ||
            cost + candidate->cost >= cut->best_cost)
            continue;
        const struct row_set still_left = set_common(left, &candidate->admits);

        candidate->tried = tried_here[i] = true;
        cut->term.comparisons[cut->term.count++] = candidate->comparison;
        cut_deeper(cut, &still_left, cost + candidate->cost);
        cut->term.count--;
    }
    for (size_t i = 0; i < cut->candidate_count; i++)
        cut->candidates[i].tried &= !tried_here[i];
    free(tried_here);
}

static int by_axis(const void *left_item, const void *right_item)
{
    const struct comparison *left = left_item, *right = right_item;

    if (left->axis != right->axis)
        return left->axis < right->axis ? -1 : 1;
    if (left->relation != right->relation)
        return left->relation < right->relation ? -1 : 1;
    return (left->operand.bits > right->operand.bits) - (left->operand.bits < right->operand.bits);
}

/* Allows one comparison, then two, and so on, so that the steps are spent on short terms. */
static bool cut_box(const struct search *search, const struct extent *box, struct term *term)
{
    const struct row_set all = set_of_all(search->problem->unwanted.count);
    struct cut cut = {0};

    for (size_t i = 0; i < search->problem->width; i++)
        offer_axis(search, &cut, i, &box[i]);
    for (unsigned int length = 1; length <= COMPARISON_LIMIT && !cut.best.count; length++) {
        cut.best_cost = (length + 1) * COMPARISON_COST;
        cut_deeper(&cut, &all, 0);
    }
    free(cut.candidates);
    *term = cut.best;
    qsort(term->comparisons, term->count, sizeof(*term->comparisons), by_axis);
    return term->count > 0;
}

/* Takes the rows that the box's term covers out of `uncovered`. */
static bool add_cover(struct search *search, const struct extent *box, struct row_set *uncovered)
{
    const struct sample *wanted = &search->problem->wanted;
    struct cover cover = {0};

    if (!cut_box(search, box, &cover.term))
        return false;
    for (size_t row = 0; row < wanted->count; row++)
        if (!term_holds(&cover.term, row_of(search, wanted, row)))
            set_add(&cover.misses, row);
    search->covers[search->cover_count++] = cover;
    *uncovered = set_common(uncovered, &cover.misses);
    return true;
}

/* The first uncovered row at or after `from`, going round. There must be one. */
static size_t next_seed(const struct row_set *uncovered, size_t from, size_t count)
{
    while (!set_has(uncovered, from % count))
        from++;
    return from % count;
}

static void gather_covers(struct search *search)
{
    static const size_t strides[] = {1, 4099, 5003, 6007, 7001, 8009, 9001};
    const struct rule_problem *problem = search->problem;
    const size_t count = problem->wanted.count;
    struct extent *box = xcalloc(problem->width, sizeof(*box));
    struct row_set uncovered = set_of_all(count);

    box_start(box, problem->wanted.cells, problem->width);
    for (size_t row = 1; row < count; row++)
        box_widen(box, row_of(search, &problem->wanted, row), problem->width);
    search->intricate = true;
    if (box_is_pure(search, box))
        add_cover(search, box, &uncovered);
    const bool unbeatable = search->cover_count &&
                            term_cost(search, &search->covers[0].term) <= 2 * COMPARISON_COST + 2;

    for (size_t attempt = 0; attempt < BOX_ATTEMPTS && !unbeatable; attempt++) {
        const size_t stride = strides[attempt % ARRAY_SIZE(strides)];

        if (set_first(&uncovered) == SAMPLE_LIMIT)
            uncovered = set_of_all(count);
        search->intricate = attempt >= BOX_ATTEMPTS / 2;
        box_grow(search, box, next_seed(&uncovered, attempt * stride, count), stride);
        add_cover(search, box, &uncovered);
    }
    free(box);
}

static unsigned int rule_cost(const struct search *search, const struct rule *rule)
{
    unsigned int cost = 0;

    for (size_t i = 0; i < rule->count; i++) {
        for (size_t j = 0; j < rule->terms[i].count; j++) {
            const struct comparison *comparison = &rule->terms[i].comparisons[j];

            if (i == 0 || !rule_shares(rule, comparison))
                cost += comparison_cost(search, comparison);
        }
    }
    return cost;
}

/* Some term must cover the first wanted row that is left, so it tries each that does. */
static void combine_covers(struct search *search, const struct row_set *left)
{
    const size_t row = set_first(left);
    const unsigned int cost = rule_cost(search, &search->rule);

    if (cost >= search->best_cost)
        return;
    if (row == SAMPLE_LIMIT) {
        search->best = search->rule;
        search->best_cost = cost;
        return;
    }
    for (size_t i = 0; i < search->cover_count && search->rule.count < TERM_LIMIT; i++) {
        const struct cover *cover = &search->covers[i];

        if (set_has(&cover->misses, row))
            continue;
        const struct row_set still_left = set_common(left, &cover->misses);

        search->rule.terms[search->rule.count++] = cover->term;
        combine_covers(search, &still_left);
        search->rule.count--;
    }
}

bool rule_search(const struct rule_problem *problem, struct rule *rule)
{
    if (problem->width == 0)
        return false;
    const struct row_set all = set_of_all(problem->wanted.count);
    struct search *search = xcalloc(1, sizeof(*search));

    search->problem = problem;
    search->best_cost = COST_LIMIT + 1;
    gather_covers(search);
    combine_covers(search, &all);
    *rule = search->best;
    free(search);
    return rule->count > 0;
}
