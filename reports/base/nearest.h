/* "Did you mean": the offered name that is the fewest edits from a mistyped one. */
#pragma once

#include <stddef.h>

/* Set `typed`, zero the rest, and offer every valid name. */
struct nearest {
    const char *typed;
    const char *name;
    size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *name);
