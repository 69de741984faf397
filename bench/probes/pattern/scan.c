#include "bench/probes/probes.h"
#include "bench/workloads/pattern/arrays.h"

PROBE_STATE(struct sums)

enum { INCLUSIVE, EXCLUSIVE };

static bool prepare(struct trial *trial)
{
    return sums_prepare(trial, state_of(trial), trial_value(trial, "length"));
}

static void queue(struct trial *trial)
{
    LAUNCH(trial, scan, state_of(trial), trial_value(trial, "kind") == INCLUSIVE);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return time_on_gpu(trial, queue, 2 * trial_value(trial, "length") * sizeof(uint32_t), sample);
}

static uint32_t inclusive(struct trial *trial, size_t index)
{
    return sums_prefix(trial, index + 1);
}

static bool verify(struct trial *trial)
{
    const struct sums *sums = state_of(trial);
    return verify_words(trial, sums->to, sums->count,
                        trial_value(trial, "kind") == INCLUSIVE ? inclusive : sums_prefix);
}

const struct probe pattern_scan_probe = {
    .name = "pattern.scan",
    .version = 1,
    .section = SECTION_PATTERNS,
    .order = 10030,
    .summary = "Scan: simple, work-efficient and CUB",
    .method =
        "Prefix sums of 32-bit words. The simple and the work-efficient scan sum each tile, scan "
        "those sums, and read the input again; within a tile, one takes n log n additions and the "
        "other n. CUB needs a single pass. Each word counts one read and one write.",
    .reading = "Reading the input twice caps a scan at two thirds of the copy bandwidth. In CUDA, "
               "CUB shows "
               "what a single pass gains.",
    .parameters = {LENGTH_PARAMETER,
                   SUMS_METHOD_PARAMETER,
                   {"kind", .help = "whether a sum includes its own word",
                    .choices = CHOICES("inclusive", "exclusive"), .values = "inclusive",
                    .thorough = "inclusive,exclusive", .cpu = "inclusive"}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {SHARE_FINDING("scan.simple", "Simple scan, share of DRAM copy bandwidth",
                               .at = "method=simple kind=inclusive length=128M served_by=dram",
                               .derive = share_of_copy),
                 SHARE_FINDING("scan.efficient",
                               "Work-efficient scan, share of DRAM copy bandwidth",
                               .at = "method=efficient kind=inclusive length=128M served_by=dram",
                               .derive = share_of_copy),
                 SHARE_FINDING("scan.cub", "CUB scan, share of DRAM copy bandwidth",
                               .at = "method=cub kind=inclusive length=128M served_by=dram",
                               .derive = share_of_copy)},
    .needs = &global_dram_probe,
    .sampling = PATTERN_SAMPLING,
    .adjust = adjust_length,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
