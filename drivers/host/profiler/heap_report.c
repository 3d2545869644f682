#include "drivers/host/profiler/heap_report.h"

#include "drivers/host/profiler/heaptrack.h"
#include "drivers/host/programs/child.h"
#include "drivers/host/programs/proc.h"
#include "engine/base/program.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TABLE_CALLERS = 5
};

/* One call stack that allocated. */
struct site {
    const char *stack; /* outermost first, each frame ended by a semicolon */
    uint64_t costs[COST_COUNT];
    uint64_t weight;
};

struct report {
    struct call *call;
    const char *stem;
    const char *path;
    enum cost weight;
    struct arena arena;
    struct site *sites;
    size_t site_count;
    uint64_t totals[COST_COUNT];
};

struct report_format {
    const char *name, *extension;
    bool (*write)(struct report *report);
};

const struct constant_set heap_costs = {
    .name = "heap_cost",
    .constants =
        (const struct constant[]){
            CONSTANT(COST_, LEAKED), CONSTANT(COST_, PEAK), CONSTANT(COST_, ALLOCATIONS), {0}},
};

/* Each line is a stack and a number. The stacks come in the same order for every cost. */
static void add_costs(struct report *report, enum cost cost, char *folded)
{
    size_t index = 0;

    for (char *line; (line = strsep(&folded, "\n"));) {
        char *space = strrchr(line, ' ');

        if (!space)
            continue;
        *space = '\0';
        if (index == report->site_count)
            ARENA_APPEND(&report->arena, report->sites, report->site_count,
                         ((struct site){.stack = arena_strdup(&report->arena, line)}));
        struct site *site = &report->sites[index++];

        site->costs[cost] = strtoull(space + 1, NULL, 10);
        site->weight = site->costs[report->weight];
        report->totals[cost] += site->costs[cost];
    }
}

/* heaptrack_print rounds its totals, but its folded stacks are exact. */
static bool read_costs(struct report *report, const char *printer, enum cost cost)
{
    struct call *call = report->call;
    const char *folded_path = call_printf(call, "%s.folded", report->stem);
    const char *const argv[] = {
        printer,
        call_printf(call, "--file=%s.data", report->stem),
        call_printf(call, "--print-flamegraph=%s", folded_path),
        call_printf(call, "--flamegraph-cost-type=%s", constant_name(&heap_costs, cost)),
        "--disable-builtin-suppressions",
        "--merge-backtraces=0",
        NULL,
    };
    struct buffer folded = {0};
    const bool done = run_helper_into(call, (struct command){.argv = argv}, "/dev/null") &&
                      (read_whole_file(folded_path, &folded) ||
                       call_fail(call, "cannot read %s: %m", folded_path));

    if (done)
        add_costs(report, cost, folded.bytes);
    unlink(folded_path);
    buffer_free(&folded);
    return done;
}

static int heaviest_first(const void *left, const void *right)
{
    const struct site *a = left, *b = right;

    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return strcmp(a->stack, b->stack);
}

/* Frees the text. */
static bool save_text(struct call *call, const char *path, struct buffer *text)
{
    FILE *file = fopen(path, "we");
    const bool written = file && fputs(buffer_text(text), file) >= 0;
    const bool saved =
        (file && fclose(file) == 0 && written) || call_fail(call, "cannot write %s: %m", path);

    buffer_free(text);
    return saved;
}

static void add_innermost_frames(struct buffer *row, const char *stack)
{
    size_t end = strlen(stack);

    for (int shown = 0; shown <= TABLE_CALLERS && end > 0; shown++) {
        end -= stack[end - 1] == ';';
        const char *separator = memrchr(stack, ';', end);
        const size_t start = separator ? (size_t)(separator + 1 - stack) : 0;

        buffer_printf(row, "%s%.*s", shown ? " < " : "", (int)(end - start), stack + start);
        end = start;
    }
}

static void add_figures(struct buffer *table, const uint64_t *costs)
{
    buffer_printf(table, "%12" PRIu64 " %12" PRIu64 " %12" PRIu64 "  ", costs[COST_LEAKED],
                  costs[COST_PEAK], costs[COST_ALLOCATIONS]);
}

static bool write_table(struct report *report)
{
    struct buffer table = {0};

    buffer_printf(&table, "%12s %12s %12s  %s\n", "leaked_bytes", "peak_bytes", "allocations",
                  "function < its callers");
    add_figures(&table, report->totals);
    buffer_puts(&table, "(all)\n");
    for (size_t i = 0; i < report->site_count; i++) {
        add_figures(&table, report->sites[i].costs);
        add_innermost_frames(&table, report->sites[i].stack);
        buffer_putc(&table, '\n');
    }
    return save_text(report->call, report->path, &table);
}

static const char *find_renderer(struct call *call)
{
    static const char debian[] = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl";
    char *found = find_program("flamegraph.pl", NULL);
    const char *path = call_printf(call, "%s", found ? found : debian);

    free(found);
    if (access(path, R_OK) == 0)
        return path;
    call_unsupported(call, ENOENT, "flamegraph.pl (libdevel-nytprof-perl) is not installed");
    return NULL;
}

static bool save_stacks(const struct report *report, const char *path)
{
    struct buffer stacks = {0};

    for (size_t i = 0; i < report->site_count && report->sites[i].weight; i++) {
        const char *stack = report->sites[i].stack;
        const size_t length = strlen(stack);

        buffer_printf(&stacks, "%.*s %" PRIu64 "\n",
                      (int)(length - (length && stack[length - 1] == ';')), stack,
                      report->sites[i].weight);
    }
    /* The renderer refuses to draw nothing. */
    if (stacks.length == 0)
        buffer_puts(&stacks, "nothing was recorded 1\n");
    return save_text(report->call, path, &stacks);
}

static bool write_flamegraph(struct report *report)
{
    static const char *const titles[COST_COUNT] = {
        [COST_LEAKED] = "--title=Heap that was not freed",
        [COST_PEAK] = "--title=Heap at its peak",
        [COST_ALLOCATIONS] = "--title=Allocations",
    };
    struct call *call = report->call;
    const char *stacks_path = call_printf(call, "%s.folded", report->stem);
    const char *const argv[] = {
        "perl",
        find_renderer(call),
        titles[report->weight],
        report->weight == COST_ALLOCATIONS ? "--countname=allocations" : "--countname=bytes",
        "--colors=mem",
        stacks_path,
        NULL,
    };
    const bool drawn = argv[1] && save_stacks(report, stacks_path) &&
                       run_helper_into(call, (struct command){.argv = argv}, report->path);

    unlink(stacks_path);
    return drawn;
}

const struct report_format *heap_report_format(const char *name)
{
    static const struct report_format formats[] = {
        {"flamegraph", "svg", write_flamegraph},
        {"table", "txt", write_table},
    };

    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
    }
    return NULL;
}

static bool read_sites(struct report *report)
{
    struct heaptrack heaptrack;

    if (!heaptrack_find(report->call, &heaptrack))
        return false;
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        if (!read_costs(report, heaptrack.printer, cost))
            return false;
    }
    if (report->site_count)
        qsort(report->sites, report->site_count, sizeof(*report->sites), heaviest_first);
    return true;
}

static void put_results(const struct report *report)
{
    struct record *result = call_result(report->call);
    struct buffer text = {0};

    record_put_text(result, "path", report->path);
    record_put_u64(result, "leaked_bytes", report->totals[COST_LEAKED]);
    record_put_u64(result, "peak_bytes", report->totals[COST_PEAK]);
    record_put_u64(result, "allocations", report->totals[COST_ALLOCATIONS]);
    if (read_whole_file(report->path, &text) && text.length <= OUTPUT_LIMIT)
        record_put_text(result, "text", buffer_text(&text));
    buffer_free(&text);
}

bool heap_report(struct call *call, const char *stem, const struct report_format *format,
                 enum cost weight)
{
    struct report report = {
        .call = call,
        .stem = stem,
        .path = call_printf(call, "%s.%s", stem, format->extension),
        .weight = weight,
    };
    const bool written = read_sites(&report) && format->write(&report);

    if (written)
        put_results(&report);
    arena_free(&report.arena);
    return written;
}
