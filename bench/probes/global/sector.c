#include "bench/probes/probes.h"
#include "bench/workloads/common/geometry_findings.h"
#include "bench/workloads/global/pointer_chase.h"

PROBE_STATE(struct pointer_chase)

enum { L1_LOAD, L2_LOAD, L2_STORE };

/* A sample has so few nodes that any L1 holds them. The chain has enough to give every sample new
 * nodes. */
enum { ITERATIONS = 4, NODES = 1 << 14, CELL_BYTES = 512 };

static bool prepare(struct trial *trial)
{
    struct pointer_chase *pointer_chase = state_of(trial);
    uint64_t touch = trial_value(trial, "touch");
    if (touch != L1_LOAD && !trial_needs(trial, CAPABILITY_CACHE_OPERATORS))
        return false;
    uint32_t span = trial_u32(trial, "span");
    struct chain chain = chain_over(trial, (uint64_t)NODES * CELL_BYTES, CELL_BYTES);
    chain.offset_bytes = touch == L2_STORE ? 0 : span;
    if (!pointer_chase_build(trial, pointer_chase, touch == L1_LOAD ? CHASE_CACHED : CHASE_PAST_L1,
                             0, chain, MEMORY_DEVICE))
        return false;
    pointer_chase->iterations = ITERATIONS;
    pointer_chase->chase.warming =
        (struct chase_warming){.count = (ITERATIONS + 1) * CHASE_ROUND_HOPS,
                               .lanes = trial->device->block_threads,
                               .back_bytes = chain.offset_bytes,
                               .store_bytes = touch == L2_STORE ? span : 0};
    return pointer_chase_evict(trial);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return pointer_chase_sample(trial, state_of(trial), sample);
}

static void annotate(const struct analysis *analysis)
{
    mark_granule(analysis, "touch=l1_load", "L1 sector", derive_sector);
    mark_granule(analysis, "touch=l2_load", "L2 fetch", derive_sector);
    mark_granule(analysis, "touch=l2_store", "L2 sector", derive_sector);
}

const struct probe global_sector_probe = {
    .name = "global.sector",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4090,
    .summary = "Sector size of L1 and L2",
    .method = "Nodes that no cache holds are touched once and then chased. After a load that lies "
              "a span before it, a node hits only if the same fetch brought it in. After a store "
              "of a span's bytes, it hits in L2 only if a whole sector was written, since a part "
              "must be completed from DRAM.",
    .reading = "A load curve first rises at the size that a miss fetches. The store curve drops at "
               "the size of an L2 sector.",
    .y_axis = Y_AXIS_TIGHT,
    .parameters = {BYTES_PARAMETER(
                       "span", .help = "bytes from the touched word to the node, or bytes stored",
                       .values = "8..256", .quick = "8..128", .min = 8, .max = CELL_BYTES / 2,
                       .power_of_two = true),
                   {"touch", .help = "what brings the node in",
                    .choices = CHOICES("l1_load", "l2_load", "l2_store")}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {GRANULE_FINDING("l1.sector", "L1 sector",
                                 "A load moves at least {} from L2, however little of it is used.",
                                 .at = "touch=l1_load", .derive = derive_sector),
                 GRANULE_FINDING("l2.sector", "L2 sector", .at = "touch=l2_store",
                                 .derive = derive_sector),
                 GRANULE_FINDING("l2.fetch", "L2 fetch from DRAM", .at = "touch=l2_load",
                                 .derive = derive_sector)},
    .not_on_cpu = {"a CPU's prefetchers hide how much a miss fetches"},
    .sampling = {.precision = 0.05, .point_seconds = 2e-3},
    .prepare = prepare,
    .sample = sample,
    .annotate = annotate,
};
