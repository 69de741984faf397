#include "reports/analysis/bank_geometry.h"

#include <math.h>

/* Half way between no rise and the doubled cost of a conflict with twice the ways. */
static const double deeper_conflict = 1.5;

/* The index of the first point from `start` on that does, or does not, conflict. */
static size_t next_point(struct curve curve, size_t start, double threshold, bool conflicts)
{
    while (start < curve.count && (curve.y[start] >= threshold) != conflicts)
        start++;
    return start;
}

/* Whether the curve has a point at each multiple of `step` from `first` to `last`. */
static bool has_every_distance(struct curve curve, double first, double last, double step)
{
    double found = 0;
    for (size_t i = 0; i < curve.count; i++)
        found += curve.x[i] >= first && curve.x[i] <= last && fmod(curve.x[i], step) == 0;
    return found == (last - first) / step + 1;
}

static struct bank_geometry no_banks(const char *reason)
{
    return (struct bank_geometry){inference_none(reason), inference_none(reason)};
}

struct bank_geometry bank_geometry_find(struct curve curve)
{
    double threshold = deeper_conflict * curve_min(curve);
    size_t second_bank = next_point(curve, 0, threshold, false);
    size_t second_row = next_point(curve, second_bank, threshold, true);
    if (second_row == curve.count)
        return no_banks(
            "no distance in the sweep deepens the conflict by wrapping round the banks");
    double row_bytes = curve.x[second_row];

    /* The width is the length of the first run of conflicts. */
    double run_start = second_bank ? 0 : row_bytes;
    size_t run_end = second_bank ? second_bank : next_point(curve, second_row, threshold, false);
    if (run_end == curve.count)
        return no_banks("the sweep ends within the first bank that conflicts");
    double width = curve.x[run_end] - run_start;
    if (fmod(row_bytes, width) != 0)
        return no_banks("the conflicts do not fit a whole number of banks");
    if (!has_every_distance(curve, fmax(run_start - 1, 1), curve.x[run_end], 1) ||
        !has_every_distance(curve, width, row_bytes, width))
        return no_banks("the sweep leaves distances out");
    for (size_t i = second_row; i < curve.count; i++)
        if ((curve.y[i] >= threshold) != (fmod(curve.x[i], row_bytes) < width))
            return no_banks("the conflicts do not repeat with each row of banks");
    return (struct bank_geometry){{.estimate = estimate_exact(row_bytes / width, curve.count)},
                                  {.estimate = estimate_exact(width, curve.count)}};
}

struct conflict_strides bank_geometry_conflict_strides(struct curve curve, unsigned lanes)
{
    enum { REFERENCE_BANKS = 4 };
    size_t first = next_point(curve, 0, curve_max(curve) / deeper_conflict, true);
    if (!(curve_max(curve) >= deeper_conflict * curve_min(curve)) || first == curve.count)
        return (struct conflict_strides){.reason = "no stride in the sweep conflicts"};
    double worst = curve.x[first];

    /* Every lane is in one bank once twice the stride costs no more. A sweep that reaches twice the
     * lanes has passed any row of up to twice as many banks, and needs no such proof. */
    if (worst < 2 * lanes && isnan(curve_at(curve, 2 * worst)))
        return (struct conflict_strides){.reason = "the sweep ends before the cost stops rising"};
    double reference = worst / REFERENCE_BANKS;
    if (!(curve_at(curve, reference) >= deeper_conflict * curve_min(curve)))
        return (struct conflict_strides){
            .reason = "the sweep shows no conflict at a quarter of the worst stride"};
    /* A warp with more lanes than there are banks is served in parts, of a size that only a
     * clean request shows. */
    if (lanes > worst && curve_at(curve, 1) > 0)
        return (struct conflict_strides){worst, 1, 1, NULL};
    return (struct conflict_strides){worst, reference, (double)lanes / REFERENCE_BANKS, NULL};
}
