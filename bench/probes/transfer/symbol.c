#include "bench/probes/probes.h"
#include "bench/workloads/transfer/marked_copy.h"
#include "kernels/constant.h"

PROBE_STATE(struct round_trip)

static void copy_in(struct trial *trial)
{
    const struct marked_copy *copy = &state_of(trial)->copy;
    LAUNCH(trial, copy_to_symbol, trial_u32(trial, "symbol"), copy->from, copy->bytes);
}

static void copy_out(struct trial *trial)
{
    const struct marked_copy *copy = &state_of(trial)->copy;
    LAUNCH(trial, copy_from_symbol, trial_u32(trial, "symbol"), copy->to, copy->bytes);
}

static bool prepare(struct trial *trial)
{
    if (trial_value(trial, "size") > SYMBOL_BYTES)
        return trial_skip(trial, "the symbols hold %d bytes", SYMBOL_BYTES);
    *state_of(trial) = (struct round_trip){.copy_in = copy_in, .copy_out = copy_out};
    return round_trip_prepare(trial, state_of(trial), trial_value(trial, "size"));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return round_trip_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return round_trip_verify(trial, state_of(trial));
}

const struct probe transfer_symbol_probe = {
    .name = "transfer.symbol",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9120,
    .summary = "Copies to and from symbols",
    .method = "One copy between pinned memory and a __constant__ or __device__ array, and the wait "
              "for it, on the host's clock.",
    .reading = "These copies are so small that the fixed cost of the call is nearly all there is.",
    .parameters = {SIZE_PARAMETER(.help = "bytes in the copy", .title = "Copy size",
                                  .values = "4,64,1K,4K,16K,64K", .quick = "4K",
                                  .thorough = "4..64K", .min = MARK_BYTES),
                   {"symbol", .help = "the symbol's space",
                    .choices = CHOICES("constant", "device")},
                   DIRECTION_PARAMETER("h2d", "d2h")},
    .metrics = {&metric_time},
    .clock = PACED_BY_HOST,
    .findings = {{"constant.update_time", "Copying 4 KiB to constant memory",
                  .tolerance = TOLERANCE_NOT_JUDGED,
                  .at = "size=4K symbol=constant direction=h2d"}},
    .capabilities = CAPABILITY_SYMBOLS | CAPABILITY_ROW_COPIES,
    .sampling = HOST_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
