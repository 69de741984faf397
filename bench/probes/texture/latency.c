#include "bench/probes/probes.h"
#include "bench/workloads/common/geometry_findings.h"
#include "bench/workloads/global/pointer_chase.h"

PROBE_STATE(struct pointer_chase)

static bool prepare(struct trial *trial)
{
    return pointer_chase_prepare_warm(trial, state_of(trial), CHASE_TEXTURE, 0,
                                      trial_value(trial, "size"));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return pointer_chase_sample(trial, state_of(trial), sample);
}

const struct probe texture_latency_probe = {
    .name = "texture.latency",
    .version = 2,
    .section = SECTION_TEXTURE,
    .order = 6010,
    .leads = true,
    .summary = "Texture latency against footprint",
    .method = "One thread chases indices with texture fetches through a shuffled chain in linear "
              "memory, with one node in every 128 bytes.",
    .reading = "The first plateau is a hit in the nearest cache that serves textures, and the "
               "second is the level behind it.",
    .parameters = {SIZE_PARAMETER(.help = "the footprint", .title = "Footprint",
                                  .values = "1K..4M:2", .quick = "1K,4K,16K..2M",
                                  .thorough = "1K..256M:4", .cpu = "1K,4K,16K,64K,256K,1M",
                                  .min = 256)},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"texture.latency", "Texture latency", .tolerance = TOLERANCE_ON_CHIP,
                  .at = "size=4K", .level = IN_TEXTURE, .role = FINDING_LATENCY},
                 CAPACITY_FINDING("texture.capacity", "Texture cache capacity",
                                  .derive = derive_capacity,
                                  .not_on_cpu = "a CPU has no texture cache", .level = IN_TEXTURE,
                                  .role = FINDING_CAPACITY)},
    .refine = BISECT_FEET,
    .capabilities = CAPABILITY_IMAGES,
    .sampling = {.sample_seconds = 100e-6, .precision = 0.015, .point_seconds = 3e-3},
    .prepare = prepare,
    .sample = sample,
    .annotate = annotate_edges,
};
