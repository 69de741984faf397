#include "plots/html/report_parts.h"
#include "reports/gate/health.h"

/* More troubles than this would push the levels off the first screen. */
enum { MOST_TROUBLES_SHOWN = 3 };

static const char *const headlines[] = {[OUTCOME_PASSED] = "Healthy",
                                        [OUTCOME_WARNING] = "Healthy, with warnings",
                                        [OUTCOME_UNDECIDED] = "Health could not be judged",
                                        [OUTCOME_FAILED] = "Fails the health check"};

struct judged_run {
    enum outcome outcome;
    struct verdict verdict;
    struct text_list troubles; /* what each check of a warning or worse saw, the worst first */
};

static struct judged_run judge(const struct report *report, size_t run)
{
    struct pool *pool = report->pool;
    const struct result *result = &report->overlay.results[run];
    struct health health = health_judge(pool, result, &report->references);
    struct judged_run judged = {health_outcome(&health), health_as_verdict(pool, result, &health)};
    for (size_t i = 0; i < judged.verdict.case_count; i++) {
        const struct verdict_case *check = &judged.verdict.cases[i];
        if (check->outcome >= OUTCOME_WARNING)
            text_list_add(&judged.troubles, pool, "%s: %s", check->name, check->message);
    }
    return judged;
}

static const char *headline(const struct report *report, const struct judged_run *runs)
{
    size_t count = report->overlay.count, alike = 0, healthy = 0;
    for (size_t run = 0; run < count; run++) {
        alike += runs[run].outcome == runs[0].outcome;
        healthy += outcome_passes(runs[run].outcome);
    }
    if (count == 1)
        return headlines[runs[0].outcome];
    if (alike == count)
        return pool_printf(report->pool, "%s: %s", headlines[runs[0].outcome],
                           count == 2 ? "both runs" : "every run");
    return pool_printf(report->pool, "Healthy: %zu of %zu runs", healthy, count);
}

void report_health(const struct report *report)
{
    const struct page *page = &report->page;
    struct pool *pool = report->pool;
    struct judged_run *runs = pool_alloc(pool, report->overlay.count, sizeof *runs);
    enum outcome worst = OUTCOME_PASSED;
    for (size_t run = 0; run < report->overlay.count; run++) {
        runs[run] = judge(report, run);
        worst = outcome_worse(worst, runs[run].outcome);
    }
    struct text_list troubles = {0};
    for (enum outcome outcome = worst; outcome >= OUTCOME_WARNING; outcome--)
        for (size_t run = 0; run < report->overlay.count; run++)
            for (size_t i = 0; runs[run].outcome == outcome && i < runs[run].troubles.count; i++)
                text_list_add(&troubles, pool, "%s",
                              report_with_run_name(report, run, runs[run].troubles.items[i]));

    page_card_open(page, outcome_name(worst), headline(report, runs));
    page_list_folded(page, &troubles, MOST_TROUBLES_SHOWN);
    page_fold_open(page, troubles.count ? "Each check, and what to do" : "Each check");
    page_element(page, "p", "small", "These are the checks of 'memstrata check'.");
    for (size_t run = 0; run < report->overlay.count; run++) {
        if (report->overlay.count > 1)
            page_element(page, "h4", NULL,
                         report_with_run_name(report, run, headlines[runs[run].outcome]));
        page_list(page, "found", &runs[run].verdict.next_steps);
        table_print_html(page->out, &runs[run].verdict.table, pool);
    }
    page_fold_close(page);
    page_card_close(page);
}
