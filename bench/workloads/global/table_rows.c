#include "bench/workloads/global/table_rows.h"

#include "reports/base/text.h"
#include "reports/base/units.h"

#include <string.h>

enum { LEAST_FETCH_BYTES = 32 };

static struct table_shape shape_of(uint32_t row_bytes, uint32_t warp_lanes)
{
    uint32_t width = common_divisor(row_bytes, 16);
    uint32_t fetch_bytes = row_bytes < LEAST_FETCH_BYTES ? LEAST_FETCH_BYTES : row_bytes;
    uint32_t warp_rows = (TABLE_WARP_BYTES + fetch_bytes - 1) / fetch_bytes;
    uint32_t batch_rows = (uint32_t)smaller(warp_rows, warp_lanes);
    return (struct table_shape){width, row_bytes / width, batch_rows, warp_rows / batch_rows};
}

static void note_level(struct trial *trial, size_t table_bytes)
{
    /* Unlike a stream, random draws hit whatever part of the table L2 holds, so DRAM's pin rate
     * does not bound the result. */
    if (table_bytes < device_dram_footprint(trial->device))
        note_serving_level(trial, table_bytes);
    else
        trial_note_text(trial, "served_by", "cache and dram");
}

bool table_rows_prepare(struct trial *trial, struct table_accesses *accesses, enum stream_op op)
{
    uint32_t row_bytes = trial_u32(trial, "row");
    uint64_t table_bytes = trial_value(trial, "table");
    uint64_t rows = table_bytes / row_bytes;
    bool zipf = trial_value(trial, "indices") == INDICES_ZIPF;
    /* A back end without the kernel skips here, and not after filling the table. */
    if (!trial_launcher(trial, "gather_rows"))
        return false;
    if (rows == 0)
        return trial_skip(trial, "the table is smaller than one row");
    if (rows > INT32_MAX)
        return trial_skip(trial, "a table of such rows must be smaller than %s",
                          units_format((INT32_MAX + 1.0) * row_bytes, "B").text);
    *accesses = (struct table_accesses){
        .data = data_ramp(trial->seed),
        .mismatches = mismatches_new(trial),
        .lottery = row_lottery_of((uint32_t)rows, zipf ? trial_u32(trial, "skew") / 100.0 : 0),
        .shape = shape_of(row_bytes, trial->device->warp_lanes)};
    accesses->lottery.key = trial->seed;
    accesses->table = trial_memory(trial, MEMORY_DEVICE, rows * row_bytes);
    if (!buffer_exists(accesses->mismatches) || !buffer_exists(accesses->table))
        return false;
    LAUNCH(trial, fill, accesses->table, rows * row_bytes,
           data_ramp(trial->seed + (op == STREAM_WRITE)));
    note_level(trial, table_bytes);
    return trial_needs_threads(trial, TABLE_THREADS);
}

/* Queues a launch with fresh draws, and returns how many. */
static uint32_t launch(struct trial *trial, struct table_accesses *accesses, enum stream_op op,
                       uint32_t blocks)
{
    accesses->blocks = blocks;
    accesses->lottery.key = hash32(accesses->lottery.key + 1);
    if (op == STREAM_WRITE)
        LAUNCH(trial, scatter_rows, accesses);
    else
        LAUNCH(trial, gather_rows, accesses);
    return blocks * (TABLE_THREADS / trial->device->warp_lanes) * accesses->shape.batches *
           accesses->shape.batch_rows;
}

bool table_rows_sample(struct trial *trial, struct table_accesses *accesses, enum stream_op op,
                       struct sample *sample)
{
    uint32_t blocks = trial->device->sm_count * trial->iterations;
    /* L2 must hold as many unwritten lines when the clock starts as it does when the clock stops.
     */
    if (op == STREAM_WRITE)
        launch(trial, accesses, op, (blocks + 1) / 2);
    trial_timer_start(trial, op == STREAM_WRITE ? 0 : 1);
    sample->operations = launch(trial, accesses, op, blocks);
    sample->bytes = sample->operations * accesses->shape.row_accesses * accesses->shape.width;
    return trial_timer_stop(trial, sample);
}

static bool gather_again(struct trial *trial, const struct table_accesses *accesses,
                         uint32_t *mismatches)
{
    LAUNCH(trial, gather_rows, accesses);
    return trial_copy(trial, buffer_of_host(mismatches), accesses->mismatches, sizeof *mismatches);
}

bool table_rows_verify(struct trial *trial, const struct table_accesses *accesses)
{
    /* The first block always draws row 0, and may draw it more than once. */
    struct table_accesses first_block = *accesses;
    first_block.blocks = 1;
    size_t row_bytes = (size_t)accesses->shape.row_accesses * accesses->shape.width;
    uint32_t mismatches = 0;
    return gather_again(trial, accesses, &mismatches) &&
           trial_expect(trial, "the count of wrong reads", mismatches, 0) &&
           mismatches_plant(trial, buffer_at(accesses->table, row_bytes - 4)) &&
           gather_again(trial, &first_block, &mismatches) &&
           (mismatches || trial_fail(trial, "verification failed: a planted error was not found"));
}

void table_rows_correct(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->curves->series_count; i++) {
        struct series *series = &analysis->curves->series[i];
        series->limit.value = NAN;
        for (size_t j = 0; j < series->point_count; j++) {
            json_t *facts = series->points[j].facts;
            if (strcmp(text_or(fact_text(facts, "served_by"), ""), "dram") == 0)
                json_object_set_new(facts, "served_by", json_string("cache and dram"));
        }
    }
}
