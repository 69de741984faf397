/* Traffic that one level of the hierarchy serves. Caches are numbered from 1, in the order in which
 * a load meets them, whatever their vendor calls them. */
#pragma once

#include "bench/workloads/global/resident_loop.h"
#include "bench/workloads/global/stream.h"

/* Whether L2 is a GPU's last cache, and so one that all SMs share. */
bool l2_is_shared_by_all(const struct trial *trial);
/* Whether the L1s of all SMs could hold this set between them, and a stream would use them. */
bool l1s_may_serve_stream(const struct trial *trial, size_t bytes);
/* Skips a stream through a GPU's L2 if nearer caches might serve its tiles. */
bool trial_needs_shared_l2(struct trial *trial);

/* A footprint that this cache, L2 or a later one, holds and that the one before it does not. It is
 * 0 if there is no such cache. */
size_t cache_footprint(const struct trial *trial, unsigned cache);

/* Only one of the two is in use. */
struct cache_traffic {
    struct resident_loop loop;
    struct stream stream;
};

/* A cache that only some SMs share would hold more if the SMs divided the set between them. So each
 * SM reads all of a set that fits such a cache. Larger sets, and writes, are streamed in tiles. */
bool cache_traffic_is_streamed(const struct trial *trial, enum stream_op op, size_t bytes);
bool cache_traffic_prepare(struct trial *trial, struct cache_traffic *traffic, enum stream_op op,
                           size_t bytes);
bool cache_traffic_sample(struct trial *trial, struct cache_traffic *traffic,
                          struct sample *sample);
bool cache_traffic_verify(struct trial *trial, const struct cache_traffic *traffic);
