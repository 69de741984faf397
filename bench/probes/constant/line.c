#include "bench/probes/probes.h"
#include "bench/workloads/common/geometry_findings.h"
#include "bench/workloads/constant/constant_chain.h"
#include "bench/workloads/global/pointer_chase.h"
#include "reports/analysis/geometry.h"

PROBE_STATE(struct constant_chain)

static bool prepare(struct trial *trial)
{
    double capacity;
    if (!trial_finding(trial, "constant.capacity", &capacity))
        return false;
    struct chain chain = chain_over(trial, (uint64_t)(4 * capacity), trial_value(trial, "stride"));
    chain.in_order = true;
    return constant_chain_prepare(trial, state_of(trial), chain, 1, 1);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return constant_chain_sample(trial, state_of(trial), sample);
}

static struct finding_value line(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(geometry_fetch(analysis_curve(analysis, at)));
}

const struct probe constant_line_probe = {
    .name = "constant.line",
    .version = 1,
    .section = SECTION_CONSTANT,
    .order = 5020,
    .summary = "Line size of the constant cache",
    .method = "A chase in address order over four times the measured capacity. The first node in "
              "each line misses, and the others hit.",
    .reading = "Latency rises with the stride until every hop misses, which is at the line size.",
    .parameters = {BYTES_PARAMETER("stride", .help = "bytes for each node", .values = "8..256",
                                   .min = 4, .power_of_two = true)},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {GRANULE_FINDING("constant.line", "Constant cache line", .derive = line)},
    .needs = &constant_latency_probe,
    .sampling = {.sample_seconds = 40e-6, .precision = 0.02},
    .prepare = prepare,
    .sample = sample,
};
