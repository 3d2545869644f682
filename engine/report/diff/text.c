#include "engine/report/diff/text.h"

/* Each of these two writes the changes that belong with the first, and gives their number. */
static size_t write_test(const struct change *changes, size_t available, size_t limit, FILE *out)
{
    size_t count = 0;

    fprintf(out, "  %s\n", changes->result->test);
    for (; count < available && changes[count].test_rank == changes->test_rank; count++)
        if (count < limit && *changes[count].line)
            fprintf(out, "    %s\n", changes[count].line);
    if (count > limit)
        fprintf(out, "    and %zu more (--all shows them)\n", count - limit);
    return count;
}

static size_t write_kind(const struct change *changes, size_t available,
                         const struct diff_options *options, FILE *out)
{
    size_t count = 0;

    while (count < available && changes[count].kind == changes->kind)
        count++;
    fputs(change_headings[changes->kind], out);
    if (changes->kind == SLOWER || changes->kind == FASTER)
        fprintf(out, " by more than %g%%", options->threshold);
    fprintf(out, ": %zu\n", count);
    for (size_t done = 0; done < count;)
        done += write_test(changes + done, count - done, options->lines_per_test, out);
    fputc('\n', out);
    return count;
}

static void write_totals(const struct differences *diff, const struct diff_options *options,
                         FILE *out)
{
    const size_t regressions = diff->regressions;

    fprintf(out, "Cases: %zu in both runs, %zu only in the old, %zu only in the new. ",
            diff->common, diff->removed, diff->added);
    if (regressions)
        fprintf(out, "%zu that passed no longer %s.\n", regressions,
                regressions == 1 ? "does" : "do");
    else
        fputs("All that passed still do.\n", out);
    if (diff->alarms[ALARM_NOT_COMPARED])
        fputs("A loss may hide in what was not compared: run both again, and use --pool.\n", out);
    if (!diff->common && diff->removed && diff->added && !options->target_count)
        fputs("To compare one target with another, add --target OLD=NEW.\n", out);
}

bool diff_write(const struct run_results *old, const struct run_results *new,
                const struct diff_options *options, FILE *out)
{
    struct differences diff;

    differences_find(&diff, old, new, options);
    bool is_good = !diff.regressions;

    for (size_t done = 0; done < diff.change_count;)
        done += write_kind(diff.changes + done, diff.change_count - done, options, out);
    write_totals(&diff, options, out);
    for (size_t alarm = 0; alarm < ALARMS; alarm++) {
        if (!diff.alarms[alarm] || !(options->fail_on & 1U << alarm))
            continue;
        fprintf(out, "--fail-on %s: %zu\n", alarm_names[alarm], diff.alarms[alarm]);
        is_good = false;
    }
    arena_free(&diff.arena);
    return is_good;
}
