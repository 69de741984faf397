/* What a figure shows: one metric of one probe, from every run that has it. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/text.h"
#include "reports/result/result.h"

enum {
    CHART_MAX_RUNS = 32,
    CHART_MAX_SERIES = 256,
    CHART_MAX_POINTS = 100000,
    CHART_MAX_COUNT = 1000
};

/* The results that are drawn together. */
struct overlay {
    const struct result *results;
    const char **names;
    size_t count;
};

struct chart_curve {
    size_t run;
    const struct probe_result *probe;
    const struct series *series;
    size_t variant; /* the same in each run for series of the same parameters */
    size_t panel;
    const char *title;    /* in the key, or of a map's row */
    size_t colour, shape; /* from 1; see style.gp */
};

/* One value of x where the axis has places and no scale: a group of bars, a column of a map. */
struct slot {
    double x;
    const char *category; /* as the file has it, on a category axis */
    const char *label;
};

struct chart {
    const char *name;                 /* for its files */
    const struct probe_result *probe; /* of the first run that has it */
    const struct metric *metric;
    bool first_metric; /* of its probe, to which the marks belong */
    enum figure figure;
    struct chart_curve *curves; /* panel by panel */
    size_t curve_count, point_count;
    struct text_list panels; /* their titles */
    const char *fixed;       /* the parameters that all curves share */
    bool by_slot;
    struct slot *slots;
    size_t slot_count;
};

struct charts {
    struct chart *items;
    size_t count;
};

bool overlay_make(const struct result *results, size_t count, struct pool *pool,
                  struct overlay *overlay, struct failure *failure);

/* In the order of the files. A metric with no value at all has no chart. */
bool charts_find(const struct overlay *overlay, struct pool *pool, struct charts *charts,
                 struct failure *failure);

/* Gives the curves their panels, titles and styles. */
bool chart_arrange(struct chart *chart, const struct overlay *overlay, struct pool *pool,
                   struct failure *failure);

/* Chooses the kind of figure that suits the values of x, and lists the slots if it has any. */
void chart_find_slots(struct chart *chart, struct pool *pool);

/* Where a point stands: its x, or the index of its slot. */
double chart_position(const struct chart *chart, const struct chart_curve *curve, double x);
