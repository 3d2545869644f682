/* The reference, made from the drivers' tables and the language's keys. */
#ifndef RDMASPEC_REFERENCE_REFERENCE_H
#define RDMASPEC_REFERENCE_REFERENCE_H

#include "engine/catalog/catalog.h"
#include "engine/reference/page.h"
#include "engine/spec/load/problem.h"

/* In both, `driver` is the only one to look in, or NULL for all. */

void reference_index(struct page *page, const char *driver);

/* Writes all that has this name. If nothing does it gives false, and the nearest name. */
bool reference_look_up(struct page *page, const char *driver, const char *word,
                       struct suggestion *suggestion);

#endif
