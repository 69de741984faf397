#include "bench/workloads/bank_pattern.h"
#include "reports/analysis/geometry.h"

static bool prepare(struct trial *trial)
{
    uint64_t bytes[WARP_LANES];
    for (size_t lane = 0; lane < WARP_LANES; lane++)
        bytes[lane] = lane % 2 * trial_value(trial, "distance");
    return bank_pattern_prepare(trial, 1, bytes);
}

static struct finding_value bank_count(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(geometry_banks(analysis_curve(analysis, at)).count);
}

static struct finding_value bank_width(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(geometry_banks(analysis_curve(analysis, at)).width);
}

const struct probe shared_banks_probe = {
    .name = "shared.banks",
    .version = 1,
    .summary = "Number and width of the shared memory banks",
    .method = "Even lanes read byte 0 and odd lanes the byte at a distance. The two collide only "
              "in different rows of one bank.",
    .reading = "The first spike starts at the length of a row of banks, and is one bank wide.",
    .parameters = {{"distance", "B", "bytes between the two addresses",
                    .title = "Distance between the addresses", .values = "1..272",
                    .quick = "1..144", .thorough = "1..544", .max = 65536}},
    .metrics = {&metric_request_cost},
    .findings = {{"shared.banks", "Shared memory banks", .tolerance = TOLERANCE_EXACT,
                  .derive = bank_count, .unit = "count", .better = BETTER_EQUAL,
                  .source = SOURCE_INFERRED},
                 {"shared.bank_width", "Shared memory bank width", .tolerance = TOLERANCE_EXACT,
                  .derive = bank_width, .unit = "B", .better = BETTER_EQUAL,
                  .source = SOURCE_INFERRED}},
    .sampling = {.sample_seconds = 8e-6, .precision = 0.02},
    .state_bytes = sizeof(struct shared_pattern),
    .prepare = prepare,
    .sample = bank_pattern_sample_cost,
};
