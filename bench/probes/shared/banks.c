#include "bench/probes/probes.h"
#include "bench/workloads/shared/bank_pattern.h"
#include "bench/workloads/shared/bank_sweep.h"
#include "reports/analysis/bank_geometry.h"
#include "reports/result/known_levels.h"

PROBE_STATE(struct shared_pattern)

static bool prepare(struct trial *trial)
{
    uint64_t bytes[MAX_WARP_LANES];
    for (size_t lane = 0; lane < MAX_WARP_LANES; lane++)
        bytes[lane] = bank_sweep_byte(lane, trial_value(trial, "distance"));
    return bank_pattern_prepare(trial, state_of(trial), 1, bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return bank_pattern_sample_loads(trial, state_of(trial), 1, sample);
}

static struct finding_value bank_count(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(bank_geometry_find(analysis_curve(analysis, at)).count);
}

static struct finding_value bank_width(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(bank_geometry_find(analysis_curve(analysis, at)).width);
}

const struct probe shared_banks_probe = {
    .name = "shared.banks",
    .version = 2,
    .section = SECTION_SHARED,
    .order = 2070,
    .summary = "Number and width of the shared memory banks",
    .method = "Even lanes read four bytes 1 KiB apart, which is a four-way conflict in one bank. "
              "Odd lanes read four more, shifted by a distance. The conflict is eight-way when "
              "the shift lands in the same bank.",
    .reading = "The cost is doubled while the distance stays within the first bank, which gives "
               "its width. It doubles again after each whole row of banks.",
    .clock = PACED_BY_SM,
    .parameters = {{"distance", "B", "bytes by which the odd lanes are shifted",
                    .title = "Shift of the odd lanes", .values = BANK_DISTANCES_DEFAULT,
                    .quick = BANK_DISTANCES_QUICK, .thorough = BANK_DISTANCES_THOROUGH,
                    .cpu = BANK_DISTANCES_QUICK, .max = 65536}},
    .metrics = {&metric_request_cost},
    .findings = {{"shared.banks", "Shared memory banks", .tolerance = TOLERANCE_EXACT,
                  .derive = bank_count, .unit = "count", .better = BETTER_EQUAL,
                  .source = SOURCE_INFERRED, .level = IN_SHARED},
                 {"shared.bank_width", "Shared memory bank width", .tolerance = TOLERANCE_EXACT,
                  .derive = bank_width, .unit = "B", .better = BETTER_EQUAL,
                  .source = SOURCE_INFERRED, .level = IN_SHARED}},
    .sampling = {.sample_seconds = 8e-6, .precision = 0.02, .point_seconds = 2e-3},
    .prepare = prepare,
    .sample = sample,
};
