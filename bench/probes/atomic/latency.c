#include "bench/probes/probes.h"
#include "bench/workloads/atomic/typed_atomics.h"

PROBE_STATE(struct typed_atomics)

static bool prepare(struct trial *trial)
{
    return typed_atomics_prepare(trial, state_of(trial), 1, ATOMIC_RESULT_AWAITED);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return typed_atomics_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return typed_atomics_verify(trial, state_of(trial));
}

const struct probe atomic_latency_probe = {
    .name = "atomic.latency",
    .version = 1,
    .section = SECTION_SYNC,
    .order = 8014,
    .summary = "The latency of each kind of atomic",
    .method = "One thread on each SM runs atomics whose operand depends on the last one's result, "
              "through one logic instruction that is timed too. In global memory it goes round 4 "
              "lines. A sample is the mean over the SMs.",
    .reading = "A global atomic goes to its line's home in L2. On a split L2, half of those are "
               "across the chip, so it takes longer than a load that hits.",
    .figure = FIGURE_BARS,
    .parameters = {ATOMIC_OP_PARAMETER(.quick = "add_int"), ATOMIC_SPACE_PARAMETER()},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {{"shared.atomic_latency", "Shared integer add, latency",
                  .tolerance = TOLERANCE_ON_CHIP, .at = "atomic=add_int space=shared",
                  .role = FINDING_LATENCY, .clock = PACED_BY_SM},
                 {"global.atomic_latency", "Global integer add, latency",
                  .tolerance = TOLERANCE_LOOSE, .at = "atomic=add_int space=global",
                  .role = FINDING_LATENCY}},
    .capabilities = CAPABILITY_DOUBLES,
    .sampling = {.sample_seconds = 25e-6, .precision = 0.01, .point_seconds = 1e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
