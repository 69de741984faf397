/* The parts of the page that `memstrata report` writes. */
#pragma once

#include "plots/chart/charts.h"
#include "plots/html/page.h"
#include "reports/base/table.h"
#include "reports/gate/selection.h"
#include "reports/result/device_words.h"
#include "reports/summary/summary.h"

/* The hierarchy is drawn twice, because its wide form cannot be read on a phone. */
enum { HIERARCHY_WIDE, HIERARCHY_NARROW, HIERARCHY_COUNT };

/* The probes that share a heading. */
struct section {
    const char *heading;
    struct probe_result *probes; /* each from the first run that has it */
    size_t probe_count;
};

struct report {
    struct page page;
    struct pool *pool;
    struct overlay overlay;
    struct device_words words;
    struct charts charts;
    const struct drawing *drawings;             /* one for each chart */
    const struct drawing *hierarchy, *roofline; /* NULL if there is none to draw */
    struct summary *summaries;                  /* one for each run */
    json_t *findings;                           /* see ratios_index */
    struct section *sections;
    size_t section_count;
    struct selection references; /* every check, and the runs that the program carries */
};

/* "RUN: TEXT" where several runs are overlaid, and otherwise the text. */
static inline const char *report_with_run_name(const struct report *report, size_t run,
                                               const char *text)
{
    return report->overlay.count > 1
               ? pool_printf(report->pool, "%s: %s", report->overlay.names[run], text)
               : text;
}

/* report_overview.c: the first screen, the table of each run's levels, and the roofline. */
void report_overview(const struct report *report);
void report_levels(const struct report *report);
void report_roofline(const struct report *report);

/* The cards of the first screen. report_health.c: whether each run passes `memstrata check`. */
void report_health(const struct report *report);
/* report_reference.c: how a lone run stands against the reference for its model. */
void report_reference(const struct report *report);
/* report_differences.c: what differs most between several runs, and what does not. */
void report_differences(const struct report *report);

/* report_sections.c: groups the probes into `report->sections`, and writes those. */
void report_find_sections(struct report *report);
void report_sections(const struct report *report);

/* report_findings.c: the advice of the section's probes, and the findings of one probe. */
void report_advice(const struct report *report, const struct section *section);
void report_probe_findings(const struct report *report, const char *probe);

/* report_caveats.c: why a probe or some of its points are absent or in doubt, in each run. */
struct text_list report_caveats(const struct report *report, const char *probe);

/* report_setup.c: the table of what is needed to repeat the runs. */
void report_setup(const struct report *report);
