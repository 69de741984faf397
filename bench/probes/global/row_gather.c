#include "bench/probes/probes.h"
#include "bench/workloads/global/table_rows.h"

PROBE_STATE(struct table_accesses)

static bool prepare(struct trial *trial)
{
    return table_rows_prepare(trial, state_of(trial), STREAM_READ);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return table_rows_sample(trial, state_of(trial), STREAM_READ, sample);
}

static bool verify(struct trial *trial)
{
    return table_rows_verify(trial, state_of(trial));
}

const struct probe global_row_gather_probe = {
    .name = "global.row_gather",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4192,
    .summary = "Gathering rows of a table",
    .method = "Warps read whole rows of a table at random, as an embedding lookup does, with the "
              "widest aligned loads that the row's size allows. Rows are drawn with replacement, "
              "evenly or by Zipf's law, with the popular ones spread over the table. The indices "
              "are computed and not loaded, and only the rows' bytes count.",
    .reading = "Small rows waste most of each fetch, and so do rows that straddle sectors. Under "
               "Zipf's law the caches keep the popular rows, so the bandwidth can exceed DRAM's.",
    .parameters = {TABLE_ROW_PARAMETER(.values = "4,32,100,128,512,2K", .quick = "512",
                                       .thorough = "4..16K,12,48,100,200,400,1000"),
                   TABLE_SIZE_PARAMETER(.values = "1G", .thorough = "8M,128M,1G"),
                   TABLE_INDICES_PARAMETERS()},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"global.row_gather_bandwidth", "Gather of 512 B rows from 1 GiB, uniform",
                  .tolerance = TOLERANCE_LOOSE, .at = "row=512 table=1G indices=uniform",
                  .clock = PACED_BY_MEMORY},
                 {"global.zipf_gather_bandwidth", "Gather of 512 B rows from 1 GiB, Zipf",
                  .tolerance = TOLERANCE_LOOSE, .at = "row=512 table=1G indices=zipf skew=100"}},
    .sampling = TABLE_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
    .correct = table_rows_correct,
};
