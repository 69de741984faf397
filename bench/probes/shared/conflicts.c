#include "bench/workloads/bank_pattern.h"

static struct finding_value worst_conflict(const struct analysis *analysis, const char *at)
{
    struct curve curve = analysis_curve(analysis, "width=4");
    size_t worst = 0;
    for (size_t i = 0; i < curve.count; i++)
        worst = curve.y[i] > curve.y[worst] ? i : worst;
    const char *selector =
        pool_printf(analysis->pool, "width=4 stride=%.0f", curve.count ? curve.x[worst] : 1);
    return finding_value_ratio(analysis_point(analysis, selector), analysis_point(analysis, at));
}

const struct probe shared_conflicts_probe = {
    .name = "shared.conflicts",
    .version = 1,
    .summary = "Bank conflicts by stride and width",
    .method = "A full block repeats one load, with lane i on element i times the stride. The cost "
              "is the SM's cycles for one request of a warp, at saturation.",
    .reading = "Each cell is the cycles that one request occupies the banks. Odd strides are as "
               "cheap as stride 1, and every factor of two doubles the cost.",
    .figure = FIGURE_MAP,
    .parameters = {{"stride", "elements", "elements from one lane to the next",
                    .values = "0..33,64", .quick = "0..4,6,8,16,24,32,33,64", .max = 1024},
                   WIDTH_PARAMETER(.values = "4,8,16", .min = 4)},
    .metrics = {&metric_request_cost},
    .findings = {{"shared.worst_conflict", "Worst bank conflict, slowdown",
                  "The worst stride makes a 4-byte shared load {} as slow as stride 1.",
                  TOLERANCE_ON_CHIP, "width=4 stride=1", .derive = worst_conflict, .unit = "ratio",
                  .better = BETTER_LOWER}},
    .sampling = {.sample_seconds = 30e-6},
    .state_bytes = sizeof(struct shared_pattern),
    .prepare = bank_pattern_prepare_by_stride,
    .sample = bank_pattern_sample_cost,
};
