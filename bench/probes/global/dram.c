#include "bench/probes/probes.h"
#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/global/persistence.h"
#include "bench/workloads/global/stream.h"

PROBE_STATE(struct stream)

enum { EVICT_NORMALLY, EVICT_LOADS_LAST };

static bool prepare(struct trial *trial)
{
    size_t bytes = trial_value(trial, "size");
    /* A little is left for the kernels' count of mismatches. */
    size_t room = trial_device_room(trial) - smaller(trial_device_room(trial), MIB);
    /* A CPU would take a large part of a second for each pass over the default size. But a small L3
     * still serves a little of four times its size. */
    if (on_cpu(trial))
        room = smaller(room,
                       (size_t)fmax(512 * MIB, (double)device_dram_footprint(trial->device)) + MIB);
    if (!trial_is_set(trial, "size") && bytes > room)
        bytes = room;
    if (trial->is_tuning)
        bytes = (size_t)fmax(TUNING_SAMPLE_SHARE * (double)bytes,
                             (double)smaller(2 * device_dram_footprint(trial->device), bytes));
    /* Whole tiles of any shape, in one, two or three arrays. */
    bytes = round_down(bytes, 6 * STREAM_GRAIN_BYTES);
    if (!trial_needs_dram_footprint(trial, bytes))
        return false;
    persistence_clear_afterwards(trial);
    trial_note(trial, "footprint_bytes", (double)bytes);
    return stream_prepare(trial, state_of(trial), trial_u32(trial, "op"), bytes, MEMORY_DEVICE);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct stream *stream = state_of(trial);
    stream_choose_shape(trial, stream);
    stream->keep_loads = trial_value(trial, "eviction") == EVICT_LOADS_LAST;
    if (stream->keep_loads && !trial_has(trial, CAPABILITY_CACHE_OPERATORS))
        return trial_is_set(trial, "eviction") ? trial_needs(trial, CAPABILITY_CACHE_OPERATORS)
                                               : trial_clip(trial);
    /* Only copy and triad can ask L2 to keep their loads, so reads and writes skip that half of the
     * tuning. */
    if (trial->is_tuning && stream->keep_loads && stream->op < STREAM_COPY &&
        !trial_is_set(trial, "eviction"))
        return trial_clip(trial);
    return stream_sample(trial, stream, sample);
}

static bool verify(struct trial *trial)
{
    return stream_verify(trial, state_of(trial));
}

/* A CPU's arrays are far smaller than the preset's size, which a caption would show. */
static void annotate(const struct analysis *analysis)
{
    for (size_t i = 0; analysis_is_of_cpu(analysis) && i < analysis->curves->series_count; i++) {
        const struct series *series = &analysis->curves->series[i];
        json_t *used = series->point_count
                           ? json_object_get(series->points[0].facts, "footprint_bytes")
                           : NULL;
        if (used)
            json_object_set(series->params, "size", used);
    }
}

const struct probe global_dram_probe = {
    .name = "global.dram",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4070,
    .summary = "DRAM bandwidth",
    .method = "Blocks stream once over arrays of pseudo-random data, at least eight times L2, one "
              "tile each, with 16-byte accesses. A short search picks the tile's shape, which is "
              "then measured afresh. Copy and triad count bytes read plus bytes written.",
    .reading = "The limit is the pin rate of the memory bus. Mixing reads and writes costs a "
               "little, since the bus must turn round.",
    .figure = FIGURE_BARS,
    .parameters = {STREAM_OP_PARAMETER("read", "write", "copy", "triad"),
                   SIZE_PARAMETER(.help =
                                      "all arrays together; the default shrinks to the free memory",
                                  .values = "6G", .min = 1),
                   STREAM_SHAPE_PARAMETERS("256..1024", "1,2,4"),
                   {"eviction", .help = "the L2 policy of copy and triad", .role = ROLE_TUNED,
                    .choices = CHOICES("normal", "loads_last")}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_MEMORY,
    .findings = {{"dram.read_bandwidth", "DRAM read bandwidth",
                  "A tuned kernel that only reads from DRAM reaches {}: hold your own kernels "
                  "against that.",
                  TOLERANCE_BANDWIDTH, .at = "op=read", .level = IN_DRAM,
                  .role = FINDING_READ_BANDWIDTH, .bound = BOUND_DRAM_READ},
                 {"dram.write_bandwidth", "DRAM write bandwidth", .tolerance = TOLERANCE_BANDWIDTH,
                  .at = "op=write", .level = IN_DRAM, .role = FINDING_WRITE_BANDWIDTH,
                  .bound = BOUND_DRAM_WRITE},
                 {"dram.copy_bandwidth", "DRAM copy bandwidth", .tolerance = TOLERANCE_BANDWIDTH,
                  .at = "op=copy", .level = IN_DRAM, .role = FINDING_COPY_BANDWIDTH,
                  .bound = BOUND_DRAM_WRITE},
                 {"dram.triad_bandwidth", "DRAM triad bandwidth", .tolerance = TOLERANCE_BANDWIDTH,
                  .at = "op=triad", .level = IN_DRAM, .role = FINDING_TRIAD_BANDWIDTH,
                  .bound = BOUND_DRAM_WRITE},
                 {"dram.capacity", "DRAM capacity", .tolerance = TOLERANCE_LOOSE,
                  .at = "memory_bytes", .derive = derive_reported, .unit = "B",
                  .source = SOURCE_REPORTED, .level = IN_DRAM, .role = FINDING_CAPACITY}},
    .cpu = {.method = "All cores stream over arrays of pseudo-random data, at least four times the "
                      "last cache, in tiles of up to 256 KiB. Copy and triad count bytes read plus "
                      "bytes written.",
            .reading =
                "Writes are ordinary stores, so a core may also read each line that it writes. "
                "Those reads are not counted. A few cores may not fill the memory bus."},
    .sampling = {.sample_seconds = 0.8e-3, .precision = 0.002, .point_seconds = 0.03},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
    .annotate = annotate,
};
