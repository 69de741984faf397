#include "bench/probes/probes.h"
#include "bench/workloads/ordering/sm_routes.h"

PROBE_STATE(struct sm_routes)

static bool prepare(struct trial *trial)
{
    struct sm_routes *routes = state_of(trial);
    if ((trial_value(trial, "scope") == FENCE_CLUSTER &&
         !trial_needs(trial, CAPABILITY_CLUSTERS)) ||
        !sm_routes_start(trial, routes))
        return false;
    uint32_t all = trial->device->sm_count;
    uint32_t sms = (uint32_t)smaller(trial_u32(trial, "sms"), all);
    /* The SMs are chosen by id, since blocks land on other SMs in each launch. */
    for (uint32_t i = 0; i < sms; i++)
        for (uint32_t block = 0; block < all; block++)
            if (routes->survey.times[block].sm == trial->device->sm_ids[i * all / sms] &&
                !sm_routes_add(trial, routes, block, ROUTE_LEADS, block))
                return false;
    return sm_routes_send(trial, routes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct sm_routes *routes = state_of(trial);
    struct grid grid = trial_grid(trial, trial->device->sm_count, 1);
    sm_routes_clear_lines(trial, routes);
    LAUNCH(trial, fences, grid, &routes->lines, (enum fence_scope)trial_value(trial, "scope"));
    sample->operations = (double)routes->count * grid.iterations * ROUTE_LINES;
    return trial_collect(trial, grid, routes->count * ROUTE_LINES * grid_rounds(grid), sample);
}

const struct probe ordering_fence_probe = {
    .name = "ordering.fence",
    .version = 1,
    .section = SECTION_SYNC,
    .order = 8110,
    .summary = "A store and a fence, by scope",
    .method = "One thread on each of a few SMs stores to global memory and runs a sequentially "
              "consistent fence, again and again. The fence for the GPU is __threadfence. Each "
              "thread goes round 8 lines, whose home in L2 is near, far, or half of each. A sample "
              "is the mean over those SMs.",
    .reading =
        "Only the block's scope is cheap: a cluster's fence costs as much as the GPU's. Use one "
        "fence for many stores.",
    .figure = FIGURE_BARS,
    .parameters = {{"scope", .help = "who must see the store",
                    .choices = CHOICES("block", "cluster", "gpu", "system"),
                    .quick = "block,gpu,system"},
                   HOME_PARAMETER(.help = "the side of L2 that the lines belong to",
                                  .values = "either", .thorough = "either,near,far"),
                   {"sms", "count", "SMs that run fences at the same time", .values = "8", .min = 1,
                    .max = MAX_SMS}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {{"sync.block_fence_latency", "A store and a fence for the block",
                  .tolerance = TOLERANCE_LOOSE, .at = "scope=block home=either",
                  .role = FINDING_LATENCY, .clock = PACED_BY_SM},
                 {"sync.gpu_fence_latency", "A store and a fence for the GPU",
                  "A store followed by __threadfence takes {}, so fence once after many stores.",
                  TOLERANCE_SAME_CARD(0.1), .at = "scope=gpu home=either", .role = FINDING_LATENCY},
                 {"sync.system_fence_latency", "A store and a fence for the system",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "scope=system home=either",
                  .role = FINDING_LATENCY, .clock = PACED_BY_HOST}},
    .capabilities = SIDE_SURVEY_CAPABILITIES | CAPABILITY_COOPERATIVE_LAUNCH,
    .sampling = {.sample_seconds = 30e-6, .precision = 0.02, .point_seconds = 1e-3},
    .prepare = prepare,
    .sample = sample,
};
