#include "plots/figures/cache_band.h"

#include "plots/chart/machine.h"
#include "plots/parts/text_metrics.h"

#include <string.h>

static const char FILL[] = "fillstyle solid noborder fillcolor rgb 0xE3F1E1";

static bool is_served_by(const struct point *point, const char *level)
{
    return strcmp(text_or(fact_text(point->facts, "served_by"), ""), level) == 0;
}

/* The points that fit the cache, and those after them that are still faster than DRAM can be.
 * Empty unless the curve passes the limit and also reaches DRAM. Fast points up to `in_sm_x` are
 * left out, since an SM's own cache may serve them. */
static struct span cached_range(const struct series *series, double in_sm_x)
{
    struct span range = span_empty();
    bool passes = false;
    for (const struct point *point = series->points; point < series->points + series->point_count;
         point++) {
        bool above = series->limit.value > 0 && point->y.value > series->limit.value;
        if (is_served_by(point, "dram"))
            return passes ? range : span_empty();
        if (above && point->x <= in_sm_x)
            range = span_empty();
        else if (is_served_by(point, "cache") || (above && is_served_by(point, "cache and dram"))) {
            span_add(&range, point->x);
            passes |= above;
        }
    }
    return span_empty();
}

/* The size of an SM's largest storage; 0 if none is known. */
static double sm_storage_bytes(const struct machine *machine)
{
    double bytes = 0;
    for (const struct machine_box *box = machine->boxes; box < machine->boxes + machine->count;
         box++)
        for (size_t i = 0; box->place == PLACE_SM && i < box->sizes.count; i++)
            bytes = fmax(bytes, machine_first_finding(&box->sizes.items[i])->estimate.value);
    return bytes;
}

/* The one cache on the chip that has a size, or else "caches". */
static const char *cache_name(const struct machine *machine, struct pool *pool)
{
    const char *name = NULL;
    for (size_t i = 0; i < machine->count; i++)
        if (machine->boxes[i].place == PLACE_CHIP && machine->boxes[i].sizes.count)
            name = name ? "caches" : text_fit(pool, machine->boxes[i].name, 5);
    return name && sm_storage_bytes(machine) > 0 ? name : "caches";
}

/* The band ends where the first of the curves leaves the cache, so that it holds for all. */
static struct span band_of(const struct chart *chart, double in_sm_x)
{
    struct span band = {INFINITY, INFINITY};
    for (size_t i = 0; chart->figure == FIGURE_LINES && !chart->by_slot && i < chart->curve_count;
         i++) {
        struct span range = cached_range(chart->curves[i].series, in_sm_x);
        if (range.least <= range.most)
            band = (struct span){fmin(band.least, range.least), fmin(band.most, range.most)};
    }
    return band;
}

const char *cache_band_add(struct chart_figure *figure)
{
    const struct chart *chart = figure->chart;
    struct pool *pool = figure->pool;
    if (isinf(band_of(chart, 0).least))
        return NULL;
    struct machine machine = machine_of(figure->overlay, pool);
    double in_sm_x = strcmp(chart->probe->x.unit, "B") == 0 ? sm_storage_bytes(&machine) : 0;
    struct span band = band_of(chart, in_sm_x);
    if (!(band.least < band.most) || band.most < figure->x.range.least ||
        band.least > figure->x.range.most)
        return NULL;
    key_add(&figure->layout.key,
            (struct key_entry){pool_printf(pool, "served by %s", cache_name(&machine, pool)),
                               pool_printf(pool, "boxes %s", FILL)},
            pool);
    return pool_printf(pool,
                       "set object 1 rectangle from %.7g, graph 0 to %.7g, graph 1 behind clip %s",
                       band.least / figure->x.divisor, band.most / figure->x.divisor, FILL);
}
