#include "bench/probes/probes.h"
#include "bench/workloads/global/coalescing.h"
#include "kernels/table.h"

PROBE_STATE(struct coalescing)

static bool prepare(struct trial *trial)
{
    struct access *access = &state_of(trial)->access;
    struct access_pattern pattern = {
        .width = trial_u32(trial, "width"), .loads = 4, .pitch = trial_u32(trial, "stride")};
    /* A back end without the kernel skips here, and not after filling the buffer. */
    if (!trial_launcher(trial, "strided_stores") ||
        !coalescing_prepare(trial, state_of(trial), pattern))
        return false;
    /* The stores replace what the buffer was filled with, and the check reads them back. */
    access->data = data_ramp(trial->seed + 1);
    return true;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct access *access = &state_of(trial)->access;
    /* Storing the last quarter first leaves L2 as full of unwritten lines when the clock starts as
     * it is when the clock stops. */
    LAUNCH(trial, strided_stores, access, access->pattern.count / 4 * 3);
    trial_timer_start(trial, 0);
    LAUNCH(trial, strided_stores, access, 0);
    sample->bytes = (double)access->pattern.count * access->pattern.width;
    return trial_timer_stop(trial, sample);
}

static bool verify(struct trial *trial)
{
    return coalescing_verify(trial, state_of(trial));
}

const struct probe global_store_stride_probe = {
    .name = "global.store_stride",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4165,
    .summary = "Coalescing of stores by stride",
    .method = "Thread i writes element i times the stride of a buffer in DRAM, in the pattern that "
              "`global.stride` reads. Only the bytes that threads write are counted.",
    .reading = "Gaps cost stores more than they cost loads, because a sector that is only partly "
               "written must be read from DRAM first.",
    .parameters = {{"stride", "elements", "elements from one thread to the next",
                    .scale = SCALE_LOG, .values = "1,2,8,32", .quick = "1,2", .thorough = "1..64:2",
                    .min = 1, .max = 1024},
                   WIDTH_PARAMETER(.values = "4", .thorough = "4,16", .min = 4)},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_MEMORY,
    .findings = {{"global.store_stride_slowdown", "Stores at stride 2 against stride 1, slowdown",
                  "Writing every second float, as to one field of an array of pairs, takes {} as "
                  "long per float as writing neighbours.",
                  TOLERANCE_LOOSE, "stride=1 width=4", "stride=2 width=4", .better = BETTER_LOWER}},
    .sampling = {.precision = 0.015, .point_seconds = 4e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
