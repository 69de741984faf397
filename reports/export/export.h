/* Results in the formats that other programs read. Results are added one at a time and may be
 * freed at once, so thousands of them need little memory. */
#pragma once

#include "reports/base/failure.h"
#include "reports/export/paper/paper.h"
#include "reports/export/spool.h"
#include "reports/gate/selection.h"

#include <stdio.h>

/* The caller sets the fields before `runs`, and zeroes the rest. */
struct export_job {
    struct pool *pool;
    const struct export_format *format;
    bool findings;          /* --findings: every finding, in place of the points or the summary */
    bool identify;          /* --identify: keep the host's name, the UUID and the PCI address */
    struct text_list names; /* --name: none, or a label for each run in place of its own */
    struct selection selection;        /* how a format for operators judges health */
    const struct paper_request *paper; /* a table for a paper, in place of the summary; or NULL */

    struct result *runs; /* of each added result, only what names_of_runs reads */
    const char *card;    /* repeats_card of the run that is being added */
    size_t run_count, file_count;
    bool label_left_out;    /* of any run that has no --name */
    const char **run_names; /* set by export_finish */
    struct spool spool;
    void *state; /* the format's own */
};

struct export_format {
    size_t most_files;
    bool for_operators; /* it always keeps the identity, and holds the verdict on health */
    bool has_tables;
    bool uses_spool;
    size_t state_bytes; /* the job's state starts zeroed */
    /* `scratch` is freed with the result. */
    bool (*add)(struct export_job *job, const struct result *result, struct pool *scratch,
                struct failure *failure);
    /* NULL, or work on all runs together that may fail. `names` has one for each run. */
    bool (*finish)(struct export_job *job, const char **names, struct failure *failure);
    void (*write)(struct export_job *job, const char **names, FILE *out);
};

/* The most files of a format that keeps little of each. */
enum { EXPORT_MOST_FILES = 100000 };

/* The formats and their names, in the same order. NULL ends the names. */
extern const struct export_format *const export_formats[];
extern const char *const export_format_names[];

/* Call export_close afterwards, whether or not this succeeds. */
bool export_open(struct export_job *job, size_t file_count, struct failure *failure);
/* Removes the identity from `result`, unless the job keeps it. */
bool export_add(struct export_job *job, struct result *result, struct pool *scratch,
                struct failure *failure);
/* Call it once every result has been added. */
bool export_finish(struct export_job *job, struct failure *failure);
/* An output_producer, whose context is a finished job. */
bool export_print(FILE *out, void *context);
void export_close(struct export_job *job);
