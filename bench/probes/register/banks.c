#include "bench/probes/probes.h"
#include "bench/workloads/register/fma_operands.h"

PROBE_STATE(struct fma_operands)

static bool prepare(struct trial *trial)
{
    return fma_operands_prepare(trial, state_of(trial));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct fma_operands *operands = state_of(trial);
    struct grid grid = trial_grid(trial, trial->device->sm_count, BANKS_THREADS);
    LAUNCH(trial, register_banks, grid, trial_u32(trial, "sources"), operands->values);
    return fma_operands_collect(trial, grid, BANKS_ROUND_OPERATIONS, sample);
}

static struct finding_value capacity(const struct analysis *analysis, const char *at)
{
    struct finding_value registers = derive_reported(analysis, at);
    registers.estimate = estimate_scaled(registers.estimate, sizeof(uint32_t));
    return registers;
}

const struct probe register_banks_probe = {
    .name = "register.banks",
    .version = 1,
    .section = SECTION_REGISTERS,
    .order = 1030,
    .summary = "Register bank conflicts",
    .method =
        "Multiply-adds on the components of 16-byte vectors, whose loads fix each component to an "
        "even or an odd register. The three sources fall evenly on the two banks over time, or two "
        "or all three are always even. An instruction counts 12 bytes in each lane.",
    .reading = "A bank gives one operand in a cycle, so the busier bank sets the pace.",
    .figure = FIGURE_BARS,
    .parameters = {{"sources", .help = "where the three source registers lie",
                    .title = "Source registers",
                    .choices = CHOICES("balanced", "two_even", "three_even")}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_SM,
    .findings = {{"register.read_bandwidth", "Register operand bandwidth",
                  .tolerance = TOLERANCE_CLOCKED, .at = "sources=balanced", .level = IN_REGISTERS,
                  .role = FINDING_READ_BANDWIDTH},
                 {"register.bank_conflict", "Register bank conflict, slowdown",
                  "Multiply-adds whose sources all lie in one register bank take {} as long as "
                  "those whose sources are spread over the banks.",
                  TOLERANCE_CLOCKED, "sources=balanced", "sources=three_even",
                  .better = BETTER_LOWER},
                 {"register.capacity", "Registers of an SM", .tolerance = TOLERANCE_EXACT,
                  .at = "registers_per_sm", .derive = capacity, .unit = "B",
                  .source = SOURCE_REPORTED, .level = IN_REGISTERS, .role = FINDING_CAPACITY}},
    .capabilities = CAPABILITY_KNOWN_MACHINE_CODE,
    .sampling = {.sample_seconds = 400e-6},
    .prepare = prepare,
    .sample = sample,
};
