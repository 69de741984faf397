#include "bench/probes/probes.h"
#include "bench/workloads/transfer/marked_copy.h"
#include "kernels/buffer_map.h"
#include "kernels/data.h"

PROBE_STATE(struct marked_copy)

static bool prepare(struct trial *trial)
{
    struct marked_copy *copy = state_of(trial);
    copy->bytes = trial_value(trial, "size");
    /* A driver may keep a copy on the host of all of a buffer that is mapped in part. */
    struct buffer device = whole_allocation(trial, copy->bytes);
    struct buffer host = trial_memory(trial, MEMORY_PAGEABLE, copy->bytes);
    bool to_device = trial_value(trial, "direction") == H2D;
    copy->to = to_device ? device : host;
    copy->from = to_device ? host : device;
    if (!buffer_exists(device) || !buffer_exists(host))
        return false;
    LAUNCH(trial, fill, device, round_down(copy->bytes, MARK_BYTES), data_random(trial->seed));
    return marked_copy_mark(trial, copy);
}

static void queue(struct trial *trial)
{
    const struct marked_copy *copy = state_of(trial);
    LAUNCH(trial, copy_through_map, copy->to, copy->from, copy->bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return time_on_host(trial, queue, trial_value(trial, "size"), sample);
}

static bool verify(struct trial *trial)
{
    return marked_copy_verify(trial, state_of(trial));
}

const struct probe transfer_map_probe = {
    .name = "transfer.map",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9065,
    .summary = "Transfers through a mapped device buffer",
    .method = "clEnqueueMapBuffer, a copy by one CPU thread between the mapping and pageable "
              "memory, the unmapping, and the wait for it, on the host's clock.",
    .reading = "Compare with the pageable copies of transfer.host. A device that shares the host's "
               "memory maps at almost no cost, which leaves the CPU's copy. Another moves the data "
               "as well.",
    .parameters = {SIZE_PARAMETER(.help = "bytes that are mapped and copied", .title = "Copy size",
                                  .values = "4K,64K,1M,16M", .quick = "16M", .thorough = "4..256M",
                                  .min = MARK_BYTES),
                   DIRECTION_PARAMETER("h2d", "d2h")},
    .metrics = {&metric_bandwidth, &metric_time},
    .clock = PACED_BY_HOST,
    .findings = {{"map.h2d_bandwidth", "To device, through a mapping",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "direction=h2d size=16M",
                  .optional = true},
                 {"map.d2h_bandwidth", "From device, through a mapping",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "direction=d2h size=16M",
                  .optional = true}},
    .capabilities = CAPABILITY_BUFFER_MAPS | CAPABILITY_ROW_COPIES,
    .sampling = HOST_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
