#include "bench/cuda/textures.h"
#include "bench/workloads/round_trip.h"

struct state {
    struct round_trip trip;
    struct array array;
};

static void copy_in(struct trial *trial)
{
    const struct state *state = trial->state;
    array_copy_in(&state->array, state->trip.copying.from);
}

static void copy_out(struct trial *trial)
{
    const struct state *state = trial->state;
    array_copy_out(&state->array, state->trip.copying.to);
}

static bool prepare(struct trial *trial)
{
    struct state *state = trial->state;
    size_t side = trial_value(trial, "side");
    state->trip = (struct round_trip){.copy_in = copy_in, .copy_out = copy_out};
    return array_create(trial, side, side, sizeof(float), &state->array) &&
           round_trip_prepare(trial, side * side * sizeof(float));
}

const struct probe transfer_array_probe = {
    .name = "transfer.array",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .summary = "Copies to and from CUDA arrays",
    .method = "One copy of a square image of floats between pinned memory and a 2D CUDA array, and "
              "the wait for it, on the host's clock.",
    .reading = "Compare with transfer.host: any gap is the cost of the array's tiled layout.",
    .parameters = {{"side", "texels", "texels along each side", .scale = SCALE_LOG,
                    .title = "Image side", .values = "32..2048", .quick = "2048",
                    .thorough = "8..8192", .min = 1, .max = 1 << 20},
                   DIRECTION_PARAMETER("h2d", "d2h")},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_HOST,
    .findings = {{"transfer.array_bandwidth", "Pinned to a CUDA array",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "side=2048 direction=h2d"}},
    .sampling = HOST_PACE,
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .sample = round_trip_sample,
    .verify = round_trip_verify,
};
