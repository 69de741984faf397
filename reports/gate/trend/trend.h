/* The history of each GPU: its runs in order of time, and when each finding changed. */
#pragma once

#include "reports/gate/trend/series.h"

/* Checks of a whole history, by the names that --ignore waives them by. */
#define TREND_CHECK_AGE "age"
#define TREND_CHECK_IDENTITY "identity"

/* A pause between runs that is longer than this is not routine. */
enum { TREND_DAY_S = 86400, TREND_PAUSE_S = 7 * TREND_DAY_S };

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
