/* From a probe's finished curves to its findings. */
#pragma once

#include "harness/device.h"
#include "harness/probe.h"
#include "reports/curve.h"

struct analysis {
    struct probe_result *curves;
    const struct result *earlier; /* the findings of the probes before this one */
    const struct device *device;
    struct pool *pool;
};

/* What a headline found. */
struct reading {
    struct estimate estimate;
    const char *reason;
    struct limit limit;
    double reported;
};

struct reading reading_of(struct estimate estimate);
struct reading reading_unknown(const char *reason);
struct reading reading_inferred(struct inference inference);
/* Keeps the reason of whichever has one. */
struct reading reading_ratio(struct reading numerator, struct reading denominator);

/* See struct headline for selectors. */
struct reading analysis_point(const struct analysis *analysis, const char *selector);
/* The measured points of the selected series; none if there is no such series. */
struct curve analysis_curve(const struct analysis *analysis, const char *selector);
struct reading analysis_earlier(const struct analysis *analysis, const char *id);
/* Labels a plateau, or an edge if `y` is NaN. Does nothing if `x` is NaN. */
void analysis_mark(const struct analysis *analysis, const char *label, double x, double y);

/* Appends the probe's findings to `result`. Those of a probe that did not finish are null. */
void analysis_add_findings(const struct probe *probe, struct probe_result *curves,
                           const struct device *device, struct pool *pool, struct result *result);
