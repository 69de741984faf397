/* Sending pageable data to the device through a ring of pinned memory. Threads fill the ring chunk
 * by chunk, and the calling thread sends all the chunks that are ready as one copy. */
#pragma once

#include "bench/workloads/common/common.h"
#include "bench/workloads/transfer/host_copy.h"

enum { STAGING_MAX_THREADS = 32, STAGING_QUEUES = 2 };

struct staging_ring {
    struct buffer memory;
    size_t chunk_bytes, chunks;
    void *queues[STAGING_QUEUES];
    _Atomic size_t *filled; /* for each chunk: 1 more than the number of the one that it holds */
};

/* The ring has `bytes`, or two chunks for each thread if that is more. */
bool staging_ring_prepare(struct trial *trial, struct staging_ring *ring, size_t bytes,
                          size_t chunk_bytes, uint32_t threads);

struct staged_copy {
    struct buffer to, from;
    size_t bytes;
    uint32_t threads;
    enum host_stores stores;
};

/* The time runs from when the threads stand ready, as a pool's would, to the last byte's arrival.
 */
bool staging_ring_sample(struct trial *trial, const struct staging_ring *ring,
                         struct staged_copy copy, struct sample *sample);
