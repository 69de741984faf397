#include "bench/probes/probes.h"
#include "bench/workloads/global/coalescing.h"

PROBE_STATE(struct coalescing)

/* Runs start this far apart at least, so that none profits from another's fetch. */
enum { MIN_PITCH_BYTES = 128 };

static bool prepare(struct trial *trial)
{
    uint32_t run_bytes = trial_u32(trial, "run");
    uint32_t width = run_bytes < 16 ? run_bytes : 16;
    return coalescing_prepare(
        trial, state_of(trial),
        (struct access_pattern){
            .width = width,
            .loads = 4,
            .run_shift = (uint32_t)__builtin_ctz(run_bytes / width),
            .pitch = (run_bytes < MIN_PITCH_BYTES ? MIN_PITCH_BYTES : run_bytes) / width,
            .shuffled = true});
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return coalescing_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return coalescing_verify(trial, state_of(trial));
}

const struct probe global_gather_probe = {
    .name = "global.gather",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4190,
    .summary = "Random gather",
    .method = "Threads read runs of neighbouring bytes from random places of a buffer in DRAM, "
              "each place once. Only the bytes that they ask for are counted.",
    .reading = "Random access reaches streaming speed once each run covers a whole line or two.",
    .parameters = {BYTES_PARAMETER("run", .help = "neighbouring bytes at each random place",
                                   .title = "Length of each random run", .values = "4..4K",
                                   .quick = "4,128,4K", .cpu = "4,4K", .min = 4, .max = MIB,
                                   .power_of_two = true)},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"global.gather_bandwidth", "Random gather of single floats",
                  .tolerance = TOLERANCE_LOOSE, .at = "run=4"}},
    .sampling = {.precision = 0.01},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
