#include "harness/measure/cache_survey.h"

#include "harness/measure/interrupt.h"
#include "kernels/chase.h"
#include "reports/analysis/hierarchy.h"

#define MIB ((size_t)1 << 20)

enum { STRIDE_BYTES = 128, LEAST_BYTES = 4096, MAX_POINTS = 96, SAMPLES = 3, ROUNDS = 16 };

/* The largest cache so far is 256 MiB, and a curve needs room to settle after it. */
static const size_t largest_known_cache_bytes = 256 * MIB;
static const size_t most_bytes = 2048 * MIB;

enum warming { WARM_ONCE, WARM_EVERY_LAUNCH };

/* Seconds for each hop round a warm chain of `bytes`, or NaN after a failure. */
static double latency_at(struct session *session, struct buffer memory, size_t bytes,
                         enum warming warming, struct failure *failure)
{
    struct gpu *gpu = session->gpu;
    const struct device *device = &session->device;
    uint32_t nodes = (uint32_t)(bytes / STRIDE_BYTES);
    uint32_t warmed =
        (uint32_t)smaller(2 * (size_t)nodes, 2 * largest_known_cache_bytes / STRIDE_BYTES);
    struct chase chase = {
        .base = memory,
        .chain = {.nodes = nodes, .stride_bytes = STRIDE_BYTES, .key = hash32(nodes)},
        .warms_every_launch = warming == WARM_EVERY_LAUNCH,
        .warming = {.first = nodes - warmed % nodes,
                    .count = warmed,
                    .lanes = (uint32_t)smaller(nodes / 64 + 1, device->block_threads)}};
    ((chain_build_launcher *)backend_find_launcher(gpu->backend, "chain_build"))(gpu, &chase);
    /* A short chain is fast, so it needs more rounds to stand clear of the launch. */
    struct grid grid = {1, device->block_threads, bytes < MIB ? 8 * ROUNDS : ROUNDS,
                        device->warp_lanes};
    /* The rounds must also stand clear of a warming that is in the same launch. */
    while (chase.warms_every_launch &&
           grid.iterations * CHASE_ROUND_HOPS < warmed / chase.warming.lanes)
        grid.iterations *= 2;
    double seconds[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        ((chase_launcher *)backend_find_launcher(gpu->backend, "chase"))(gpu, grid, &chase);
        chase.start = (chase.start + grid_rounds(grid) * CHASE_ROUND_HOPS) % nodes;
        chase.warming.count = chase.warms_every_launch ? warmed : 0;
        struct sample sample = {0};
        uint32_t end = 0;
        if (!gpu->backend->collect(gpu, grid, &sample, &end, failure))
            return NAN;
        if (end != (uint32_t)chain_offset(&chase.chain, chase.start)) {
            failure_set(failure, "verification failed: a chase ended at the wrong node");
            return NAN;
        }
        seconds[i] = sample.seconds / (grid.iterations * CHASE_ROUND_HOPS);
    }
    return statistics_median(seconds, SAMPLES);
}

/* Some GPUs empty caches between launches, which shows in a chain that is faster for being warmed
 * in the launch that chases it. The first size is beyond any L1, which always starts empty. */
static bool find_emptied_caches(struct session *session, struct buffer memory, size_t room,
                                struct failure *failure)
{
    for (size_t bytes = MIB; bytes <= smaller(room, largest_known_cache_bytes); bytes *= 2) {
        double once = latency_at(session, memory, bytes, WARM_ONCE, failure);
        if (!(latency_at(session, memory, bytes, WARM_EVERY_LAUNCH, failure) < 0.8 * once))
            break;
        /* A cache keeps a part of a chain that is several times its size. */
        session->device.emptied_cache_bytes = 8 * bytes;
    }
    return !failure_is_set(failure);
}

static size_t bytes_or(struct inference capacity, size_t if_unknown)
{
    return capacity.estimate.value > 0 ? (size_t)capacity.estimate.value : if_unknown;
}

/* Where the curve's levels cannot be told apart: the end of all that is clearly faster than the
 * largest chain. */
static size_t end_of_fast_sizes(struct curve curve)
{
    size_t i = curve.count - 1;
    while (i > 0 && curve.y[i - 1] > 0.85 * curve.y[curve.count - 1])
        i--;
    return smaller((size_t)curve.x[i], largest_known_cache_bytes);
}

void cache_survey_read(struct curve curve, struct device *device, struct pool *pool)
{
    struct hierarchy hierarchy = hierarchy_find(curve, true, pool);
    size_t last = bytes_or(hierarchy.caches[1].capacity, end_of_fast_sizes(curve));
    device->l1_bytes = bytes_or(hierarchy.caches[0].capacity, 0);
    device->l2_bytes = last;
    device->l3_bytes = bytes_or(hierarchy.caches[2].capacity, 0);
    for (size_t i = 2; i < HIERARCHY_MAX_CACHES; i++)
        last = bytes_or(hierarchy.caches[i].capacity, last);
    /* With little memory to look through, a cache may lie beyond it. */
    size_t seen_bytes = (size_t)curve.x[curve.count - 1];
    bool saw_enough =
        seen_bytes >= smaller(3 * largest_known_cache_bytes, device->memory_bytes / 8);
    device->last_cache_bytes = saw_enough ? last : seen_bytes;
}

bool cache_survey(struct session *session, struct failure *failure)
{
    size_t room = smaller(arena_room(&session->arena, MEMORY_DEVICE), most_bytes);
    struct buffer memory = arena_take(&session->arena, MEMORY_DEVICE, room);
    if (!buffer_exists(memory) || room < LEAST_BYTES)
        return FAIL(failure, "the device has no memory to spare");
    if (!find_emptied_caches(session, memory, room, failure))
        return false;
    double x[MAX_POINTS];
    double y[MAX_POINTS];
    size_t first = MAX_POINTS;
    /* The sweep goes from large to small, so that an idle GPU has raised its clocks before the
     * short chains. */
    for (size_t bytes = room; bytes >= LEAST_BYTES && !interrupt_signal();) {
        x[--first] = (double)bytes;
        bool may_be_lost = bytes <= 2 * MIB || bytes <= session->device.emptied_cache_bytes;
        y[first] = latency_at(session, memory, bytes, may_be_lost ? WARM_EVERY_LAUNCH : WARM_ONCE,
                              failure);
        if (isnan(y[first]))
            return false;
        bytes = (size_t)((double)bytes / (bytes > 3 * largest_known_cache_bytes ? 1.41 : 1.19));
    }
    arena_reset(&session->arena);
    if (interrupt_signal())
        return FAIL(failure, "interrupted");
    cache_survey_read((struct curve){.x = x + first, .y = y + first, .count = MAX_POINTS - first},
                      &session->device, session->pool);
    /* An L2 too small for that search, such as the second cache of RDNA, may be emptied too. */
    if (session->device.l2_bytes < MIB && session->device.emptied_cache_bytes == 0)
        session->device.emptied_cache_bytes = 2 * MIB;
    return true;
}
