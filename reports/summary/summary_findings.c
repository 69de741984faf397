#include "reports/base/units.h"
#include "reports/summary/cell.h"
#include "reports/summary/levels.h"
#include "reports/summary/summary.h"

#include <math.h>

static const char *range_text(const struct finding *finding, struct pool *pool)
{
    return pool_printf(pool, "%s", units_format_interval(finding->estimate, finding->unit).text);
}

/* In a baseline, `low` and `high` are always the range of the merged runs. */
static bool shows_bracket(const struct result *result, const struct finding *finding)
{
    return finding->traits.bracket && !result->run.merged_runs &&
           finding->estimate.low < finding->estimate.high;
}

static const char *remarks_cell(const struct result *result, const struct finding *finding,
                                struct pool *pool)
{
    struct text_list remarks = {0};
    bool has_value = !isnan(finding->estimate.value);
    const char *ns = cell_nanoseconds(result, finding, pool);
    const char *share = cell_share_of_limit(finding, pool);
    if (*ns && finding_is_in(finding, "cycles"))
        text_list_add(&remarks, pool, "%s ns", ns);
    if (*share)
        text_list_add(&remarks, pool, "%s of %slimit", share,
                      finding->limit.nominal ? "nominal " : "");
    if (has_value && finding->traits.role == FINDING_BROADCAST_BANDWIDTH)
        text_list_add(&remarks, pool, "broadcast");
    if (has_value && finding->source != SOURCE_MEASURED)
        text_list_add(&remarks, pool, "%s", source_names[finding->source]);
    if (shows_bracket(result, finding))
        text_list_add(&remarks, pool, "bracket %s", range_text(finding, pool));
    if (finding->source != SOURCE_REPORTED && !isnan(finding->reported))
        text_list_add(&remarks, pool, "reported %s",
                      units_format(finding->reported, finding->unit).text);
    if (text_or(finding->remark, NULL))
        text_list_add(&remarks, pool, "%s", finding->remark);
    if (finding->reason)
        text_list_add(&remarks, pool, "%s%s", has_value ? "failed: " : "", finding->reason);
    return text_list_join(&remarks, pool, "; ");
}

struct table summary_findings(const struct result *result, struct pool *pool)
{
    struct table table = {.alignment = "lrrw"};
    const char *range_title = result->run.merged_runs ? "Range of runs" : "95% interval";
    table_add_cells(&table, pool, (const char *[]){"Finding", "Value", range_title, "Remarks"});
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        table_add_cells(
            &table, pool,
            (const char *[]){finding->id, units_format(finding->estimate.value, finding->unit).text,
                             shows_bracket(result, finding) ? "" : range_text(finding, pool),
                             remarks_cell(result, finding, pool)});
    }
    return table;
}

struct text_list summary_findings_legend(const struct result *result, struct pool *pool)
{
    bool limit = false, nominal = false, broadcast = false;
    bool inferred = false, reported = false, bracket = false;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        reported |= !isnan(finding->reported);
        bracket |= shows_bracket(result, finding);
        if (isnan(finding->estimate.value))
            continue;
        limit |= finding->limit.value > 0;
        nominal |= finding->limit.value > 0 && finding->limit.nominal;
        broadcast |= finding->traits.role == FINDING_BROADCAST_BANDWIDTH;
        inferred |= finding->source == SOURCE_INFERRED;
        reported |= finding->source == SOURCE_REPORTED;
    }
    const struct {
        bool used;
        const char *sentence;
    } terms[] = {
        {limit, "limit: the hardware's peak rate."},
        {nominal, "nominal: that peak is assumed, not known."},
        {inferred, "inferred: worked out, not measured directly."},
        {reported, "reported: the driver's own figure."},
        {bracket, "bracket: the measured points on either side of the value, in the value's unit."},
        {broadcast, "broadcast: " BROADCAST_MEANING},
    };
    struct text_list legend = {0};
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        if (terms[i].used)
            text_list_add(&legend, pool, "%s", terms[i].sentence);
    return legend;
}
