/* Finding a series and a point by "name=value" terms; see struct finding_spec. */
#pragma once

#include "reports/result/result.h"

/* Each is NULL if nothing fits. */
struct selected_point {
    const struct series *series;
    const struct point *point;
};

struct selected_point selector_find(const struct probe_result *probe, const char *selector);

/* The value that `selector` gives `name`, or NULL. */
const char *selector_value(const char *selector, const char *name, struct pool *pool);
