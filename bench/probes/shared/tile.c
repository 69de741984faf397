#include "bench/probes/probes.h"
#include "bench/workloads/shared/bank_pattern.h"

PROBE_STATE(struct shared_pattern)

enum { PLAIN, PADDED, SWIZZLED };

static bool prepare(struct trial *trial)
{
    uint64_t layout = trial_value(trial, "layout");
    uint64_t side = trial->device->warp_lanes;
    uint64_t column = trial->seed % side;
    uint64_t elements[MAX_WARP_LANES];
    for (uint64_t row = 0; row < side; row++)
        elements[row] = row * (layout == PADDED ? side + 1 : side) +
                        (layout == SWIZZLED ? column ^ row : column);
    return bank_pattern_prepare(trial, state_of(trial), trial_u32(trial, "width"), elements);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return bank_pattern_sample_loads(trial, state_of(trial), 1, sample);
}

const struct probe shared_tile_probe = {
    .name = "shared.tile",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2050,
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
    .findings = {{"shared.padding_gain", "Padding a tile, speed-up",
                  "The columns of a 32 by 32 tile of floats read {} as fast with one float of "
                  "padding in each row as without.",
                  TOLERANCE_ON_CHIP, "layout=plain width=4", "layout=padded width=4"},
                 {"shared.swizzle_gain", "Swizzling a tile, speed-up",
                  "The columns of a 32 by 32 tile of floats read {} as fast with an XOR swizzle as "
                  "without, and it takes no extra memory.",
                  TOLERANCE_ON_CHIP, "layout=plain width=4", "layout=swizzled width=4"}},
    .sampling = {.sample_seconds = 50e-6},
    .prepare = prepare,
    .sample = sample,
};
