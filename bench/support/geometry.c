#include "bench/support/geometry.h"

#include "reports/geometry.h"

struct reading derive_capacity(const struct analysis *analysis, const char *at)
{
    return reading_inferred(geometry_capacity(analysis_curve(analysis, at), 0, analysis->pool));
}

struct reading derive_next_capacity(const struct analysis *analysis, const char *at)
{
    return reading_inferred(geometry_capacity(analysis_curve(analysis, at), 1, analysis->pool));
}

struct reading derive_next_level(const struct analysis *analysis, const char *at)
{
    return reading_inferred(geometry_level(analysis_curve(analysis, at), 1, analysis->pool));
}

struct reading derive_line(const struct analysis *analysis, const char *at)
{
    return reading_inferred(geometry_line(analysis_curve(analysis, at)));
}

struct reading derive_sector(const struct analysis *analysis, const char *at)
{
    return reading_inferred(geometry_sector(analysis_curve(analysis, at)));
}

void annotate_edges(const struct analysis *analysis)
{
    struct staircase staircase = staircase_find(analysis_curve(analysis, NULL));
    for (size_t i = 0; i < staircase.count; i++)
        analysis_mark(analysis, i ? "next level" : "cache", staircase.stairs[i].edge.value, NAN);
}
