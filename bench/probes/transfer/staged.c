#include "bench/workloads/marked_copy.h"
#include "bench/workloads/on_cpu.h"
#include "bench/workloads/uncached_copy.h"
#include "harness/measure/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* While one of a thread's slots is on its way to the GPU, it fills the other. */
enum { MAX_THREADS = 32, SLOTS = 2, FIRST_CHUNK_BYTES = 1 << 18 };

/* A few threads are slow, so a sample of theirs stages only a part of the buffer. The parts go
 * round it, which keeps them out of the CPU's caches. */
enum { SAMPLE_BYTES_PER_THREAD = 32 << 20 };

struct state {
    struct marked_copy copy;
    size_t chunk_bytes;
    size_t end_offset; /* of the latest sample */
    bool lapped;       /* all of the buffer has been sent */
    atomic_size_t next_offset;
    atomic_uint ready_threads, finished_threads;
    atomic_bool go, timed, failed;
    struct gpu *gpu;
    struct stager {
        struct state *state;
        pthread_t thread;
        struct buffer slots;
        void *queues[SLOTS];
    } stagers[MAX_THREADS];
};

PROBE_STATE(struct state)

static bool prepare(struct trial *trial)
{
    if (!kept_on_cpu(trial, "threads=12"))
        return false;
    struct state *state = state_of(trial);
    state->chunk_bytes = trial_value(trial, "chunk");
    state->gpu = trial->gpu;
    for (uint32_t i = 0; i < trial_u32(trial, "threads"); i++) {
        struct stager *stager = &state->stagers[i];
        stager->state = state;
        stager->slots = trial_memory(trial, MEMORY_PINNED, SLOTS * state->chunk_bytes);
        if (!buffer_exists(stager->slots) || !queue_create(trial, &stager->queues[0]) ||
            !queue_create(trial, &stager->queues[1]))
            return false;
    }
    return marked_copy_prepare(trial, &state->copy, H2D, MEMORY_PAGEABLE,
                               trial_value(trial, "size"));
}

static void *stage(void *argument)
{
    struct stager *stager = argument;
    struct state *state = stager->state;
    const struct marked_copy *copy = &state->copy;
    /* A thread's first call sets it up in the driver, which must not be timed. */
    if (!queue_wait(state->gpu, stager->queues[0]))
        state->failed = true;
    state->ready_threads++;
    while (!state->go)
        sched_yield();
    /* The first chunks are small, so that the link does not wait long for them. */
    size_t wanted = FIRST_CHUNK_BYTES;
    for (size_t turn = 0;; turn++, wanted *= 4) {
        wanted = smaller(wanted, state->chunk_bytes);
        size_t offset = atomic_fetch_add(&state->next_offset, wanted);
        if (offset >= state->end_offset)
            break;
        size_t bytes = smaller(wanted, state->end_offset - offset);
        struct buffer slot = buffer_at(stager->slots, turn % SLOTS * state->chunk_bytes);
        void *queue = stager->queues[turn % SLOTS];
        if (!queue_wait(state->gpu, queue))
            state->failed = true;
        uncached_copy(slot.host, buffer_at(copy->from, offset).host, bytes);
        queue_copy(state->gpu, queue, buffer_at(copy->to, offset), slot, bytes);
    }
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (!queue_wait(state->gpu, stager->queues[slot]))
            state->failed = true;
    state->finished_threads++;
    /* Ending a thread takes locks in the driver and the kernel, which a pool would not. */
    while (!state->timed)
        sched_yield();
    return NULL;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    uint32_t wanted = trial_u32(trial, "threads");
    uint32_t started = 0;
    size_t first_offset = state->end_offset % state->copy.bytes;
    state->next_offset = first_offset;
    state->end_offset =
        smaller(first_offset + (size_t)wanted * SAMPLE_BYTES_PER_THREAD, state->copy.bytes);
    state->lapped |= state->end_offset == state->copy.bytes;
    state->ready_threads = state->finished_threads = 0;
    state->go = state->timed = false;
    while (started < wanted && pthread_create(&state->stagers[started].thread, NULL, stage,
                                              &state->stagers[started]) == 0)
        started++;
    while (state->ready_threads < started)
        sched_yield();

    double start = clock_seconds();
    state->go = true;
    while (state->finished_threads < started)
        sched_yield();
    bool arrived = trial_wait(trial);
    sample->seconds = clock_seconds() - start;
    sample->bytes = (double)(state->end_offset - first_offset);
    state->timed = true;
    for (uint32_t i = 0; i < started; i++)
        pthread_join(state->stagers[i].thread, NULL);
    if (!arrived)
        return false;
    if (started < wanted)
        return trial_skip(trial, "only %u threads could be started", started);
    return !state->failed || trial_fail(trial, "a copy from a staging buffer failed");
}

static bool verify(struct trial *trial)
{
    const struct state *state = state_of(trial);
    while (!state->lapped)
        if (!sample(trial, &(struct sample){0}))
            return false;
    return marked_copy_verify(trial, &state->copy);
}

const struct probe transfer_staged_probe = {
    .name = "transfer.staged",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9040,
    .summary = "Pageable data, staged through pinned buffers by several threads",
    .method = "Each thread copies chunks of a pageable buffer into its two pinned slots, past the "
              "CPU's caches, and sends each on in a queue (a CUDA stream) of its own. The host's "
              "clock runs from "
              "when the threads stand ready, as a pool's would, to the last byte's arrival. "
              "A sample sends the next 32 MiB of the buffer for each thread.",
    .reading = "One thread is bound by its own copying, as the driver is. Several approach the "
               "pinned bandwidth with no need to pin the data, as far as the host's memory can "
               "carry each byte three times.",
    .parameters = {{"threads", "count", "host threads", .scale = SCALE_LOG, .title = "Host threads",
                    .values = "1,2,4,8,12", .quick = "12", .thorough = "1..32:2", .min = 1,
                    .max = MAX_THREADS},
                   SIZE_PARAMETER(.help = "bytes in the buffer", .values = "256M",
                                  .min = MARK_BYTES),
                   BYTES_PARAMETER("chunk", .help = "bytes in a slot", .values = "2M", .min = 4096,
                                   .max = 1024 * MIB, .grain = 4096)},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_HOST,
    .findings = {{"staged.h2d_bandwidth", "Pageable to device, staged by 12 threads",
                  "Twelve threads that stage pageable data through small pinned buffers reach {}.",
                  TOLERANCE_NOT_JUDGED, .at = "threads=12", .level = IN_HOST_STAGED,
                  .role = FINDING_READ_BANDWIDTH}},
    .capabilities = CAPABILITY_QUEUES | CAPABILITY_ROW_COPIES,
    .sampling = HOST_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
