#include "plots/chart/probe_copy.h"

struct probe_result *probe_result_copy(const struct probe_result *probe, struct pool *pool)
{
    struct probe_result *copy = pool_alloc(pool, 1, sizeof *copy);
    *copy = *probe;
    copy->series = pool_alloc(pool, probe->series_count + 1, sizeof *copy->series);
    copy->marks = pool_alloc(pool, probe->mark_count + 1, sizeof *copy->marks);
    for (size_t i = 0; i < probe->series_count; i++)
        copy->series[i] = probe->series[i];
    for (size_t i = 0; i < probe->mark_count; i++)
        copy->marks[i] = probe->marks[i];
    return copy;
}
