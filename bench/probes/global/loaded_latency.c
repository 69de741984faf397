#include "bench/probes/probes.h"
#include "bench/workloads/global/pointer_chase.h"
#include "bench/workloads/global/stream.h"

/* A full block keeps what DRAM delivers in this time in flight, several times what hides its
 * latency. */
static const double queued_seconds = 2.5e-6;

struct state {
    struct pointer_chase pointer_chase;
    struct chase_load load;
    size_t part_bytes;
};

PROBE_STATE(struct state)

/* The loads in flight in a thread: few enough that the sweep resolves the knee on a card with slow
 * memory too. */
static uint32_t vectors_for(const struct trial *trial, double dram_bandwidth, unsigned loading_sms)
{
    double wanted =
        dram_bandwidth * queued_seconds / loading_sms / (trial->device->block_threads * 16);
    return (uint32_t)smaller(power_of_two_from((uint64_t)ceil(wanted)), 8);
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    struct chase_load *load = &state->load;
    unsigned loading_sms = trial->device->sm_count - 1;
    double dram_bandwidth;
    if (loading_sms == 0)
        return trial_skip(trial, "it needs two SMs");
    if (!trial_needs_threads(trial, threads_of_warps(trial)) ||
        !trial_finding(trial, "dram.read_bandwidth", &dram_bandwidth))
        return false;
    size_t bytes = device_dram_footprint(trial->device);
    *load = (struct chase_load){.data = data_random(trial->seed),
                                .warps = trial_u32(trial, "warps"),
                                .vectors = vectors_for(trial, dram_bandwidth, loading_sms)};
    load->buffer = trial_memory(trial, MEMORY_DEVICE, bytes);
    load->mismatches = mismatches_new(trial);
    load->traffic = trial_memory(trial, MEMORY_DEVICE, sizeof(struct chase_traffic));
    if (!buffer_exists(load->buffer) || !buffer_exists(load->mismatches) ||
        !buffer_exists(load->traffic))
        return false;
    state->part_bytes = (size_t)loading_sms * threads_of_warps(trial) * load->vectors * 16;
    load->parts = load->warps ? (uint32_t)(bytes / state->part_bytes) : 1;
    LAUNCH(trial, fill, load->buffer, bytes, load->data);
    trial_note(trial, "loads", load->vectors);
    trial_set_limit(trial, device_dram_limit(trial->device));
    return pointer_chase_prepare_cold(trial, &state->pointer_chase, 0);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    struct chase_load *load = &state->load;
    struct grid grid = full_grid(trial);
    struct chase_traffic traffic;
    LAUNCH(trial, fill, load->traffic, sizeof traffic, (struct data){0});
    LAUNCH(trial, loaded_chase, grid, &state->pointer_chase.chase, load);
    if (!pointer_chase_collect(trial, &state->pointer_chase, grid, sample) ||
        !trial_copy(trial, buffer_of_host(&traffic), load->traffic, sizeof traffic))
        return false;
    /* The next sample goes on from here, so that it finds nothing of this one in L2. */
    load->first_part = (load->first_part + traffic.most_rounds) % load->parts;
    /* The loading warps ran a little longer than the chase was timed. */
    double loader_seconds = 1e-9 * (double)traffic.ns;
    sample->bytes = traffic.bytes ? (double)traffic.bytes * sample->seconds / loader_seconds : 0;
    return true;
}

static bool verify(struct trial *trial)
{
    struct state *state = state_of(trial);
    struct buffer next_read =
        buffer_at(state->load.buffer, state->load.first_part * state->part_bytes);
    return state->load.warps == 0 ||
           (mismatches_plant(trial, next_read) && sample(trial, &(struct sample){0}) &&
            mismatches_expect_one(trial, state->load.mismatches));
}

static struct finding_value knee(const struct analysis *analysis, const char *at)
{
    struct finding_value peak = analysis_earlier(analysis, "dram.read_bandwidth");
    struct curve bandwidth = analysis_curve(analysis, "metric=bandwidth");
    if (peak.reason)
        return peak;
    if (!(curve_max(bandwidth) >= 0.9 * peak.estimate.value))
        return finding_value_unknown("the sweep's traffic does not saturate DRAM");
    return finding_value_inferred(
        curve_knee(analysis_curve(analysis, at), bandwidth, curve_max(bandwidth)));
}

static void annotate(const struct analysis *analysis)
{
    double latency = knee(analysis, "metric=latency").estimate.value;
    if (!isnan(latency))
        analysis_mark(analysis, "knee",
                      CURVE_KNEE_SHARE * curve_max(analysis_curve(analysis, "metric=bandwidth")),
                      latency);
}

const struct probe global_loaded_latency_probe = {
    .name = "global.loaded_latency",
    .version = 2,
    .section = SECTION_GLOBAL,
    .order = 4150,
    .summary = "DRAM latency against bandwidth",
    .method = "One SM chases pointers through DRAM while more and more warps on all the others "
              "stream from it, and check what they read.",
    .reading = "Latency rises slowly until the bandwidth saturates. The knee is where the traffic "
               "reaches 95% of its peak; "
               "more loads in flight after that only lengthen the queues.",
    .figure = FIGURE_TRADEOFF,
    .parameters = {{"warps", "count", "loading warps on each other SM",
                    .title = "Loading warps per SM", .values = "0..4,6..16:2,20,24,32",
                    .quick = "0,2..12:2,16,24,32", .thorough = "0..32", .max = 32}},
    .metrics = {&metric_latency, &metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"dram.loaded_latency", "DRAM latency at the knee, 95% of full load",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "metric=latency", .derive = knee,
                  .unit = "cycles", .better = BETTER_LOWER, .source = SOURCE_INFERRED,
                  .bracket = true, .role = FINDING_LATENCY}},
    .needs = &global_dram_probe,
    .capabilities = CAPABILITY_CYCLE_COUNTER,
    .sampling = {.sample_seconds = 200e-6, .precision = 0.03, .point_seconds = 5e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
    .annotate = annotate,
};
