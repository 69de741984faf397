#include "reports/analysis/failing_stretch.h"

#include "reports/analysis/change_points.h"
#include "reports/base/statistics.h"

#include <math.h>
#include <string.h>

/* The logarithm of the likelihood ratio from which two rates of failure count as different. */
static const double least_evidence = 6;
/* A loss stands out once noise is less likely than this to give both its failures and its size. */
static const double chance_of_noise = 1e-6;
/* Good runs at the end are a recovery once the stretch's own good runs make them this unlikely. */
static const double chance_of_good_streak = 0.01;

/* The fewest runs that start a loss, end one or show a level's noise. */
enum { LEAST_RUNS = 2 };

struct tally {
    size_t runs, failed;
};

static double log_likelihood(struct tally tally)
{
    double failed = (double)tally.failed;
    double runs = (double)tally.runs;
    if (tally.failed == 0 || tally.failed == tally.runs)
        return 0;
    return failed * log(failed / runs) + (runs - failed) * log(1 - failed / runs);
}

/* A division of the runs into the earlier ones and a stretch in which half or more fail. */
struct division {
    struct tally earlier, stretch;
    double evidence; /* that runs fail more often in the stretch; 0 if there is no such division */
};

static struct division clearest_division(const bool *fails, size_t count)
{
    struct tally all = {count, 0};
    for (size_t i = 0; i < count; i++)
        all.failed += fails[i];
    struct division best = {0};
    for (struct tally earlier = {0}; earlier.runs < count; earlier.runs++) {
        if (!fails[earlier.runs])
            continue;
        struct tally stretch = {count - earlier.runs, all.failed - earlier.failed};
        double evidence = log_likelihood(earlier) + log_likelihood(stretch) - log_likelihood(all);
        if (earlier.runs >= LEAST_RUNS && 2 * earlier.failed < earlier.runs &&
            2 * stretch.failed >= stretch.runs && evidence > best.evidence)
            best = (struct division){earlier, stretch, evidence};
        earlier.failed++;
    }
    return best;
}

static bool lasts_to_the_end(struct tally stretch, const bool *fails, size_t count)
{
    size_t streak = 0;
    while (!fails[count - 1 - streak])
        streak++;
    double good_share = 1 - (double)stretch.failed / (double)(stretch.runs - streak);
    return stretch.failed >= LEAST_RUNS + streak &&
           (streak < LEAST_RUNS || pow(good_share, (double)streak) > chance_of_good_streak);
}

/* From the tail of Student's distribution: the fewer runs show the noise, the more it takes. */
static double deviations_to_stand_out(struct division division)
{
    double freedom = (double)division.earlier.runs - 1;
    double chance = fmin(1, chance_of_noise * exp(division.evidence));
    return sqrt(freedom * (pow(chance, -2 / freedom) - 1));
}

struct failing_stretch failing_stretch_find(const double *values, const bool *fails, size_t count)
{
    struct division division = clearest_division(fails, count);
    bool clean_cut = division.earlier.failed == 0 && division.stretch.failed >= LEAST_RUNS &&
                     division.stretch.failed == division.stretch.runs;
    struct failing_stretch stretch = {.suspected = division.evidence > 0 &&
                                                   lasts_to_the_end(division.stretch, fails, count),
                                      .first = division.earlier.runs};
    if (!stretch.suspected || !(clean_cut || division.evidence > least_evidence))
        return stretch;

    struct pool scratch = {0};
    double *chosen = pool_alloc(&scratch, count, sizeof *chosen);
    stretch.before =
        statistics_median(memcpy(chosen, values, stretch.first * sizeof *values), stretch.first);
    size_t failed = 0;
    for (size_t i = stretch.first; i < count; i++)
        if (fails[i])
            chosen[failed++] = values[i];
    stretch.after = statistics_median(chosen, failed);
    pool_free(&scratch);
    double noise = fabs(stretch.before) * change_points_noise(values, stretch.first);
    stretch.found =
        fabs(stretch.after - stretch.before) > deviations_to_stand_out(division) * noise;
    return stretch;
}
