#include "reports/summary/cell.h"

#include "reports/base/units.h"
#include "reports/summary/levels.h"

#include <math.h>
#include <string.h>

void signs_add(struct signs *signs, const struct finding *finding)
{
    signs->reported |= finding->source == SOURCE_REPORTED;
    signs->broadcast |= finding->traits.role == FINDING_BROADCAST_BANDWIDTH;
    signs->failed |= finding_has_failed(finding);
}

const char *signs_around(struct signs signs, const char *text, struct pool *pool)
{
    return pool_printf(pool, signs.reported ? "(%s)%s%s" : "%s%s%s", text,
                       signs.broadcast ? "*" : "", signs.failed ? "!" : "");
}

void signs_explain(struct signs signs, struct text_list *legend, struct pool *pool)
{
    if (signs.reported)
        text_list_add(legend, pool, "(Size): from the driver, not measured.");
    if (signs.broadcast)
        text_list_add(legend, pool, "*: " BROADCAST_MEANING);
    if (signs.failed)
        text_list_add(legend, pool, "!: failed a check, so do not trust it.");
}

const char *cell_with_signs(const struct finding *finding, const char *column_unit,
                            struct signs *used, struct pool *pool)
{
    if (!finding_has_value(finding))
        return "";
    struct signs signs = {0};
    signs_add(&signs, finding);
    signs_add(used, finding);
    double value = finding->estimate.value;
    struct quantity quantity =
        column_unit && strcmp(finding->unit, column_unit) == 0
            ? units_format(value / units_multiple(INFINITY, column_unit).size, "")
            : units_format(value, finding->unit);
    return signs_around(signs, quantity.text, pool);
}

const char *cell_with_words(const struct finding *finding, struct pool *pool)
{
    if (!finding_has_value(finding))
        return "-";
    struct signs signs = {0};
    signs_add(&signs, finding);
    return pool_printf(pool, "%s%s%s", units_format(finding->estimate.value, finding->unit).text,
                       signs.broadcast ? " (broadcast)" : "", signs.failed ? " (failed)" : "");
}

const char *cell_nanoseconds(const struct result *result, const struct finding *finding,
                             struct pool *pool)
{
    if (!finding || finding->traits.role != FINDING_LATENCY)
        return "";
    double ns = levels_finding_nanoseconds(result, finding);
    return isnan(ns) ? "" : pool_printf(pool, "%s", units_format(ns, "").text);
}

struct finding cell_in_nanoseconds(const struct result *result, const struct finding *finding)
{
    struct finding converted = *finding;
    converted.estimate = (struct estimate){levels_finding_nanoseconds(result, finding), NAN, NAN};
    converted.unit = "ns";
    return converted;
}

const char *cell_share_of_limit(const struct finding *finding, struct pool *pool)
{
    if (!finding_has_value(finding) || !(finding->limit.value > 0))
        return "";
    return pool_printf(pool, "%.1f%%", 100 * finding->estimate.value / finding->limit.value);
}

const char *cell_marked_share_of_limit(const struct finding *finding, struct pool *pool)
{
    const char *share = cell_share_of_limit(finding, pool);
    return *share && finding->limit.nominal ? pool_printf(pool, "~%s", share) : share;
}
