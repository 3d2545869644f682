/*
 * Walks on from the step in hand, without running anything. It passes a step only if the result
 * that it is given satisfies the step and leaves every name as it is, so the real walk must then
 * follow.
 */
#ifndef RDMASPEC_RUN_SERIES_FORECAST_H
#define RDMASPEC_RUN_SERIES_FORECAST_H

#include "engine/spec/steps/performer.h"

struct forecast {
    struct scope scope;
    struct arena arena;
    struct problems ignored;
    const struct value *steps;
    size_t index;
    struct loop loop; /* with `round`, if those steps are its own */
    struct value round;
};

/* The step in hand; NULL outside a loop. */
const struct value *forecast_origin(const struct walk *walk);

/* The forecast must then stay where it is in memory. */
void forecast_begin(struct forecast *forecast, const struct walk *walk);
void forecast_end(struct forecast *forecast);

const struct value *forecast_step(const struct forecast *forecast);

/* Whether the walk goes on, with nothing changed, if its step has this result. */
bool forecast_passes(struct forecast *forecast, const struct action *action,
                     const struct value *result);

/* Moves to the next operation. False if anything but a true `assert` comes first. */
bool forecast_next(struct forecast *forecast, struct action *action);

#endif
