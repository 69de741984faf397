#include "reports/analysis/staircase.h"

#include <math.h>
#include <string.h>

/* What makes a plateau, and a step. All are ratios, so no size or latency is assumed. */
static const double flat_band = 0.04; /* of ln y, on top of the noise */
static const double max_slope = 0.1;  /* of ln y against ln x */
static const double min_width = 1.15; /* last x over first x */
static const double step_width = 1.4; /* a step that takes no longer than this is steep */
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

/* The curve should only rise, so a point well above or below both its neighbours is a fluke. */
static struct curve without_spikes(struct curve curve, double band, struct pool *pool)
{
    double *x = pool_alloc(pool, curve.count, sizeof *x);
    double *y = pool_alloc(pool, curve.count, sizeof *y);
    size_t count = 0;
    for (size_t i = 0; i < curve.count; i++) {
        double before = count ? y[count - 1] : curve.y[i];
        double after = i + 1 < curve.count ? curve.y[i + 1] : curve.y[i];
        if (curve.y[i] > band * fmax(before, after) || band * curve.y[i] < fmin(before, after))
            continue;
        x[count] = curve.x[i];
        y[count++] = curve.y[i];
    }
    return (struct curve){x, y, count};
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

/* The tail of a slow ramp can look flat too, but it is never followed by a steep step. So a stretch
 * that no such step ends must stay flat for a whole doubling. */
static bool is_plateau(const struct search *search, struct stretch stretch)
{
    const struct curve *curve = &search->curve;
    size_t after = stretch.last;
    while (after + 1 < curve->count && curve->x[after + 1] <= step_width * curve->x[stretch.last])
        after++;
    double slope = slope_of(search, stretch);
    if (curve->y[after] >= min_step * curve->y[stretch.last])
        return slope <= 3 * max_slope;
    return slope <= max_slope && width_of(search, stretch) >= 2;
}

/* Their levels differ, and not merely because one slow ramp runs through both. */
static bool is_step(const struct stair *lower, const struct stair *upper)
{
    return upper->level.value >= min_step * lower->level.value &&
           upper->first_y >= sqrt(min_step) * lower->last_y;
}

/* Keeps the stairs in order. One that lies no step from its neighbour widens that neighbour. */
static void offer_stair(struct staircase *staircase, struct stair stair)
{
    struct stair *stairs = staircase->stairs;
    size_t place = 0;
    while (place < staircase->count && stairs[place].first_x < stair.first_x)
        place++;
    if (place > 0 && !is_step(&stairs[place - 1], &stair)) {
        stairs[place - 1].last_x = stair.last_x;
        stairs[place - 1].last_y = stair.last_y;
    } else if (place < staircase->count && !is_step(&stair, &stairs[place])) {
        stairs[place].first_x = stair.first_x;
        stairs[place].first_y = stair.first_y;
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
    struct search search = {.taken = pool_alloc(&pool, curve.count, sizeof(bool)),
                            .scratch = pool_alloc(&pool, curve.count, sizeof(double))};
    search.band = exp(flat_band + 3 * noise_of(curve, search.scratch));
    curve = search.curve = without_spikes(curve, search.band, &pool);

    for (struct stretch stretch;
         width_of(&search, stretch = widest_free_stretch(&search)) >= min_width;) {
        size_t count = stretch.last - stretch.first + 1;
        memset(search.taken + stretch.first, true, count);
        struct curve plateau = {curve.x + stretch.first, curve.y + stretch.first, count};
        if (is_plateau(&search, stretch))
            offer_stair(&staircase,
                        (struct stair){curve_median(plateau), plateau.x[0], plateau.x[count - 1],
                                       plateau.y[0], plateau.y[count - 1], estimate_unknown()});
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
