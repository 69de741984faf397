/* The range that a user gives an axis, such as "0:400", "1K:64M" or "10us:". */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/pool.h"

struct range_end {
    bool given;
    double value;
    const char *unit; /* the base unit that `value` is in; NULL for a number as the axis shows it */
};

/* A zeroed range leaves both ends to the figure. */
struct axis_range {
    struct range_end low, high;
};

struct axis_ranges {
    struct axis_range x, y;
};

static inline bool axis_range_is_given(struct axis_range range)
{
    return range.low.given || range.high.given;
}

bool axis_range_parse(const char *text, struct axis_range *range, struct pool *pool,
                      struct failure *failure);
