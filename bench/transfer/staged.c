#include "bench/transfer/copying.h"
#include "harness/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* While one of a thread's slots is on its way to the GPU, it fills the other. */
enum { MAX_THREADS = 32, SLOTS = 2, FIRST_CHUNK_BYTES = 1 << 19 };

struct state {
    struct copying copying;
    size_t chunk_bytes;
    atomic_size_t next_offset;
    atomic_bool failed;
    int gpu;
    bool past_caches;
    struct stager {
        struct state *state;
        pthread_t thread;
        char *slots;
        void *streams[SLOTS];
    } stagers[MAX_THREADS];
};

static bool prepare(struct trial *trial)
{
    struct state *state = trial->state;
    state->chunk_bytes = trial_value(trial, "chunk");
    state->past_caches = trial_value(trial, "stores");
    state->gpu = thread_gpu();
    for (uint32_t i = 0; i < trial_u32(trial, "threads"); i++) {
        struct stager *stager = &state->stagers[i];
        stager->state = state;
        stager->slots = trial_memory(trial, MEMORY_PINNED, SLOTS * state->chunk_bytes);
        if (!stager->slots || !queue_create(trial, &stager->streams[0]) ||
            !queue_create(trial, &stager->streams[1]))
            return false;
    }
    return copying_prepare(trial, &state->copying, H2D, MEMORY_PAGEABLE,
                           trial_value(trial, "size"));
}

static void copy_to_slot(char *slot, const char *from, size_t bytes, bool past_caches)
{
    size_t done = 0;
#ifdef __SSE2__
    /* The GPU reads DRAM faster than it can pull lines out of a core's cache. */
    enum { PAGE = 4096, PAGES = 4, LINE = 64 };
    for (; past_caches && done + PAGES * PAGE <= bytes; done += PAGES * PAGE)
        for (size_t line = done; line < done + PAGE; line += LINE)
            for (size_t at = line; at < line + PAGES * PAGE; at += PAGE)
                for (size_t i = at; i < at + LINE; i += sizeof(__m128i))
                    _mm_stream_si128((__m128i *)(slot + i),
                                     _mm_load_si128((const __m128i *)(from + i)));
    _mm_sfence();
#endif
    memcpy(slot + done, from + done, bytes - done);
}

static void *stage(void *argument)
{
    struct stager *stager = argument;
    struct state *state = stager->state;
    const struct copying *copying = &state->copying;
    thread_use_gpu(state->gpu);
    /* The first chunks are small, so that the link does not wait long for them. */
    size_t wanted = FIRST_CHUNK_BYTES;
    for (size_t turn = 0;; turn++, wanted *= 2) {
        wanted = smaller(wanted, state->chunk_bytes);
        size_t offset = atomic_fetch_add(&state->next_offset, wanted);
        if (offset >= copying->bytes)
            return NULL;
        size_t bytes = smaller(wanted, copying->bytes - offset);
        char *slot = stager->slots + turn % SLOTS * state->chunk_bytes;
        if (!queue_wait(stager->streams[turn % SLOTS]))
            state->failed = true;
        copy_to_slot(slot, copying->from + offset, bytes, state->past_caches);
        queue_copy(stager->streams[turn % SLOTS], copying->to + offset, slot, bytes);
    }
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = trial->state;
    uint32_t wanted = trial_u32(trial, "threads");
    uint32_t started = 0;
    state->next_offset = 0;
    double start = clock_seconds();
    while (started < wanted && pthread_create(&state->stagers[started].thread, NULL, stage,
                                              &state->stagers[started]) == 0)
        started++;
    for (uint32_t i = 0; i < started; i++)
        pthread_join(state->stagers[i].thread, NULL);
    if (!trial_wait(trial))
        return false;
    sample->seconds = clock_seconds() - start;
    sample->bytes = (double)state->copying.bytes;
    if (started < wanted)
        return trial_skip(trial, "only %u threads could be started", started);
    return !state->failed || trial_fail(trial, "a copy from a staging buffer failed");
}

const struct probe transfer_staged_probe = {
    .name = "transfer.staged",
    .version = 1,
    .summary = "Pageable data, staged through pinned buffers by several threads",
    .method = "Each thread copies chunks of a pageable buffer into its two pinned slots, and sends "
              "each on in a stream of its own. The host's clock covers it all, from starting the "
              "threads to the last byte's arrival.",
    .reading = "One thread is bound by its own memcpy, as the driver is. Several come close to the "
               "pinned bandwidth, with no need to pin the data.",
    .parameters = {{"threads", "count", "host threads", .scale = SCALE_LOG, .values = "1,2,4,8",
                    .quick = "8", .thorough = "1..32", .min = 1, .max = MAX_THREADS},
                   SIZE_PARAMETER(.help = "bytes in the whole copy", .values = "256M",
                                  .min = MARK_BYTES),
                   BYTES_PARAMETER("chunk", .help = "bytes in a slot", .values = "2M", .min = 4096,
                                   .max = 1024 * MIB, .grain = 4096),
                   {"stores", .help = "x", .choices = CHOICES("cached", "streaming"),
                    .values = "streaming"}},
    .metrics = {&metric_bandwidth},
    .headlines = {{"staged.h2d_bandwidth", "Pageable to device, staged by 8 threads",
                   "Eight threads that stage pageable data through small pinned buffers reach {}.",
                   TOLERANCE_NOT_JUDGED, .at = "threads=8"}},
    .pace = HOST_PACE,
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .sample = sample,
    .verify = copying_verify_state,
};
