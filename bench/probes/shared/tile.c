#include "bench/workloads/bank_pattern.h"

enum { PLAIN, PADDED, SWIZZLED };

static bool prepare(struct trial *trial)
{
    uint64_t layout = trial_value(trial, "layout");
    uint64_t column = trial->seed % WARP_LANES;
    uint64_t elements[WARP_LANES];
    for (uint64_t row = 0; row < WARP_LANES; row++)
        elements[row] = row * (layout == PADDED ? WARP_LANES + 1 : WARP_LANES) +
                        (layout == SWIZZLED ? column ^ row : column);
    return bank_pattern_prepare(trial, trial_u32(trial, "width"), elements);
}

const struct probe shared_tile_probe = {
    .name = "shared.tile",
    .version = 1,
    .section = SECTION_SHARED,
    .summary = "Reading a tile's column: plain, padded and swizzled",
    .method = "A warp reads one column of a 32 by 32 tile. Rows are 32 elements apart, or 33, or "
              "each element lies at its column XOR its row. The cost is the SM's cycles for one "
              "request, at saturation.",
    .reading =
        "Lower is better. Swizzling removes the conflict as padding does, and wastes no space.",
    .figure = FIGURE_BARS,
    .parameters = {{"layout", .help = "how the tile is stored",
                    .choices = CHOICES("plain", "padded", "swizzled")},
                   WIDTH_PARAMETER(.values = "4,8,16", .quick = "4", .min = 4)},
    .metrics = {&metric_request_cost},
    .clock = PACED_BY_SM,
    .findings =
        {{"shared.padding_gain", "Padding a tile, speed-up",
          "Padding a 32 by 32 tile of floats by one element makes its column reads {} as fast.",
          TOLERANCE_ON_CHIP, "layout=plain width=4", "layout=padded width=4"},
         {"shared.swizzle_gain", "Swizzling a tile, speed-up",
          "An XOR swizzle makes them {} as fast, with no padding.", TOLERANCE_ON_CHIP,
          "layout=plain width=4", "layout=swizzled width=4"}},
    .sampling = {.sample_seconds = 50e-6},
    .state_bytes = sizeof(struct shared_pattern),
    .prepare = prepare,
    .sample = bank_pattern_sample_cost,
};
