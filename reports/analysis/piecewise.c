/* Optimal partitioning: each index starts a few candidate pieces on top of the best fit of the
 * values before it, and every later value is offered to all candidates. */
#include "reports/analysis/piecewise.h"

#include <math.h>

/* Costs are in squared standard deviations. A new piece must gain as much as a 6-sigma event, since
 * every index of a hundred series is a chance to be wrong. */
static const double piece_cost = 36;
/* One odd value costs less than a piece, and two cost more. */
static const double odd_cost = 25;
/* A piece that both jumps and slopes fits any two values, so it costs more than two odd ones. */
static const double jump_and_slope_cost = 54;
/* Where odd values are common, a streak of them is a piece only if it is this unlikely. */
static const double streak_chance = 1e-5;
/* A failing part gives erratic values. Their deviation is taken to be this share of the greatest
 * jump among the first few. */
static const double erratic_share = 0.25;
enum { ERRATIC_SAMPLE = 3 };

/* A slope needs time to show, so young candidates are kept. Of the older ones, the cheapest are. */
enum { YOUNG_AGE = 24, MOST_CANDIDATES = 160, STARTED_AT_ONCE = 6 };

/* Weighted least squares, updated one value at a time. */
struct line {
    double weight, mean_x, mean_y, sum_xx, sum_xy;
};

struct candidate {
    double cost; /* of all values so far */
    struct line line;
    size_t first, last;
    bool opens; /* no piece comes before it */
    bool sloped, joined;
    double deviation;
    double width_cost; /* what each value pays for a deviation above the noise's */
};

struct search {
    struct piecewise_noise noise;
    double cost_below, cost_above; /* of an odd value within each tail's reach */
    struct candidate candidates[MOST_CANDIDATES + STARTED_AT_ONCE];
    size_t count;
};

static void line_add(struct line *line, double x, double y, double weight)
{
    double dx = x - line->mean_x;
    line->weight += weight;
    line->mean_x += dx * weight / line->weight;
    line->mean_y += (y - line->mean_y) * weight / line->weight;
    line->sum_xx += weight * dx * (x - line->mean_x);
    line->sum_xy += weight * dx * (y - line->mean_y);
}

static bool has_slope(const struct candidate *candidate)
{
    return candidate->sloped && candidate->line.sum_xx > 0;
}

static double level_at(const struct candidate *candidate, size_t index)
{
    const struct line *line = &candidate->line;
    double slope = has_slope(candidate) ? line->sum_xy / line->sum_xx : 0;
    return line->mean_y + slope * ((double)index - line->mean_x);
}

/* The variance of level_at, as a multiple of one value's. */
static double leverage_at(const struct candidate *candidate, size_t index)
{
    const struct line *line = &candidate->line;
    double dx = (double)index - line->mean_x;
    return 1 / line->weight + (has_slope(candidate) ? dx * dx / line->sum_xx : 0);
}

static double error_at(const struct candidate *candidate, size_t index)
{
    return candidate->deviation * sqrt(leverage_at(candidate, index));
}

static double tail_cost(struct odd_tail tail)
{
    double share = fmin(tail.share, 0.4);
    double odds = share / (1 - share);
    return odds > 0 ? fmin(odd_cost, piece_cost * log(odds) / log(streak_chance)) : odd_cost;
}

/* `streak` counts the odd values just before this one. */
static double cost_if_odd(const struct search *search, double distance, size_t streak)
{
    bool below = distance < 0;
    double reach = below ? search->noise.below.reach : search->noise.above.reach;
    double usual = below ? search->cost_below : search->cost_above;
    return fabs(distance) <= reach && (double)streak * usual < piece_cost ? usual : odd_cost;
}

static void offer(const struct search *search, struct candidate *candidate, size_t index,
                  double value)
{
    double distance = value - level_at(candidate, index);
    double variance =
        candidate->deviation * candidate->deviation * (1 + leverage_at(candidate, index));
    bool sets_slope = candidate->sloped && !has_slope(candidate);
    double fitted = sets_slope ? 0 : distance * distance / variance + candidate->width_cost;
    double odd = cost_if_odd(search, distance, index - candidate->last - 1);
    candidate->cost += fitted < odd ? fitted : odd;
    if (fitted < odd) {
        line_add(&candidate->line, (double)index, value, 1);
        candidate->last = index;
    }
}

static void start(struct search *search, struct candidate candidate, size_t index, double value)
{
    candidate.first = candidate.last = index;
    candidate.deviation = fmax(candidate.deviation, search->noise.deviation);
    candidate.width_cost = 2 * log(candidate.deviation / search->noise.deviation);
    candidate.cost += candidate.width_cost;
    line_add(&candidate.line, (double)index, value, 1);
    search->candidates[search->count++] = candidate;
}

/* The first piece may start late, after values that are odd. */
static void start_openings(struct search *search, const double *values, size_t index)
{
    double skipped = 0;
    for (size_t i = 0; i < index; i++)
        skipped += cost_if_odd(search, values[i] - values[index], i);
    start(search, (struct candidate){.cost = skipped, .opens = true}, index, values[index]);
    start(search, (struct candidate){.cost = skipped + piece_cost, .opens = true, .sloped = true},
          index, values[index]);
}

static void start_sequels(struct search *search, const struct candidate *before,
                          const double *values, size_t index, size_t count)
{
    double value = values[index];
    double level = level_at(before, before->last);
    struct candidate flat = {.cost = before->cost + piece_cost};
    start(search, flat, index, value);

    struct candidate erratic = flat;
    for (size_t i = index; i < smaller(count, index + ERRATIC_SAMPLE); i++)
        erratic.deviation = fmax(erratic.deviation, erratic_share * fabs(values[i] - level));
    if (erratic.deviation > 2 * search->noise.deviation)
        start(search, erratic, index, value);

    struct candidate joined = {.cost = flat.cost, .sloped = true, .joined = true};
    line_add(&joined.line, (double)index - 1, level,
             pow(search->noise.deviation / error_at(before, before->last), 2));
    start(search, joined, index, value);

    start(search, (struct candidate){.cost = before->cost + jump_and_slope_cost, .sloped = true},
          index, value);
}

static void drop_dearest(struct search *search, size_t index)
{
    struct candidate *dearest = NULL;
    for (size_t i = 0; i < search->count; i++) {
        struct candidate *candidate = &search->candidates[i];
        if (candidate->first + YOUNG_AGE <= index && (!dearest || candidate->cost > dearest->cost))
            dearest = candidate;
    }
    search->count--;
    if (dearest)
        *dearest = search->candidates[search->count];
}

static struct candidate cheapest(const struct search *search)
{
    const struct candidate *best = search->candidates;
    for (size_t i = 1; i < search->count; i++)
        if (search->candidates[i].cost < best->cost)
            best = &search->candidates[i];
    return *best;
}

static struct piece piece_of(const struct candidate *candidate)
{
    return (struct piece){.first = candidate->first,
                          .last = candidate->last,
                          .sloped = has_slope(candidate),
                          .joined = candidate->joined,
                          .start = level_at(candidate, candidate->first),
                          .end = level_at(candidate, candidate->last),
                          .start_error = error_at(candidate, candidate->first),
                          .end_error = error_at(candidate, candidate->last),
                          .deviation = candidate->deviation};
}

struct piece *piecewise_fit(struct pool *pool, const double *values, size_t count,
                            struct piecewise_noise noise, size_t *piece_count)
{
    struct search search = {
        .noise = noise, .cost_below = tail_cost(noise.below), .cost_above = tail_cost(noise.above)};
    /* best[i] is the last piece of the best fit of the values up to i. */
    struct candidate *best = pool_alloc(pool, count, sizeof *best);
    for (size_t index = 0; index < count; index++) {
        for (size_t i = 0; i < search.count; i++)
            offer(&search, &search.candidates[i], index, values[index]);
        if (index < YOUNG_AGE / 2)
            start_openings(&search, values, index);
        if (index > 0)
            start_sequels(&search, &best[index - 1], values, index, count);
        best[index] = cheapest(&search);
        while (search.count > MOST_CANDIDATES)
            drop_dearest(&search, index);
    }
    *piece_count = 1;
    for (size_t end = count; !best[end - 1].opens; end = best[end - 1].first)
        ++*piece_count;
    struct piece *pieces = pool_alloc(pool, *piece_count, sizeof *pieces);
    for (size_t i = *piece_count, end = count; i-- > 0; end = best[end - 1].first)
        pieces[i] = piece_of(&best[end - 1]);
    return pieces;
}

double piece_level(const struct piece *piece, size_t index)
{
    if (index <= piece->first || index >= piece->last)
        return index <= piece->first ? piece->start : piece->end;
    return piece->start + (piece->end - piece->start) * (double)(index - piece->first) /
                              (double)(piece->last - piece->first);
}
