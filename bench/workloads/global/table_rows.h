/* Rows of a table, gathered or scattered at random. */
#pragma once

#include "bench/workloads/global/stream.h"
#include "kernels/table.h"

enum { INDICES_UNIFORM, INDICES_ZIPF };

/* The parameters that table_rows_prepare reads. The arguments are further fields. */
#define TABLE_ROW_PARAMETER(...)                                                               \
    BYTES_PARAMETER("row", .help = "bytes in each row of the table", .title = "Size of a row", \
                    .min = 4, .max = 64 * KIB, .grain = 4, __VA_ARGS__)
#define TABLE_SIZE_PARAMETER(...) \
    BYTES_PARAMETER("table", .help = "bytes in the table", .min = 4, __VA_ARGS__)
#define TABLE_INDICES_PARAMETERS(...)                                                              \
    {"indices", .help = "how rows are drawn", .choices = CHOICES("uniform", "zipf"), __VA_ARGS__}, \
    {                                                                                              \
        "skew", "count", "Zipf's exponent, in hundredths", .values = "100", .min = 1, .max = 400   \
    }

#define TABLE_SAMPLING                                                      \
    {                                                                       \
        .sample_seconds = 170e-6, .precision = 0.015, .point_seconds = 3e-3 \
    }

/* A gather is a STREAM_READ and a scatter a STREAM_WRITE. */
bool table_rows_prepare(struct trial *trial, struct table_accesses *accesses, enum stream_op op);
/* An operation is one row. Each sample draws new rows. */
bool table_rows_sample(struct trial *trial, struct table_accesses *accesses, enum stream_op op,
                       struct sample *sample);
/* Checks every word of the rows that the last sample drew, and that no earlier gather found a
 * wrong one. */
bool table_rows_verify(struct trial *trial, const struct table_accesses *accesses);

/* The `correct` hook: 0.2.0 called uniform draws DRAM's, with a limit that assumed hits in L2. */
void table_rows_correct(const struct analysis *analysis);
