#include "harness/probe/lane_values.h"

#include "reports/layout/access.h"
#include "reports/layout/sectors.h"

#include <string.h>

bool lane_values_parse(const char *text, struct pool *pool, struct values *values,
                       struct failure *failure)
{
    if (strstr(text, ".."))
        return values_parse(text, (struct values_syntax){0}, pool, values, failure);
    /* A lone number is an expression, which gives every lane that index. */
    if (values_parse(text, (struct values_syntax){0}, pool, values, &(struct failure){0}) &&
        values->count > 1)
        return true;
    struct access access = {{.width_bytes = 1}, text};
    if (!access_parse_index(&access, GLOBAL_ADDRESS_LIMIT, pool, failure))
        return false;
    *values = (struct values){pool_alloc(pool, LANE_VALUES, sizeof *values->items), LANE_VALUES};
    memcpy(values->items, access_request(&access, 0).addresses, sizeof(struct request));
    return true;
}
