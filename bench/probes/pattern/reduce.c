#include "bench/probes/probes.h"
#include "bench/workloads/pattern/arrays.h"

PROBE_STATE(struct sums)

static bool prepare(struct trial *trial)
{
    return sums_prepare(trial, state_of(trial), 1);
}

static void queue(struct trial *trial)
{
    LAUNCH(trial, reduce, state_of(trial));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return time_on_gpu(trial, queue, trial_value(trial, "length") * sizeof(uint32_t), sample);
}

static uint32_t expected(struct trial *trial, size_t index)
{
    (void)index;
    return sums_prefix(trial, trial_value(trial, "length"));
}

static bool verify(struct trial *trial)
{
    return verify_words(trial, state_of(trial)->to, 1, expected);
}

const struct probe pattern_reduce_probe = {
    .name = "pattern.reduce",
    .version = 1,
    .section = SECTION_PATTERNS,
    .order = 10020,
    .leads = true,
    .summary = "Reduction: simple, work-efficient and CUB",
    .method = "The sum of 32-bit words: by a tree in shared memory with one word for each thread, "
              "by 16 words in registers before threads combine (with warp shuffles in CUDA), or by "
              "CUB. Each word counts one read.",
    .reading = "A reduction can run at the read bandwidth of DRAM, if each thread sums many words "
               "before threads combine.",
    .parameters = {LENGTH_PARAMETER, SUMS_METHOD_PARAMETER},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {SHARE_FINDING("reduce.simple", "Simple reduction, share of DRAM read bandwidth",
                               .at = "method=simple length=128M served_by=dram",
                               .derive = share_of_read),
                 SHARE_FINDING(
                     "reduce.efficient", "Work-efficient reduction, share of DRAM read bandwidth",
                     "A reduction with 16 words for each thread gets {} of DRAM's read bandwidth.",
                     .at = "method=efficient length=128M served_by=dram", .derive = share_of_read),
                 SHARE_FINDING("reduce.cub", "CUB reduction, share of DRAM read bandwidth",
                               .at = "method=cub length=128M served_by=dram",
                               .derive = share_of_read)},
    .needs = &global_dram_probe,
    .sampling = PATTERN_SAMPLING,
    .adjust = adjust_length,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
