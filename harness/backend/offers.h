/* The devices that the back ends offer, under the names that --device takes. */
#pragma once

#include "harness/backend/backend.h"
#include "reports/base/text.h"

struct offer {
    const char *name; /* such as "0" or "opencl:1" */
    struct device device;
    const char *trouble; /* why it cannot be used, or NULL */
};

struct offers {
    struct offer *items;
    size_t count;
    struct text_list notes; /* why a back end has no device, and how to enable a driver */
};

/* Starts the drivers of all back ends but `left_out`, which may be NULL. */
struct offers offers_find(const struct backend *left_out, struct pool *pool);

/* What to add to the error of a run that found no device through `tried`, which is NULL in a build
 * with no default back end: the devices that it could use instead. */
const char *offers_suggest(const struct backend *tried, struct pool *pool);
