#include "bench/probes/probes.h"
#include "bench/workloads/tma/tile_copies.h"
#include "reports/base/text.h"
#include "reports/base/units.h"

#include <string.h>

PROBE_STATE(struct tile_copies)

static bool prepare(struct trial *trial)
{
    struct tile_shape shape = {trial_u32(trial, "rows"), trial_u32(trial, "row"),
                               trial_u32(trial, "stages"),
                               .swizzled = trial_value(trial, "layout")};
    if (shape.swizzled && shape.row_bytes != 32 && shape.row_bytes != 64 && shape.row_bytes != 128)
        return trial_is_set(trial, "layout")
                   ? trial_skip(trial, "a swizzled tile has rows of 32, 64 or 128 B")
                   : trial_clip(trial);
    return tile_copies_prepare(trial, state_of(trial), trial_u32(trial, "op"),
                               trial_u32(trial, "level")) &&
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

/* One cell of the map. */
struct pipeline {
    double stages, rows, row_bytes, shared_bytes, bandwidth;
};

static bool has_word(const struct series *series, const char *name, const char *word)
{
    return strcmp(text_or(fact_text(series->params, name), ""), word) == 0;
}

/* Of the loads from `level` that reach `goal`: the one with the least shared memory, and the
 * faster of two such. `best` gets the highest bandwidth of all. */
static struct pipeline least_that_reaches(const struct analysis *analysis, const char *level,
                                          double goal, double *best)
{
    struct pipeline least = {.shared_bytes = INFINITY};
    for (size_t i = 0; i < analysis->curves->series_count; i++) {
        const struct series *series = &analysis->curves->series[i];
        if (!has_word(series, "op", "read") || !has_word(series, "level", level))
            continue;
        struct curve curve = curve_of_series(series, analysis->pool);
        for (size_t k = 0; k < curve.count; k++) {
            struct pipeline each = {
                curve.x[k], fact_number(series->params, "rows"), fact_number(series->params, "row"),
                fact_number(series_point(series, curve.x[k])->facts, "shared_bytes"), curve.y[k]};
            *best = fmax(*best, each.bandwidth);
            if (each.bandwidth >= goal &&
                (each.shared_bytes < least.shared_bytes ||
                 (each.shared_bytes == least.shared_bytes && each.bandwidth > least.bandwidth)))
                least = each;
        }
    }
    return least;
}

static struct finding_value least_shared(const struct analysis *analysis, const char *level)
{
    double peak = 0;
    least_that_reaches(analysis, level, 0, &peak);
    struct pipeline least = least_that_reaches(analysis, level, CURVE_KNEE_SHARE * peak, &peak);
    if (isinf(least.shared_bytes))
        return finding_value_unknown("no loads from that level were measured");
    struct finding_value found = finding_value_of(estimate_exact(least.shared_bytes, 1));
    found.remark = pool_printf(analysis->pool, "%.0f stage%s of %.0f x %.0f B; the peak is %s",
                               least.stages, least.stages == 1 ? "" : "s", least.rows,
                               least.row_bytes, units_format(peak, "B/s").text);
    return found;
}

static struct finding_value least_for_dram(const struct analysis *analysis, const char *at)
{
    (void)at;
    return least_shared(analysis, "dram");
}

static struct finding_value least_for_l2(const struct analysis *analysis, const char *at)
{
    (void)at;
    return least_shared(analysis, "l2");
}

/* Not judged: a point near the threshold moves the answer by a whole stage. */
#define LEAST_SHARED_FINDING(...)                                                            \
    {                                                                                        \
        __VA_ARGS__, .tolerance = TOLERANCE_NOT_JUDGED, .unit = "B", .better = BETTER_LOWER, \
                     .source = SOURCE_INFERRED, .optional = true                             \
    }

const struct probe tma_tiles_probe = {
    .name = "tma.tiles",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2210,
    .summary = "Tensor (TMA) copies by tile and stages",
    .method =
        "One block on each SM takes its share of the tiles of a matrix that is 8 KiB wide, in "
        "a fixed order. Each stage is a tile in flight, and is used again as soon as its "
        "copy is done. The findings are the least shared memory with which loads reach 95% "
        "of the map's peak.",
    .reading =
        "Find your tile, and go right until the bandwidth stops rising: that many stages must "
        "be in flight. Add those that your kernel is computing on.",
    .figure = FIGURE_MAP,
    .parameters = {{"stages", "count", "tiles in flight on each SM", .title = "Stages in flight",
                    .values = "1..4,6,8", .quick = "2,3,4,6", .thorough = "1..6,8,12,16", .min = 1,
                    .max = TENSOR_MAX_STAGES},
                   TILE_ROWS_PARAMETER(.values = "32..128", .quick = "64", .thorough = "16,64,128"),
                   TILE_ROW_PARAMETER(.values = "128,256", .thorough = "32,128,256"),
                   {"layout", .help = "of a stage; a swizzle spans a row of 32, 64 or 128 B",
                    .choices = CHOICES("unswizzled", "swizzled"), .values = "unswizzled",
                    .thorough = "unswizzled,swizzled"},
                   {"op", .help = "whether tiles are loaded or stored",
                    .choices = CHOICES("read", "write"), .values = "read",
                    .thorough = "read,write"},
                   LEVEL_PARAMETER(.values = "dram", .thorough = "l2,dram")},
    .metrics = {&metric_bandwidth},
    .findings = {LEAST_SHARED_FINDING(
                     "tma.least_shared", "Tiles in flight for 95% of the peak, from DRAM",
                     "Keep at least {} of tiles in flight on each SM to stream from DRAM at nearly "
                     "full speed. The stages that you are computing on come on top of that.",
                     .derive = least_for_dram),
                 LEAST_SHARED_FINDING("tma.l2_least_shared",
                                      "Tiles in flight for 95% of the peak, from L2",
                                      "To stream from L2 at nearly full speed, keep at least {} of "
                                      "tiles in flight on each SM.",
                                      .derive = least_for_l2)},
    .capabilities = CAPABILITY_BULK_COPIES,
    .sampling = {.sample_seconds = 100e-6, .precision = 0.015, .point_seconds = 2e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
