#include "bench/register/ones.h"

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct ones *ones = trial->state;
    struct grid grid = trial_grid(trial, 1, BANKS_THREADS);
    launch_register_banks(grid, 2 + trial_u32(trial, "sources"), ones->values);
    return ones_collect(trial, grid, BANKS_ROUND_OPERATIONS, sample);
}

const struct probe register_banks_probe = {
    .name = "register.banks",
    .version = 1,
    .summary = "Register bank conflicts",
    .method = "Multiply-adds on the components of 16-byte vectors, whose loads fix each component "
              "to an even or an odd register. The three sources lie in two banks or all in one. "
              "The cost is an SM's cycles for one instruction of a warp.",
    .reading = "The right bar is higher by the extra cycle that a bank needs for a third operand.",
    .figure = FIGURE_BARS,
    .parameters = {{"sources", .help = "where the three source registers lie",
                    .choices = CHOICES("two_banks", "one_bank")}},
    .metrics = {&metric_cost},
    .headlines = {{"register.bank_conflict", "Register bank conflict, slowdown",
                   "A multiply-add whose three sources share a register bank takes {} as long.",
                   TOLERANCE_ON_CHIP, "sources=one_bank", "sources=two_banks",
                   .better = BETTER_LOWER}},
    .pace = {.sample_seconds = 100e-6},
    .state_bytes = sizeof(struct ones),
    .prepare = ones_prepare,
    .sample = sample,
};
