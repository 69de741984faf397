#include "reports/roofline/ranking.h"

#include "reports/base/nearest.h"
#include "reports/base/units.h"

#include <stdlib.h>

const char *const bound_titles[] = {"DRAM", "L2",   "L1/shared", "tensor",
                                    "FP32", "FP64", "launch",    NULL};
const char *const bound_names[] = {"dram", "l2", "l1", "tensor", "fp32", "fp64", "launch", NULL};

/* Below this share, most of a kernel's time has another cause than any roof. */
static const double NEAR_SHARE = 0.5;
/* From here on, a part whose time is not known could hardly be nearer to its roof. */
static const double SURE_SHARE = 0.8;
/* A second part is named if it needs this share of the first one's time. */
static const double ALMOST_AS_LONG = 0.9;

const char *ranking_verdict(const struct ranked_kernel *ranked)
{
    static const char *const verdicts[] = {[STANDING_FAR] = "far from all",
                                           [STANDING_ABOVE] = "above roof",
                                           [STANDING_UNKNOWN] = "not known"};
    return text_or(verdicts[ranked->standing], bound_titles[ranked->bound]);
}

static void add_hints(struct ranked_kernel *ranked, struct pool *pool)
{
    const double *seconds = ranked->demand.seconds;
    enum bound bound = ranked->bound;
    for (enum bound part = 0; bound < BOUND_BY_LAUNCH && part < BOUND_BY_LAUNCH; part++)
        if (part != bound && seconds[part] > ALMOST_AS_LONG * seconds[bound])
            text_list_add(&ranked->notes, pool, "It is almost as near to the %s roof.",
                          bound_titles[part]);
    /* A cache's roof holds for the traffic that the kernel makes, which other code may avoid. */
    if (bound == BOUND_BY_L2 || bound == BOUND_BY_L1) {
        double rest = fmax(fmax(seconds[BOUND_BY_DRAM], seconds[BOUND_BY_TENSOR]),
                           fmax(seconds[BOUND_BY_FP32], seconds[BOUND_BY_FP64]));
        if (!ranked->is_partial && rest > 0 && rest < seconds[bound] / 2)
            text_list_add(&ranked->notes, pool, "DRAM and arithmetic alone would take %s.",
                          units_format(rest + seconds[BOUND_BY_LAUNCH], "s").text);
    }
    double issue = ranked->kernel->counts[COUNT_ISSUE_BUSY];
    if (bound != BOUND_BY_FP32 && issue > fmax(ranked->share, NEAR_SHARE))
        text_list_add(&ranked->notes, pool, "Its SMs issue instructions in %.0f%% of all slots.",
                      100 * issue);
}

static void add_notes(struct ranked_kernel *ranked, struct pool *pool)
{
    static const char *const standings[] = {
        [STANDING_FAR] = "Far from every roof, so no level is to blame.",
        [STANDING_ABOVE] = "Above 105% of its roof: either that roof or the input is wrong.",
        [STANDING_UNKNOWN] = "Not every roof can be checked, so its share may be higher."};
    const struct demand *demand = &ranked->demand;
    if (standings[ranked->standing])
        text_list_add(&ranked->notes, pool, "%s", standings[ranked->standing]);
    if (ranked->standing == STANDING_ABOVE)
        text_list_add(&ranked->notes, pool, "That is the %s roof.", bound_titles[ranked->bound]);
    for (enum bound part = 0; part < BOUND_BY_LAUNCH; part++)
        if (demand->remarks[part] &&
            (part == demand_greatest(demand) || isnan(demand->seconds[part])))
            text_list_add(&ranked->notes, pool, "%s", demand->remarks[part]);
    if (demand->has_fp16_work)
        text_list_add(&ranked->notes, pool, "No roof is measured for FP16 off the tensor cores.");
    if (ranked->standing != STANDING_ABOVE)
        add_hints(ranked, pool);
}

static struct ranked_kernel rank(const struct kernel *kernel, struct demand demand,
                                 struct pool *pool)
{
    struct ranked_kernel ranked = {kernel, demand, .seconds = kernel->counts[COUNT_SECONDS],
                                   .is_partial = demand.has_fp16_work};
    for (enum bound part = 0; part < BOUND_BY_LAUNCH; part++)
        ranked.is_partial |= isnan(demand.seconds[part]);
    double work = demand_greatest_seconds(&demand);
    ranked.least_seconds = demand.seconds[BOUND_BY_LAUNCH] + work;
    ranked.share = ranked.least_seconds / ranked.seconds;
    ranked.gain_seconds = fmax(0, ranked.seconds - ranked.least_seconds) * (double)kernel->launches;
    ranked.standing = ranked.share > MOST_SHARE                        ? STANDING_ABOVE
                      : ranked.is_partial && ranked.share < SURE_SHARE ? STANDING_UNKNOWN
                      : ranked.share < NEAR_SHARE                      ? STANDING_FAR
                                                                       : STANDING_BOUND;
    ranked.bound = ranked.standing == STANDING_FAR || ranked.standing == STANDING_UNKNOWN
                       ? BOUND_BY_NOTHING
                   : work < demand.seconds[BOUND_BY_LAUNCH] ? BOUND_BY_LAUNCH
                                                            : demand_greatest(&demand);
    add_notes(&ranked, pool);
    return ranked;
}

static int by_gain(const void *one, const void *other)
{
    const struct ranked_kernel *a = one, *b = other;
    int unknown = (a->standing == STANDING_UNKNOWN) - (b->standing == STANDING_UNKNOWN);
    int gain = (a->gain_seconds < b->gain_seconds) - (a->gain_seconds > b->gain_seconds);
    return unknown ? unknown : gain ? gain : a->kernel->id < b->kernel->id ? -1 : 1;
}

bool ranking_of(const struct profile *profile, const struct card *card, struct pool *pool,
                struct ranking *ranking, struct failure *failure)
{
    size_t count = profile->kernel_count;
    *ranking = (struct ranking){card, pool_alloc(pool, count, sizeof *ranking->kernels), count};
    ranking->may_lack_kernels = profile->ncu_error != NULL;
    bool any_is_known = false;
    for (size_t i = 0; i < count; i++) {
        const struct kernel *kernel = &profile->kernels[i];
        struct demand demand = demand_of(kernel, profile->is_table, card, pool);
        ranking->kernels[i] = rank(kernel, demand, pool);
        any_is_known |= demand_greatest(&demand) != BOUND_BY_NOTHING;
        for (enum bound part = 0; part < BOUND_BY_LAUNCH; part++)
            if (demand.lacked[part])
                nearest_list_once(&ranking->lacked, demand.lacked[part], pool);
    }
    qsort(ranking->kernels, count, sizeof *ranking->kernels, by_gain);
    return any_is_known ||
           FAIL(failure,
                "it counts neither bytes, such as dram__bytes_read.sum, nor operations; "
                "record them with: %s",
                counters_command);
}

enum gate_outcome ranking_gate_kernel(const struct ranked_kernel *ranked, double min_share)
{
    if (ranked->standing == STANDING_ABOVE)
        return GATE_UNDECIDED;
    if (ranked->share >= min_share)
        return GATE_PASSED;
    return ranked->is_partial ? GATE_UNDECIDED : GATE_FAILED;
}

void ranking_gate(struct ranking *ranking, double min_share)
{
    ranking->min_share = min_share;
    ranking->outcome = ranking->may_lack_kernels ? GATE_UNDECIDED : GATE_PASSED;
    for (size_t i = 0; i < ranking->count; i++) {
        enum gate_outcome outcome = ranking_gate_kernel(&ranking->kernels[i], min_share);
        ranking->outcome = outcome > ranking->outcome ? outcome : ranking->outcome;
    }
}
