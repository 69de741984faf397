/* The sizes, latencies and bandwidths in the hierarchy's diagram: text, and bars where runs differ.
 */
#pragma once

#include "plots/chart/machine.h"
#include "plots/parts/diagram.h"
#include "reports/summary/cell.h"

/* With more runs, only the first, the least and the greatest get a bar. */
enum { MACHINE_MAX_BARS = 4 };

static const double MACHINE_LINE_EM = 1.15;

struct machine_writer {
    const struct overlay *overlay;
    struct diagram diagram;
    struct signs signs; /* those that were written */
    bool has_bars;
};

/* Writes the quantities one below the other, from the top of `area`, and returns their height. */
double machine_write(struct machine_writer *writer, const struct machine_quantities *quantities,
                     struct area area);
/* The height that machine_write would take. */
double machine_height(const struct overlay *overlay, const struct machine_quantities *quantities,
                      double width);

/* The sentences that explain what was written. */
struct text_list machine_legend(const struct machine_writer *writer);

/* Every value in base units, as the figure's data file. */
const char *machine_data(const struct machine *machine, const struct overlay *overlay,
                         struct pool *pool);
