/* The parts of the page that `memstrata report` writes. */
#pragma once

#include "plots/chart/chart.h"
#include "plots/html/page.h"

struct report {
    struct page page;
    struct pool *pool;
    struct overlay overlay;
    struct charts charts;
    const struct drawing *drawings; /* one for each chart */
    json_t *findings;               /* see ratios_index */
};

/* Writes a row of links, then one section for each family of probes. */
void report_sections(const struct report *report);

/* Why a probe or some of its points are absent or in doubt, in each run. */
struct text_list report_caveats(const struct report *report, const char *probe);

/* Writes the table of what is needed to repeat the runs. */
void report_setup(const struct report *report);
