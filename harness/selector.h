/* Finding a series and a point by "name=value" terms; see struct headline. */
#pragma once

#include "reports/result.h"

/* Each is NULL if nothing fits. */
struct selection {
    const struct series *series;
    const struct point *point;
};

struct selection selector_find(const struct probe_result *probe, const char *selector);

/* The value that `selector` gives `name`, or NULL. */
const char *selector_value(const char *selector, const char *name, struct pool *pool);
