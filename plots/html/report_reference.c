#include "plots/html/report_parts.h"
#include "plots/parts/captions.h"
#include "reports/gate/health/health.h"
#include "reports/gate/reference.h"
#include "reports/result/identity.h"

#include <stdlib.h>

enum { FURTHEST_SHOWN = 3 };

static bool is_in_line(const struct reference_row *row)
{
    return outcome_passes(grade_outcome(row->judgement.grade));
}

static int out_of_line_then_furthest(const void *left, const void *right)
{
    const struct reference_row *a = left;
    const struct reference_row *b = right;
    if (is_in_line(a) != is_in_line(b))
        return is_in_line(a) ? 1 : -1;
    double distance_a = fabs(a->judgement.change), distance_b = fabs(b->judgement.change);
    if (distance_a != distance_b)
        return distance_a > distance_b ? -1 : 1;
    return (a->finding > b->finding) - (a->finding < b->finding);
}

/* Such as "2.1% slower". Every row is a latency or a bandwidth. */
static const char *standing(const struct reference_row *row, struct pool *pool)
{
    const struct judgement *judged = &row->judgement;
    double change = rule_change(row->reference->estimate.value, row->finding->estimate.value);
    const char *text = fabs(judged->change) < 0.0005
                           ? "as fast"
                           : pool_printf(pool, "%.1f%% %s", 100 * fabs(judged->change),
                                         judged->loss > 0 ? "slower" : "faster");
    return pool_printf(pool, "%s%s%s", text,
                       rule_clock_remark(pool, change, judged->change) ? ", allowing for the clock"
                                                                       : "",
                       judged->grade == GRADE_NOISY ? " (too noisy to judge)" : "");
}

static const char *value_of(const struct finding *finding, struct pool *pool)
{
    return caption_measured(pool, finding->estimate.value, finding->unit);
}

static void write_table(const struct report *report, const struct reference_comparison *compared)
{
    struct pool *pool = report->pool;
    struct table table = {.alignment = "lrrlr"};
    table_add_cells(&table, pool,
                    (const char *[]){"Finding", "This run", "Reference", "Standing", "Allowed"});
    for (size_t i = 0; i < compared->row_count; i++) {
        const struct reference_row *row = &compared->rows[i];
        table_add_cells(&table, pool,
                        (const char *[]){text_or(row->finding->title, row->finding->id),
                                         value_of(row->finding, pool),
                                         value_of(row->reference, pool), standing(row, pool),
                                         pool_printf(pool, "%.0f%%", 100 * row->allowance)});
    }
    page_fold_open(&report->page, "Each finding against the reference");
    page_element(&report->page, "p", "small",
                 "The reference is a run of a healthy card of this model that memstrata carries. "
                 "Percentages are of its values. Findings of the host are left out.");
    table_print_html(report->page.out, &table, pool);
    page_fold_close(&report->page);
}

static void write_comparison(const struct report *report, struct reference_comparison *compared)
{
    struct pool *pool = report->pool;
    qsort(compared->rows, compared->row_count, sizeof *compared->rows, out_of_line_then_furthest);
    enum outcome worst = OUTCOME_PASSED;
    size_t in_line = 0;
    struct text_list furthest = {0};
    for (size_t i = 0; i < compared->row_count; i++) {
        const struct reference_row *row = &compared->rows[i];
        worst = outcome_worse(worst, grade_outcome(row->judgement.grade));
        in_line += is_in_line(row);
        if (i < FURTHEST_SHOWN)
            text_list_add(&furthest, pool, "%s: %s, %s",
                          text_or(row->finding->title, row->finding->id),
                          value_of(row->finding, pool), standing(row, pool));
    }
    page_card_open(&report->page, outcome_name(worst),
                   worst == OUTCOME_FAILED ? "Behind the reference for its model"
                   : outcome_passes(worst) ? "In line with the reference for its model"
                                           : "Too noisy to hold against the reference");
    page_element(&report->page, "p", "found",
                 pool_printf(pool,
                             "Latencies and bandwidths in line: %zu of %zu. Furthest from it:",
                             in_line, compared->row_count));
    page_list(&report->page, "found", &furthest);
    write_table(report, compared);
    page_card_close(&report->page);
}

/* Why there is nothing to compare, or NULL. */
static const char *obstacle(const struct report *report,
                            const struct reference_comparison *compared)
{
    struct pool *pool = report->pool;
    const struct result *result = report->overlay.results;
    if (compared->with_more_sms)
        return pool_printf(pool, "The reference of this name has more %s: %g against %g.",
                           report->words.units,
                           fact_number(compared->with_more_sms->device, "sm_count"),
                           fact_number(result->device, "sm_count"));
    if (!compared->reference)
        return pool_printf(pool,
                           "memstrata carries no run of this %s model%s. 'memstrata check "
                           "--reference' takes one of your own.",
                           report->words.noun,
                           identity_is_cuda(result)
                               ? ""
                               : pool_printf(pool, " through %s", report->words.backend));
    if (health_judge(pool, result, &report->references).timings_void)
        return pool_printf(pool, "Another process shared the %s, so its speed says nothing.",
                           report->words.noun);
    return compared->row_count ? NULL
                               : "This run has no latency or bandwidth of a level that was "
                                 "measured as the reference's was.";
}

void report_reference(const struct report *report)
{
    struct reference_comparison compared =
        reference_compare(report->pool, report->overlay.results, &report->references);
    const char *why_not = obstacle(report, &compared);
    if (!why_not) {
        write_comparison(report, &compared);
        return;
    }
    page_card_open(&report->page, NULL, "Not compared with a reference");
    page_element(&report->page, "p", "found", why_not);
    page_card_close(&report->page);
}
