#include "reports/gate/trend/series.h"

#include "reports/analysis/failing_stretch.h"

#include <string.h>

/* A default tolerance allows for the noise of two single runs, and a level is steadier than they
 * are. Without this margin, a step of just the tolerance would be missed every other time. */
static const double share_of_tolerance = 2.0 / 3;
/* Findings with no tolerance are noisy by nature, so only their large changes are reported. */
static const double least_if_informative = 0.3;
/* The SM clock's own level has moved once it changes by this much. */
static const double least_clock_change = 0.002;

/* A better level becomes the standard once it has lasted this many runs. */
enum { RUNS_TO_ESTABLISH = 7 };

/* The SM clock of each sample, and how the finding follows it. */
struct clocks {
    double median_hz; /* NaN if no run recorded its clock */
    double *hz;       /* the median where a run did not */
    double *level_hz; /* without the noise from run to run */
    double share;     /* 1 if the finding follows the clock fully, and 0 if not at all */
};

/* Returns the tolerance that `compare` would use; NaN if there is none. */
static double set_least(struct trend_series *series, const struct selection *selection)
{
    /* The finding's own tolerance is set to -1, to see whether --tolerance replaces it. */
    struct finding marked = series->finding;
    double own = rule_tolerance(&marked, true);
    marked.tolerance.same_card = isnan(own) ? NAN : -1;
    double chosen = selection_tolerance(selection, &marked, true);
    series->judged = !isnan(chosen);
    /* A host's load and a GPU's temperature last for days, so levels wander as far as single runs.
     */
    bool wanders = marked.traits.clock == PACED_BY_HOST || strcmp(marked.id, SM_CLOCK_ID) == 0;
    double share = wanders ? 1 : share_of_tolerance;
    series->least = isnan(chosen) ? least_if_informative : chosen < 0 ? share * own : chosen;
    return chosen < 0 ? own : chosen;
}

static double at_clock(const struct trend_series *series, const struct clocks *clocks, double value,
                       double from_hz, double to_hz)
{
    double scaled = value * pow(rule_clock_factor(&series->finding, from_hz, to_hz), clocks->share);
    return isfinite(scaled) ? scaled : value;
}

static double *values_at_median_clock(struct pool *pool, const struct trend_series *series,
                                      const struct clocks *clocks)
{
    double *values = pool_alloc(pool, series->sample_count, sizeof *values);
    for (size_t i = 0; i < series->sample_count; i++)
        values[i] =
            at_clock(series, clocks, series->samples[i].value, clocks->hz[i], clocks->median_hz);
    return values;
}

/* A finding of the whole chip follows the SM clock in part, and the part differs among cards.
 * The share that leaves the least noise is taken, if it is clearly better than none. */
static double quietest_share(struct pool *pool, const struct trend_series *series,
                             struct clocks clocks)
{
    double best = 0;
    double least_noise = INFINITY;
    for (int quarters = 0; quarters <= 4; quarters++) {
        clocks.share = quarters / 4.0;
        double noise = change_points_noise(values_at_median_clock(pool, series, &clocks),
                                           series->sample_count) *
                       (quarters ? 1 : 0.7);
        if (noise < least_noise) {
            least_noise = noise;
            best = clocks.share;
        }
    }
    return best;
}

static struct clocks clocks_of(struct pool *pool, const struct trend_series *series)
{
    size_t count = series->sample_count;
    double *known = pool_alloc(pool, count, sizeof *known);
    size_t known_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(series->samples[i].run->clock.hz))
            known[known_count++] = series->samples[i].run->clock.hz;
    struct clocks clocks = {statistics_median(known, known_count), .hz = known};
    for (size_t i = 0; i < count; i++) {
        double hz = series->samples[i].run->clock.hz;
        clocks.hz[i] = isnan(hz) ? clocks.median_hz : hz;
    }
    if (!known_count || rule_clock_factor(&series->finding, 1, 2) == 1)
        return (struct clocks){NAN, clocks.hz};
    clocks.share =
        series->finding.traits.clock == PACED_BY_SM ? 1 : quietest_share(pool, series, clocks);
    return clocks;
}

/* A value of the series as it would be measured at `hz`. It gets the range of clocks of a throttled
 * GPU as far as both runs had it, so that one throttled night excuses no step. */
static struct observation observe(const struct trend_series *series, const struct clocks *clocks,
                                  double value, double hz, size_t run, size_t other_run)
{
    struct sm_clock a = series->samples[run].run->clock;
    struct sm_clock b = series->samples[other_run].run->clock;
    struct observation seen =
        rule_exactly(at_clock(series, clocks, value, clocks->median_hz, hz), hz);
    seen.clock.low_hz *= fmin(1, fmax(a.low_hz / a.hz, b.low_hz / b.hz));
    seen.clock.high_hz *= fmax(1, fmin(a.high_hz / a.hz, b.high_hz / b.hz));
    return seen;
}

/* Whether, by the rule of every gate, the SM clock leaves too little of the change to report. */
static bool clock_explains(const struct trend_series *series, const struct clocks *clocks,
                           struct change_point point)
{
    bool spike = point.kind == CHANGE_SPIKE;
    size_t before = point.first - (point.first > 0);
    size_t after = point.last;
    struct observation was = observe(series, clocks, point.before, clocks->level_hz[before], before,
                                     before - (before > 0));
    struct observation now =
        observe(series, clocks, point.after, (spike ? clocks->hz : clocks->level_hz)[after], after,
                spike ? after : smaller(after + 1, series->sample_count - 1));
    double left = rule_change_beyond_clock(&series->finding, was, now);
    return (point.after > point.before ? left : -left) <= series->least;
}

static double loss_between(const struct trend_series *series, double before, double after)
{
    return rule_loss(rule_change(before, after), series->finding.better);
}

/* Whether the levels after change `index` stay worse than `standard`, up to the last. */
static bool stays_worse(const struct trend_series *series, size_t index, double standard)
{
    for (size_t i = index; i < series->change_count; i++) {
        struct change_point later = series->changes[i].point;
        if (later.kind != CHANGE_SPIKE &&
            loss_between(series, standard, later.after) <= series->least)
            return false;
    }
    /* Moves that were too small to report may have undone the loss. */
    return loss_between(series, standard, series->levels[series->sample_count - 1]) >
           series->least / 2;
}

/* Marks the losses that still hold. Each is measured from the level before it, or from the best
 * lasting level if that is worse, so that the end of a brief gain is not a loss. A finding that
 * should stay equal is measured from its first level. */
static void mark_what_holds(struct trend_series *series)
{
    size_t start = series->start;
    double best = series->levels[smaller(start, series->sample_count - 1)];
    size_t level_began = start;
    for (size_t i = 0; i < series->change_count; i++) {
        struct trend_change *change = &series->changes[i];
        struct change_point point = change->point;
        if (point.kind == CHANGE_SPIKE)
            continue;
        /* Of a drift that was under way at the start, only the rest counts. */
        if (start > 0 && point.first <= start) {
            change->holds = point.last > start && change->worse && stays_worse(series, i, best);
            change->accepted = !change->holds;
            continue;
        }
        bool is_gain = loss_between(series, best, point.before) < 0;
        if (is_gain && point.first - level_began >= RUNS_TO_ESTABLISH)
            best = point.before;
        level_began = point.first;
        bool brief_gain = loss_between(series, best, point.before) < 0;
        double standard =
            brief_gain || series->finding.better == BETTER_EQUAL ? best : point.before;
        if (series->finding.better == BETTER_EQUAL)
            change->worse = loss_between(series, best, point.after) > series->least;
        change->holds = change->worse && stays_worse(series, i, standard);
    }
}

/* Whether each run from the start on fails against the first. Where that is worse than the middle
 * one of the first three, it may have been disturbed, and the middle one takes its place. */
static bool *fails_against_start(struct pool *pool, const struct trend_series *series,
                                 const struct clocks *clocks, const double *values,
                                 double tolerance)
{
    size_t start = series->start;
    double first_values[] = {values[start], values[start + 1], values[start + 2]};
    double middle = statistics_median(first_values, COUNT_OF(first_values));
    bool first_stands = loss_between(series, middle, values[start]) <= 0;
    size_t base = first_stands ? start : start + 1 + (values[start + 1] != middle);
    struct observation was = observe(series, clocks, values[base], clocks->hz[base], base, base);
    bool *fails = pool_alloc(pool, series->sample_count - start, sizeof *fails);
    for (size_t i = start; i < series->sample_count; i++) {
        struct observation now = observe(series, clocks, values[i], clocks->hz[i], i, i);
        fails[i - start] =
            rule_judge(&series->finding, was, now, tolerance).grade == GRADE_REGRESSED;
    }
    return fails;
}

/* One step takes the place of whatever the fit made of the stretch. */
static void replace_with_step(struct pool *pool, struct trend_series *series,
                              struct failing_stretch stretch)
{
    size_t first = series->start + stretch.first;
    while (series->change_count && series->changes[series->change_count - 1].point.last >= first)
        series->change_count--;
    size_t level_began = series->start;
    for (size_t i = 0; i < series->change_count; i++)
        if (series->changes[i].point.kind != CHANGE_SPIKE)
            level_began = series->changes[i].point.last;
    *POOL_APPEND(pool, series->changes, series->change_count) =
        (struct trend_change){{CHANGE_STEP, first, first, stretch.before, stretch.after},
                              rule_change(stretch.before, stretch.after),
                              .worse = true,
                              .holds = true};
    for (size_t i = level_began; i < series->sample_count; i++)
        series->levels[i] = i < first ? stretch.before : stretch.after;
}

/* The fit takes its noise from the whole history, so a long, erratic fault can pass for noise.
 * This holds the latest runs to the early level and its own noise. */
static void judge_against_start(struct pool *pool, struct trend_series *series,
                                const struct clocks *clocks, const double *values, double tolerance)
{
    size_t count = series->sample_count - series->start;
    bool loss_holds = false;
    for (size_t i = 0; i < series->change_count; i++)
        loss_holds |= series->changes[i].holds;
    if (loss_holds || !series->judged || count < CHANGE_POINTS_MIN_VALUES)
        return;
    struct pool scratch = {0};
    const bool *fails = fails_against_start(&scratch, series, clocks, values, tolerance);
    struct failing_stretch stretch = failing_stretch_find(values + series->start, fails, count);
    series->ends_failing =
        stretch.suspected || fails[count - 1] + fails[count - 2] + fails[count - 3] >= 2;
    if (stretch.found)
        replace_with_step(pool, series, stretch);
    pool_free(&scratch);
}

void trend_series_judge(struct pool *pool, struct trend_series *series,
                        const struct selection *selection)
{
    struct pool scratch = {0};
    size_t count = series->sample_count;
    double tolerance = set_least(series, selection);
    struct clocks clocks = clocks_of(&scratch, series);
    series->clock_hz = clocks.share > 0 ? clocks.median_hz : NAN;
    double *values = values_at_median_clock(&scratch, series, &clocks);
    for (size_t i = 0; i < count; i++)
        series->samples[i].value = values[i];

    /* The search takes a ratio: a fall of 20% is as large as a rise of 25%. */
    double least = series->finding.better == BETTER_HIGHER
                       ? series->least / fmax(1 - series->least, 1e-6)
                       : series->least;
    struct change_points found = change_points_find(pool, values, count, least);
    series->levels = found.levels;
    if (found.count && !isnan(clocks.median_hz))
        clocks.level_hz = change_points_find(&scratch, clocks.hz, count, least_clock_change).levels;
    for (size_t i = 0; i < found.count; i++) {
        struct trend_change change = {found.items[i]};
        change.change = rule_change(change.point.before, change.point.after);
        change.worse = rule_loss(change.change, series->finding.better) > 0;
        if (!clocks.level_hz || !clock_explains(series, &clocks, change.point))
            *POOL_APPEND(pool, series->changes, series->change_count) = change;
    }
    mark_what_holds(series);
    judge_against_start(pool, series, &clocks, values, tolerance);
    pool_free(&scratch);
}
