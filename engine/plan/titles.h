/* Tests' titles, where files in different folders share a stem and a test's name. */
#ifndef RDMASPEC_PLAN_TITLES_H
#define RDMASPEC_PLAN_TITLES_H

#include "engine/spec/load/test.h"

/* Those that have been given out. Zeroed, it is empty. */
struct titles {
    struct taken_title *taken;
};

/* `STEM: NAME`; or if an earlier test has that, with the end of its file's path for the stem. */
const char *titles_take(struct titles *titles, const struct test *test, struct arena *arena);
void titles_free(struct titles *titles);

/* The title with a path for its stem, by which a name calls the test or a case of it; or NULL. */
const char *title_with_path_in(const char *name, const struct test *test, struct arena *arena);

#endif
