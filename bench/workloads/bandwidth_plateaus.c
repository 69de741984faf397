#include "bench/workloads/bandwidth_plateaus.h"

#include "harness/probe/selector.h"

/* The highest point of a plateau is at most this many times its lowest. */
static const double FLAT_SPREAD = 1.15;

struct working_sets {
    double least_bytes, most_bytes;
};

static void mark_if_flat(const struct analysis *analysis, const char *at, const char *label,
                         struct working_sets sets)
{
    struct curve curve = analysis_curve(analysis, at);
    size_t first = 0;
    while (first < curve.count && !(curve.x[first] >= sets.least_bytes))
        first++;
    size_t end = first;
    while (end < curve.count && curve.x[end] <= sets.most_bytes)
        end++;
    struct curve plateau = curve_slice(curve, first, end);
    if (plateau.count && curve_max(plateau) <= FLAT_SPREAD * curve_min(plateau))
        analysis_mark_series(analysis, at, label, sqrt(plateau.x[0] * plateau.x[plateau.count - 1]),
                             curve_median(plateau).value);
}

/* The measured capacity or, without it, `otherwise_bytes`. */
static double capacity_or(const struct analysis *analysis, const char *id, double otherwise_bytes)
{
    double bytes = analysis_earlier(analysis, id).estimate.value;
    return isnan(bytes) ? otherwise_bytes : bytes;
}

static struct working_sets served_by_dram(const struct analysis *analysis, const char *at)
{
    const char *in_dram = pool_printf(analysis->pool, "%s served_by=dram", at);
    const struct point *first = selector_find(analysis->curves, in_dram).point;
    return (struct working_sets){first ? first->x : NAN, INFINITY};
}

void mark_bandwidth_plateaus(const struct analysis *analysis, const char *reads, const char *writes)
{
    double l1_bytes = capacity_or(analysis, "l1.capacity", analysis_fact(analysis, "l1_bytes"));
    mark_if_flat(analysis, reads, "L1", (struct working_sets){l1_bytes / 64, l1_bytes / 2});
    mark_if_flat(analysis, reads, "DRAM", served_by_dram(analysis, reads));
    /* A CPU's cores divide the set among private caches, so its size does not tell the level. */
    if (analysis_is_of_cpu(analysis))
        return;
    /* Well below L2's size, loads from neighbouring SMs merge. A split L2 may hold data twice. */
    double l2_bytes = capacity_or(analysis, "l2.capacity", analysis_fact(analysis, "l2_bytes"));
    struct working_sets in_l2 = {l2_bytes / 8, l2_bytes / 2.5};
    mark_if_flat(analysis, reads, "L2", in_l2);
    mark_if_flat(analysis, writes, "L2 write", in_l2);
}
