#include "reports/staircase.h"

#include <math.h>
#include <string.h>

/* What makes a plateau, and a step. All are ratios, so no size or latency is assumed. */
static const double flat_band = 0.04; /* of ln y, on top of the noise */
static const double max_slope = 0.2;  /* of ln y against ln x */
static const double min_width = 1.2;  /* last x over first x */
static const double min_step = 1.15;  /* from one level to the next */
static const double edge_share = 0.2;

struct stretch {
    size_t first, last;
};

struct search {
    struct curve curve; /* with single outliers removed */
    double band;
    bool *taken;
    double *scratch;
};

static struct curve without_spikes(struct curve curve, struct pool *pool)
{
    double *y = pool_alloc(pool, curve.count, sizeof *y);
    for (size_t i = 0; i < curve.count; i++) {
        double three[] = {curve.y[i ? i - 1 : i], curve.y[i],
                          curve.y[i + 1 < curve.count ? i + 1 : i]};
        y[i] = statistics_median(three, 3);
    }
    return (struct curve){curve.x, y, curve.count};
}

/* Falls are noise, on a curve that should only rise. */
static double noise_of(struct curve curve, double *scratch)
{
    size_t falls = 0;
    for (size_t i = 1; i < curve.count; i++)
        if (curve.y[i] < curve.y[i - 1])
            scratch[falls++] = log(curve.y[i - 1] / curve.y[i]);
    return falls >= 3 ? statistics_median(scratch, falls) : 0;
}

static double width_of(const struct search *search, struct stretch stretch)
{
    return search->curve.x[stretch.last] / search->curve.x[stretch.first];
}

static struct stretch widest_free_stretch(const struct search *search)
{
    const struct curve *curve = &search->curve;
    struct stretch widest = {0, 0};
    for (size_t first = 0; first < curve->count; first++) {
        double low = INFINITY;
        double high = 0;
        for (size_t last = first; last < curve->count && !search->taken[last]; last++) {
            low = fmin(low, curve->y[last]);
            high = fmax(high, curve->y[last]);
            if (high > low * search->band)
                break;
            if (width_of(search, (struct stretch){first, last}) > width_of(search, widest))
                widest = (struct stretch){first, last};
        }
    }
    return widest;
}

/* The median of the slopes between points half a stretch apart: a slow ramp is no plateau. */
static double slope_of(const struct search *search, struct stretch stretch)
{
    const struct curve *curve = &search->curve;
    size_t apart = (stretch.last - stretch.first + 1) / 2;
    size_t count = 0;
    for (size_t i = stretch.first; i + apart <= stretch.last; i++)
        search->scratch[count++] =
            log(curve->y[i + apart] / curve->y[i]) / log(curve->x[i + apart] / curve->x[i]);
    return statistics_median(search->scratch, count);
}

/* Keeps the stairs in order, and only those that lie a whole step from their neighbours. */
static void offer_stair(struct staircase *staircase, struct stair stair)
{
    struct stair *stairs = staircase->stairs;
    size_t place = 0;
    while (place < staircase->count && stairs[place].first_x < stair.first_x)
        place++;
    double level = stair.level.value;
    if (place > 0 && level < min_step * stairs[place - 1].level.value) {
        stairs[place - 1].last_x = stair.last_x;
    } else if (place < staircase->count && level * min_step > stairs[place].level.value) {
        stairs[place].first_x = stair.first_x;
    } else if (staircase->count < STAIRCASE_MAX_STAIRS) {
        memmove(stairs + place + 1, stairs + place, (staircase->count++ - place) * sizeof *stairs);
        stairs[place] = stair;
    }
}

/* The last crossing before the upper stair, so that a bump on the lower one is passed over. */
static double crossing(struct curve curve, const struct stair *lower, double share)
{
    const struct stair *upper = lower + 1;
    double level = lower->level.value + share * (upper->level.value - lower->level.value);
    size_t below = curve.count - 1;
    while (below > 0 && (curve.x[below] > upper->last_x || curve.y[below] >= level))
        below--;
    struct curve rest = {curve.x + below, curve.y + below, curve.count - below};
    return curve_reaches(rest, level).estimate.value;
}

struct staircase staircase_find(struct curve curve)
{
    struct staircase staircase = {0};
    if (curve.count == 0)
        return staircase;
    struct pool pool = {0};
    struct search search = {without_spikes(curve, &pool),
                            .taken = pool_alloc(&pool, curve.count, sizeof(bool)),
                            .scratch = pool_alloc(&pool, curve.count, sizeof(double))};
    search.band = exp(flat_band + 3 * noise_of(curve, search.scratch));

    for (struct stretch stretch;
         width_of(&search, stretch = widest_free_stretch(&search)) >= min_width;) {
        size_t count = stretch.last - stretch.first + 1;
        memset(search.taken + stretch.first, true, count);
        struct curve plateau = {curve.x + stretch.first, curve.y + stretch.first, count};
        if (slope_of(&search, stretch) <= max_slope)
            offer_stair(&staircase, (struct stair){curve_median(plateau), curve.x[stretch.first],
                                                   curve.x[stretch.last], estimate_unknown()});
    }
    for (struct stair *stair = staircase.stairs; stair + 1 < staircase.stairs + staircase.count;
         stair++) {
        double edge = crossing(search.curve, stair, edge_share);
        stair->edge = (struct estimate){edge, fmin(stair->last_x, edge),
                                        crossing(search.curve, stair, 0.5), curve.count};
    }
    pool_free(&pool);
    return staircase;
}
