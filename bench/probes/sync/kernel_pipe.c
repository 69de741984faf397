#include "kernels/kernel_pipe.h"
#include "bench/probes/probes.h"
#include "bench/workloads/common/call_timing.h"
#include "bench/workloads/common/copies.h"

PROBE_STATE(struct kernel_pipe)

static size_t sums_bytes(const struct kernel_pipe *pipe)
{
    return pipe->packets / KERNEL_PIPE_THREADS * sizeof(uint32_t);
}

static bool prepare(struct trial *trial)
{
    struct kernel_pipe *pipe = state_of(trial);
    *pipe = (struct kernel_pipe){.packet_bytes = trial_u32(trial, "packet"),
                                 .packets = trial_u32(trial, "packets"),
                                 .data = data_random(trial->seed)};
    if (pipe->packet_bytes == 8 || pipe->packet_bytes == 32)
        return trial_skip(trial, "there are kernels for packets of 4, 16 and 64 bytes");
    LAUNCH(trial, kernel_pipe_create, pipe);
    if (!buffer_exists(pipe->memory))
        return trial_skip(
            trial, "it needs OpenCL's pipes, which this device lacks, at least of this size");
    trial_defer(trial, free_allocation, pipe->memory.handle);
    pipe->sums = trial_memory(trial, MEMORY_DEVICE, sums_bytes(pipe));
    return buffer_exists(pipe->sums);
}

static void queue(struct trial *trial)
{
    LAUNCH(trial, kernel_pipe, state_of(trial));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct kernel_pipe *pipe = state_of(trial);
    return time_on_gpu(trial, queue, (size_t)pipe->packets * pipe->packet_bytes, sample);
}

static bool verify(struct trial *trial)
{
    const struct kernel_pipe *pipe = state_of(trial);
    struct buffer on_host = trial_memory(trial, MEMORY_PINNED, sums_bytes(pipe));
    if (!buffer_exists(on_host) || !trial_copy(trial, on_host, pipe->sums, sums_bytes(pipe)))
        return false;
    const uint32_t *sums = on_host.host;
    uint32_t total = 0;
    for (size_t i = 0; i < sums_bytes(pipe) / sizeof *sums; i++)
        total += sums[i];
    uint32_t sent = pipe->packet_bytes / 4 * data_sum(pipe->data, 0, pipe->packets);
    return trial_expect(trial, "the sum of the packets", total, sent);
}

const struct probe sync_kernel_pipe_probe = {
    .name = "sync.kernel_pipe",
    .version = 1,
    .section = SECTION_SYNC,
    .order = 8035,
    .summary = "OpenCL's pipes, from one kernel to the next",
    .method = "One kernel fills a pipe, and a second empties it. Each thread moves one packet, and "
              "each block of 64 reserves its packets at once. The times of both kernels add up, "
              "and each byte counts once.",
    .reading = "Small packets are bound by the pipe's bookkeeping, and large ones by the memory "
               "that it lies in.",
    .parameters = {BYTES_PARAMETER("packet", .help = "bytes in a packet", .title = "Packet size",
                                   .values = "4,16,64", .quick = "64", .min = 4, .max = 64,
                                   .power_of_two = true),
                   {"packets", "count", "packets that the pipe holds", .values = "256K",
                    .min = KERNEL_PIPE_THREADS, .max = 1 << 22, .grain = KERNEL_PIPE_THREADS}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"sync.kernel_pipe_bandwidth", "OpenCL pipe, 64-byte packets",
                  "A pipe carries data from one kernel to the next at {}.", TOLERANCE_NOT_JUDGED,
                  .at = "packet=64", .optional = true}},
    .capabilities = CAPABILITY_KERNEL_PIPES,
    .sampling = {.precision = 0.02, .point_seconds = 4e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
