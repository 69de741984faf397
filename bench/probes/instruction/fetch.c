#include "bench/workloads/geometry_findings.h"
#include "kernels/instruction.h"

static bool sample(struct trial *trial, struct sample *sample)
{
    uint64_t segments = trial_value(trial, "code") / CODE_SEGMENT_BYTES;
    struct grid grid = trial_grid(trial, 1, trial->device->warp_lanes);
    LAUNCH(trial, code_loop, grid, (uint32_t)segments, 1);
    sample->operations = (double)grid.iterations * (double)segments * (CODE_SEGMENT_ADDS + 2);
    return trial_collect(trial, grid,
                         grid.threads * grid_rounds(grid) * (uint32_t)segments * CODE_SEGMENT_ADDS,
                         sample);
}

const struct probe instruction_fetch_probe = {
    .name = "instruction.fetch",
    .version = 2,
    .section = SECTION_INSTRUCTIONS,
    .order = 7010,
    .leads = true,
    .summary = "Instruction caches: loop time against code size",
    .method = "One warp loops over straight code of independent multiply-adds, 16 bytes each. The "
              "cost is its cycles for one instruction.",
    .reading = "Each step is an instruction cache that the loop has outgrown.",
    .parameters = {BYTES_PARAMETER(
        "code", .help = "bytes of code in the loop", .title = "Code in the loop",
        .values = "2K,4K..512K:2", .quick = "2K..512K", .thorough = "2K..8K:1,8K..512K:4",
        .min = CODE_SEGMENT_BYTES, .max = CODE_MAX_SEGMENTS * CODE_SEGMENT_BYTES,
        .grain = CODE_SEGMENT_BYTES)},
    .metrics = {&metric_instruction_cost},
    .clock = PACED_BY_SM,
    .findings = {CAPACITY_FINDING(
                     "instruction.capacity", "Instruction cache capacity",
                     "A loop runs at full speed up to {} of code, so unroll no further than that.",
                     .derive = derive_capacity),
                 CAPACITY_FINDING("instruction.next_capacity",
                                  "Instruction cache capacity, next level",
                                  .derive = derive_next_capacity)},
    .refine = BISECT_STEPS,
    .capabilities = CAPABILITY_KNOWN_MACHINE_CODE,
    .sampling = {.sample_seconds = 50e-6, .precision = 0.01, .point_seconds = 3e-3},
    .sample = sample,
    .annotate = annotate_edges,
};
