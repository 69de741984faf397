#include "bench/probes/probes.h"
#include "bench/workloads/common/textures.h"
#include "bench/workloads/transfer/marked_copy.h"

struct state {
    struct round_trip trip;
    struct array array;
};

PROBE_STATE(struct state)

static void copy_in(struct trial *trial)
{
    const struct state *state = state_of(trial);
    array_copy_in(trial, &state->array, state->trip.copy.from);
}

static void copy_out(struct trial *trial)
{
    const struct state *state = state_of(trial);
    array_copy_out(trial, &state->array, state->trip.copy.to);
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    size_t side = trial_value(trial, "side");
    state->trip = (struct round_trip){.copy_in = copy_in, .copy_out = copy_out};
    state->array = (struct array){.columns = side, .rows = side, .texel_bytes = sizeof(float)};
    return array_create(trial, &state->array) &&
           round_trip_prepare(trial, &state->trip, side * side * sizeof(float));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return round_trip_sample(trial, &state_of(trial)->trip, sample);
}

static bool verify(struct trial *trial)
{
    return round_trip_verify(trial, &state_of(trial)->trip);
}

const struct probe transfer_array_probe = {
    .name = "transfer.array",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9110,
    .summary = "Copies to and from 2D images",
    .method = "One copy of a square image of floats between pinned memory and a 2D image (a CUDA "
              "array), and "
              "the wait for it, on the host's clock.",
    .reading = "Compare with transfer.host: any gap is the cost of the image's own layout.",
    .parameters = {{"side", "texels", "texels along each side", .scale = SCALE_LOG,
                    .title = "Image side", .values = "32..2048", .quick = "2048",
                    .thorough = "8..8192", .min = 1, .max = 1 << 20},
                   DIRECTION_PARAMETER("h2d", "d2h")},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_HOST,
    .findings = {{"transfer.array_bandwidth", "Pinned to a 2D image",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "side=2048 direction=h2d"}},
    .capabilities = CAPABILITY_IMAGES | CAPABILITY_ROW_COPIES,
    .sampling = HOST_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
