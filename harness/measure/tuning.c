#include "harness/measure/tuning.h"

#include "harness/measure/samples.h"

#include <math.h>
#include <stdlib.h>

/* The best third of the contenders, and at least this many, are sampled again for twice as long. */
enum { LEAST_FINALISTS = 4 };

/* A shape's first launch may also load its kernel. So one that is this far behind tries again. */
static const double suspicious_loss = 0.02;
/* A shape that is still this far behind is dropped. */
static const double hopeless_loss = 0.05;

struct candidate {
    size_t combination;
    double score; /* higher is better; a disturbed sample lowers it only a little */
};

static double less_by(double loss, double score)
{
    return score - loss * fabs(score);
}

static bool try_candidate(struct trial *trial, struct candidate *candidate)
{
    const struct sample_metric *metric = trial->job->probe->metrics[0];
    struct sample sample;
    job_choose_combination(trial->job, ROLE_TUNED, candidate->combination, trial->chosen);
    if (samples_take_one(trial, &sample)) {
        double sign = metric->metric.better == BETTER_LOWER ? -1 : 1;
        candidate->score =
            fmax(sign * metric->of(&sample), less_by(suspicious_loss, candidate->score));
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

static size_t count_within(double loss, const struct candidate *ranked, size_t count)
{
    size_t within = 0;
    while (within < count && ranked[within].score >= less_by(loss, ranked[0].score))
        within++;
    return within;
}

bool tuning_choose_best(struct trial *trial)
{
    size_t count = job_combination_count(trial->job, ROLE_TUNED);
    struct candidate *candidates = pool_alloc(&trial->pool, count, sizeof *candidates);
    for (size_t i = 0; i < count; i++)
        candidates[i] = (struct candidate){i, -INFINITY};
    if (!rank(trial, candidates, count))
        return false;
    size_t close = count_within(suspicious_loss, candidates, count);
    if (!rank(trial, candidates + close, count - close))
        return false;
    qsort(candidates, count, sizeof *candidates, best_first);

    size_t contenders = count_within(hopeless_loss, candidates, count);
    size_t finalists =
        smaller(contenders / 3 > LEAST_FINALISTS ? contenders / 3 : LEAST_FINALISTS, contenders);
    trial->iterations *= 2;
    if (finalists > 1 && !rank(trial, candidates, finalists))
        return false;
    job_choose_combination(trial->job, ROLE_TUNED, candidates[0].combination, trial->chosen);
    return true;
}
