#include "reports/analysis/staircase.h"

#include "reports/analysis/rising_fit.h"

#include <math.h>
#include <string.h>

/* What makes a plateau. All are ratios, so no size or latency is assumed. */
static const double flat_band = 0.04; /* of ln y, on top of the noise */
static const double max_slope = 0.1;  /* of ln y against ln x */
static const double min_width = 1.15; /* last x over first x */
static const double step_width = 1.4; /* a step that takes no longer than this is steep */
static const double min_step = 1.15;  /* from one level to the next */

/* A point is still on its plateau while it lies within this band (of ln y, on top of the noise) of
 * the curve at an x this many times smaller. So a slow drift is not mistaken for the step. */
static const double foot_band = 0.02;
static const double foot_lookback = 1.25;
static const double edge_share = 0.2;
/* A step is soft if it needs more than this factor in x to climb from a tenth to half of its
 * height. */
static const double soft_width = 1.25;
/* Distant neighbours hide a part of a step if they differ by more than this factor in y. */
static const double gap_height = 1.1;

struct stretch {
    size_t first, last;
};

static double width_of(struct curve curve, struct stretch stretch)
{
    return curve.x[stretch.last] / curve.x[stretch.first];
}

static struct stretch widest_free_stretch(struct curve fit, const bool *taken, double band)
{
    struct stretch widest = {0, 0};
    for (struct stretch next = {0, 0}; next.last < fit.count; next.last++) {
        if (taken[next.last]) {
            next.first = next.last + 1;
            continue;
        }
        while (fit.y[next.last] > band * fit.y[next.first])
            next.first++;
        if (width_of(fit, next) > width_of(fit, widest))
            widest = next;
    }
    return widest;
}

/* The median of the slopes between points half a stretch apart: a slow ramp is no plateau. */
static double slope_of(struct curve fit, struct stretch stretch, struct pool *pool)
{
    size_t apart = (stretch.last - stretch.first + 1) / 2;
    double *slopes = pool_alloc(pool, apart + 1, sizeof *slopes);
    size_t count = 0;
    for (size_t i = stretch.first; i + apart <= stretch.last; i++)
        slopes[count++] = log(fit.y[i + apart] / fit.y[i]) / log(fit.x[i + apart] / fit.x[i]);
    return statistics_median(slopes, count);
}

/* The index of the last point at or before `x`, or else of the first point. */
static size_t point_before(struct curve curve, double x)
{
    size_t i = 0;
    while (i + 1 < curve.count && curve.x[i + 1] <= x)
        i++;
    return i;
}

static bool rises_steeply_from(struct curve fit, size_t i)
{
    return fit.y[i + point_before(curve_slice(fit, i, fit.count), step_width * fit.x[i])] >=
           min_step * fit.y[i];
}

/* The tail of a slow ramp can look flat too, but it is never followed by a steep step. So a stretch
 * that no such step ends must stay flat for a whole doubling. */
static bool is_plateau(struct curve fit, struct stretch stretch, struct pool *pool)
{
    double slope = slope_of(fit, stretch, pool);
    if (rises_steeply_from(fit, stretch.last))
        return slope <= 3 * max_slope;
    return slope <= max_slope && width_of(fit, stretch) >= 2;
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

/* Where the curve has climbed `share` of the step after `lower`, and the first point beyond. */
struct crossing {
    double x;
    size_t after;
};

static struct crossing crossing_at(struct curve fit, const struct stair *lower, double share)
{
    double level = lower->last_y + share * (lower[1].first_y - lower->last_y);
    size_t i = point_before(fit, lower->last_x) + 1;
    while (i + 1 < fit.count && fit.y[i] < level)
        i++;
    double part = (level - fit.y[i - 1]) / (fit.y[i] - fit.y[i - 1]);
    return (struct crossing){fit.x[i - 1] + part * (fit.x[i] - fit.x[i - 1]), i};
}

/* One cache's miss rate rises fastest at first, so a tenth of the climb that takes much longer than
 * a later one means that the step is really two. */
static bool has_shelf(struct curve fit, const struct stair *lower)
{
    double longest = 0;
    for (int percent = 20; percent <= 85; percent += 5) {
        double length = log(crossing_at(fit, lower, (percent + 10) / 100.0).x /
                            crossing_at(fit, lower, percent / 100.0).x);
        if (longest > log(min_width) && length < longest / 2)
            return true;
        longest = fmax(longest, length);
    }
    return false;
}

static bool is_on_plateau(struct curve fit, size_t i, const struct stair *stair, double noise)
{
    double x = fmax(fit.x[i] / foot_lookback, stair->first_x);
    size_t before = point_before(fit, x);
    double part = (x - fit.x[before]) / (fit.x[before + 1] - fit.x[before]);
    double earlier_y = fit.y[before] + part * (fit.y[before + 1] - fit.y[before]);
    return fit.y[i] <= earlier_y * exp(foot_band + 2 * noise);
}

static struct step step_after(struct curve fit, const struct stair *lower, double noise)
{
    struct crossing edge = crossing_at(fit, lower, edge_share);
    struct crossing half = crossing_at(fit, lower, 0.5);
    size_t foot = edge.after - 1;
    /* A rise of the plateau's whole band is a step, however far apart its points lie. */
    while (fit.x[foot] > lower->first_x &&
           (!is_on_plateau(fit, foot, lower, noise) ||
            fit.y[foot] > fit.y[foot - 1] * exp(flat_band + 2 * noise)))
        foot--;
    struct step step = {.foot = {fit.x[foot], fit.x[foot], fit.x[foot + 1], fit.count},
                        .edge = {edge.x, fit.x[foot], fit.x[half.after], fit.count},
                        .is_soft = half.x > soft_width * crossing_at(fit, lower, 0.1).x,
                        .has_shelf = has_shelf(fit, lower)};
    for (size_t i = edge.after; i < fit.count && fit.x[i] <= lower[1].first_x; i++)
        step.has_gap |=
            fit.x[i] > STAIRCASE_GAP_WIDTH * fit.x[i - 1] && fit.y[i] > gap_height * fit.y[i - 1];
    for (size_t i = point_before(fit, lower->last_x); fit.x[i] < lower[1].first_x; i++)
        step.is_steep |= rises_steeply_from(fit, i);
    return step;
}

struct staircase staircase_find(struct curve curve)
{
    struct staircase staircase = {0};
    if (curve.count == 0 || curve.x[0] <= 0 || curve_min(curve) <= 0)
        return staircase;
    struct pool pool = {0};
    struct curve fit = rising_fit(curve, &pool);
    double noise = rising_fit_noise(curve);
    bool *taken = pool_alloc(&pool, curve.count, sizeof *taken);
    for (;;) {
        struct stretch stretch = widest_free_stretch(fit, taken, exp(flat_band + 2 * noise));
        if (width_of(fit, stretch) < min_width)
            break;
        memset(taken + stretch.first, true, stretch.last - stretch.first + 1);
        if (is_plateau(fit, stretch, &pool))
            offer_stair(&staircase, (struct stair){.level = curve_median(curve_slice(
                                                       curve, stretch.first, stretch.last + 1)),
                                                   .first_x = fit.x[stretch.first],
                                                   .last_x = fit.x[stretch.last],
                                                   .first_y = fit.y[stretch.first],
                                                   .last_y = fit.y[stretch.last]});
    }
    for (size_t i = 0; i + 1 < staircase.count; i++)
        staircase.stairs[i].step = step_after(fit, &staircase.stairs[i], noise);
    pool_free(&pool);
    return staircase;
}
