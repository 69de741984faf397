#include "plots/html/report_parts.h"
#include "reports/gate/health/health.h"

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
    size_t passed_count;
};

static struct judged_run judge(const struct report *report, size_t run)
{
    struct pool *pool = report->pool;
    const struct result *result = &report->overlay.results[run];
    struct health health = health_judge(pool, result, &report->references);
    struct judged_run judged = {health_outcome(&health), health_as_verdict(pool, result, &health)};
    if (health.coverage.outcome > health.checks[0].outcome && !outcome_passes(judged.outcome))
        text_list_add(&judged.troubles, pool, "%s: %s", health.coverage.name, health.coverage.seen);
    for (size_t i = 0; i < health.check_count; i++) {
        const struct health_check *check = &health.checks[i];
        judged.passed_count += check->outcome == OUTCOME_PASSED;
        if (check->outcome >= OUTCOME_WARNING)
            text_list_add(&judged.troubles, pool, "%s: %s", check->name, check->seen);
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
    if (report->overlay.count == 1 && outcome_passes(worst))
        page_element(page, "p", "found",
                     pool_printf(pool, "The run passes %s.",
                                 verdict_count(pool, runs[0].passed_count, "check")));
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
