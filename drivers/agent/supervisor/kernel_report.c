#include "drivers/agent/supervisor/kernel_report.h"

#include "engine/base/alloc.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUOTE_LIMIT = 8 * 1024
};

/* How the kernel's own reports begin. A driver's ordinary messages begin with its name. */
static const char *const openings[] = {
    "WARNING: ",
    "BUG: ",
    "BUG ", /* the slab allocator's */
    "kernel BUG at ",
    "Kernel BUG ",
    "Oops",
    "Internal error: ",
    "Unable to handle kernel ",
    "general protection fault",
    "divide error: ",
    "invalid opcode: ",
    "stack segment: ",
    "Kernel panic",
    "refcount_t: ",
    "list_add corruption",
    "list_add double add",
    "list_del corruption",
    "Slab corruption",
    "usercopy: ",
    "ODEBUG: ",
    "UBSAN: ",
    "INFO: task ",
    "INFO: trying to register non-static key",
    "INFO: rcu_",
    "rcu: INFO: ",
    "watchdog: BUG: ",
    "watchdog: Watchdog detected hard LOCKUP",
    "NMI watchdog: Watchdog detected hard LOCKUP",
    NULL,
};

/* How the RDMA stack's modules and functions begin, which tells also where they are built in. */
static const char *const rdma_prefixes[] = {
    "ib_",   "rdma_",    "uverbs_", "ucma_",   "iw_cm",   "iw_cxgb", "c4iw_",    "ipoib_", "rxe_",
    "siw_",  "mlx4_",    "mlx5_",   "efa_",    "irdma_",  "erdma_",  "bnxt_re_", "hfi1_",  "rvt_",
    "qedr_", "hns_roce", "mthca_",  "ocrdma_", "pvrdma_", "usnic_",  "mana_ib",  NULL,
};

/* A frame below one of these belongs to what was interrupted. */
static const char *const interrupt_entries[] = {
    "asm_common_interrupt+", "asm_sysvec_",    "asm_exc_nmi+",
    "el0_interrupt+",        "el1_interrupt+", NULL,
};

static bool begins(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool begins_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !begins(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

/* A fault often has several openings before its stack, as a refcount's message and its warning. */
bool kernel_report_begins(const struct kernel_report *current, const char *message)
{
    return begins_with_any(message, openings) &&
           (!current->text.length || current->has_stack || current->task);
}

bool kernel_report_ends(const struct kernel_report *report, const char *message)
{
    return begins(message, "---[ end ") ||
           (report->has_stack && (begins(message, "========") || strstr(message, "[ cut here ]")));
}

static bool names_module_in(const char *pattern, const char *module, size_t length)
{
    glob_t found = {0};
    bool named = false;

    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && !named; i++) {
        char *path = realpath(found.gl_pathv[i], NULL);
        const char *name = path ? strrchr(path, '/') + 1 : "";

        named = strlen(name) == length && strncmp(name, module, length) == 0;
        free(path);
    }
    globfree(&found);
    return named;
}

/* This finds a driver that is newer than the prefixes. */
static bool is_rdma_module(const char *name, size_t length)
{
    return names_module_in("/sys/module/ib_uverbs/holders/*", name, length) ||
           names_module_in("/sys/class/infiniband/*/device/driver/module", name, length);
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool names_rdma(const char *line)
{
    for (const char *word = line, *end; *word; word = end) {
        for (end = word + 1; is_word_byte(*word) && is_word_byte(*end);)
            end++;
        if (begins_with_any(word + strspn(word, "_"), rdma_prefixes) ||
            (word > line && word[-1] == '[' && is_rdma_module(word, (size_t)(end - word))))
            return true;
    }
    return strstr(line, "drivers/infiniband/") || strstr(line, "include/rdma/");
}

/* As "PID: 12 Comm: NAME", or for one that hangs "task NAME:12 blocked". */
static void find_task(struct kernel_report *report, const char *line)
{
    const char *pid = strstr(line, " PID: "), *name = strstr(line, " Comm: ");
    const char *blocked = begins(line, "INFO: task ") ? strstr(line, " blocked") : NULL;
    const char *colon = blocked ? memrchr(line, ':', (size_t)(blocked - line)) : NULL;
    const char *number = pid ? pid + strlen(" PID: ") : colon ? colon + 1 : "";
    const pid_t task = (pid_t)strtol(number, NULL, 10);

    if (!report->task)
        report->task = task;
    if (task == report->task && (name || blocked))
        report->task_is_worker |=
            begins(name ? name + strlen(" Comm: ") : line + strlen("INFO: task "), "rdmaspec-");
}

/* A frame with a question mark is a leftover on the stack. */
static bool says_where(const char *line)
{
    return begins_with_any(line, openings) || begins(line, "Workqueue: ") ||
           (strstr(line, "+0x") && !begins(line, "? "));
}

void kernel_report_add(struct kernel_report *report, const char *message)
{
    const char *line = message + strspn(message, " ");

    if (!report->text.length)
        report->is_lockup = strcasestr(line, "lockup") || strstr(line, " stall");
    if (report->text.length < QUOTE_LIMIT)
        buffer_printf(&report->text, "%s%s", report->text.length ? "\n" : "", message);
    find_task(report, line);
    report->is_starved |= report->is_lockup && strstr(line, "timer wakeup didn't happen");
    report->has_stack |= strncasecmp(line, "Call Trace:", strlen("Call Trace:")) == 0;
    if (!*line || begins(line, "</TASK>"))
        report->below_interrupt = false;
    if (report->has_stack && !report->is_lockup && begins_with_any(line, interrupt_entries))
        report->is_interrupt = report->below_interrupt = true;
    if (!report->names_rdma && !report->below_interrupt && says_where(line))
        report->names_rdma = names_rdma(line);
}
