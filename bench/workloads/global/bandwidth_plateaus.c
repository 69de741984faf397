#include "bench/workloads/global/bandwidth_plateaus.h"

#include "harness/probe/selector.h"

/* The highest point of a plateau is at most this many times its lowest. */
static const double FLAT_SPREAD = 1.15;
static const double ABOVE_PLATEAU = 1.04;

struct working_sets {
    double least_bytes, most_bytes;
};

static struct curve part_of(struct curve curve, struct working_sets sets)
{
    size_t first = 0;
    while (first < curve.count && !(curve.x[first] >= sets.least_bytes))
        first++;
    size_t end = first;
    while (end < curve.count && curve.x[end] <= sets.most_bytes)
        end++;
    return curve_slice(curve, first, end);
}

static void mark(const struct analysis *analysis, const char *at, const char *label,
                 struct curve part)
{
    analysis_mark_series(analysis, at, label, sqrt(part.x[0] * part.x[part.count - 1]),
                         curve_median(part).value);
}

static void mark_if_flat(const struct analysis *analysis, const char *at, const char *label,
                         struct working_sets sets)
{
    struct curve plateau = part_of(analysis_curve(analysis, at), sets);
    if (plateau.count && curve_max(plateau) <= FLAT_SPREAD * curve_min(plateau))
        mark(analysis, at, label, plateau);
}

/* Reads that are faster than L2's plateau were not served by L2 alone. If they bypassed L1, the
 * rest came from loads of one line that the chip merged on their way to L2. */
static void name_reads_above_l2(const struct analysis *analysis, const char *at,
                                struct working_sets in_l2)
{
    const struct series *series = selector_find(analysis->curves, at).series;
    struct curve curve = analysis_curve(analysis, at);
    double l2_rate = curve_median(part_of(curve, in_l2)).value;
    struct working_sets merged = {INFINITY, 0};
    for (size_t i = 0; series && i < series->point_count; i++) {
        const struct point *point = &series->points[i];
        if (point->x >= in_l2.least_bytes || !(point->y.value > ABOVE_PLATEAU * l2_rate))
            continue;
        bool bypassed = fact_number(point->facts, "bypasses_l1") == 1;
        json_object_set_new(point->facts, "served_by",
                            json_string(bypassed ? "cache and merged loads" : "nearer cache"));
        if (bypassed)
            merged = (struct working_sets){fmin(merged.least_bytes, point->x), point->x};
    }
    if (merged.most_bytes > 0)
        mark(analysis, at, "merged loads", part_of(curve, merged));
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
    name_reads_above_l2(analysis, reads, in_l2);
    mark_if_flat(analysis, writes, "L2 write", in_l2);
}
