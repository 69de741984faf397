#include "bench/probes/probes.h"
#include "bench/workloads/shared/bank_pattern.h"

PROBE_STATE(struct shared_pattern)

enum { NEIGHBOURING, ONE_BANK };

static bool prepare(struct trial *trial)
{
    uint32_t width = trial_u32(trial, "width");
    uint64_t addresses = trial_value(trial, "addresses");
    uint64_t lanes = trial->device->warp_lanes;
    if (addresses > lanes)
        return trial_clip(trial);
    /* A kibibyte is a whole number of bank rows on any card. */
    uint64_t spacing = trial_value(trial, "placement") == ONE_BANK ? KIB / width : 1;
    uint64_t elements[MAX_WARP_LANES];
    for (uint64_t lane = 0; lane < lanes; lane++)
        elements[lane] = lane * addresses / lanes * spacing;
    return bank_pattern_prepare(trial, state_of(trial), width, elements);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return bank_pattern_sample_loads(trial, state_of(trial), 1, sample);
}

const struct probe shared_multicast_probe = {
    .name = "shared.multicast",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2040,
    .summary = "Broadcast and multicast in shared memory",
    .method = "Neighbouring lanes share each of a few addresses, which are neighbours too or lie "
              "in one bank. The cost is the SM's cycles for one request of a warp, at saturation.",
    .reading = "Lanes on one address are served together, so only distinct addresses in one bank "
               "cost cycles. One address is a broadcast.",
    .parameters = {{"addresses", "count", "distinct addresses in a warp", .scale = SCALE_LOG,
                    .title = "Distinct addresses", .values = "1..32", .quick = "1,4,32", .min = 1,
                    .max = MAX_WARP_LANES},
                   {"placement", .help = "where the addresses lie",
                    .choices = CHOICES("neighbouring", "one_bank")},
                   WIDTH_PARAMETER(.values = "4,16", .quick = "4", .thorough = "4,8,16", .cpu = "4",
                                   .min = 4)},
    .metrics = {&metric_request_cost},
    .clock = PACED_BY_SM,
    .findings = {{"shared.broadcast_cycles", "Shared memory broadcast, per request",
                  "When all lanes read one word of shared memory, it is broadcast, and the request "
                  "costs {}.",
                  TOLERANCE_ON_CHIP, .at = "addresses=1 width=4"}},
    .sampling = {.sample_seconds = 30e-6},
    .prepare = prepare,
    .sample = sample,
};
