/* One series of a probe as a column of text, with numbered notes for its doubtful points. */
#pragma once

#include "reports/base/text.h"
#include "reports/result/result.h"

/* The notes of one probe. Points with the same note share its number. */
struct point_notes {
    json_t *numbers; /* each note's text to its number */
    json_t *printed; /* the same, for the notes of the points that were printed */
};

struct curve_column {
    const struct series *series;
    struct text_list titles; /* what tells it from the probe's other series, then its unit */
    struct text_list cells;  /* one for each point */
    size_t width;
};

/* A column for each of the probe's series that has points, all with as many titles. What every
 * series has in common, such as "size 6 GiB", goes to `common` in place of the titles. */
struct curve_column *curve_columns(const struct probe_result *probe, size_t *count,
                                   struct text_list *common, struct point_notes *notes,
                                   struct pool *pool);

/* The column of x values. It has `title_count` titles, to line up with the others. */
struct curve_column curve_column_of_x(const struct axis *axis, const double *xs, size_t count,
                                      size_t title_count, struct pool *pool);

void point_notes_mark_printed(struct point_notes *notes, const struct point *point,
                              struct pool *pool);
