/* An axis of a figure: its range, its title, and the commands for its ticks. gnuplot's own ticks
 * serve where they fit. The others are worked out in the script, from the range and the figure's
 * size, so that a user can change either. */
#pragma once

#include "plots/chart/span.h"
#include "plots/gnuplot/script.h"
#include "reports/base/failure.h"

struct range_end {
    bool given;
    double value;
    const char *unit; /* the base unit that `value` is in; NULL for a number as the axis shows it */
};

/* A range that a user gives, such as "0:400", "1K:64M" or "10us:". Zeroed, it gives neither end. */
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

enum tick_style {
    TICKS_LINEAR,
    TICKS_LINEAR_SIZES,  /* a power of two apart */
    TICKS_OCTAVES,       /* 1, 2, 4 */
    TICKS_OCTAVE_COUNTS, /* 1 Ki, 32 Ki, 1 Mi */
    TICKS_OCTAVE_SIZES,  /* 1 KiB, 32 KiB, 1 MiB */
    TICKS_DECADES,
    TICKS_DECADE_TIMES, /* 10 µs, 100 µs, 1 ms */
};

/* Positions are in base units. Scripts and data get them divided by `divisor`. */
struct drawn_axis {
    enum tick_style ticks;
    struct span range;
    double divisor;
    const char *title;
    const char *symbol; /* of the multiple that scripts and data have */
    bool upright;       /* it runs up the page, so that its labels stand one above the other */
};

struct axis_request {
    const char *name, *unit;
    struct span values;
    bool log; /* a wish: values that a logarithmic axis does not suit get a linear one */
    bool upright;
    bool decades; /* it is logarithmic in powers of ten, even where powers of two would suit */
};

struct drawn_axis axis_make(struct axis_request request, struct pool *pool);
/* The same axis over the range that a user wants, or a failure that says why that cannot be.
 * A logarithmic axis that is to reach zero becomes linear. */
bool axis_make_within(struct axis_request request, struct axis_range range, struct pool *pool,
                      struct drawn_axis *axis, struct failure *failure);

bool axis_is_log(const struct drawn_axis *axis);
/* How far along the axis `value` is, from 0 to 1. */
double axis_fraction(const struct drawn_axis *axis, double value);
/* About how wide its widest label is. */
double axis_label_width_em(const struct drawn_axis *axis);

/* `name` is gnuplot's: "x", "y" or "cb". */
void axis_write_range(const struct drawn_axis *axis, const char *name, struct script *script);
/* Lets the rest of the script see the ranges that it has set, and defines what ranges.gp does.
 * `options` are those of a trial plot of the data, for a user who leaves a range to gnuplot. */
void axis_write_range_lookup(const char *options, struct script *script);
/* Follows axis_write_range_lookup. The axis is `length_em` long on a canvas that measures
 * `canvas_em` in the same direction. */
void axis_write_ticks(const struct drawn_axis *axis, const char *name, double length_em,
                      double canvas_em, struct script *script);
