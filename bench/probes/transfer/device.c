#include "bench/probes/probes.h"
#include "bench/workloads/global/stream.h"
#include "bench/workloads/transfer/marked_copy.h"

PROBE_STATE(struct marked_copy)

/* The finding's copy grows with L2. */
static uint64_t adjust(struct trial *trial, uint64_t bytes)
{
    return bytes == 256 * MIB ? doubled_until_dram(trial, bytes, 2 * bytes, 2) : bytes;
}

static bool prepare(struct trial *trial)
{
    note_serving_level(trial, 2 * trial_value(trial, "size"));
    return marked_copy_prepare(trial, state_of(trial), D2D, MEMORY_DEVICE,
                               trial_value(trial, "size"));
}

static void queue(struct trial *trial)
{
    marked_copy_queue(trial, NULL, state_of(trial));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return time_on_gpu(trial, queue, 2 * trial_value(trial, "size"), sample);
}

static bool verify(struct trial *trial)
{
    return marked_copy_verify(trial, state_of(trial));
}

const struct probe transfer_device_probe = {
    .name = "transfer.device",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9090,
    .summary = "Device to device copies",
    .method = "The driver's copy (cudaMemcpyAsync or clEnqueueCopyBuffer) within the device, back "
              "to back on the GPU's clock. Bytes read and "
              "bytes written both count.",
    .reading = "Copies that fit in L2 can pass the limit of DRAM.",
    .parameters = {SIZE_PARAMETER(.help = "bytes in the copy", .title = "Copy size",
                                  .values = "4..1G", .quick = "4,1M,256M",
                                  .cpu = "4,1K,64K,1M,16M,256M", .min = MARK_BYTES)},
    .metrics = {&metric_bandwidth, &metric_time},
    .clock = PACED_BY_MEMORY,
    .findings = {{"transfer.d2d_bandwidth", "Driver's copy within DRAM, bytes read plus written",
                  .tolerance = TOLERANCE_LOOSE, .at = "size=256M served_by=dram"}},
    .capabilities = CAPABILITY_ROW_COPIES,
    .sampling = {.sample_seconds = 40e-6, .precision = 0.02, .point_seconds = 3e-3},
    .adjust = adjust,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
