#include "bench/workloads/global/cache_traffic.h"

#include "bench/workloads/common/on_cpu.h"
#include "reports/analysis/hierarchy.h"

#include <string.h>

/* A GPU's survey is coarse, so the full latency curve overrules it on whether there is a third or
 * fourth cache. A sweep of the user's own sizes may end before that cache. */
static bool is_ruled_out(const struct trial *trial, const char *latency_id)
{
    const struct probe_result *curve = result_probe(&trial->session->result, "global.latency");
    return !on_cpu(trial) && curve && !json_object_get(curve->settings, "size") &&
           trial_has_finding(trial, "l2.capacity") && !trial_has_finding(trial, latency_id);
}

/* From the latency curve if this run has found it there, or else from the device's facts. */
static double capacity_bytes(const struct trial *trial, unsigned cache)
{
    const char *const ids[] = {"l1.capacity", "l2.capacity", "l3.capacity", "l4.capacity"};
    const struct finding *found = result_finding(&trial->session->result, ids[cache - 1]);
    if (finding_is_sound(found))
        return found->estimate.value;
    const struct device *device = trial->device;
    /* A CPU's last cache is the sum of its L3s. */
    bool has_l4 = !on_cpu(trial) && device->l3_bytes &&
                  device->last_cache_bytes > device->l3_bytes && !is_ruled_out(trial, "l4.latency");
    const size_t known[] = {device->l1_bytes, device->l2_bytes,
                            is_ruled_out(trial, "l3.latency") ? 0 : device->l3_bytes,
                            has_l4 ? device->last_cache_bytes : 0};
    return (double)known[cache - 1];
}

bool l2_is_shared_by_all(const struct trial *trial)
{
    return !on_cpu(trial) && capacity_bytes(trial, 3) == 0;
}

bool l1s_may_serve_stream(const struct trial *trial, size_t bytes)
{
    /* A cache also keeps a part of a set that is a little too large. */
    const struct device *device = trial->device;
    return device->l1_keeps_streams &&
           (double)bytes <= 1.25 * (double)(device->sm_count * device->l1_bytes);
}

bool trial_needs_shared_l2(struct trial *trial)
{
    if (!on_cpu(trial) && !l2_is_shared_by_all(trial))
        return trial_skip(trial, "L2 is not the last cache, so another level may serve the tiles");
    return !l1s_may_serve_stream(trial, level_footprint(trial, LEVEL_L2)) ||
           trial_skip(trial, "the L1s together could hold the tiles");
}

/* Where the latency curve shows the cache's plateau, but not its end. Otherwise NaN. */
static double middle_of_open_plateau(const struct trial *trial, unsigned cache)
{
    const struct probe_result *curve = result_probe(&trial->session->result, "global.latency");
    const char name[] = {'L', (char)('0' + cache), '\0'};
    double middle = NAN;
    for (size_t i = 0; curve && i < curve->mark_count; i++)
        if (strcmp(curve->marks[i].label, name) == 0)
            middle = isnan(curve->marks[i].y) ? NAN : curve->marks[i].x;
    return middle;
}

size_t cache_footprint(const struct trial *trial, unsigned cache)
{
    double capacity = capacity_bytes(trial, cache);
    /* Two thirds of the way along the plateau, on a log scale: a cache keeps a part of a set that
     * is too large for it, and other work takes a part of one that fits. */
    double bytes = cbrt(capacity_bytes(trial, cache - 1) * capacity * capacity);
    return round_down((size_t)fmin(bytes, middle_of_open_plateau(trial, cache)), STREAM_TILE_BYTES);
}

/* The size of the last cache that not all SMs need share. */
static double unshared_bytes(const struct trial *trial)
{
    const struct device *device = trial->device;
    double bytes = (double)(device->l1_bytes ? device->l1_bytes : device->shared_bytes_per_sm);
    for (unsigned cache = 2; cache < HIERARCHY_MAX_CACHES; cache++)
        if (on_cpu(trial) || capacity_bytes(trial, cache + 1) > 0)
            bytes = fmax(bytes, capacity_bytes(trial, cache));
    return bytes;
}

bool cache_traffic_is_streamed(const struct trial *trial, enum stream_op op, size_t bytes)
{
    return op == STREAM_WRITE ||
           ((double)bytes > unshared_bytes(trial) && !l1s_may_serve_stream(trial, bytes));
}

bool cache_traffic_prepare(struct trial *trial, struct cache_traffic *traffic, enum stream_op op,
                           size_t bytes)
{
    if (cache_traffic_is_streamed(trial, op, bytes))
        return stream_prepare(trial, &traffic->stream, op, bytes, MEMORY_DEVICE);
    traffic->loop = resident_loop_for(trial, LEVEL_L1);
    struct ring_walk *walk = &traffic->loop.ring_walk;
    while (walk->vectors > 1 && bytes % resident_loop_chunk_bytes(trial, &traffic->loop))
        walk->vectors /= 2;
    return resident_loop_prepare(trial, &traffic->loop, bytes);
}

bool cache_traffic_sample(struct trial *trial, struct cache_traffic *traffic, struct sample *sample)
{
    return traffic->stream.bytes ? stream_sample(trial, &traffic->stream, sample)
                                 : resident_loop_sample(trial, &traffic->loop, sample);
}

bool cache_traffic_verify(struct trial *trial, const struct cache_traffic *traffic)
{
    return !traffic->stream.bytes || stream_verify(trial, &traffic->stream);
}
