#include "bench/probes/probes.h"
#include "bench/workloads/global/pointer_chase.h"

PROBE_STATE(struct pointer_chase)

enum { MANY_LINES, ONE_HOME };

static bool prepare(struct trial *trial)
{
    struct pointer_chase *pointer_chase = state_of(trial);
    int sm = (int)trial_value(trial, "sm");
    if ((unsigned)sm >= trial->device->sm_count)
        return trial_clip(trial);
    /* Every SM walks the same nodes, so that only its place on the chip differs. */
    bool many = trial_value(trial, "target") == MANY_LINES;
    struct chain chain = {.nodes = many ? 129 : 3,
                          .stride_bytes = many ? 33 * CHASE_STRIDE_BYTES : sizeof(uint64_t),
                          .in_order = true};
    pointer_chase->iterations = many ? 4 : 1;
    /* The first sample, which is dropped, brings every node to this SM's side of L2. */
    return pointer_chase_build(trial, pointer_chase, many ? CHASE_PAST_L1 : CHASE_ATOMIC, sm, chain,
                               MEMORY_DEVICE);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return pointer_chase_sample(trial, state_of(trial), sample);
}

static struct finding_value slowest(const struct analysis *analysis, const char *at)
{
    struct curve curve = analysis_curve(analysis, at);
    if (curve.count == 0 || (double)curve.count < analysis_fact(analysis, "sm_count"))
        return finding_value_unknown("not every SM was measured");
    return finding_value_of(
        estimate_ratio(estimate_exact(curve_max(curve), curve.count), curve_median(curve)));
}

const struct probe global_sm_latency_probe = {
    .name = "global.sm_latency",
    .version = 2,
    .section = SECTION_GLOBAL,
    .order = 4120,
    .summary = "L2 latency of every SM",
    .method = "Each SM in turn chases loads through the same 129 lines in L2, and then atomics on "
              "one line. Loads are served by the SM's own partition, but an atomic must go to the "
              "line's home.",
    .reading = "The atomics fall into two bands on a split L2: the SMs on the line's side of the "
               "chip, and those across. The loads show each SM's distance from L2.",
    .figure = FIGURE_SCATTER,
    .parameters = {{"sm", "", "the SM's number", .title = "SM number", .values = "0..511",
                    .max = MAX_SMS - 1},
                   {"target", .help = "what is accessed",
                    .choices = CHOICES("many_lines", "one_home"), .quick = "many_lines"}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {{"sm.slowest", "Slowest SM's L2 latency, over the median",
                  .tolerance = TOLERANCE_LOOSE, .at = "target=many_lines", .derive = slowest,
                  .unit = "ratio", .better = BETTER_LOWER, .bound = BOUND_SLOWEST_SM}},
    .capabilities = CAPABILITY_SM_IDS | CAPABILITY_CACHE_OPERATORS,
    .sampling = {.precision = 0.01, .point_seconds = 1e-3},
    .prepare = prepare,
    .sample = sample,
};
