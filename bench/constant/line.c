#include "bench/constant/table.h"
#include "bench/support/chasing.h"
#include "bench/support/geometry.h"
#include "reports/geometry.h"

static bool prepare(struct trial *trial)
{
    double capacity;
    if (!trial_finding(trial, "constant.capacity", &capacity))
        return false;
    struct chain chain = chain_over(trial, (uint64_t)(4 * capacity), trial_value(trial, "stride"));
    chain.in_order = true;
    return constant_chain_prepare(trial, chain, 1, 1);
}

static struct reading line(const struct analysis *analysis, const char *at)
{
    return reading_inferred(geometry_fetch(analysis_curve(analysis, at)));
}

const struct probe constant_line_probe = {
    .name = "constant.line",
    .version = 1,
    .summary = "Line size of the constant cache",
    .method = "A chase in address order over four times the measured capacity. The first node in "
              "each line misses, and the others hit.",
    .reading = "Latency rises with the stride until every hop misses, which is at the line size.",
    .parameters = {BYTES_PARAMETER("stride", .help = "bytes for each node", .values = "8..256",
                                   .min = 4, .power_of_two = true)},
    .metrics = {&metric_latency},
    .headlines = {GRANULE_HEADLINE("constant.line", "Constant cache line", .derive = line)},
    .needs = &constant_latency_probe,
    .pace = {.sample_seconds = 40e-6, .precision = 0.02},
    .state_bytes = sizeof(struct constant_chain),
    .prepare = prepare,
    .sample = constant_chain_sample,
};
