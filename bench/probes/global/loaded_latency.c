#include "bench/workloads/pointer_chase.h"

struct state {
    struct pointer_chase pointer_chase;
    struct chase_load load;
};

static bool prepare(struct trial *trial)
{
    struct chase_load *load = &((struct state *)trial->state)->load;
    if (trial->device->sm_count < 2)
        return trial_skip(trial, "it needs two SMs");
    load->warps = trial_u32(trial, "warps");
    load->bytes = device_dram_footprint(trial->device);
    load->buffer = trial_memory(trial, MEMORY_DEVICE, load->bytes);
    load->traffic = trial_memory(trial, MEMORY_DEVICE, sizeof *load->traffic);
    if (!load->buffer || !load->traffic)
        return false;
    launch_fill(load->buffer, load->bytes, data_random(trial->seed));
    return pointer_chase_prepare_cold(trial, 0);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = trial->state;
    struct grid grid = trial_grid(trial, trial->device->sm_count, BLOCK_THREADS);
    struct chase_traffic traffic;
    launch_fill(state->load.traffic, sizeof traffic, (struct data){0});
    launch_loaded_chase(grid, &state->pointer_chase.chase, &state->load);
    if (!pointer_chase_collect(trial, grid, sample) ||
        !trial_copy(trial, &traffic, state->load.traffic, sizeof traffic))
        return false;
    /* The loading warps ran a little longer than the chase was timed. */
    double loader_seconds = 1e-9 * (double)traffic.ns;
    sample->bytes = traffic.bytes ? (double)traffic.bytes * sample->seconds / loader_seconds : 0;
    return true;
}

const struct probe global_loaded_latency_probe = {
    .name = "global.loaded_latency",
    .version = 1,
    .summary = "DRAM latency under load",
    .method = "One SM chases pointers through DRAM while warps on all the others stream from it, "
              "with eight 16-byte loads in flight in each thread.",
    .reading = "Latency stays near its idle value until the bandwidth saturates. More warps after "
               "that only lengthen the queues.",
    .parameters = {{"warps", "count", "loading warps on each other SM",
                    .title = "Loading warps per SM", .values = "0..4,6,8,12,16,24,32",
                    .quick = "0,32", .max = 32}},
    .metrics = {&metric_latency, &metric_bandwidth},
    .findings = {{"dram.loaded_latency", "DRAM latency at full load",
                  "While DRAM is saturated, a load takes {}.", TOLERANCE_NOT_JUDGED,
                  .at = "warps=32"}},
    .sampling = {.sample_seconds = 200e-6, .precision = 0.03, .point_seconds = 5e-3},
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .sample = sample,
};
