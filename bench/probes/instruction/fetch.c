#include "bench/probes/probes.h"
#include "bench/workloads/common/geometry_findings.h"
#include "kernels/instruction.h"

static bool sample(struct trial *trial, struct sample *sample)
{
    uint32_t bytes = trial_u32(trial, "code");
    if (!IS_AMONG(bytes / KIB, CODE_LOOP_KIB))
        return trial_skip(trial, "there are kernels for %s KiB", TEXT_OF(CODE_LOOP_KIB));
    struct grid grid = trial_grid(trial, 1, trial->device->warp_lanes);
    LAUNCH(trial, code_loop, grid, bytes / KIB, 1);
    sample->operations = (double)grid.iterations * bytes / CODE_INSTRUCTION_BYTES;
    return trial_collect(trial, grid,
                         grid.threads * grid_rounds(grid) * code_loop_adds(bytes / KIB), sample);
}

/* Fetching runs ahead of the loop's end, so a loop of just the cache's size is the first to miss.
 */
static struct finding_value first_to_miss(struct finding_value largest_hit)
{
    largest_hit.estimate.value = largest_hit.estimate.high;
    return largest_hit;
}

static struct finding_value capacity(const struct analysis *analysis, const char *at)
{
    return first_to_miss(derive_capacity(analysis, at));
}

static struct finding_value next_capacity(const struct analysis *analysis, const char *at)
{
    return first_to_miss(derive_next_capacity(analysis, at));
}

static void annotate(const struct analysis *analysis)
{
    analysis_mark(analysis, "cache", capacity(analysis, NULL).estimate.value, NAN);
    analysis_mark(analysis, "next level", next_capacity(analysis, NULL).estimate.value, NAN);
}

const struct probe instruction_fetch_probe = {
    .name = "instruction.fetch",
    .version = 3,
    .oldest_usable_version = 3,
    .section = SECTION_INSTRUCTIONS,
    .order = 7010,
    .leads = true,
    .summary = "Instruction caches: loop time against code size",
    .method = "One warp loops over straight code of independent multiply-adds, 16 bytes each. The "
              "cost is its cycles for one instruction. A capacity is the first size that misses, "
              "since fetching runs a little ahead of the loop.",
    .reading = "Each step is an instruction cache that the loop has outgrown.",
    .parameters = {BYTES_PARAMETER("code", .help = "bytes of code in the loop",
                                   .title = "Code in the loop",
                                   .values = "2K,4K,6K,8K,12K,14K,16K,20K,24K,30K,32K,40K,48K,62K,"
                                             "64K,80K,96K,126K,128K,160K,192K,256K,384K",
                                   .min = 2 * KIB, .max = 512 * KIB, .grain = 2 * KIB)},
    .metrics = {&metric_instruction_cost},
    .clock = PACED_BY_SM,
    .findings =
        {CAPACITY_FINDING(
             "instruction.capacity", "Instruction cache capacity",
             "A loop runs at full speed with less than {} of code, so keep unrolling below that.",
             .derive = capacity),
         CAPACITY_FINDING("instruction.next_capacity", "Instruction cache capacity, next level",
                          .derive = next_capacity)},
    .capabilities = CAPABILITY_KNOWN_MACHINE_CODE,
    .sampling = {.sample_seconds = 50e-6, .precision = 0.01, .point_seconds = 3e-3},
    .sample = sample,
    .annotate = annotate,
};
