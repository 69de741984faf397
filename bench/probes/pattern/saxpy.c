#include "kernels/saxpy.h"
#include "bench/probes/probes.h"
#include "bench/workloads/pattern/arrays.h"

#include <string.h>

PROBE_STATE(struct saxpy)

enum { FUSED, THREE_PASSES };

static bool prepare(struct trial *trial)
{
    struct saxpy *saxpy = state_of(trial);
    *saxpy = (struct saxpy){.count = trial_value(trial, "length"), .seed = trial->seed};
    size_t bytes = round_down(saxpy->count + 3, 4) * sizeof(float);
    saxpy->x = trial_memory(trial, MEMORY_DEVICE, bytes);
    saxpy->y = trial_memory(trial, MEMORY_DEVICE, bytes);
    saxpy->z = trial_memory(trial, MEMORY_DEVICE, bytes);
    saxpy->scratch = trial_memory(trial, MEMORY_DEVICE, bytes);
    if (!buffer_exists(saxpy->x) || !buffer_exists(saxpy->y) || !buffer_exists(saxpy->z) ||
        !buffer_exists(saxpy->scratch))
        return false;
    LAUNCH(trial, saxpy_fill, saxpy);
    note_serving_level(trial, 3 * saxpy->count * sizeof(float));
    return true;
}

static void queue(struct trial *trial)
{
    LAUNCH(trial, saxpy, state_of(trial), trial_value(trial, "method") == FUSED);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return time_on_gpu(trial, queue, 3 * trial_value(trial, "length") * sizeof(float), sample);
}

static uint32_t expected(struct trial *trial, size_t index)
{
    float z = SAXPY_SCALE * saxpy_input(trial->seed, index, 0) + saxpy_input(trial->seed, index, 1);
    uint32_t bits;
    memcpy(&bits, &z, sizeof bits);
    return bits;
}

static bool verify(struct trial *trial)
{
    const struct saxpy *saxpy = state_of(trial);
    return verify_words(trial, saxpy->z, saxpy->count, expected);
}

const struct probe pattern_saxpy_probe = {
    .name = "pattern.saxpy",
    .version = 1,
    .section = SECTION_PATTERNS,
    .order = 10040,
    .summary = "SAXPY: fused against three passes",
    .method = "z = a x + y in one kernel, or in three: fill a scratch array with a, multiply it by "
              "x, and add y. Either way, each element counts two reads and one write.",
    .reading = "The three passes move seven words for each element where three are needed, and are "
               "slower by as much. Arrays that fit L2 can pass the limit of DRAM.",
    .parameters = {LENGTH_PARAMETER,
                   {"method", .help = "how it is done",
                    .choices = CHOICES("fused", "three_passes")}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {SHARE_FINDING("saxpy.fused", "Fused SAXPY, share of DRAM triad bandwidth",
                               .at = "method=fused length=128M served_by=dram",
                               .derive = share_of_triad),
                 SHARE_FINDING("saxpy.three_passes",
                               "SAXPY in three passes, share of DRAM triad bandwidth",
                               "SAXPY in three separate passes gets {} of DRAM's triad bandwidth, "
                               "so fuse element-wise steps.",
                               .at = "method=three_passes length=128M served_by=dram",
                               .derive = share_of_triad)},
    .needs = &global_dram_probe,
    .sampling = PATTERN_SAMPLING,
    .adjust = adjust_length,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
