/* The rule for one finding's history: which changes count, and which of them still hold. */
#pragma once

#include "reports/analysis/change_points.h"
#include "reports/gate/rule.h"
#include "reports/gate/selection.h"

/* One file. */
struct trend_run {
    struct result facts; /* its path and facts, and a few of `run`; no probes and no findings */
    double time_s;       /* since 1970; NaN if it is not known */
    struct sm_clock clock;
    const char *trouble; /* its worst health check, if that is a warning or worse */
    const char *remedy;
    double checksum;      /* of its values, which tells a copy from another run of the same time */
    const char *left_out; /* why its values do not count, or NULL. It names no host or GPU. */
    bool unsound;         /* it was left out because it ran, and measured nothing of use */
};

struct trend_sample {
    const struct trend_run *run;
    double value; /* NaN if the finding was null, failed or impossible */
};

struct trend_change {
    struct change_point point; /* its indexes are those of the series' samples */
    double change;             /* as a fraction of the level before */
    bool worse;
    bool holds;    /* a step or drift for the worse that nothing has undone */
    bool accepted; /* it would not count in any case, because of --since */
};

/* One finding of one GPU, measured by one method. */
struct trend_series {
    struct finding finding; /* its names, unit, direction and traits, and its latest tolerances */
    const char *method;
    const struct trend_run *latest;
    struct trend_sample *samples;
    size_t sample_count;

    /* trend_judge sorts the samples by time, drops those with no value, and sets the rest. */
    bool chosen;        /* by the selection; the fields below are set only if it was */
    bool judged;        /* it has a tolerance, so it can fail */
    const char *closed; /* why its losses no longer count, such as "old method"; or NULL */
    size_t start;       /* the first sample since --since; the sample count if there is none */
    size_t lost_count;  /* the runs since its last value that should have given one */
    double least;       /* the smallest change that is reported, as a fraction */
    double clock_hz;    /* the SM clock that the values were scaled to; NaN if they were not */
    double *levels;     /* the fitted level at each sample */
    bool ends_failing;  /* its latest runs fail against its start, which may be chance */
    struct trend_change *changes; /* by time */
    size_t change_count;
};

/* The samples must be in order of time, and there must be one or more, each with a value.
 * Where a moving SM clock paces the finding, this scales their values to the median clock. */
void trend_series_judge(struct pool *pool, struct trend_series *series,
                        const struct selection *selection);
