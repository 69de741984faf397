#include "bench/probes/probes.h"
#include "bench/workloads/global/pointer_chase.h"

PROBE_STATE(struct pointer_chase)

/* A sample stays within one lap of even a small cache, so it meets only what the loads left. */
enum { ITERATIONS = 2 };

static bool prepare(struct trial *trial)
{
    struct pointer_chase *pointer_chase = state_of(trial);
    /* The block loads a word in each thread at a time. */
    uint32_t other_bytes =
        (uint32_t)round_down(trial_value(trial, "traffic"), 4 * trial->device->block_threads);
    double capacity;
    if (!trial_finding(trial, "texture.capacity", &capacity) ||
        !pointer_chase_prepare_warm(trial, pointer_chase, CHASE_TEXTURE, 0, (uint64_t)capacity / 2))
        return false;
    struct buffer other = trial_memory(trial, MEMORY_DEVICE, other_bytes);
    if (!buffer_exists(other))
        return false;
    LAUNCH(trial, fill, other, other_bytes, data_random(trial->seed));
    pointer_chase->iterations = ITERATIONS;
    /* The warming takes one lap, since a line that has had a hit is shielded from eviction by lines
     * that have not. */
    pointer_chase->chase.warming.count = pointer_chase->chase.chain.nodes;
    pointer_chase->chase.other = other;
    pointer_chase->chase.other_bytes = other_bytes;
    return true;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return pointer_chase_sample(trial, state_of(trial), sample);
}

static struct finding_value shares_l1(const struct analysis *analysis, const char *at)
{
    struct curve curve = analysis_curve(analysis, at);
    struct finding_value capacity = analysis_earlier(analysis, "texture.capacity");
    if (curve.count < 2 || curve.x[0] > capacity.estimate.value / 4 ||
        curve.x[curve.count - 1] < 2 * capacity.estimate.value)
        return finding_value_unknown(
            "the loads must range from a fraction of the texture cache to twice its size");
    return finding_value_of(
        estimate_exact(curve.y[curve.count - 1] > 1.5 * curve.y[0], curve.count));
}

const struct probe texture_sharing_probe = {
    .name = "texture.sharing",
    .version = 1,
    .section = SECTION_TEXTURE,
    .order = 6020,
    .summary = "Whether the texture cache is L1",
    .method = "A texture of half the measured capacity is warmed, the block reads other memory "
              "with ordinary loads, and the texture is chased.",
    .reading = "If ordinary loads can push the texture out, so that the curve rises, both use the "
               "same storage.",
    .parameters = {BYTES_PARAMETER("traffic", .help = "bytes of ordinary loads in between",
                                   .title = "Ordinary loads in between", .values = "4K..2M",
                                   .quick = "4K,2M", .min = 4 * KIB, .max = 1024 * MIB)},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"texture.shares_l1", "Texture cache is L1 (1 yes, 0 no)",
                  .tolerance = TOLERANCE_EXACT, .derive = shares_l1, .unit = "count",
                  .better = BETTER_EQUAL, .source = SOURCE_INFERRED}},
    .needs = &texture_latency_probe,
    .capabilities = CAPABILITY_IMAGES | CAPABILITY_CYCLE_COUNTER,
    .sampling = {.precision = 0.04, .point_seconds = 2e-3},
    .prepare = prepare,
    .sample = sample,
};
