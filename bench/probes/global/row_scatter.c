#include "bench/probes/probes.h"
#include "bench/workloads/global/table_rows.h"

PROBE_STATE(struct table_accesses)

static bool prepare(struct trial *trial)
{
    return table_rows_prepare(trial, state_of(trial), STREAM_WRITE);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return table_rows_sample(trial, state_of(trial), STREAM_WRITE, sample);
}

static bool verify(struct trial *trial)
{
    return table_rows_verify(trial, state_of(trial));
}

const struct probe global_row_scatter_probe = {
    .name = "global.row_scatter",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4194,
    .summary = "Scattering rows of a table",
    .method = "Warps overwrite whole rows of a table, which they draw as `global.row_gather` does. "
              "Only the rows' bytes count.",
    .reading = "A row that covers only part of a sector costs a read as well as a write.",
    .parameters = {TABLE_ROW_PARAMETER(.values = "4,32,100,128,512", .quick = "512",
                                       .thorough = "4..16K,12,48,100,200,400,1000"),
                   TABLE_SIZE_PARAMETER(.values = "1G", .thorough = "8M,1G"),
                   TABLE_INDICES_PARAMETERS(.values = "uniform", .thorough = "uniform,zipf")},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_MEMORY,
    .findings = {{"global.row_scatter_bandwidth", "Scatter of 512 B rows to 1 GiB, uniform",
                  .tolerance = TOLERANCE_LOOSE, .at = "row=512 table=1G indices=uniform"}},
    .sampling = TABLE_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
    .correct = table_rows_correct,
};
