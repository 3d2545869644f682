/* Running a program to its end, and undoing that at teardown. */
#include "drivers/agent/system/scratch.h"
#include "drivers/host/programs/child.h"
#include "drivers/host/programs/modules.h"
#include "drivers/sdk/object.h"
#include "drivers/sdk/wait.h"

#include <stdlib.h>
#include <unistd.h>

struct undo {
    struct arena arena;
    struct command command;
    char *note; /* for the supervisor, should this worker not live to run it */
};

static const char *const *copy_texts(struct arena *arena, const char *const *texts)
{
    const char **copy = NULL;
    size_t count = 0;

    for (; *texts; texts++)
        ARENA_APPEND(arena, copy, count, arena_strdup(arena, *texts));
    ARENA_APPEND(arena, copy, count, NULL);
    return copy;
}

static bool destroy_undo(struct call *call, struct object *object)
{
    struct undo *undo = object->data;

    if (!run_helper(call, &undo->command))
        call_fail(call, "%s did not finish", undo->command.argv[0]);
    if (!wait_cancelled(call))
        unlink(undo->note);
    free(undo->note);
    arena_free(&undo->arena);
    /* Whatever the call now says, there is nothing to try again. */
    return true;
}

static const struct object_type undo_type = {
    .name = "undo",
    .size = sizeof(struct undo),
    .destroy = destroy_undo,
};

static struct undo *add_undo(struct call *call, char *note)
{
    const struct record *args = call_args(call);
    struct undo *undo = object_add_unnamed(&undo_type, "the undo of exec")->data;

    undo->note = note;
    undo->command.argv = copy_texts(&undo->arena, record_texts(args, "undo"));
    undo->command.env = copy_texts(&undo->arena, record_texts(args, "env"));
    return undo;
}

/* The undo is noted first, so that no moment is left in which a crash would lose it. */
static bool start_with_undo(struct call *call, struct child *child, struct undo **undo)
{
    const struct record *args = call_args(call);
    const struct command command = {.argv = record_texts(args, "argv"),
                                    .env = record_texts(args, "env")};

    if (record_count(args, "undo") == 0)
        return child_start(call, child, &command);
    char *note = scratch_note_undo(record_texts(args, "undo"), command.env);

    if (!note)
        return call_fail(call, "cannot note the undo command: %m");
    if (!child_start(call, child, &command)) {
        unlink(note);
        free(note);
        return false;
    }
    *undo = add_undo(call, note);
    return true;
}

static bool run_exec(struct call *call)
{
    struct child child;
    struct undo *undo = NULL;

    if (!start_with_undo(call, &child, &undo))
        return false;
    const bool ended = child_wait(call, &child, WAIT_FOREVER);

    if (ended)
        child_put_results(call, &child);
    /* After a command that failed there may be nothing to undo. */
    if (undo)
        undo->command.may_fail = !ended || child.status != 0;
    child_close(&child);
    return ended;
}

static const struct field exec_args[] = {
    F_TEXT("argv", "The program and its arguments. No shell reads them.", .list = true,
           .required = true),
    F_MAPPING("env", "Variables on top of the peer's own."),
    F_TEXT("undo", "An argv to run at teardown, even after a crash.", .list = true),
    {0},
};

static const struct operation operations[] = {
    {"exec", "Runs a program to its end.", exec_args, child_results, run_exec},
    {0},
};

const struct module exec_module = {.operations = operations};
