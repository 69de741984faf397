/* The changes of all findings as one list, in words and as JSON. */
#pragma once

#include "reports/gate/trend/trend.h"

/* In the order of a report. */
enum trend_weight {
    TREND_HOLDS,       /* a judged step or drift for the worse that holds: it fails the gate */
    TREND_LEVEL,       /* any other step or drift of a judged finding */
    TREND_SPIKE,       /* of a judged finding */
    TREND_INFORMATIVE, /* any change of a finding that has no tolerance */
};

struct trend_event {
    const struct trend_gpu *gpu;
    const struct trend_series *series;
    const struct trend_change *change;
    enum trend_weight weight;
};

enum trend_weight trend_weight(const struct trend_series *series,
                               const struct trend_change *change);

/* By weight, and then by time. Spikes and informative changes have the latest first. */
struct trend_event *trend_events(const struct trend *trend, size_t *count);

/* The run before the first that the change touches; NULL if there is none. */
const struct trend_run *trend_event_run_before(const struct trend_event *event);

/* Such as "step of -1.02% since 2027-01-31T02:00:00Z (driver 580.1 -> 590.2)". */
const char *trend_event_text(struct pool *pool, const struct trend_event *event);
/* A new reference. */
json_t *trend_event_json(const struct trend *trend, const struct trend_event *event);

/* A table that names no file, host or UUID, so that a page can show it too. */
struct table trend_events_table(const struct trend *trend, const struct trend_event *events,
                                size_t count);

/* Such as "60 runs from 2027-01-01T02:00:00Z to 2027-03-01T02:00:00Z". */
const char *trend_span(struct pool *pool, const struct trend_gpu *gpu);
/* Such as "GPU 2: " where there are several, and otherwise "". */
const char *trend_gpu_prefix(const struct trend *trend, const struct trend_gpu *gpu);
/* Those of its latest run. */
const struct result *trend_gpu_facts(const struct trend_gpu *gpu);
