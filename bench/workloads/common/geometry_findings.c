#include "bench/workloads/common/geometry_findings.h"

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

/* A curve whose points were all skipped gives their reason. */
static struct finding_value derive_granule(const struct analysis *analysis, const char *at,
                                           struct inference (*find)(struct curve curve))
{
    struct curve curve = analysis_curve(analysis, at);
    return curve.count ? finding_value_inferred(find(curve)) : analysis_point(analysis, at);
}

struct finding_value derive_line(const struct analysis *analysis, const char *at)
{
    return derive_granule(analysis, at, geometry_line);
}

struct finding_value derive_sector(const struct analysis *analysis, const char *at)
{
    return derive_granule(analysis, at, geometry_sector);
}

void mark_granule(const struct analysis *analysis, const char *at, const char *label,
                  struct finding_value (*derive)(const struct analysis *analysis, const char *at))
{
    analysis_mark_series(analysis, at, label, derive(analysis, at).estimate.value, NAN);
}

void annotate_edges(const struct analysis *analysis)
{
    analysis_mark(analysis, "cache", derive_capacity(analysis, NULL).estimate.value, NAN);
    analysis_mark(analysis, "next level", derive_next_capacity(analysis, NULL).estimate.value, NAN);
}
