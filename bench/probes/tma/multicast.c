#include "bench/workloads/clusters.h"

PROBE_STATE(struct clusters)

static bool prepare(struct trial *trial)
{
    return clusters_prepare(trial, state_of(trial), trial_u32(trial, "cluster")) &&
           clusters_prepare_copies(trial, state_of(trial), CLUSTER_MULTICAST,
                                   trial_u32(trial, "stages"));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return clusters_sample_copies(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return clusters_verify_copies(trial, state_of(trial));
}

static struct finding_value best_cluster(const struct analysis *analysis, const char *at)
{
    struct curve curve = analysis_curve(analysis, at);
    size_t best = curve.count - 1;
    if (curve.count == 0 || curve.x[best] < 2)
        return finding_value_unknown("no cluster of two blocks or more was measured");
    for (size_t i = 0; i < curve.count; i++)
        if (curve.x[i] >= 2 && curve.y[i] > curve.y[best])
            best = i;
    struct finding_value found =
        analysis_point(analysis, pool_printf(analysis->pool, "cluster=%.0f", curve.x[best]));
    found.remark = pool_printf(analysis->pool, "in clusters of %.0f", curve.x[best]);
    return found;
}

const struct probe tma_multicast_probe = {
    .name = "tma.multicast",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2230,
    .summary = "Multicast from L2, in bytes delivered",
    .method = "As many clusters run as fit, with one block on each SM, whose shared memory is cut "
              "into stages. Each block loads its share of a stage from L2, with one bulk copy that "
              "delivers it to the whole cluster, once all have checked the stage's last contents. "
              "A byte counts once for every block that receives it.",
    .reading = "These are delivered bytes: L2 supplies only this much divided by the cluster's "
               "size. A cluster of 1 makes plain bulk copies. Larger clusters leave some SMs idle, "
               "and each point's `sms` says how many "
               "took part.",
    .figure = FIGURE_BARS,
    .parameters = {CLUSTER_PARAMETER(.values = "1..8", .quick = "2..8", .thorough = "1..16",
                                     .min = 1),
                   {"stages", "count", "stages that shared memory is cut into", .values = "14",
                    .min = 1, .max = CLUSTER_COPY_MAX_STAGES},
                   CLUSTER_CHUNK_PARAMETER(.values = "16K")},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"tma.multicast_bandwidth", "Multicast from L2, bandwidth delivered",
                  "Where the blocks of a cluster need the same tile, multicast it: they then "
                  "receive up to {} in all, counting each block's copy.",
                  TOLERANCE_LOOSE, .derive = best_cluster, .unit = "B/s"}},
    .capabilities = CAPABILITY_CLUSTERS | CAPABILITY_BULK_COPIES | CAPABILITY_MULTICAST,
    .sampling = {.sample_seconds = 150e-6, .precision = 0.025, .point_seconds = 3e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
