#include "reports/analysis/change_points.h"

#include "reports/analysis/piecewise.h"
#include "reports/base/statistics.h"

#include <math.h>
#include <stdlib.h>

const char *const change_kind_names[] = {"step", "drift", "spike"};

/* Files hold seven digits, so smaller changes are partly rounding. */
static const double smallest_least = 1e-5;
/* The median and the 70th percentile of the distance between two normal values, in deviations. */
static const double median_distance = 0.954, upper_distance = 1.466;
/* How far a spike lies from its level, and a jump from none, in standard deviations or errors. */
static const double spike_deviations = 5, jump_errors = 3;

enum {
    MOST_FITS = 4,
    LONGEST_EXCURSION = 2, /* of odd values in a row; three are a level */
    SHORTEST_DRIFT = 4,    /* a slope over fewer values is a step */
    LONGEST_PAUSE = 3,     /* between two parts of one drift */
};

/* The series on a logarithmic scale, where equal ratios are equal distances, and its fit. */
struct fit {
    struct pool *pool;
    double unit; /* values this small are scaled linearly, so that zero has a place */
    double *values;
    size_t count;
    double least;
    struct piecewise_noise noise;
    struct piece *pieces;
    size_t piece_count;
};

/* A change of the fitted level, on the logarithmic scale. */
struct move {
    size_t first, last;
    double from, to;
};

static double unscaled(const struct fit *fit, double value)
{
    return fit->unit * sinh(value);
}

/* The piece that value `index` belongs to, searching from `piece` on. */
static const struct piece *piece_at(const struct fit *fit, const struct piece *piece, size_t index)
{
    while (piece + 1 < fit->pieces + fit->piece_count && piece[1].first <= index)
        piece++;
    return piece;
}

/* Neighbours differ by noise alone, but for the few pairs that straddle a change. The median of
 * their distances overlooks a second usual value; the upper quantile does not, but needs enough
 * pairs above it to leave out a step and a spike. */
static double neighbour_deviation(const struct fit *fit)
{
    size_t pairs = fit->count - 1;
    if (pairs == 0)
        return 0;
    double *distances = pool_alloc(fit->pool, pairs, sizeof *distances);
    for (size_t i = 0; i < pairs; i++)
        distances[i] = fabs(fit->values[i + 1] - fit->values[i]);
    double deviation = statistics_median(distances, pairs) / median_distance;
    size_t above = pairs * 3 / 10;
    return above < 4 ? deviation : fmax(deviation, distances[pairs - 1 - above] / upper_distance);
}

static void count_odd_value(const struct fit *fit, struct piecewise_noise *noise, double distance)
{
    struct odd_tail *tail = distance < 0 ? &noise->below : &noise->above;
    tail->share += 1 / (double)fit->count;
    tail->reach = fmax(tail->reach, 2 * fabs(distance));
}

/* A value is odd if it leaps away from the one before, and the series soon comes back. This needs
 * no fit, which odd values would mislead while their share is unknown. */
static void count_odd_values(struct fit *fit)
{
    double leap = fmax(fit->least / 2, spike_deviations * fit->noise.deviation);
    const double *values = fit->values;
    for (size_t i = 1; i < fit->count; i++) {
        if (fabs(values[i] - values[i - 1]) <= leap)
            continue;
        size_t end = smaller(fit->count, i + LONGEST_EXCURSION + 1);
        size_t back = i + 1;
        while (back < end && fabs(values[back] - values[i - 1]) > leap / 2)
            back++;
        for (size_t odd = i; back < end && odd < back; odd++)
            count_odd_value(fit, &fit->noise, values[odd] - values[i - 1]);
    }
}

/* A series may repeat to the last digit, and a short one may be quiet by luck. */
static double least_deviation(const struct fit *fit)
{
    return fit->least * fmax(1.0 / 12, 0.5 / sqrt((double)fit->count));
}

/* The scatter around the fit. It exceeds that between neighbours if the series wanders. */
static double deviation_around_fit(const struct fit *fit)
{
    double sum_of_squares = 0;
    double ordinary = 0;
    const struct piece *piece = fit->pieces;
    for (size_t i = 0; i < fit->count; i++) {
        piece = piece_at(fit, piece, i);
        double deviations = (fit->values[i] - piece_level(piece, i)) / piece->deviation;
        if (fabs(deviations) <= spike_deviations) {
            sum_of_squares += deviations * deviations;
            ordinary++;
        }
    }
    return fit->noise.deviation * sqrt(sum_of_squares / fmax(ordinary, 1));
}

static void fit_until_settled(struct fit *fit)
{
    for (int round = 1;; round++) {
        fit->pieces =
            piecewise_fit(fit->pool, fit->values, fit->count, fit->noise, &fit->piece_count);
        double deviation = deviation_around_fit(fit);
        if (round == MOST_FITS || deviation < 1.05 * fit->noise.deviation)
            return;
        fit->noise.deviation = deviation;
    }
}

/* Turns the fit's moves into changes. Moves that are too small alone add up in `creep`. */
struct account {
    const struct fit *fit;
    struct pool *pool;
    struct change_points *found;
    struct move creep;
    bool creeping;
    bool drifting; /* the latest change is a drift, and nothing has moved the other way since */
};

static void add_change(struct account *account, enum change_kind kind, struct move move)
{
    *POOL_APPEND(account->pool, account->found->items, account->found->count) =
        (struct change_point){kind, move.first, kind == CHANGE_DRIFT ? move.last : move.first,
                              unscaled(account->fit, move.from), unscaled(account->fit, move.to)};
    account->creeping = false;
    account->drifting = kind == CHANGE_DRIFT;
}

static bool extend_drift(struct account *account, struct move move)
{
    if (!account->drifting)
        return false;
    struct change_point *drift = &account->found->items[account->found->count - 1];
    if (move.first > drift->last + LONGEST_PAUSE + 1)
        return false;
    bool onwards = (move.to > move.from) == (drift->after > drift->before);
    if (!onwards && fabs(move.to - move.from) > account->fit->least / 2)
        return false;
    drift->last = move.last;
    drift->after = unscaled(account->fit, move.to);
    return true;
}

static void add_move(struct account *account, struct move move, double error)
{
    double least = fmax(account->fit->least, jump_errors * error);
    bool large = fabs(move.to - move.from) > least;
    if (large && move.last - move.first + 1 < SHORTEST_DRIFT) {
        add_change(account, CHANGE_STEP, move);
        return;
    }
    if (extend_drift(account, move))
        return;
    struct move *creep = &account->creep;
    if (large || !account->creeping)
        *creep = move;
    else if ((move.to > creep->from) != (creep->to > creep->from))
        creep->first = move.first;
    creep->last = move.last;
    creep->to = move.to;
    account->creeping = true;
    account->drifting = false;
    if (fabs(creep->to - creep->from) > least)
        add_change(account, CHANGE_DRIFT, *creep);
}

static void add_steps_and_drifts(struct account *account)
{
    for (size_t i = 0; i < account->fit->piece_count; i++) {
        const struct piece *piece = &account->fit->pieces[i];
        if (piece->joined) {
            add_move(account, (struct move){piece->first, piece->last, piece[-1].end, piece->end},
                     piece->end_error);
            continue;
        }
        /* An erratic piece's jump is not tested against that piece's own scatter. */
        double own_error = piece->start_error * account->fit->noise.deviation / piece->deviation;
        if (i > 0)
            add_move(account,
                     (struct move){piece->first, piece->first, piece[-1].end, piece->start},
                     hypot(piece[-1].end_error, own_error));
        if (piece->sloped)
            add_move(account,
                     (struct move){piece->first + 1, piece->last, piece->start, piece->end},
                     piece->end_error);
    }
}

static void add_levels_and_spikes(struct account *account, const double *values)
{
    const struct fit *fit = account->fit;
    struct change_points *found = account->found;
    const struct piece *piece = fit->pieces;
    for (size_t i = 0; i < fit->count; i++) {
        piece = piece_at(fit, piece, i);
        double level = piece_level(piece, i);
        found->levels[i] = unscaled(fit, level);
        if (fabs(fit->values[i] - level) > fmax(fit->least, spike_deviations * piece->deviation))
            *POOL_APPEND(account->pool, found->items, found->count) =
                (struct change_point){CHANGE_SPIKE, i, i, found->levels[i], values[i]};
    }
}

static int earlier_first(const void *left, const void *right)
{
    const struct change_point *a = left;
    const struct change_point *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

static struct fit scaled(struct pool *pool, const double *values, size_t count)
{
    struct fit fit = {.pool = pool,
                      .unit = 1e-100,
                      .values = pool_alloc(pool, count, sizeof *fit.values),
                      .count = count};
    for (size_t i = 0; i < count; i++)
        fit.unit = fmax(fit.unit, 1e-9 * fabs(values[i]));
    for (size_t i = 0; i < count; i++)
        fit.values[i] = asinh(values[i] / fit.unit);
    return fit;
}

struct change_points change_points_find(struct pool *pool, const double *values, size_t count,
                                        double least)
{
    struct pool scratch = {0};
    struct fit fit = scaled(&scratch, values, count);
    fit.least = log1p(fmax(least, smallest_least));
    /* The noise of a short series is often underestimated. */
    fit.noise.deviation =
        fmax(neighbour_deviation(&fit) * (1 + 3 / (double)count), least_deviation(&fit));
    count_odd_values(&fit);
    fit_until_settled(&fit);

    struct change_points found = {.levels = pool_alloc(pool, count, sizeof *found.levels)};
    struct account account = {.fit = &fit, .pool = pool, .found = &found};
    add_steps_and_drifts(&account);
    add_levels_and_spikes(&account, values);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, earlier_first);
    pool_free(&scratch);
    return found;
}

double change_points_noise(const double *values, size_t count)
{
    struct pool scratch = {0};
    struct fit fit = scaled(&scratch, values, count);
    double deviation = neighbour_deviation(&fit);
    pool_free(&scratch);
    return deviation;
}
