/* An axis as it is drawn: its range, its tics and its title. */
#pragma once

#include "plots/chart/chart.h"
#include "plots/gnuplot/script.h"

/* The range of some values. Start from span_empty. */
struct span {
    double least, most;
};

struct span span_empty(void);
/* Ignores NaN. */
void span_add(struct span *span, double value);

struct tic {
    double at;
    const char *label; /* NULL for a minor tic */
};

/* Positions are in base units; scripts and data get them divided by `divisor`. */
struct ruler {
    bool log;
    struct span range;
    double divisor;
    const char *title;
    struct tic *tics;
    size_t tic_count;
};

struct ruler_request {
    const char *name, *unit;
    struct span values;
    bool log;
    bool upright;  /* its labels are stacked, and its range ends on tics */
    double length; /* in ems */
};

struct ruler ruler_make(struct ruler_request request, struct pool *pool);
/* For `count` of the chart's slots from `first`, with as many labels as fit. */
struct ruler ruler_of_slots(const struct chart *chart, size_t first, size_t count, double length,
                            struct pool *pool);

/* How far along the axis `value` is, from 0 to 1. */
double ruler_fraction(const struct ruler *ruler, double value);
double ruler_label_width(const struct ruler *ruler);

/* `axis` is "x", "y" or "cb". */
void ruler_write(const struct ruler *ruler, const char *axis, struct script *script);
