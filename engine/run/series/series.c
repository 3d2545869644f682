#include "engine/run/series/series.h"

#include "engine/run/peers/messages.h"
#include "engine/run/series/forecast.h"
#include "engine/run/threads/mail.h"

#include <stdlib.h>
#include <uthash.h>

enum {
    MOST_STEPS = 256,
    MOST_BYTES = 32 * 1024, /* well within a pipe */
};

/* What a step gave last time. */
struct habit {
    const struct value *step;
    json_object *outcome;
    size_t repeats; /* how often it has come again */
    size_t listed;  /* its place among the outcomes of the series in the making, plus 1; or 0 */
    UT_hash_handle hh;
};

/* The text of a series that is in the making. */
struct draft {
    struct buffer steps;
    struct habit *listed[MOST_STEPS];
    size_t listed_count;
};

static struct habit *habit_of(struct series *series, const struct value *step)
{
    struct habit *habit;

    HASH_FIND_PTR(series->habits, &step, habit);
    if (!habit) {
        habit = xcalloc(1, sizeof(*habit));
        habit->step = step;
        HASH_ADD_PTR(series->habits, step, habit);
    }
    return habit;
}

/* A series is no longer than the habit is old, so that little is forecast in vain. */
static bool is_foreseen(struct forecast *forecast, const struct action *action,
                        const struct habit *habit, size_t steps_so_far)
{
    /* Any key beside the result, such as `objects`, would change something. */
    return habit->repeats && steps_so_far / forecast->steps->count < habit->repeats &&
           json_object_object_length(habit->outcome) == 1 &&
           forecast_passes(forecast, action,
                           value_from_json(&forecast->arena, action->results,
                                           json_object_object_get(habit->outcome, "result")));
}

static void add_step(struct draft *draft, json_object *request, struct habit *habit)
{
    if (!habit->listed) {
        draft->listed[draft->listed_count++] = habit;
        habit->listed = draft->listed_count;
    }
    buffer_json(&draft->steps, request);
    buffer_printf(&draft->steps, ",%zu,", habit->listed - 1);
}

static void send_draft(struct draft *draft, json_object *last, struct peer_state *state)
{
    struct buffer *text = &draft->steps;

    buffer_json(text, last);
    buffer_puts(text, "],\"outcomes\":[");
    for (size_t i = 0; i < draft->listed_count; i++) {
        buffer_puts(text, i ? "," : "");
        buffer_json(text, draft->listed[i]->outcome);
        draft->listed[i]->listed = 0;
    }
    buffer_puts(text, "]}\n");
    state->awaited++;
    connection_send_text(&state->agent->connection, buffer_text(text));
}

/* False if no step can go along with this one. */
static bool send_series(struct series *series, struct peers *peers, const struct walk *walk,
                        const struct action *first, json_object *request)
{
    json_object *sent = json_object_new_array();
    struct habit *habit = series->current;
    struct action action = *first;
    struct forecast forecast;
    struct draft draft = {0};

    forecast_begin(&forecast, walk);
    buffer_puts(&draft.steps, "{\"call\":\"series\",\"steps\":[");
    json_object_array_add(sent, json_object_get(request));
    while (json_count(sent) < MOST_STEPS && draft.steps.length < MOST_BYTES &&
           is_foreseen(&forecast, &action, habit, json_count(sent) - 1) &&
           forecast_next(&forecast, &action) && action.peer == first->peer && !action.end_count) {
        add_step(&draft, request, habit);
        request = protocol_action(&action);
        json_object_array_add(sent, request);
        habit = habit_of(series, forecast_step(&forecast));
    }
    forecast_end(&forecast);
    if (draft.listed_count) {
        send_draft(&draft, request, &peers->states[first->peer]);
        series->sent = json_object_get(sent);
        series->next = 1;
    }
    buffer_free(&draft.steps);
    json_object_put(sent);
    return series->sent != NULL;
}

bool series_send(struct series *series, struct thread *thread, const struct walk *walk,
                 const struct action *action)
{
    struct peers *peers = thread->all->peers;
    /* Other threads change names at any time, and a trace shows each step as it happens. */
    const struct value *step =
        action->operation && !thread->all->others && !peers->trace ? forecast_origin(walk) : NULL;
    json_object *request = protocol_action(action);
    bool good = true;

    series->current = step ? habit_of(series, step) : NULL;
    if (series->sent)
        good = json_object_equal(request, json_object_array_get_idx(series->sent, series->next++));
    else if (!step || !series->current->repeats ||
             !send_series(series, peers, walk, action, request))
        mail_send(thread, (size_t)action->peer, json_object_get(request), 1);
    if (!good)
        peers_fail(peers, BLAME_OTHER, "another step was sent ahead; this is a bug in rdmaspec");
    json_object_put(request);
    return good;
}

json_object *series_take(struct series *series, json_object *message)
{
    struct habit *habit = series->current;

    if (habit && protocol_is_foreseen(message)) {
        json_object_put(message);
        habit->repeats++;
        return json_object_get(habit->outcome);
    }
    json_object_put(series->sent);
    series->sent = NULL;
    if (habit && message) {
        habit->repeats = json_object_equal(habit->outcome, message) ? habit->repeats + 1 : 0;
        json_object_put(habit->outcome);
        habit->outcome = json_object_get(message);
    }
    return message;
}

void series_free(struct series *series)
{
    struct habit *habit = series->habits;

    HASH_CLEAR(hh, series->habits);
    for (struct habit *next; habit; habit = next) {
        next = habit->hh.next;
        json_object_put(habit->outcome);
        free(habit);
    }
    json_object_put(series->sent);
}
