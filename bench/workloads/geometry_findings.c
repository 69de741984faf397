#include "bench/workloads/geometry_findings.h"

#include "reports/analysis/geometry.h"

struct finding_value derive_capacity(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(
        geometry_capacity(analysis_curve(analysis, at), 0, analysis->pool));
}

struct finding_value derive_next_capacity(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(
        geometry_capacity(analysis_curve(analysis, at), 1, analysis->pool));
}

struct finding_value derive_next_level(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(geometry_level(analysis_curve(analysis, at), 1, analysis->pool));
}

struct finding_value derive_line(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(geometry_line(analysis_curve(analysis, at)));
}

struct finding_value derive_sector(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(geometry_sector(analysis_curve(analysis, at)));
}

void annotate_edges(const struct analysis *analysis)
{
    struct staircase staircase = staircase_find(analysis_curve(analysis, NULL));
    for (size_t i = 0; i < staircase.count; i++)
        analysis_mark(analysis, i ? "next level" : "cache", staircase.stairs[i].edge.value, NAN);
}
