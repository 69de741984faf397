#include "harness/measure/tuning.h"

#include "harness/measure/samples.h"

#include <math.h>
#include <stdlib.h>

/* The best third, and at least this many, are sampled again for twice as long. */
enum { LEAST_FINALISTS = 4 };

/* A shape's first launch may also load its kernel. So one that is this far behind tries again. */
static const double suspicious_loss = 0.02;

struct candidate {
    size_t combination;
    double score; /* of its latest sample: higher is better */
};

static bool try_candidate(struct trial *trial, struct candidate *candidate)
{
    const struct sample_metric *metric = trial->job->probe->metrics[0];
    struct sample sample;
    job_choose_combination(trial->job, ROLE_TUNED, candidate->combination, trial->chosen);
    if (samples_take_one(trial, &sample)) {
        double sign = metric->metric.better == BETTER_LOWER ? -1 : 1;
        candidate->score = sign * metric->of(&sample);
    } else if (trial->outcome == POINT_CLIPPED) {
        trial->outcome = POINT_MEASURED;
        trial->reason = (struct failure){0};
    }
    return trial->outcome == POINT_MEASURED;
}

static int best_first(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->combination > b->combination) - (a->combination < b->combination);
}

static bool rank(struct trial *trial, struct candidate *candidates, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!try_candidate(trial, &candidates[i]))
            return false;
    qsort(candidates, count, sizeof *candidates, best_first);
    return true;
}

bool tuning_choose_best(struct trial *trial)
{
    size_t count = job_combination_count(trial->job, ROLE_TUNED);
    struct candidate *candidates = pool_alloc(&trial->pool, count, sizeof *candidates);
    for (size_t i = 0; i < count; i++)
        candidates[i] = (struct candidate){i, -INFINITY};
    if (!rank(trial, candidates, count))
        return false;
    double least_score = candidates[0].score - suspicious_loss * fabs(candidates[0].score);
    size_t close = 0;
    while (close < count && candidates[close].score >= least_score)
        close++;
    if (!rank(trial, candidates + close, count - close))
        return false;
    qsort(candidates, count, sizeof *candidates, best_first);

    size_t possible = 0;
    while (possible < count && candidates[possible].score > -INFINITY)
        possible++;
    size_t finalists = possible / 3 > LEAST_FINALISTS ? possible / 3 : LEAST_FINALISTS;
    trial->iterations *= 2;
    if (!rank(trial, candidates, smaller(finalists, possible)))
        return false;
    job_choose_combination(trial->job, ROLE_TUNED, candidates[0].combination, trial->chosen);
    return true;
}
