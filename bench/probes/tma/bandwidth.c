#include "bench/probes/probes.h"
#include "bench/workloads/tma/tile_copies.h"

PROBE_STATE(struct tile_copies)

enum { ORDER_FIXED, ORDER_QUEUE };
enum { ROW_BYTES = 256 };

static bool prepare(struct trial *trial)
{
    return tile_copies_prepare(trial, state_of(trial), trial_u32(trial, "op"),
                               trial_u32(trial, "level"));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct tile_shape shape = {trial_u32(trial, "tile") / ROW_BYTES, ROW_BYTES,
                               trial_u32(trial, "depth"),
                               .queued = trial_value(trial, "order") == ORDER_QUEUE};
    return tile_copies_choose_shape(trial, state_of(trial), shape) &&
           tile_copies_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return tile_copies_verify(trial, state_of(trial));
}

const struct probe tma_bandwidth_probe = {
    .name = "tma.bandwidth",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2200,
    .summary = "Peak bandwidth of tensor (TMA) copies",
    .method = "One block on each SM loads or stores 2D tiles of a matrix, with rows of 256 B, and "
              "keeps several in flight. Blocks take the tiles from one queue, which keeps fast SMs "
              "busy to the end. A short search picks the tile and the depth, which are then "
              "measured afresh.",
    .reading =
        "Compare the bars with those of `global.l2` and `global.dram`. Where they are level, "
        "the memory is the bound and not the copy engine.",
    .figure = FIGURE_BARS,
    .parameters = {STREAM_OP_PARAMETER("read", "write"),
                   LEVEL_PARAMETER(.values = "l2,dram"),
                   BYTES_PARAMETER("tile", .help = "bytes in a tile", .role = ROLE_TUNED,
                                   .values = "16K..64K", .min = ROW_BYTES,
                                   .max = (size_t)TENSOR_MAX_ROWS * ROW_BYTES, .grain = ROW_BYTES),
                   {"depth", "count", "tiles in flight on each SM", .role = ROLE_TUNED,
                    .values = "2,3", .quick = "3", .thorough = "2,3,4,6", .min = 1,
                    .max = TENSOR_MAX_STAGES},
                   {"order", .help = "how blocks take the tiles", .role = ROLE_TUNED,
                    .choices = CHOICES("fixed", "queue"), .values = "queue",
                    .thorough = "fixed,queue"}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_MEMORY,
    .findings = {{"tma.read_bandwidth", "Tensor loads from DRAM, bandwidth",
                  .tolerance = TOLERANCE_CLOCKED, .at = "op=read level=dram"},
                 {"tma.write_bandwidth", "Tensor stores to DRAM, bandwidth",
                  .tolerance = TOLERANCE_CLOCKED, .at = "op=write level=dram"},
                 {"tma.l2_bandwidth", "Tensor loads from L2, bandwidth",
                  .tolerance = TOLERANCE_L2_TILES, .at = "op=read level=l2",
                  .clock = PACED_BY_CHIP},
                 {"tma.l2_write_bandwidth", "Tensor stores to L2, bandwidth",
                  .tolerance = TOLERANCE_LOOSE, .at = "op=write level=l2", .clock = PACED_BY_CHIP}},
    .capabilities = CAPABILITY_BULK_COPIES,
    .sampling = {.sample_seconds = 400e-6, .point_seconds = 5e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
