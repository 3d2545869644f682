#include "engine/report/junit.h"

#include "engine/report/markup.h"
#include "engine/report/results/name_parts.h"

#include <string.h>

static void write_counts(struct case_result *const *cases, size_t count, size_t errors, FILE *out)
{
    size_t counts[RESULT_KINDS] = {0};
    double milliseconds = 0;

    for (size_t i = 0; i < count; i++) {
        counts[cases[i]->kind]++;
        milliseconds += cases[i]->duration_ms;
    }
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
            count + errors, counts[RESULT_FAILED], errors,
            counts[RESULT_SKIPPED] + counts[RESULT_KNOWN], milliseconds / 1000);
}

static void write_suite_name(const struct case_result *result, bool with_source, FILE *out)
{
    if (with_source) {
        markup_puts(out, result->source);
        fputs(": ", out);
    }
    markup_write(out, result->name, name_stem_length(result->name));
}

static void write_outcome(const struct case_result *result, const char *element, const char *prefix,
                          const char *message, FILE *out)
{
    fprintf(out, "      <%s message=\"%s", element, prefix);
    markup_puts(out, message);
    fputs("\">", out);
    for (size_t i = 0; i < DETAILS; i++) {
        if (i == DETAIL_OUTPUT || !*result->details[i])
            continue;
        fprintf(out, "%s: ", detail_keys[i]);
        markup_puts(out, result->details[i]);
        fputc('\n', out);
    }
    fprintf(out, "</%s>\n", element);
}

static void write_output(const char *prefix, const char *text, FILE *out)
{
    fprintf(out, "      <system-out>%s", prefix);
    markup_puts(out, text);
    fputs("</system-out>\n", out);
}

static void write_case(const struct case_result *result, bool with_source, FILE *out)
{
    fputs("    <testcase classname=\"", out);
    write_suite_name(result, with_source, out);
    fputs("\" name=\"", out);
    markup_puts(out, result->name + name_stem_length(result->name) + 2);
    fprintf(out, "\" time=\"%.3f\">\n", result->duration_ms / 1000);
    if (result->kind == RESULT_FAILED)
        write_outcome(result, "failure", "", result->details[DETAIL_MESSAGE], out);
    else if (result->kind == RESULT_SKIPPED)
        write_outcome(result, "skipped", "", result->reason, out);
    else if (result->kind == RESULT_KNOWN)
        write_outcome(result, "skipped", "known issue: ", result->reason, out);
    if (result->kind == RESULT_MENDED)
        write_output("passed in spite of a known issue: ", result->reason, out);
    else if (*result->details[DETAIL_OUTPUT])
        write_output("", result->details[DETAIL_OUTPUT], out);
    fputs("    </testcase>\n", out);
}

static size_t suite_length(struct case_result *const *cases, size_t available)
{
    const size_t prefix = name_stem_length(cases[0]->name) + 2;
    size_t count = 1;

    while (count < available && cases[count]->source == cases[0]->source &&
           strncmp(cases[count]->name, cases[0]->name, prefix) == 0)
        count++;
    return count;
}

static void write_problems(const struct run_results *results, FILE *out)
{
    fputs("  <testsuite name=\"rdmaspec\"", out);
    write_counts(NULL, 0, results->problem_count, out);
    for (size_t i = 0; i < results->problem_count; i++) {
        fprintf(out, "    <testcase classname=\"rdmaspec\" name=\"unusable input %zu\">\n", i + 1);
        fputs("      <error message=\"", out);
        markup_puts(out, results->problems[i]);
        fputs("\"/>\n    </testcase>\n", out);
    }
    fputs("  </testsuite>\n", out);
}

void junit_write(const struct run_results *results, FILE *out)
{
    const bool with_source = results_overlap(results);

    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rdmaspec\"", out);
    write_counts(results->cases, results->case_count, results->problem_count, out);
    for (size_t first = 0, count; first < results->case_count; first += count) {
        struct case_result *const *cases = results->cases + first;

        count = suite_length(cases, results->case_count - first);
        fputs("  <testsuite name=\"", out);
        write_suite_name(cases[0], with_source, out);
        fputc('"', out);
        write_counts(cases, count, 0, out);
        for (size_t i = 0; i < count; i++)
            write_case(cases[i], with_source, out);
        fputs("  </testsuite>\n", out);
    }
    if (results->problem_count)
        write_problems(results, out);
    fputs("</testsuites>\n", out);
}
