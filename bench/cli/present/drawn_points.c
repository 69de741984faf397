#include "bench/cli/present/drawn_points.h"

#include "harness/probe/values.h"
#include "reports/base/escape.h"

#include <stdlib.h>
#include <string.h>

static const double LEAST_VALUE = 1e-6, MOST_VALUE = 1e9;

/* A number, or a fraction such as 1/12; NaN for anything else. */
static double number_in(const char *text)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text)
        return NAN;
    end += strspn(end, " ");
    if (*end == '/')
        value /= strtod(end + 1, &end);
    return end[strspn(end, " ")] ? NAN : value;
}

/* Cuts off what follows the last comma, and returns it; NULL if there is no comma. */
static const char *cut_field(char *text)
{
    char *comma = strrchr(text, ',');
    if (!comma)
        return NULL;
    *comma = '\0';
    return comma + 1;
}

static bool read_value(const char *text, const char *what, double *value, struct failure *failure)
{
    *value = number_in(text);
    return (*value >= LEAST_VALUE && *value <= MOST_VALUE) ||
           FAIL(failure, "%s must be a number from %g to %g, with no unit, and not '%.40s'", what,
                LEAST_VALUE, MOST_VALUE, text);
}

/* The numbers are the last two fields, so that a name such as gemm<64,64> may have commas. */
static bool read_point(char *text, struct roofline_point *point, struct failure *failure)
{
    const char *gflops = cut_field(text);
    const char *intensity = cut_field(text);
    if (!gflops || !intensity)
        return FAIL(failure, "write NAME,FLOP_PER_BYTE,GFLOPS, such as saxpy,0.17,520");
    const char *comma = strrchr(text, ',');
    if (comma && !isnan(number_in(comma + 1)))
        return FAIL(failure, "it has more than two numbers: write decimals with a point, and no "
                             "comma between thousands");
    point->name = values_trim(text);
    if (!*point->name)
        return FAIL(failure, "the name is empty");
    return read_value(intensity, "FLOP_PER_BYTE", &point->flop_per_byte, failure) &&
           read_value(gflops, "GFLOPS", &point->gflops, failure);
}

bool drawn_points_read(const struct arguments *arguments, struct roofline_points *points,
                       struct pool *pool, struct failure *failure)
{
    *points = (struct roofline_points){0};
    for (const char *text; (text = arguments_nth(arguments, "point", points->count));) {
        if (points->count == ROOFLINE_MAX_POINTS)
            return FAIL(failure, "a roofline takes at most %d of --point", ROOFLINE_MAX_POINTS);
        text = escape_terminal(pool, text);
        if (!read_point(pool_printf(pool, "%s", text),
                        POOL_APPEND(pool, points->items, points->count), failure)) {
            failure_prefix(failure, pool_printf(pool, "--point '%.80s'", text));
            return false;
        }
    }
    return true;
}
