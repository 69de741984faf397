#include "bench/workloads/fma_operands.h"
#include "bench/workloads/local_array.h"

PROBE_STATE(struct fma_operands)

#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT_OF(...) TEXT_OF(__VA_ARGS__)
#define LIVE_VALUES EXPANDED_TEXT_OF(SPILL_LIVE_VALUES)

static bool prepare(struct trial *trial)
{
    struct kernel_resources resources = {0};
    LAUNCH(trial, spill_resources, trial_u32(trial, "live"), &resources);
    if (resources.registers == 0)
        return trial_skip(trial, "there are kernels for %s live values", LIVE_VALUES);
    note_resources(trial, resources);
    return fma_operands_prepare(trial, state_of(trial));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct fma_operands *operands = state_of(trial);
    struct grid grid = full_grid(trial);
    LAUNCH(trial, spill, grid, trial_u32(trial, "live"), operands->values);
    return fma_operands_collect(trial, grid, trial_u32(trial, "live"), sample);
}

const struct probe local_spill_probe = {
    .name = "local.spill",
    .version = 1,
    .section = SECTION_LOCAL,
    .order = 3030,
    .summary = "The spill cliff",
    .method = "A loop updates a number of live values with one multiply-add each, in blocks of "
              "1024 threads, which caps a thread at 64 registers. The cost is an SM's cycles for "
              "one update of a warp. Each point records its kernel's registers and local bytes.",
    .reading = "The curve is flat while the values fit in registers. Beyond the cap, each spilled "
               "value costs a load and a store in every round.",
    .parameters = {{"live", "values", "live values in a thread", .title = "Live values per thread",
                    .values = LIVE_VALUES, .quick = "48,64,96", .min = 1, .max = 1024}},
    .metrics = {&metric_instruction_cost},
    .clock = PACED_BY_SM,
    .findings =
        {{"local.spill_slowdown", "Spilling, slowdown at 96 live values",
          "With 96 live values and 64 registers, each update takes {} as long as with no spills.",
          TOLERANCE_LOOSE, "live=96", "live=48", .better = BETTER_LOWER}},
    .sampling = {.sample_seconds = 150e-6, .precision = 0.01},
    .prepare = prepare,
    .sample = sample,
};
