/* The history of each GPU: its runs in order of time, and when each finding changed. */
#pragma once

#include "reports/analysis/change_points.h"
#include "reports/gate/rule.h"
#include "reports/gate/selection.h"

/* Checks of a whole history, by the names that --ignore waives them by. */
#define TREND_CHECK_AGE "age"
#define TREND_CHECK_IDENTITY "identity"

/* A pause between runs that is longer than this is not routine. */
enum { TREND_DAY_S = 86400, TREND_PAUSE_S = 7 * TREND_DAY_S };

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
    bool ends_failing;  /* two of its last three runs are beyond the tolerance from its start */
    struct trend_change *changes; /* by time */
    size_t change_count;
};

struct trend_gpu {
    const char *key;
    const char *card;        /* see identity_card */
    struct trend_run **runs; /* by time, after trend_judge; those that were left out too */
    size_t run_count;
    const struct trend_run *first, *last; /* of the runs that count; NULL if none does */
    size_t counted_runs;
    bool replaced;               /* another card has taken its slot */
    struct trend_series *series; /* by id and then by time, after trend_judge */
    size_t series_count;
    json_t *series_index; /* id and method to index */
};

/* Zero all but the first four fields, add each file, then judge. */
struct trend {
    struct pool *pool;
    struct selection selection;
    double now_s;   /* since 1970 */
    double since_s; /* the levels at this time are the standard; 0 for those of the first run */
    struct trend_gpu *gpus;
    size_t gpu_count;
    json_t *gpu_index;           /* key to index */
    struct text_list unreadable; /* the caller adds each file's path and cause */
    const char *noun;            /* "GPU" if that is what all of them are, and otherwise "device" */
};

/* Copies a few bytes of each finding, so the result may be freed afterwards; but not its path. */
void trend_add(struct trend *trend, const struct result *result);
void trend_judge(struct trend *trend);

/* With `all`, the table for people holds every change, not only those that need attention. */
struct verdict trend_verdict(const struct trend *trend, bool all);
