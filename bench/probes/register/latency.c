#include "bench/probes/probes.h"
#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/register/fma_operands.h"

PROBE_STATE(struct fma_operands)

static bool prepare(struct trial *trial)
{
    return fma_operands_prepare(trial, state_of(trial));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    if (trial_value(trial, "type") == REGISTER_DOUBLE && !trial_needs(trial, CAPABILITY_DOUBLES))
        return false;
    const struct fma_operands *operands = state_of(trial);
    struct grid grid = latency_grid(trial, 1);
    LAUNCH(trial, register_chains, grid, trial_u32(trial, "type"), 1, operands->values);
    return fma_operands_collect(trial, grid, REGISTER_ROUND_OPERATIONS, sample);
}

const struct probe register_latency_probe = {
    .name = "register.latency",
    .version = 1,
    .section = SECTION_REGISTERS,
    .order = 1010,
    .leads = true,
    .summary = "Latency of dependent arithmetic",
    .method = "One warp, or on a CPU one thread, runs a chain of multiply-adds, each of which "
              "needs the one before. Nothing "
              "but registers is read or written.",
    .reading = "Each bar is the wait before a result can be used: the floor that every memory "
               "latency stands on.",
    .figure = FIGURE_BARS,
    .parameters = {{"type", .help = "the operands' type",
                    .choices = CHOICES("float", "integer", "double")}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"register.latency", "Register latency, dependent FMA",
                  "A result can be used {} after its instruction issues, so a scheduler needs "
                  "independent instructions for that long to stay busy.",
                  TOLERANCE_ON_CHIP, .at = "type=float", .level = IN_REGISTERS,
                  .role = FINDING_LATENCY}},
    .sampling = {.sample_seconds = 50e-6},
    .prepare = prepare,
    .sample = sample,
};
