/* A finding as a cell of a table or the label of a bar, and the legend for the signs on it. */
#pragma once

#include "reports/base/text.h"
#include "reports/result/result.h"

/* The signs on one cell, or on all cells of a table, whose legend explains only those. */
struct signs {
    bool reported;  /* "(228 KiB)": a size that the driver gave */
    bool broadcast; /* "33381*" */
    bool failed;    /* "3500!" */
};

#define BROADCAST_MEANING "neighbouring threads all read one address, which counts once for each."
#define NOMINAL_LEGEND "~: that peak is assumed, not known."

/* Adds the signs that `finding` calls for. */
void signs_add(struct signs *signs, const struct finding *finding);
/* `text` with the signs on it. For a cell that stands for several findings, such as a range. */
const char *signs_around(struct signs signs, const char *text, struct pool *pool);
/* Adds a sentence to `legend` for each sign. */
void signs_explain(struct signs signs, struct text_list *legend, struct pool *pool);

/* The value with its signs, which are added to `used`; "" where there is none. In a column whose
 * title gives `column_unit` ("cycles", or "B/s" for GB/s), a value in that unit is a bare number.
 * With NULL, the value always has its unit. */
const char *cell_with_signs(const struct finding *finding, const char *column_unit,
                            struct signs *used, struct pool *pool);

/* For a table with no legend, such as "3500 GB/s (failed)"; "-" where there is no value. */
const char *cell_with_words(const struct finding *finding, struct pool *pool);

/* A latency in cycles or in seconds as a bare number of nanoseconds. "" for anything else, and for
 * cycles where the run has no clock. */
const char *cell_nanoseconds(const struct result *result, const struct finding *finding,
                             struct pool *pool);

/* A copy of a finding in seconds or in cycles, with its value and unit turned into nanoseconds. */
struct finding cell_in_nanoseconds(const struct result *result, const struct finding *finding);

/* The value's share of its physical limit, such as "96.1%"; "" where it has no limit. */
const char *cell_share_of_limit(const struct finding *finding, struct pool *pool);
/* The same, with "~" before it if the limit is nominal. */
const char *cell_marked_share_of_limit(const struct finding *finding, struct pool *pool);
