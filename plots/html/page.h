/* The parts of the report's page. */
#pragma once

#include "plots/chart/chart.h"
#include "plots/gnuplot/gnuplot.h"

struct page {
    FILE *out;
    struct pool *pool;
    struct overlay overlay;
    struct charts charts;
    const struct drawing *drawings; /* one for each chart */
    json_t *findings;               /* see ratios_index */
};

/* Writes `<TAG class="STYLE">`, the escaped text and the closing tag; nothing for no text. */
void page_element(const struct page *page, const char *tag, const char *style, const char *text);
void page_list(const struct page *page, const char *style, const struct text_list *items);
/* A picture as a data: address. */
void page_address(const struct page *page, const struct drawing *drawing);

/* "RUN: TEXT" where several runs are overlaid, and otherwise the text. */
const char *page_of_run(const struct page *page, size_t run, const char *text);

/* Links to the sections, and the sections: one for each family of probes. */
void page_links(const struct page *page);
void page_sections(const struct page *page);

/* Why a probe or some of its points are absent or in doubt, in each run. */
struct text_list page_caveats(const struct page *page, const char *probe);

/* What is needed to repeat the runs. */
void page_setup(const struct page *page);
