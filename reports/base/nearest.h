/* "Did you mean": the offered name that is the fewest edits from a mistyped one. */
#pragma once

#include "reports/base/text.h"

/* Set `typed`, zero the rest, and offer every valid name. */
struct nearest {
    const char *typed;
    const char *name;
    size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *name);

/* Adds `name` to a list of valid names, unless it is there already. */
void nearest_list_once(struct text_list *valid, const char *name, struct pool *pool);

/* The end of a message about a wrong name: it lists the `valid` ones, after the nearest name if
 * that is only a slip of the finger away. */
const char *nearest_advice(const struct nearest *nearest, const struct text_list *valid,
                           struct pool *pool);
