#include "bench/support/chasing.h"

/* A sample stays within one lap of even a small cache, so it meets only what the loads left. */
enum { ITERATIONS = 2 };

static bool prepare(struct trial *trial)
{
    struct chasing *chasing = trial->state;
    uint32_t other_bytes = (uint32_t)round_down(trial_value(trial, "traffic"), 4 * BLOCK_THREADS);
    double capacity;
    if (!trial_finding(trial, "texture.capacity", &capacity) ||
        !chasing_prepare_warm(trial, CHASE_TEXTURE, 0, (uint64_t)capacity / 2))
        return false;
    void *other = trial_memory(trial, MEMORY_DEVICE, other_bytes);
    if (!other)
        return false;
    launch_fill(other, other_bytes, data_random(trial->seed));
    chasing->iterations = ITERATIONS;
    /* One lap: a line that has had a hit is shielded from eviction by lines that have not. */
    chasing->chase.warming.count = chasing->chase.chain.nodes;
    chasing->chase.warming.other = other;
    chasing->chase.warming.other_bytes = other_bytes;
    return true;
}

static struct reading shares_l1(const struct analysis *analysis, const char *at)
{
    struct curve curve = analysis_curve(analysis, at);
    struct reading capacity = analysis_earlier(analysis, "texture.capacity");
    if (curve.count < 2 || curve.x[0] > capacity.estimate.value / 4 ||
        curve.x[curve.count - 1] < 2 * capacity.estimate.value)
        return reading_unknown(
            "the loads must range from a fraction of the texture cache to twice its size");
    return reading_of(estimate_exact(curve.y[curve.count - 1] > 1.5 * curve.y[0], curve.count));
}

const struct probe texture_sharing_probe = {
    .name = "texture.sharing",
    .version = 1,
    .summary = "Whether the texture cache is L1",
    .method = "A texture of half the measured capacity is warmed, the block reads other memory "
              "with ordinary loads, and the texture is chased.",
    .reading = "If ordinary loads can push the texture out, so that the curve rises, both use the "
               "same storage.",
    .parameters = {BYTES_PARAMETER("traffic", .help = "bytes of ordinary loads in between",
                                   .title = "Ordinary loads in between", .values = "4K..2M",
                                   .quick = "4K,2M", .min = 4 * BLOCK_THREADS, .max = 1024 * MIB)},
    .metrics = {&metric_latency},
    .headlines = {{"texture.shares_l1", "Texture cache is L1 (1 yes, 0 no)",
                   .tolerance = TOLERANCE_EXACT, .derive = shares_l1, .unit = "count",
                   .better = BETTER_EQUAL, .source = SOURCE_INFERRED}},
    .needs = &texture_latency_probe,
    .pace = {.precision = 0.04, .point_seconds = 2e-3},
    .state_bytes = sizeof(struct chasing),
    .prepare = prepare,
    .sample = chasing_sample,
};
