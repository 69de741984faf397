#include "reports/analysis/cpu_hierarchy.h"

#include "reports/analysis/rising_fit.h"

#include <math.h>

/* A plateau stays within this factor in latency, over at least this factor in size. */
static const double flat_band = 1.35;
static const double min_width = 2;
/* Levels differ by at least this factor. A TLB's step is lower. */
static const double min_step = 2.2;
/* Where pages lie at random, a cache that is exactly full misses on about half of the loads. */
static const double edge_share = 0.5;
/* No cache is this many times slower than the one before it, so such a plateau is DRAM's. */
static const double max_cache_step = 12;
/* Neighbours further apart than this cannot place an edge. */
static const double max_bracket = 2.01;
/* No L1 is smaller, so a sweep that starts above this may have missed it. */
static const double max_first_bytes = 8192;

struct plateau_span {
    size_t first, last;
};

/* The widest flat stretch that starts at `first`. */
static struct plateau_span flat_from(struct curve fit, size_t first)
{
    struct plateau_span span = {first, first};
    while (span.last + 1 < fit.count && fit.y[span.last + 1] <= flat_band * fit.y[first])
        span.last++;
    return span;
}

static double width_of(struct curve fit, struct plateau_span span)
{
    return fit.x[span.last] / fit.x[span.first];
}

static double level_of(struct curve fit, struct plateau_span span)
{
    return fit.y[(span.first + span.last) / 2];
}

/* Of flat stretches that lie no step apart, the widest stands for the level. */
static size_t find_plateaus(struct curve fit, struct plateau_span *spans, size_t most)
{
    size_t count = 0;
    for (size_t first = 0; first < fit.count; first++) {
        struct plateau_span span = flat_from(fit, first);
        if (width_of(fit, span) < min_width)
            continue;
        bool is_new =
            count == 0 || level_of(fit, span) >= min_step * level_of(fit, spans[count - 1]);
        if (is_new && count < most)
            spans[count++] = span;
        else if (!is_new && width_of(fit, span) > width_of(fit, spans[count - 1]))
            spans[count - 1] = span;
    }
    for (size_t i = 1; i < count; i++)
        if (level_of(fit, spans[i]) > max_cache_step * level_of(fit, spans[i - 1]))
            return i + 1;
    return count;
}

/* A step that climbs further than this factor may have passed a level that shows no plateau. */
static struct inference edge_between(struct curve fit, struct plateau_span lower,
                                     struct plateau_span upper)
{
    static const double max_step = 6;
    double low = level_of(fit, lower);
    double level = low + edge_share * (fmin(level_of(fit, upper), max_step * low) - low);
    size_t i = lower.last + 1;
    while (i + 1 < fit.count && fit.y[i] < level)
        i++;
    if (fit.x[i] > max_bracket * fit.x[i - 1])
        return inference_none(inference_too_coarse);
    double part = (level - fit.y[i - 1]) / (fit.y[i] - fit.y[i - 1]);
    return (struct inference){.estimate = {fit.x[i - 1] + part * (fit.x[i] - fit.x[i - 1]),
                                           fit.x[i - 1], fit.x[i], fit.count}};
}

struct hierarchy cpu_hierarchy_find(struct curve curve, bool passes_all_caches, struct pool *pool)
{
    static const char *const names[HIERARCHY_MAX_CACHES] = {"L1", "L2", "L3", "L4"};
    struct hierarchy hierarchy = {.l2_near_capacity = inference_none("a CPU's L2 has no sides")};
    struct plateau_span spans[HIERARCHY_MAX_CACHES + 1];
    size_t count = 0;
    struct curve fit = curve;
    if (curve.count && curve.x[0] > 0 && curve.x[0] <= max_first_bytes && curve_min(curve) > 0) {
        fit = rising_fit(curve, pool);
        count = find_plateaus(fit, spans, HIERARCHY_MAX_CACHES + 1);
    }
    if (count && spans[0].first > 0 && level_of(fit, spans[0]) >= min_step * fit.y[0])
        count = 0;
    struct inference none =
        inference_none(count ? "the curve shows no such step"
                             : "the curve does not start on a plateau that is L1's");
    for (size_t i = 0; i < HIERARCHY_MAX_CACHES; i++)
        hierarchy.caches[i] = (struct cache){none, none};
    for (size_t i = 0; count > 1 && i < count; i++) {
        struct estimate level = curve_median(curve_slice(curve, spans[i].first, spans[i].last + 1));
        struct plateau plateau = {NULL, sqrt(fit.x[spans[i].first] * fit.x[spans[i].last]),
                                  level.value, NULL, NAN};
        if (i + 1 < count) {
            hierarchy.caches[i] =
                (struct cache){edge_between(fit, spans[i], spans[i + 1]), {.estimate = level}};
            plateau.name = plateau.end_name = names[i];
            plateau.end_x = hierarchy.caches[i].capacity.estimate.value;
        } else {
            plateau.name =
                passes_all_caches ? "DRAM" : pool_printf(pool, "beyond %s", names[i - 1]);
        }
        hierarchy.plateaus[hierarchy.plateau_count++] = plateau;
    }
    return hierarchy;
}
