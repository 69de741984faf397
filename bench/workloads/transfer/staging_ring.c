#include "bench/workloads/transfer/staging_ring.h"

#include "bench/workloads/common/copies.h"
#include "harness/device/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

/* Each of the two queues sends at most a quarter of the ring, so the threads still have half of it
 * to fill. */
enum { COPIES_IN_RING = 4 };

/* The sender gives up its core only after several chunks' time, since a busy host would keep it. */
static const double senders_patience_seconds = 200e-6;

/* Chunks are numbered through the whole copy. */
struct transfer {
    const struct staging_ring *ring;
    struct staged_copy copy;
    size_t chunks;
    atomic_size_t next_to_fill, arrived;
    atomic_uint ready_threads;
    atomic_bool go, timed;
};

bool staging_ring_prepare(struct trial *trial, struct staging_ring *ring, size_t bytes,
                          size_t chunk_bytes, uint32_t threads)
{
    size_t chunks = bytes / chunk_bytes > 2 * threads ? bytes / chunk_bytes : 2 * (size_t)threads;
    *ring =
        (struct staging_ring){.memory = trial_memory(trial, MEMORY_PINNED, chunks * chunk_bytes),
                              .chunk_bytes = chunk_bytes,
                              .chunks = chunks,
                              .filled = pool_alloc(&trial->pool, chunks, sizeof *ring->filled)};
    for (size_t i = 0; i < STAGING_QUEUES; i++)
        if (!buffer_exists(ring->memory) || !queue_create(trial, &ring->queues[i]))
            return false;
    return true;
}

static struct buffer place_of(const struct staging_ring *ring, size_t chunk)
{
    return buffer_at(ring->memory, chunk % ring->chunks * ring->chunk_bytes);
}

static size_t offset_of(const struct transfer *transfer, size_t chunk)
{
    return smaller(chunk * transfer->ring->chunk_bytes, transfer->copy.bytes);
}

/* Takes a chunk only once the ring has room for it. A thread that held one while it waited could
 * lose its core on a busy host, and all the others would wait for it. */
static bool take_chunk(struct transfer *transfer, size_t *chunk)
{
    for (*chunk = transfer->next_to_fill; *chunk < transfer->chunks;
         *chunk = transfer->next_to_fill) {
        if (*chunk >= transfer->arrived + transfer->ring->chunks)
            sched_yield();
        else if (atomic_compare_exchange_strong(&transfer->next_to_fill, chunk, *chunk + 1))
            return true;
    }
    return false;
}

static void *fill(void *context)
{
    struct transfer *transfer = context;
    const struct staging_ring *ring = transfer->ring;
    transfer->ready_threads++;
    while (!transfer->go)
        sched_yield();
    for (size_t chunk; take_chunk(transfer, &chunk);) {
        size_t offset = offset_of(transfer, chunk);
        host_copy(place_of(ring, chunk).host, buffer_at(transfer->copy.from, offset).host,
                  offset_of(transfer, chunk + 1) - offset, transfer->copy.stores);
        ring->filled[chunk % ring->chunks] = chunk + 1;
    }
    /* Ending a thread takes locks in the kernel. A thread pool would not pay that, so it stays
     * outside the timing. */
    while (!transfer->timed)
        sched_yield();
    return NULL;
}

static bool is_filled(const struct staging_ring *ring, size_t chunk)
{
    return ring->filled[chunk % ring->chunks] == chunk + 1;
}

/* Waits for chunk `first`, and gives the end of the filled ones that lie behind it in the ring. */
static size_t end_of_filled(const struct staging_ring *ring, size_t first)
{
    for (double start = clock_seconds(); !is_filled(ring, first);)
        if (clock_seconds() - start > senders_patience_seconds)
            sched_yield();
    size_t end = first + 1;
    while (end % ring->chunks && end - first < ring->chunks / COPIES_IN_RING &&
           is_filled(ring, end))
        end++;
    return end;
}

/* It goes on after a failure, so that no thread is left waiting for room. */
static bool send_all(struct gpu *gpu, struct transfer *transfer)
{
    const struct staging_ring *ring = transfer->ring;
    size_t queued_ends[STAGING_QUEUES] = {0};
    bool fine = true;
    for (size_t first = 0, turn = 0; first < transfer->chunks; turn = (turn + 1) % STAGING_QUEUES) {
        fine &= queue_wait(gpu, ring->queues[turn]);
        transfer->arrived = queued_ends[turn];
        size_t end = end_of_filled(ring, first);
        size_t offset = offset_of(transfer, first);
        queue_copy(gpu, ring->queues[turn], buffer_at(transfer->copy.to, offset),
                   place_of(ring, first), offset_of(transfer, end) - offset);
        first = queued_ends[turn] = end;
    }
    for (size_t i = 0; i < STAGING_QUEUES; i++)
        fine &= queue_wait(gpu, ring->queues[i]);
    return fine;
}

bool staging_ring_sample(struct trial *trial, const struct staging_ring *ring,
                         struct staged_copy copy, struct sample *sample)
{
    struct transfer transfer = {ring, copy,
                                (copy.bytes + ring->chunk_bytes - 1) / ring->chunk_bytes};
    memset(ring->filled, 0, ring->chunks * sizeof *ring->filled);
    pthread_t threads[STAGING_MAX_THREADS];
    uint32_t started = 0;
    while (started < copy.threads && pthread_create(&threads[started], NULL, fill, &transfer) == 0)
        started++;
    while (transfer.ready_threads < started)
        sched_yield();
    if (started < copy.threads)
        transfer.chunks = 0;

    double start = clock_seconds();
    transfer.go = true;
    bool sent = send_all(trial->gpu, &transfer);
    bool arrived = trial_wait(trial);
    sample->seconds = clock_seconds() - start;
    sample->bytes = (double)copy.bytes;
    transfer.timed = true;
    for (uint32_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    if (!arrived)
        return false;
    if (started < copy.threads)
        return trial_skip(trial, "only %u threads could be started", started);
    return sent || trial_fail(trial, "a copy from the staging ring failed");
}
