/* Simulated and recorded curves, and assertions on what is inferred from them. */
#pragma once

#include "harness/measure/bisect.h"
#include "harness/probe/selector.h"
#include "harness/probe/values.h"
#include "reports/analysis/curve.h"
#include "reports/result/read.h"
#include "tests/unit/noise.h"
#include "tests/unit/unit.h"

#include <string.h>

#define KIB 1024.0
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

/* Released files are never recorded again, so a test may pin their figures. */
#define H100_RUN "tests/fixtures/released/0.1.0/h100.json"
#define H200_RUN "tests/fixtures/released/0.1.0/h200.json"
#define H200_QUICK_RUN "tests/fixtures/released/0.1.0/quick/h200.json"
#define RECORDED_RUNS                                                              \
    H100_RUN, H200_RUN, H200_QUICK_RUN, "tests/fixtures/released/0.2.0/h100.json", \
        "tests/fixtures/released/0.2.0/h200.json"

/* A sweep of a card that does not exist. */
struct simulation {
    const char *values; /* as --set takes them */
    bool counting;      /* whether ranges count, rather than double */
    double max_x;       /* larger values are left out, if it is set */
    bool bisect;
    double (*truth)(const void *card, double x);
    const void *card;
    double noise; /* the relative standard deviation of a point */
    uint64_t seed;

    struct series series;
    struct pool *pool;
};

static inline bool simulation_measure(void *context, uint64_t x)
{
    struct simulation *simulation = context;
    struct series *series = &simulation->series;
    double y = simulation->truth(simulation->card, (double)x) *
               (1 + simulation->noise * noise_normal(&simulation->seed));
    struct point *slot = POOL_APPEND(simulation->pool, series->points, series->point_count);
    for (; slot > series->points && slot[-1].x > (double)x; slot--)
        *slot = slot[-1];
    *slot = (struct point){.x = (double)x, .y = estimate_exact(y, 1)};
    return true;
}

static inline struct curve simulate(struct simulation simulation, struct pool *pool)
{
    struct values xs;
    assert_true(values_parse(simulation.values,
                             (struct values_syntax){.doubling = !simulation.counting}, pool, &xs,
                             &(struct failure){0}));
    values_sort(&xs);
    simulation.pool = pool;
    /* Neighbouring seeds would give related noise. */
    simulation.seed = (simulation.seed + 1) * 0x9E3779B97F4A7C15U;
    for (size_t i = 0; i < xs.count; i++)
        if (simulation.max_x == 0 || (double)xs.items[i] <= simulation.max_x)
            simulation_measure(&simulation, xs.items[i]);
    if (simulation.bisect)
        sweep_bisect(&simulation.series, 1, BISECT_STEPS, simulation_measure, &simulation);
    return curve_of_series(&simulation.series, pool);
}

static inline struct result recorded_run(const char *path, struct pool *pool)
{
    struct result result;
    assert_true(result_load(pool, path, &result, &(struct failure){0}));
    return result;
}

static inline struct curve recorded_curve(const struct result *run, const char *probe,
                                          const char *selector, struct pool *pool)
{
    return curve_of_series(selector_find(result_probe(run, probe), selector).series, pool);
}

/* The value lies from `below` to `above` times the truth, and within its own bracket. */
static inline void assert_near(struct inference inference, double truth, double below, double above)
{
    struct estimate found = inference.estimate;
    if (inference.reason || !(found.value >= truth * below && found.value <= truth * above))
        fail_msg("found %g (%s), not %g", found.value, inference.reason ? inference.reason : "",
                 truth);
    assert_true(found.low <= found.value && found.value <= found.high);
}

static inline void assert_exactly(struct inference inference, double truth)
{
    assert_near(inference, truth, 1, 1);
}

static inline void assert_absent(struct inference inference, const char *reason)
{
    if (!isnan(inference.estimate.value) || !inference.reason || !strstr(inference.reason, reason))
        fail_msg("found %g (%s), not '%s'", inference.estimate.value,
                 inference.reason ? inference.reason : "", reason);
}
