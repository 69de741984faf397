#include "bench/probes/probes.h"
#include "bench/workloads/tma/tile_copies.h"

PROBE_STATE(struct tile_copies)

/* So few SMs take part that none holds another up, and enough to average over their places. */
enum { SMS_PER_BLOCK = 8 };

static bool prepare(struct trial *trial)
{
    struct tile_shape shape = {trial_u32(trial, "rows"), trial_u32(trial, "row"), .stages = 1};
    uint32_t blocks = (trial->device->sm_count + SMS_PER_BLOCK - 1) / SMS_PER_BLOCK;
    /* In L2, a block has few tiles, so that the warm-up brings them all to its own side. */
    size_t most_l2_bytes = (size_t)blocks * shape.rows * TILE_MATRIX_PITCH_BYTES;
    return tile_copies_prepare_for(trial, state_of(trial), STREAM_READ, trial_u32(trial, "level"),
                                   blocks, most_l2_bytes) &&
           tile_copies_choose_shape(trial, state_of(trial), shape);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return tile_copies_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return tile_copies_verify(trial, state_of(trial));
}

const struct probe tma_latency_probe = {
    .name = "tma.latency",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2220,
    .summary = "Latency of a tensor (TMA) load",
    .method =
        "On every eighth SM, one thread loads a tile, waits at its barrier and then loads the "
        "next. The time runs from one load's issue to the next one's.",
    .reading = "A pipeline must ask for a tile at least this long before it needs it. Under load, "
               "the wait is longer.",
    .parameters = {TILE_ROWS_PARAMETER(.title = "Rows in the tile", .values = "1,16,64,256",
                                       .quick = "1", .thorough = "1..256"),
                   TILE_ROW_PARAMETER(.values = "128"),
                   LEVEL_PARAMETER(.values = "l2", .thorough = "l2,dram")},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings =
        {{"tma.latency", "Tensor load of 128 B from L2, latency",
          "Even the smallest tensor load from L2 takes {}, so ask for each tile well before "
          "you need it.",
          TOLERANCE_SIDE_LATENCY, .at = "rows=1 row=128 level=l2"}},
    .capabilities = CAPABILITY_BULK_COPIES,
    .sampling = {.sample_seconds = 50e-6, .point_seconds = 2e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
